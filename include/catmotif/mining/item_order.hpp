#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/distinct_rows.hpp>
#include <catmotif/matrix/row_kernels.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/results.hpp>

namespace catmotif::detail {

/// Ranks the frequent items from the commonest down, the lower column first on a tie. The miners work on ranks, and
/// the ranks alone decide the order of results: that of the numbers in which bit r stands for the item of rank r.
class ItemOrder {
public:
    ItemOrder(std::span<const Item> items, std::span<const Weight> counts, Weight total, Weight min_count)
        : total_(total), min_count_(min_count) {
        std::vector<Id> frequent;
        for (Id at = 0; at < items.size(); ++at) {
            if (counts[at] >= min_count) {
                frequent.push_back(at);
            }
        }
        radix_sort(frequent, [&](Id at) { return items[at]; });
        for (const Id at : frequent) {
            rising_.push_back(items[at]);
        }
        places_ = identity_order(frequent.size());
        radix_sort(places_, [&](Id place) { return ~counts[frequent[place]]; });
        const bool narrow = rising_.empty() || rising_.back() < 16 * size() + 16384;
        ranks_ = ColumnCodes<Item>(rising_.empty() ? 0 : narrow ? rising_.back() + 1 : SIZE_MAX, 16 * size());
        for (const Id place : places_) {
            ranks_.add(rising_[place]);
            counts_.push_back(counts[frequent[place]]);
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return places_.size(); }
    [[nodiscard]] Weight total() const noexcept { return total_; }
    [[nodiscard]] Weight min_count() const noexcept { return min_count_; }
    /// The count of each rank.
    [[nodiscard]] const std::vector<Weight>& counts() const noexcept { return counts_; }
    [[nodiscard]] Item item(Id rank) const noexcept { return rising_[places_[rank]]; }
    /// `no_id` for an item that is not frequent.
    [[nodiscard]] Id rank(Item item) const noexcept { return ranks_.find(item); }

    /// Appends the ranks of `items` to the open row of `list`.
    void append_ranks(std::span<const Item> items, RowList& list) const {
        for (const Item item : items) {
            list.ids.push_back(rank(item));
        }
    }

private:
    friend class ItemSpeller;
    Weight total_;
    Weight min_count_;
    std::vector<Item> rising_;
    std::vector<Id> places_;  // Of each rank in `rising_`.
    std::vector<Weight> counts_;
    ColumnCodes<Item> ranks_{0, 0};
};

/// Turns ranks back into rising items.
class ItemSpeller {
public:
    ItemSpeller(const ItemOrder& order, InstructionSet resolved) : order_(&order), set_(resolved) {}

    /// The items of both lists, valid until the next call.
    [[nodiscard]] std::span<const Item> operator()(std::span<const Id> ranks, std::span<const Id> more = {}) {
        const std::size_t size = ranks.size() + more.size();
        if (places_.size() < size) {
            places_.resize(size);
            items_.resize(size);
        }
        for (std::size_t at = 0; at < size; ++at) {
            places_[at] = order_->places_[at < ranks.size() ? ranks[at] : more[at - ranks.size()]];
        }
        sort_row({places_.data(), size}, set_);
        for (std::size_t at = 0; at < size; ++at) {
            items_[at] = order_->rising_[places_[at]];
        }
        return {items_.data(), size};
    }

private:
    const ItemOrder* order_;
    InstructionSet set_;
    std::vector<Id> places_;
    std::vector<Item> items_;
};

/// The distinct rows of a matrix, and the ranks of their items.
struct RankedRows {
    ItemOrder order;
    WeightedRows rows;
    std::vector<Id> ranks;  ///< For each column of `rows`; `no_id` where it is not frequent.

    /// Each row's frequent items, as rising ranks.
    [[nodiscard]] RowList sorted(std::size_t workers, InstructionSet resolved) const {
        return build_rows(rows.list.rows(), workers, [&](std::size_t row, std::vector<Id>& ids, std::size_t) {
            const std::size_t start = ids.size();
            std::size_t end = start;
            ids.resize(start + rows.list.length(row));
            for (const Id column : rows.list.row(row)) {
                ids[end] = ranks[column];
                end += static_cast<std::size_t>(ranks[column] != no_id);
            }
            ids.resize(end);
            sort_row(std::span(ids).subspan(start), resolved);
        });
    }
};

template <BinaryMatrix Matrix>
[[nodiscard]] RankedRows rank_rows(const Matrix& matrix, const MiningOptions& options) {
    const Weight total = total_weight(matrix);
    const Weight min_count = options.least_count(total);
    auto distinct = distinct_rows(matrix, worker_count(options.threads));
    const std::vector<Item> items(distinct.originals.begin(), distinct.originals.end());
    ItemOrder order(items, distinct.rows.column_counts(), total, min_count);
    std::vector<Id> ranks(items.size());
    for (std::size_t column = 0; column < items.size(); ++column) {
        ranks[column] = order.rank(items[column]);
    }
    return {std::move(order), std::move(distinct.rows), std::move(ranks)};
}

}  // namespace catmotif::detail
