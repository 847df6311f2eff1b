#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <catmotif/decompose/distance.hpp>
#include <catmotif/decompose/options.hpp>
#include <catmotif/model/decomposition_model.hpp>
#include <catmotif/report/chart.hpp>
#include <catmotif/report/matrix_picture.hpp>
#include <catmotif/report/page.hpp>
#include <catmotif/report/pattern_list.hpp>

namespace catmotif {
namespace detail {

[[nodiscard]] inline std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text(4 * divide_up(bytes.size(), 3), '=');
    char* out = text.data();
    for (std::size_t at = 0; at < bytes.size(); at += 3, out += 4) {
        const std::string_view group = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            bits = bits << 8U | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
        }
        for (std::size_t i = 0; i <= group.size(); ++i) {
            out[i] = digits[(bits >> (18 - 6 * i)) & 63U];
        }
    }
    return text;
}

[[nodiscard]] inline std::string picture_figure(const std::string& caption_html, const Picture& picture) {
    return figure(caption_html, "<img alt=\"" + caption_html + "\" src=\"data:image/png;base64," +
                                    base64(png_bytes(picture)) + "\">");
}

/// The rows at each distance from their patterns, in at most 41 bars. Any distance but Jaccard's shows as mismatches.
template <BinaryMatrix Matrix>
[[nodiscard]] Chart distance_chart(const DecompositionModel& model, const Matrix& matrix, std::size_t workers) {
    constexpr std::size_t bars = 40;
    const bool jaccard = model.parameters.distance == "jaccard";
    std::vector<double> distances(matrix.rows());
    parallel_blocks(matrix.rows(), 8192, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::span<const Id> pattern = model.decomposition.patterns().row(model.decomposition.labels()[i]);
            std::size_t size = 0;
            std::size_t overlap = 0;
            auto next = pattern.begin();
            for (const auto column : matrix.row(i)) {
                next = std::find_if(next, pattern.end(), [&](Id id) { return std::cmp_greater_equal(id, column); });
                overlap += static_cast<std::size_t>(next != pattern.end() && std::cmp_equal(*next, column));
                ++size;
            }
            distances[i] = jaccard ? JaccardDistance{}(size, pattern.size(), overlap)
                                   : static_cast<double>(HammingDistance{}(size, pattern.size(), overlap));
        }
    });
    const double most = distances.empty() ? 0 : *std::max_element(distances.begin(), distances.end());
    const double width = jaccard ? (most > 0.4 ? 0.025 : 0.01) : std::max(1.0, std::ceil(most / bars));
    Chart chart{"Rows at each distance",
                jaccard ? "Jaccard distance from the pattern" : "Mismatches with the pattern",
                {},
                width};
    for (std::size_t i = 0; i < distances.size(); ++i) {
        const auto bar = static_cast<std::size_t>(std::lround(distances[i] / width));
        while (chart.points.size() <= bar) {
            chart.add(static_cast<double>(chart.points.size()) * width, 0);
        }
        chart.points[bar].y += static_cast<double>(row_weight(matrix, i));
    }
    return chart;
}

[[nodiscard]] inline std::string describe_run(const DecompositionModel& model) {
    const DecompositionParameters& given = model.parameters;
    const std::string radius = brief(model.decomposition.radius());
    std::string text =
        given.distance == "hamming"
            ? "No row differs from its pattern in more than " + radius + (radius == "1" ? " column." : " columns.")
            : "Every row lies within " + escape_html(given.distance) + " distance " + radius + " of its pattern.";
    text += given.initializer.empty() ? "" : " Initializer: " + escape_html(given.initializer) + '.';
    text += given.objective.empty() ? "" : " Objective: " + escape_html(given.objective) + '.';
    text += given.max_patterns == 0 ? "" : " Budget: " + counted(given.max_patterns, "pattern") + '.';
    if (const std::uint64_t cost = given.pattern_cost.value_or(0); cost != 0) {
        text += cost == fewest_patterns ? " Fewest patterns." : " Pattern cost: " + grouped(cost) + '.';
    }
    text += given.depth ? " Cut at depth " + grouped(*given.depth) + '.' : "";
    return text + (given.refine ? "" : " Not refined.");
}

[[nodiscard]] inline std::string decomposition_page(const DecompositionModel& model, const MatrixPictures& pictures,
                                                    const Chart& distances, const ReportOptions& options) {
    const Decomposition<>& result = model.decomposition;
    const PatternList list(model);
    const Weight total = total_weight(result.patterns());
    Page page("Patterns", options, describe_run(model));
    page.fact("Rows", grouped(total));
    page.fact("Columns", grouped(result.patterns().columns()));
    page.fact("Patterns", grouped(result.size()));
    page.fact("Ones in patterns", grouped(result.patterns().ones()));
    page.fact("Mismatches", grouped(result.errors()));
    if (!model.classes.empty()) {
        page.fact("Class purity", percent(1 - model.classes.error()));
    }
    page.section(
        "The matrix", "Rows run down and columns across. The more ones a spot holds, the darker it is.",
        figures(picture_figure("As given", pictures.given) + picture_figure("Ordered by pattern", pictures.ordered)));
    page.section(
        "Patterns",
        list_scope(result.size()) + " The items that set a pattern apart come first, and any that most have are pale.",
        group_table("Pattern", "Items", list.lines(), total, model.classes));
    page.section("Fit", "How near the rows are to their patterns, and how few patterns hold most rows.",
                 figures(draw_chart(distances) + draw_chart(coverage_chart(list.weights(), "Patterns"))));
    page.section("The tree", "Each group was split into those below it. Click a group to open or close it.",
                 list.tree());
    return page.finish();
}

}  // namespace detail

/// One HTML page, which needs no network, about a model and the matrix that it was made from. It costs O(ones), and
/// stays under 3 MB by showing only the heaviest of many patterns. Throws ArgumentError for another matrix's shape.
template <BinaryMatrix Matrix>
[[nodiscard]] std::string decomposition_report(const DecompositionModel& model, const Matrix& matrix,
                                               const ReportOptions& options = {}) {
    detail::check_model(model);
    const MatrixPictures pictures =
        draw_matrix(matrix, model.decomposition, {.threads = options.threads, .enlarge = false});
    return detail::decomposition_page(model, pictures,
                                      detail::distance_chart(model, matrix, worker_count(options.threads)), options);
}

}  // namespace catmotif
