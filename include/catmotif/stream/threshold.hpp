#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/stream/clusterer.hpp>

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

/// A product of positive numbers, as its logarithm. It calls no libm function that rounds, so every processor agrees.
class LogProduct {
public:
    void multiply(double factor) noexcept {
        mantissa_ *= factor;
        if (mantissa_ < 0x1p-500 || mantissa_ > 0x1p500) {
            int shift = 0;
            mantissa_ = std::frexp(mantissa_, &shift);
            exponent_ += shift;
        }
    }
    /// ⌊log₂⌋.
    [[nodiscard]] std::int64_t bits() const noexcept { return exponent_ + std::ilogb(mantissa_); }

private:
    double mantissa_ = 1;
    std::int64_t exponent_ = 0;
};

/// A sample of rows as dense codes, which measures a clustering by the bits needed to send the sample with it.
class CodedSample {
public:
    template <StreamCell Cell>
    explicit CodedSample(const Rows<Cell>& rows) : attributes_(rows.attributes()), codes_(rows.size() * attributes_) {
        ValueTable values(attributes_);
        std::vector<Handle> row(attributes_);
        std::vector<std::uint32_t> code_of(1, missing_code);
        priors_.resize(attributes_);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            ValueTable::encode(values, rows[i].data(), rows.keys(i), row);
            for (std::size_t a = 0; a < attributes_; ++a) {
                if (row[a].value == code_of.size()) {
                    code_of.push_back(static_cast<std::uint32_t>(priors_[a].size()));
                    priors_[a].push_back(0);
                }
                if ((codes_[i * attributes_ + a] = code_of[row[a].value]) != missing_code) {
                    ++priors_[a][code_of[row[a].value]];
                }
            }
        }
        for (std::vector<double>& prior : priors_) {
            const double present = std::accumulate(prior.begin(), prior.end(), 0.0);
            LogProduct chance;
            for (double& count : prior) {
                for (auto left = static_cast<std::size_t>(count); left != 0; --left) {
                    chance.multiply(count / present);
                }
                count /= present;
            }
            plain_bits_.push_back(-chance.bits());
        }
    }

    [[nodiscard]] Rows<std::uint32_t> rows() const { return {codes_, attributes_}; }

    /// The bits for the values alone, each by its share of the sample.
    [[nodiscard]] std::int64_t plain_bits() const {
        return std::accumulate(plain_bits_.begin(), plain_bits_.end(), std::int64_t{0});
    }

    /// The bits for each row's cluster, by the sizes so far, and for each value, by its cluster's counts so far. An
    /// attribute that clusters do not help with, such as an id, is sent plainly.
    [[nodiscard]] std::int64_t bits(std::span<const Label> labels) const {
        std::vector<std::size_t> order(labels.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        std::stable_sort(order.begin(), order.end(),
                         [&](std::size_t a, std::size_t b) { return labels[a] < labels[b]; });
        LogProduct chance;
        std::vector<double> sizes(labels.size());
        for (std::size_t i = 0; i < labels.size(); ++i) {
            chance.multiply(std::max(1.0, sizes[labels[i]]++) / static_cast<double>(i + 1));
        }
        std::int64_t total = -chance.bits();
        for (std::size_t a = 0; a < attributes_; ++a) {
            total += std::min(plain_bits_[a], attribute_bits(a, order, labels));
        }
        return total;
    }

private:
    [[nodiscard]] std::int64_t attribute_bits(std::size_t attribute, std::span<const std::size_t> order,
                                              std::span<const Label> labels) const {
        const std::vector<double>& prior = priors_[attribute];
        std::vector<double> counts(prior.size());
        std::vector<Label> counted_in(prior.size());
        LogProduct chance;
        Label cluster = 0;
        double seen = 0;
        for (const std::size_t row : order) {
            if (const std::uint32_t code = codes_[row * attributes_ + attribute]; code != missing_code) {
                seen = std::exchange(cluster, labels[row]) == labels[row] ? seen + 1 : 1;
                const double before = std::exchange(counted_in[code], cluster) == cluster ? counts[code] : 0;
                counts[code] = before + 1;
                chance.multiply((before + prior[code]) / seen);
            }
        }
        return -chance.bits();
    }

    std::size_t attributes_;
    std::vector<std::uint32_t> codes_;
    std::vector<std::vector<double>> priors_;  ///< Each code's share, by attribute.
    std::vector<std::int64_t> plain_bits_;
};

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
