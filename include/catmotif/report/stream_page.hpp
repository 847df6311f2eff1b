#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/report/chart.hpp>
#include <catmotif/report/group_table.hpp>
#include <catmotif/stream/clusterer.hpp>

namespace catmotif {
namespace detail {

/// Finds what sets clusters apart: of their commonest values, those whose share most exceeds that in all other rows.
class ClusterMarks {
public:
    /// For the clusters in `listed`. Costs O(entries).
    ClusterMarks(const AnyStreamClusterer& clusterer, const std::vector<GroupLine>& listed)
        : clusterer_(&clusterer), totals_(clusterer.attributes()) {
        for (const GroupLine& line : listed) {
            for (const ValueCount& mode : clusterer.modes(line.label)) {
                totals_[mode.attribute].emplace(mode.value, 0);
            }
        }
        for (Label cluster = 0; cluster < clusterer.clusters(); ++cluster) {
            for (const ValueCount& entry : clusterer.histogram(cluster)) {
                if (const auto found = totals_[entry.attribute].find(entry.value);
                    found != totals_[entry.attribute].end()) {
                    found->second += entry.count;
                }
            }
        }
    }

    [[nodiscard]] std::string html(const GroupLine& line, const std::vector<std::string>& attributes) const {
        constexpr std::size_t most = 4;
        constexpr double least_lead = 0.05;
        const auto inside = [&](const ValueCount& mode) { return share_of(mode.count, line.rows); };
        const auto outside = [&](const ValueCount& mode) {
            return share_of(totals_[mode.attribute].at(mode.value) - mode.count, clusterer_->rows() - line.rows);
        };
        const auto lead = [&](const ValueCount& mode) { return inside(mode) - outside(mode); };
        std::vector<ValueCount> modes = clusterer_->modes(line.label);
        std::erase_if(modes, [&](const ValueCount& mode) { return lead(mode) < least_lead; });
        std::stable_sort(modes.begin(), modes.end(),
                         [&](const ValueCount& a, const ValueCount& b) { return lead(a) > lead(b); });
        modes.resize(std::min(modes.size(), most));
        std::string html = modes.empty() ? aside("no value stands out") : "";
        for (const ValueCount& mode : modes) {
            const std::string name =
                attributes.empty() ? std::to_string(mode.attribute + 1) : attributes[mode.attribute];
            const std::string shares =
                decimal(100 * inside(mode), 0) + "% against " + decimal(100 * outside(mode), 0) + '%';
            html += element("span",
                            element("bdi", escape_html(name, 40) + '=' + escape_html(mode.value)) + ' ' + aside(shares),
                            "class=mark");
        }
        return html;
    }

private:
    const AnyStreamClusterer* clusterer_;
    std::vector<std::unordered_map<std::string, Weight>> totals_;
};

}  // namespace detail

/// One HTML page, which needs no network, about a stream's clusters: their sizes, what sets the largest apart, and
/// their growth. Throws ArgumentError unless `attributes` names every attribute, or none.
[[nodiscard]] inline std::string stream_report(const AnyStreamClusterer& clusterer,
                                               const std::vector<std::string>& attributes = {},
                                               const ClassCounts& classes = {}, const ReportOptions& options = {}) {
    using detail::brief, detail::grouped;
    if (!attributes.empty() && clusterer.rows() != 0 && attributes.size() != clusterer.attributes()) {
        throw ArgumentError("a report needs a name for each attribute, or none");
    }
    std::vector<std::uint64_t> falling;
    std::vector<detail::GroupLine> lines;
    detail::Chart largest{"Rows in each cluster", "Rank by size", {}, 1};
    for (const Label cluster : clusterer.largest()) {
        falling.push_back(clusterer.size(cluster));
        if (lines.size() < detail::most_listed_groups) {
            lines.push_back({cluster, falling.back()});
            largest.add(lines.size(), falling.back());
        }
    }
    const detail::ClusterMarks marks(clusterer, lines);
    for (detail::GroupLine& line : lines) {
        line.about_html = marks.html(line, attributes);
    }
    detail::Chart clusters{"Clusters", "Rows seen"};
    detail::Chart entries{"Memory, in histogram entries", "Rows seen"};
    for (const GrowthPoint& point : clusterer.growth()) {
        clusters.add(point.rows, point.clusters);
        entries.add(point.rows, point.entries);
    }

    const StreamOptions& given = clusterer.options();
    detail::Page page(
        "Clusters", options,
        "Threshold: " + brief(given.threshold) + ". Similarity: " + detail::escape_html(clusterer.similarity().name()) +
            ". Epsilon: " + detail::to_text(given.epsilon) + '.' +
            (given.min_support > 0 ? " Least support: " + detail::to_text(given.min_support) + '.' : "") +
            (given.max_clusters > 0 ? " At most " + detail::counted(given.max_clusters, "cluster") + '.' : ""));
    page.fact("Rows", grouped(clusterer.rows()));
    page.fact("Attributes", grouped(clusterer.attributes()));
    page.fact("Clusters", grouped(clusterer.clusters()));
    page.fact("Histogram entries", grouped(clusterer.entries()));
    if (!classes.empty()) {
        page.fact("Class purity", detail::percent(1 - classes.error()));
    }
    page.section(
        "Sizes", detail::list_scope(falling.size()),
        detail::figures(detail::draw_chart(largest) + detail::draw_chart(detail::coverage_chart(falling, "Clusters"))));
    page.section("What sets each cluster apart",
                 "Each value has its share of the cluster, against its share of all other rows.",
                 detail::group_table("Cluster", "Values", lines, clusterer.rows(), classes));
    page.section("Growth", "A curve that keeps rising asks for a lower threshold, or a limit on the clusters.",
                 detail::figures(detail::draw_chart(clusters) + detail::draw_chart(entries)));
    return page.finish();
}

}  // namespace catmotif
