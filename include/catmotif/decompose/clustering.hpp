#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/types.hpp>
#include <catmotif/decompose/metric.hpp>
#include <catmotif/decompose/prepared_rows.hpp>
#include <catmotif/matrix/row_copies.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// A decomposition of PreparedRows while the engine works on it.
struct Clustering {
    RowList patterns{};         ///< Sorted, in the rows' column space.
    std::vector<Id> sizes{};    ///< The ones of each true pattern.
    std::vector<Id> homes{};    ///< The group of the tree that each pattern is in.
    std::vector<Id> parents{};  ///< The parent of each group, numbered below it. Group 0 is the root.

    std::vector<Id> labels{};      ///< The pattern of each row.
    std::vector<Id> mismatches{};  ///< Between each row and its pattern.

    [[nodiscard]] std::size_t size() const noexcept { return patterns.rows(); }

    void add(std::span<const Id> pattern, Id size, Id home) {
        patterns.add(pattern);
        sizes.push_back(size);
        homes.push_back(home);
    }

    /// Adds the patterns of another.
    void append(const Clustering& other, const Team& team) {
        patterns.append(other.patterns, team);
        sizes.insert(sizes.end(), other.sizes.begin(), other.sizes.end());
        homes.insert(homes.end(), other.homes.begin(), other.homes.end());
    }

    [[nodiscard]] double distance(std::size_t row, const PreparedRows& rows, const Metric& metric) const {
        return metric(rows.sizes[row], sizes[labels[row]], mismatches[row]);
    }

    /// The least radius that holds.
    [[nodiscard]] double spread(const PreparedRows& rows, const Metric& metric) const {
        double farthest = 0;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            farthest = std::max(farthest, distance(row, rows, metric));
        }
        return farthest;
    }

    /// The weight of each pattern's rows.
    [[nodiscard]] std::vector<Weight> weights(const PreparedRows& rows) const {
        std::vector<Weight> sums(size());
        for (std::size_t row = 0; row < labels.size(); ++row) {
            sums[labels[row]] += rows.weights[row];
        }
        return sums;
    }

    [[nodiscard]] std::uint64_t errors(const PreparedRows& rows) const noexcept {
        std::uint64_t sum = 0;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            sum += rows.weights[row] * mismatches[row];
        }
        return sum;
    }
};

/// Merges equal patterns, drops those without rows, and numbers the rest by their first rows.
inline void tidy(Clustering& clustering, std::size_t workers) {
    const RowList& old = clustering.patterns;
    const RowCopies copies = find_copies(old, workers);
    const Team team(workers);
    std::vector<Id>& labels = clustering.labels;
    // Which pattern each row has, and whether that was seen before, is asked in row order, so that part is serial.
    std::vector<Id> numbers(copies.first_of.size(), no_id);
    std::vector<Id> kept(std::min(labels.size(), numbers.size()) + 1);
    std::vector<Id> distinct = large_vector<Id>(labels.size(), team);
    team.for_each(labels.size(), [&](std::size_t row) { distinct[row] = copies.distinct_of[labels[row]]; });
    Id count = 0;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        Id& number = numbers[distinct[row]];
        const Id next = count;
        kept[next] = labels[row];
        count += number == no_id ? 1 : 0;
        labels[row] = number = std::min(number, next);
    }
    kept.resize(count);
    clustering.patterns = select_rows(old, kept, team);
    clustering.sizes = select<Id>(clustering.sizes, kept, team);
    clustering.homes = select<Id>(clustering.homes, kept, team);
}

}  // namespace catmotif::detail
