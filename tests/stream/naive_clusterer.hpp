#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include <catmotif/stream/options.hpp>

namespace catmotif::test {

/// StreamCluCD as it is defined, with a hash map for each cluster and attribute. Fractions are whole millionths.
/// `Rare` counts the stream, for the rare-value similarity or for a `term` that takes its place.
template <class Value, bool Rare = false>
class NaiveClusterer {
public:
    struct Entry {
        std::uint64_t count = 0;
        std::uint64_t slack = 0;
    };
    struct Cluster {
        std::uint64_t size = 0;
        std::vector<std::unordered_map<Value, Entry>> histograms{};
    };

    using Term = std::function<double(double count, double size, double share)>;

    explicit NaiveClusterer(const StreamOptions& options, Term term = {})
        : options_(options),
          term_(std::move(term)),
          width_(options.epsilon == 0 ? ~std::uint64_t{0} : (million - 1) / millionths(options.epsilon) + 1),
          floor_(options.min_support > options.epsilon ? millionths(options.min_support) - millionths(options.epsilon)
                                                       : 0) {}

    [[nodiscard]] const std::vector<Cluster>& clusters() const { return clusters_; }

    [[nodiscard]] double similarity(std::span<const Value> row, const Cluster& cluster) const {
        std::conditional_t<Rare, double, std::uint64_t> sum = 0;
        for (std::size_t a = 0; a < row.size(); ++a) {
            const auto found = cluster.histograms[a].find(row[a]);
            if (found != cluster.histograms[a].end() && found->second.count * million >= floor_ * cluster.size) {
                if constexpr (Rare) {
                    const auto seen = stream_.histograms[a].find(row[a]);
                    const double count =
                        seen == stream_.histograms[a].end() ? 0 : static_cast<double>(seen->second.count);
                    const double share = count / static_cast<double>(stream_.size);
                    const auto held = static_cast<double>(found->second.count);
                    const volatile double term = term_ ? term_(held, static_cast<double>(cluster.size), share)
                                                       : (1 - share) * (1 + share) * held;
                    sum += term;
                } else {
                    sum += found->second.count;
                }
            }
        }
        return static_cast<double>(sum) / (term_ ? 1 : static_cast<double>(cluster.size));
    }

    [[nodiscard]] Match predict(std::span<const Value> row) const {
        Match best{0, -HUGE_VAL};
        for (Label label = 0; label < clusters_.size(); ++label) {
            if (const double value = similarity(row, clusters_[label]); value > best.similarity) {
                best = {label, value};
            }
        }
        return best;
    }

    Label add(std::span<const Value> row) {
        Match best = predict(row);
        const bool full = options_.max_clusters != 0 && clusters_.size() == options_.max_clusters;
        if (best.similarity < options_.threshold && !full) {
            best.cluster = static_cast<Label>(clusters_.size());
            clusters_.emplace_back();
        }
        count(row, clusters_[best.cluster]);
        if constexpr (Rare) {
            count(row, stream_);
        }
        return best.cluster;
    }

private:
    static constexpr std::uint64_t million = 1'000'000;
    static std::uint64_t millionths(double value) { return static_cast<std::uint64_t>(std::llround(value * million)); }
    static bool is_missing(const std::string& value) { return value.empty(); }
    static bool is_missing(std::uint32_t value) { return value == missing_code; }

    void count(std::span<const Value> row, Cluster& cluster) const {
        cluster.histograms.resize(row.size());
        const std::uint64_t bucket = cluster.size++ / width_ + 1;
        for (std::size_t a = 0; a < row.size(); ++a) {
            if (!is_missing(row[a])) {
                ++cluster.histograms[a].try_emplace(row[a], Entry{0, bucket - 1}).first->second.count;
            }
        }
        if (cluster.size % width_ == 0) {
            for (auto& histogram : cluster.histograms) {
                std::erase_if(histogram,
                              [&](const auto& pair) { return pair.second.count + pair.second.slack <= bucket; });
            }
        }
    }

    StreamOptions options_;
    Term term_;
    std::uint64_t width_;
    std::uint64_t floor_;
    std::vector<Cluster> clusters_;
    Cluster stream_;
};

}  // namespace catmotif::test
