#pragma once

#include <concepts>
#include <cstdint>

#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/mining/miner.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/results.hpp>

// Mining in one call. Each function makes a Miner, and throws what that does.
namespace catmotif {

/// The frequent itemsets of the rows, in memory.
template <BinaryMatrix Matrix>
[[nodiscard]] Itemsets find_itemsets(const Matrix& matrix, const MiningOptions& options) {
    return Miner(matrix, options).find<Itemset>();
}

/// Calls `callback` with each frequent itemset, on the calling thread, in memory that does not grow with their number.
template <BinaryMatrix Matrix, std::invocable<const Itemset&> Callback>
void for_each_itemset(const Matrix& matrix, const MiningOptions& options, Callback&& callback) {
    Miner(matrix, options).for_each<Itemset>(callback);
}

/// The number of frequent itemsets, which is far quicker to find than the itemsets are to list.
template <BinaryMatrix Matrix>
[[nodiscard]] std::uint64_t count_itemsets(const Matrix& matrix, const MiningOptions& options) {
    return Miner(matrix, options).survey<Itemset>().count;
}

/// The rules that reach the support and the confidence, in memory.
template <BinaryMatrix Matrix>
[[nodiscard]] Rules find_rules(const Matrix& matrix, const MiningOptions& options) {
    return Miner(matrix, options).find<Rule>();
}

/// Calls `callback` with each rule, on the calling thread, in memory that does not grow with their number.
template <BinaryMatrix Matrix, std::invocable<const Rule&> Callback>
void for_each_rule(const Matrix& matrix, const MiningOptions& options, Callback&& callback) {
    Miner(matrix, options).for_each<Rule>(callback);
}

/// The number of rules.
template <BinaryMatrix Matrix>
[[nodiscard]] std::uint64_t count_rules(const Matrix& matrix, const MiningOptions& options) {
    return Miner(matrix, options).survey<Rule>().count;
}

}  // namespace catmotif
