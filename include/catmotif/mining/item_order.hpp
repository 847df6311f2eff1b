#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/mining/results.hpp>

namespace catmotif::detail {

/// Ranks the frequent items from the commonest down, the lower column first on a tie. The miners work on ranks, and
/// the ranks alone decide the order of results: that of the numbers in which bit r stands for the item of rank r.
class ItemOrder {
public:
    ItemOrder(std::span<const Item> items, std::span<const Weight> counts, Weight total, Weight min_count)
        : total_(total), min_count_(min_count) {
        append_frequent(items, counts);
    }

    /// Keeps the ranks of `summary`, whose items may not be frequent here. With `others`, those that it lacks follow.
    ItemOrder(const ItemOrder& summary, bool others, std::span<const Item> items, std::span<const Weight> counts,
              Weight total, Weight min_count)
        : total_(total),
          min_count_(min_count),
          items_(summary.items_),
          counts_(summary.size()),
          ranks_(summary.ranks_) {
        for (std::size_t at = 0; at < items.size(); ++at) {
            if (const Id known = rank(items[at]); known != no_id) {
                counts_[known] = counts[at];
            }
        }
        if (others) {
            append_frequent(items, counts);
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return items_.size(); }
    [[nodiscard]] Weight total() const noexcept { return total_; }
    [[nodiscard]] Weight min_count() const noexcept { return min_count_; }
    /// The count of each rank.
    [[nodiscard]] const std::vector<Weight>& counts() const noexcept { return counts_; }
    [[nodiscard]] Item item(Id rank) const noexcept { return items_[rank]; }
    /// `no_id` for an item that is not frequent.
    [[nodiscard]] Id rank(Item item) const noexcept { return ranks_.find(item); }

    /// Appends the ranks of `items` to the open row of `list`.
    void append_ranks(std::span<const Item> items, RowList& list) const {
        for (const Item item : items) {
            list.ids.push_back(rank(item));
        }
    }

private:
    void append_frequent(std::span<const Item> items, std::span<const Weight> counts) {
        std::vector<Id> frequent;
        for (Id at = 0; at < items.size(); ++at) {
            if (counts[at] >= min_count_ && rank(items[at]) == no_id) {
                frequent.push_back(at);
            }
        }
        radix_sort(frequent, [&](Id at) { return items[at]; });
        radix_sort(frequent, [&](Id at) { return ~counts[at]; });
        for (const Id at : frequent) {
            items_.push_back(items[at]);
            counts_.push_back(counts[at]);
        }
        const Item last = items_.empty() ? 0 : *std::max_element(items_.begin(), items_.end());
        ranks_ = ColumnCodes<Item>(std::max(last, last + 1), 16 * items_.size());
        for (const Item item : items_) {
            ranks_.add(item);
        }
    }

    Weight total_;
    Weight min_count_;
    std::vector<Item> items_;
    std::vector<Weight> counts_;
    ColumnCodes<Item> ranks_{0, 0};
};

/// Turns ranks back into rising items. It keeps each prefix of the last list sorted, since the next list mostly
/// differs in its end alone.
class ItemSpeller {
public:
    explicit ItemSpeller(const ItemOrder& order) : order_(&order) {}

    /// The items of both lists, valid until the next call.
    [[nodiscard]] std::span<const Item> operator()(std::span<const Id> ranks, std::span<const Id> more = {}) {
        const std::size_t size = ranks.size() + more.size();
        const auto rank_at = [&](std::size_t at) { return at < more.size() ? more[at] : ranks[at - more.size()]; };
        if (size > most_kept) {
            many_.resize(size);
            for (std::size_t at = 0; at < size; ++at) {
                many_[at] = order_->item(rank_at(at));
            }
            std::sort(many_.begin(), many_.end());
            return many_;
        }
        std::size_t at = 0;
        while (at < std::min(size, size_) && last_[at] == rank_at(at)) {
            ++at;
        }
        for (size_ = size; at < size; ++at) {
            last_[at] = rank_at(at);
            Item carried = order_->item(last_[at]);
            for (std::size_t place = 0; place < at; ++place) {
                const Item other = sorted_[at][place];
                const Item least = other < carried ? other : carried;
                sorted_[at + 1][place] = least;
                carried ^= other ^ least;
            }
            sorted_[at + 1][at] = carried;
        }
        return {sorted_[size].data(), size};
    }

private:
    static constexpr std::size_t most_kept = 32;

    const ItemOrder* order_;
    std::size_t size_ = 0;
    std::array<Id, most_kept> last_{};
    std::array<std::array<Item, most_kept>, most_kept + 1> sorted_{};  // By the length of the prefix.
    std::vector<Item> many_;
};

}  // namespace catmotif::detail
