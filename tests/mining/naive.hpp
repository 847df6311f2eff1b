#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/results.hpp>

namespace catmotif::test {

using Items = std::vector<Item>;
using Counts = std::map<Items, Weight>;
/// A result as numbers: its items or body, then its count; or its head and three counts.
using Flat = std::vector<std::uint64_t>;

[[nodiscard]] inline Flat flat(const Itemset& itemset) {
    Flat numbers(itemset.items.begin(), itemset.items.end());
    numbers.push_back(itemset.count);
    return numbers;
}

[[nodiscard]] inline Flat flat(const Rule& rule) {
    Flat numbers(rule.body.begin(), rule.body.end());
    numbers.insert(numbers.end(), {rule.head, rule.count, rule.body_count, rule.head_count});
    return numbers;
}

template <MiningResult Result>
[[nodiscard]] std::vector<Flat> in_order(const Results<Result>& results) {
    std::vector<Flat> list;
    for (const Result& result : results) {
        list.push_back(flat(result));
    }
    return list;
}

template <MiningResult Result>
[[nodiscard]] std::vector<Flat> as_set(const Results<Result>& results) {
    std::vector<Flat> list = in_order(results);
    std::sort(list.begin(), list.end());
    return list;
}

/// Every frequent itemset, by trying each further column on the rows that hold the itemset so far.
inline void naive_grow(const SparseMatrix<>& matrix, Weight min_count, const Items& items,
                       const std::vector<std::size_t>& rows, Counts& found) {
    std::map<Item, std::vector<std::size_t>> holders;
    for (const std::size_t row : rows) {
        for (const Item item : matrix.row(row)) {
            if (items.empty() || item > items.back()) {
                holders[item].push_back(row);
            }
        }
    }
    for (const auto& [item, held] : holders) {
        Weight count = 0;
        for (const std::size_t row : held) {
            count += row_weight(matrix, row);
        }
        if (count >= min_count) {
            Items longer = items;
            longer.push_back(item);
            found[longer] = count;
            naive_grow(matrix, min_count, longer, held, found);
        }
    }
}

[[nodiscard]] inline Counts naive_frequent(const SparseMatrix<>& matrix, Weight min_count) {
    std::vector<std::size_t> rows(matrix.rows());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = row;
    }
    Counts found;
    naive_grow(matrix, min_count, {}, rows, found);
    return found;
}

[[nodiscard]] inline Items without(Items items, Item item) {
    std::erase(items, item);
    return items;
}

[[nodiscard]] inline Itemsets naive_itemsets(const Counts& frequent, const MiningOptions& options) {
    Counts kept = frequent;
    for (const auto& [items, count] : frequent) {
        for (std::size_t at = 0; at < items.size() && items.size() > 1 && options.kind != ItemsetKind::all; ++at) {
            const Items subset = without(items, items[at]);
            if (options.kind == ItemsetKind::maximal || frequent.at(subset) == count) {
                kept.erase(subset);
            }
        }
    }
    Itemsets itemsets;
    for (const auto& [items, count] : kept) {
        if (items.size() <= options.max_length) {
            itemsets.add({items, count});
        }
    }
    return itemsets;
}

/// The rules of a confidence of at least `percent`.
[[nodiscard]] inline Rules naive_rules(const Counts& frequent, const Itemsets& itemsets, Weight percent) {
    Rules rules;
    for (const Itemset& itemset : itemsets) {
        for (const Item head : itemset.items) {
            const Items body = without({itemset.items.begin(), itemset.items.end()}, head);
            if (!body.empty() && 100 * itemset.count >= percent * frequent.at(body)) {
                rules.add({body, head, itemset.count, frequent.at(body), frequent.at({head})});
            }
        }
    }
    return rules;
}

struct Shape {
    std::size_t rows = 0;
    std::uint32_t columns = 0;
    double density = 0;
    Weight heaviest = 1;
    /// The threshold, in rows of the mean weight.
    Weight least_rows = 1;
    /// Rows draw from this many groups of columns. Column 0 of a group is in all its rows, and 1 and 2 go together.
    std::uint32_t groups = 1;

    [[nodiscard]] Weight min_count() const { return least_rows * (heaviest + 1) / 2; }

    [[nodiscard]] SparseMatrix<> draw(std::uint64_t seed) const {
        Random random(seed);
        SparseMatrix<> matrix;
        for (std::size_t row = 0; row < rows; ++row) {
            const auto first = static_cast<std::uint32_t>(random.below(groups) * columns);
            std::vector<std::uint32_t> items;
            for (std::uint32_t column = 0; column < columns; ++column) {
                const bool tied = groups > 1 && column == 2;
                if (tied ? items.size() == 2 : (groups > 1 && column == 0) || random.chance(density)) {
                    items.push_back(first + column);
                }
            }
            matrix.add_row(items, 1 + random.below(heaviest));
        }
        return matrix;
    }
};

}  // namespace catmotif::test
