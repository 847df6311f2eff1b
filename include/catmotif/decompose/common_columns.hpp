#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/decompose/group_matrix.hpp>

namespace catmotif::detail {

/// Keeps track of the commonest columns of a group as its rows leave, at less cost than reading every count each time.
class CommonColumns {
public:
    explicit CommonColumns(const GroupMatrix& group) noexcept : group_(&group) {}

    /// The columns that more than half of the weight has, and then the commonest of the others, if any.
    [[nodiscard]] std::span<const Id> find() {
        constexpr std::size_t few = 256;
        return group_->columns() <= few ? scan() : pop();
    }

    /// For when the group has been loaded anew.
    void reset() noexcept { by_count_.clear(); }

private:
    struct Counted {
        Weight count = 0;  ///< As last seen. Counts only fall, so it is an upper bound.
        Id column = 0;

        bool operator<(const Counted& other) const noexcept {
            return count != other.count ? count < other.count : column > other.column;
        }
    };

    std::span<const Id> scan() {
        common_.clear();
        Counted best;
        const Weight half = group_->weight() / 2;
        for (Id column = 0; column < group_->columns(); ++column) {
            if (group_->count(column) > half) {
                common_.push_back(column);
            } else if (group_->count(column) > best.count) {
                best = {group_->count(column), column};
            }
        }
        if (best.count != 0) {
            common_.push_back(best.column);
        }
        return common_;
    }

    /// The columns given last time go back on the heap. A stale top is put right before it is believed.
    std::span<const Id> pop() {
        if (by_count_.empty()) {
            start();
        }
        std::for_each(common_.begin(), common_.end(), [&](Id column) { push(column); });
        common_.clear();
        while ((common_.empty() || group_->count(common_.back()) > group_->weight() / 2) && fill_heap()) {
            std::pop_heap(heap_.begin(), heap_.end());
            const Counted top = heap_.back();
            heap_.pop_back();
            if (top.count == group_->count(top.column)) {
                common_.push_back(top.column);
            } else {
                push(top.column);
            }
        }
        return common_;
    }

    void start() {
        by_count_.resize(group_->columns());
        for (Id column = 0; column < by_count_.size(); ++column) {
            by_count_[column] = {group_->count(column), column};
        }
        radix_sort(by_count_, [](const Counted& counted) { return ~counted.count; });
        floor_ = by_count_.front().count + 1;
        heap_.clear();
        common_.clear();
    }

    /// Lowers the floor, by an eighth at a time, until the heap has a column. Returns whether it has.
    bool fill_heap() {
        while (heap_.empty() && floor_ > 1) {
            const Weight ceiling = floor_;
            floor_ -= floor_ / 8 + 1;
            for (std::size_t at = 0; at < by_count_.size() && by_count_[at].count >= floor_; ++at) {
                if (group_->count(by_count_[at].column) < ceiling) {
                    push(by_count_[at].column);
                }
            }
        }
        return !heap_.empty();
    }

    void push(Id column) {
        if (group_->count(column) >= floor_) {
            heap_.push_back({group_->count(column), column});
            std::push_heap(heap_.begin(), heap_.end());
        }
    }

    const GroupMatrix* group_;
    std::vector<Counted> by_count_;  ///< All columns, by their falling counts at the first call.
    Weight floor_ = 1;
    std::vector<Counted> heap_;  ///< With `common_`, every column whose count is at least the floor.
    std::vector<Id> common_;
};

}  // namespace catmotif::detail
