#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/mining/cube.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/list_table.hpp>

namespace catmotif::detail {

/// Replaces each count of the rows at hand with that of all rows.
using CompleteCounts = FunctionRef<void(std::span<Weight>)>;

/// The first few ranks, which most rows hold, so that each nearly doubles the number of frequent itemsets. They part
/// the rows into a few classes. The weights of an itemset's classes give its count with any set of them.
class CommonItems {
public:
    static constexpr std::size_t max_classes = 64;

    /// None.
    CommonItems() = default;

    CommonItems(const ItemOrder& order, const ListTable& table, CompleteCounts complete) {
        const Weight most_rows = order.total() - order.total() / 4;
        while (size_ < std::min(order.size(), Cube::max_width) && order.counts()[size_] >= most_rows) {
            ++size_;
        }
        if (size_ == 0) {
            return;
        }
        std::vector<Weight> by_mask(bit_at(size_));
        for (std::size_t row = 0; row < table.weights.size(); ++row) {
            by_mask[mask_of(table.rows.row(row))] += table.weights[row];
        }
        complete(by_mask);
        while (by_mask.size() - static_cast<std::size_t>(std::count(by_mask.begin(), by_mask.end(), 0)) > max_classes) {
            const std::span<const Weight> with_last = std::span(by_mask).last(bit_at(--size_));
            std::transform(with_last.begin(), with_last.end(), by_mask.begin(), by_mask.begin(), std::plus<>());
            by_mask.resize(with_last.size());
        }
        for (Id mask = 1; mask < by_mask.size(); ++mask) {
            if (by_mask[mask] != 0) {
                masks_.push_back(mask);
                weights_.push_back(by_mask[mask]);
            }
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    /// The common items of each class, rising. The rows that hold none are in no class.
    [[nodiscard]] std::span<const Id> masks() const noexcept { return masks_; }
    /// The weight of each class.
    [[nodiscard]] std::span<const Weight> weights() const noexcept { return weights_; }

    /// The common items among rising `ranks`, as bits.
    [[nodiscard]] Id mask_of(std::span<const Id> ranks) const noexcept {
        Id mask = 0;
        for (std::size_t at = 0; at < ranks.size() && ranks[at] < size_; ++at) {
            mask |= Id{1} << ranks[at];
        }
        return mask;
    }

private:
    std::size_t size_ = 0;
    std::vector<Id> masks_;
    std::vector<Weight> weights_;
};

}  // namespace catmotif::detail
