#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <span>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/mining/results.hpp>

namespace catmotif::detail {

/// Less means better.
[[nodiscard]] inline std::strong_ordering compare_measures(const Itemset& a, const Itemset& b) noexcept {
    return b.count <=> a.count;
}

[[nodiscard]] inline std::strong_ordering compare_measures(const Rule& a, const Rule& b) noexcept {
    const std::strong_ordering confidence = Uint128{b.count} * a.body_count <=> Uint128{a.count} * b.body_count;
    return std::is_neq(confidence) ? confidence : b.count <=> a.count;
}

/// Orders results by what they say, whatever their counts: the shorter first, then by their items.
template <MiningResult Result>
[[nodiscard]] std::strong_ordering compare_items(const Result& a, const Result& b) noexcept {
    const std::span<const Item> left = listed_items(a);
    const std::span<const Item> right = listed_items(b);
    if (left.size() != right.size()) {
        return left.size() <=> right.size();
    }
    if (const auto [first, second] = std::mismatch(left.begin(), left.end(), right.begin()); first != left.end()) {
        return *first <=> *second;
    }
    if constexpr (std::same_as<Result, Rule>) {
        return a.head <=> b.head;
    }
    return std::strong_ordering::equal;
}

/// The best few of the results that it is offered, whatever their order.
template <MiningResult Result>
class Top {
public:
    explicit Top(std::size_t most) : most_(most) {}

    /// Whether a result with these measures could enter. Its items are not read.
    [[nodiscard]] bool may_take(const Result& result) const noexcept {
        return heap_.size() < most_ || (most_ > 0 && std::is_lteq(compare_measures(result, heap_.front().result)));
    }

    /// The least count that a result needs to enter.
    [[nodiscard]] Weight floor() const noexcept {
        if (heap_.size() < most_) {
            return 0;
        }
        if (most_ == 0) {
            return ~Weight{0};
        }
        const Result& worst = heap_.front().result;
        if constexpr (std::same_as<Result, Rule>) {
            return worst.count == worst.body_count ? worst.count : 0;
        }
        return worst.count;
    }

    /// Returns whether the result entered.
    bool offer(const Result& result) {
        if (heap_.size() == most_) {
            if (most_ == 0 || !better(result, heap_.front().view())) {
                return false;
            }
            std::pop_heap(heap_.begin(), heap_.end());
            heap_.pop_back();
        }
        heap_.push_back({result, {listed_items(result).begin(), listed_items(result).end()}});
        std::push_heap(heap_.begin(), heap_.end());
        return true;
    }

    void offer_all(const Top& other) {
        for (const Entry& entry : other.heap_) {
            offer(entry.view());
        }
    }

    /// The best first.
    [[nodiscard]] Results<Result> sorted() && {
        std::sort_heap(heap_.begin(), heap_.end());
        Results<Result> results;
        for (const Entry& entry : heap_) {
            results.add(entry.view());
        }
        return results;
    }

private:
    struct Entry {
        Result result;
        std::vector<Item> items;

        [[nodiscard]] Result view() const noexcept {
            Result whole = result;
            listed_items(whole) = items;
            return whole;
        }
        bool operator<(const Entry& other) const noexcept { return better(view(), other.view()); }
    };

    [[nodiscard]] static bool better(const Result& a, const Result& b) noexcept {
        const std::strong_ordering measures = compare_measures(a, b);
        return std::is_lt(std::is_neq(measures) ? measures : compare_items(a, b));
    }

    std::size_t most_;
    std::vector<Entry> heap_;
};

}  // namespace catmotif::detail
