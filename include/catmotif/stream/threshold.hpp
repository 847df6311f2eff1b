#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <catmotif/stream/clusterer.hpp>
#include <catmotif/stream/detail/coded_sample.hpp>

namespace catmotif {

/// A threshold, and the grounds for it.
struct ThresholdChoice {
    double threshold = 0;
    std::size_t sample_rows = 0;
    std::size_t clusters = 0;  ///< In the sample, at this threshold.
    double saving = 0;         ///< The share of the sample's bits that those clusters save, against one cluster.
    double highest = 0;        ///< The highest threshold at which the sample's clusters average ten rows.

    /// The grounds, in words.
    [[nodiscard]] std::string reason() const {
        const std::string sample = "the first " + std::to_string(sample_rows) + (sample_rows == 1 ? " row" : " rows");
        if (saving < 0.005) {
            return "no threshold finds clusters that describe " + sample + " better than one cluster does";
        }
        return "its " + std::to_string(clusters) + " clusters describe " + sample + " in " +
               std::to_string(std::lround(100 * saving)) + "% fewer bits than one cluster does, and no other " +
               "threshold does markedly better without leaving more rows alone";
    }
};

/// How many rows `suggest_threshold` looks at.
[[nodiscard]] inline std::size_t threshold_sample_rows(std::size_t attributes) noexcept {
    return std::clamp<std::size_t>(500'000 / std::max<std::size_t>(attributes, 1), 20, 4000);
}

namespace detail {

[[nodiscard]] inline ThresholdChoice choose_threshold(const CodedSample& sample, StreamOptions options,
                                                      const AnySimilarity& similarity) {
    struct Trial {
        double threshold;
        std::size_t clusters;
        std::int64_t saved;
        std::int64_t merit;
    };
    const Rows<std::uint32_t> rows = sample.rows();
    // A power of two is exact, and short to write.
    const double step = std::ldexp(1.0, std::ilogb(static_cast<double>(rows.attributes()) / 20));
    std::vector<Trial> trials;
    std::size_t best = 0;
    double highest = step;
    for (std::size_t steps = 1; static_cast<double>(steps) * step <= static_cast<double>(rows.attributes()); ++steps) {
        options.threshold = static_cast<double>(steps) * step;
        AnyStreamClusterer clusterer(options, similarity);
        const std::int64_t saved = sample.plain_bits() - sample.bits(clusterer.add(rows));
        // The share of rows left alone is the rate at which a longer stream would go on starting clusters (Good and
        // Turing). So each is charged half of a row's bits.
        std::int64_t alone = 0;
        for (Label cluster = 0; cluster < clusterer.clusters(); ++cluster) {
            alone += clusterer.size(cluster) == 1 ? 1 : 0;
        }
        const auto halves = static_cast<std::int64_t>(2 * rows.size() + 1);
        trials.push_back(
            {options.threshold, clusterer.clusters(), saved, saved - alone * sample.plain_bits() / halves});
        best = trials.back().merit > trials[best].merit ? trials.size() - 1 : best;
        highest = clusterer.clusters() * 10 <= rows.size() ? options.threshold : highest;
        // Trials with many clusters are slow, and past a clear peak they only split its clusters.
        const bool past_peak =
            highest != options.threshold &&
            std::min(trials[best].merit, trials[best].merit - trials.back().merit) > sample.plain_bits() / 10;
        if (past_peak || clusterer.clusters() > std::max<std::size_t>(rows.size() / 3, 10)) {
            break;
        }
    }
    // Of the thresholds that do about as well as the best, the lowest may join clusters that the sample lacks, and the
    // highest split off a stray row in a longer stream. So take the middle, and of two the one nearer the best.
    const std::int64_t enough = trials[best].merit - std::abs(trials[best].merit) / 200;
    std::size_t low = best;
    std::size_t high = best;
    while (low > 0 && trials[low - 1].merit >= enough) {
        --low;
    }
    while (high + 1 < trials.size() && trials[high + 1].merit >= enough) {
        ++high;
    }
    const Trial& chosen = trials[(low + high + (2 * best > low + high ? 1 : 0)) / 2];
    const auto plain = static_cast<double>(std::max<std::int64_t>(sample.plain_bits(), 1));
    return {chosen.threshold, rows.size(), chosen.clusters, std::max(0.0, static_cast<double>(chosen.saved) / plain),
            std::max(highest, chosen.threshold)};
}

}  // namespace detail

/// Picks a threshold for a stream that starts with these rows, of which it uses `threshold_sample_rows`. It clusters
/// them at up to 40 thresholds, with the other `options` as given, and takes the clusters that describe them in the
/// fewest bits, with a charge for each row left alone. Throws ArgumentError for an option out of range.
template <StreamCell Cell>
[[nodiscard]] ThresholdChoice suggest_threshold(const Rows<Cell>& rows, const StreamOptions& options = {},
                                                const AnySimilarity& similarity = {}) {
    const std::size_t used = std::min(rows.size(), threshold_sample_rows(rows.attributes()));
    return detail::choose_threshold(detail::CodedSample(rows.slice(0, used)), options, similarity);
}

}  // namespace catmotif
