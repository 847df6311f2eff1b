#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/stream/clusterer.hpp>

namespace catmotif {

struct OutlierOptions {
    /// The large clusters are the largest that together hold this share of the rows...
    double large_share = 0.9;
    /// ...or fewer, if they end where the next is this many times smaller.
    double size_drop = 5;
    /// Multiplies the similarity by the share of all rows in the row's cluster, as the published factor does.
    bool weigh_by_size = false;
};

/// The cluster-based local outlier factor (He, Xu and Deng), turned so that higher means odder: 1 − s / attributes,
/// where s is a row's similarity to its own cluster if that is large, and else to the most similar large one.
///
/// It borrows the clusterer, and holds only which clusters are large. Those are found as it is made, in O(k log k) for
/// k clusters; on a live stream, make a new one every so often.
class OutlierScorer {
public:
    /// Throws ArgumentError for an option out of range.
    explicit OutlierScorer(const AnyStreamClusterer& clusterer, const OutlierOptions& options = {})
        : clusterer_(&clusterer),
          weigh_by_size_(options.weigh_by_size),
          large_(clusterer.largest()),
          is_large_(clusterer.clusters()) {
        const Weight enough = Fraction(options.large_share, "large_share").ceil_of(clusterer.rows());
        if (!(options.size_drop >= 1)) {
            throw ArgumentError("size_drop must be at least 1, not " + detail::to_text(options.size_drop));
        }
        Weight held = 0;
        for (std::size_t next = 1; next <= large_.size(); ++next) {
            const Weight size = clusterer.size(large_[next - 1]);
            is_large_[large_[next - 1]] = true;
            if ((held += size) >= enough ||
                static_cast<double>(size) >= options.size_drop * static_cast<double>(clusterer.size(large_[next]))) {
                large_.resize(next);
            }
        }
    }
    explicit OutlierScorer(const AnyStreamClusterer&&, const OutlierOptions& = {}) = delete;

    /// The large clusters, largest first.
    [[nodiscard]] const std::vector<Label>& large_clusters() const noexcept { return large_; }

    /// Scores a row that belongs to `cluster`, or without one to the most similar. Throws as `predict` does.
    template <StreamCells Row = std::initializer_list<std::string_view>>
    [[nodiscard]] double score(const Row& row, std::optional<Label> cluster = {}) const {
        return score(detail::one_row(row),
                     cluster ? std::span<const Label>(&*cluster, 1) : std::span<const Label>())[0];
    }

    /// Scores rows on many threads. `clusters` has one for each row, or is empty.
    template <StreamCell Cell>
    [[nodiscard]] std::vector<double> score(const Rows<Cell>& rows, std::span<const Label> clusters = {}) const {
        if (!clusters.empty() && clusters.size() != rows.size()) {
            throw ArgumentError("scoring needs one cluster for each row, or none");
        }
        if (large_.empty() && clusterer_->clusters() != 0) {
            throw ArgumentError("the scorer was made before the first row; make it again");
        }
        std::vector<double> scores(rows.size());
        clusterer_->search_rows(rows, [&](std::size_t i, detail::Search& search) {
            scores[i] = score_in(search, clusters.empty() ? clusterer_->nearest(search).cluster : clusters[i]);
        });
        return scores;
    }

private:
    [[nodiscard]] bool is_large(Label cluster) const { return cluster < is_large_.size() && is_large_[cluster]; }

    [[nodiscard]] double score_in(detail::Search& search, Label own) const {
        const auto size = static_cast<double>(clusterer_->size(own));
        double similarity = clusterer_->compare(search, is_large(own) ? own : large_[0]);
        for (std::size_t i = 1; i < large_.size() && !is_large(own); ++i) {
            similarity = std::max(similarity, clusterer_->compare(search, large_[i]));
        }
        if (weigh_by_size_) {
            similarity *= size / static_cast<double>(clusterer_->rows());
        }
        return 1 - similarity / static_cast<double>(clusterer_->attributes());
    }

    const AnyStreamClusterer* clusterer_;
    bool weigh_by_size_;
    std::vector<Label> large_;
    std::vector<bool> is_large_;
};

/// Finds rows whose class is rare in their cluster, and that are unlike the rest of their class. A row's typicality is
/// (the class's share of the cluster / its share of all rows) × (similarity to the class's histograms / attributes),
/// and its score is 1 / (1 + typicality), so that higher means odder.
class SemanticScorer {
public:
    /// Counts each class's histograms with the epsilon, minimum support and similarity of `like`.
    explicit SemanticScorer(const AnyStreamClusterer& like) : by_class_(unlimited(like.options()), like.similarity()) {}

    /// Learns from a row, with the cluster that it went to. A row whose class is empty is passed over.
    template <StreamCells Row = std::initializer_list<std::string_view>>
    void add(const Row& row, Label cluster, std::string_view class_name) {
        add(detail::one_row(row), {&cluster, 1}, {&class_name, 1});
    }

    template <StreamCell Cell>
    void add(const Rows<Cell>& rows, std::span<const Label> clusters, std::span<const std::string_view> class_names) {
        check_sizes(rows.size(), clusters.size(), class_names.size());
        by_class_.adopt(rows.attributes());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (!class_names[i].empty()) {
                by_class_.engine_.add_to(classes_.add(clusters[i], class_names[i]), rows[i].data(), rows.keys(i));
            }
        }
    }

    /// NaN if the class is empty, and 1 if it was never seen.
    template <StreamCells Row = std::initializer_list<std::string_view>>
    [[nodiscard]] double score(const Row& row, Label cluster, std::string_view class_name) const {
        return score(detail::one_row(row), {&cluster, 1}, {&class_name, 1})[0];
    }

    /// Scores rows on many threads, given the cluster and the class of each.
    template <StreamCell Cell>
    [[nodiscard]] std::vector<double> score(const Rows<Cell>& rows, std::span<const Label> clusters,
                                            std::span<const std::string_view> class_names) const {
        check_sizes(rows.size(), clusters.size(), class_names.size());
        std::vector<double> scores(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            scores[i] = class_names[i].empty() ? std::numeric_limits<double>::quiet_NaN() : 1;
        }
        if (!classes_.empty()) {
            by_class_.search_rows(rows, [&](std::size_t i, detail::Search& search) {
                const ClassCounts::Code code = classes_.names().find(class_names[i]);
                if (const Weight together = classes_.count(clusters[i], code); together != 0) {
                    const double lift = ratio(together, classes_.cluster_rows(clusters[i])) /
                                        ratio(classes_.class_rows(code), classes_.rows());
                    const double likeness = std::max(0.0, by_class_.compare(search, code));
                    scores[i] = 1 / (1 + lift * likeness / static_cast<double>(rows.attributes()));
                }
            });
        }
        return scores;
    }

private:
    static void check_sizes(std::size_t rows, std::size_t clusters, std::size_t classes) {
        if (clusters != rows || classes != rows) {
            throw ArgumentError("semantic scores need one cluster and one class for each row");
        }
    }
    static StreamOptions unlimited(StreamOptions options) {
        options.max_clusters = 0;
        return options;
    }
    static double ratio(Weight part, Weight whole) { return static_cast<double>(part) / static_cast<double>(whole); }

    AnyStreamClusterer by_class_;  ///< Each class is a cluster.
    ClassCounts classes_;
};

}  // namespace catmotif
