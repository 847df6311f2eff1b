#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/index_iterator.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif {

/// A column of the matrix that was mined.
using Item = std::size_t;

/// Items that occur together. It borrows them: from its list, or for the length of a callback.
struct Itemset {
    std::span<const Item> items{};  ///< Rising.
    Weight count = 0;               ///< The weight of the rows that hold every item.
    Weight total = 0;               ///< The weight of all rows.

    [[nodiscard]] double support() const noexcept { return static_cast<double>(count) / static_cast<double>(total); }
};

/// "Rows that hold the body hold the head as well." It borrows its body as an Itemset does its items.
struct Rule {
    std::span<const Item> body{};  ///< Rising, and never empty.
    Item head = 0;
    Weight count = 0;  ///< The weight of the rows that hold body and head.
    Weight body_count = 0;
    Weight head_count = 0;
    Weight total = 0;  ///< The weight of all rows.

    [[nodiscard]] double support() const noexcept { return static_cast<double>(count) / static_cast<double>(total); }
    [[nodiscard]] double confidence() const noexcept {
        return static_cast<double>(count) / static_cast<double>(body_count);
    }
    /// The confidence over the head's own support: 1 where body and head are independent.
    [[nodiscard]] double lift() const noexcept {
        return static_cast<double>(count) * static_cast<double>(total) /
               (static_cast<double>(body_count) * static_cast<double>(head_count));
    }
};

template <class T>
concept MiningResult = std::same_as<T, Itemset> || std::same_as<T, Rule>;

namespace detail {

/// The part of a result that is borrowed.
template <class Result>
[[nodiscard]] auto& listed_items(Result& result) noexcept {
    if constexpr (requires { result.body; }) {
        return result.body;
    } else {
        return result.items;
    }
}

}  // namespace detail

/// A list of itemsets or rules that owns their items. What it hands out is valid until the list changes.
template <MiningResult Result>
class Results {
public:
    using Iterator = detail::IndexIterator<Results, Result>;

    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
    [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }
    /// The items of all itemsets, or of all bodies, counted together.
    [[nodiscard]] std::size_t items() const noexcept { return items_.size(); }
    [[nodiscard]] Iterator begin() const noexcept { return {*this, 0}; }
    [[nodiscard]] Iterator end() const noexcept { return {*this, size()}; }

    [[nodiscard]] Result operator[](std::size_t i) const noexcept {
        Result result = entries_[i].result;
        auto& items = detail::listed_items(result);
        items = {items_.data() + entries_[i].start, items.size()};
        return result;
    }

    /// Appends a copy of `result`, which must not come from this list.
    void add(const Result& result) {
        const std::span<const Item> items = detail::listed_items(result);
        const std::size_t start = items_.size();
        items_.insert(items_.end(), items.begin(), items.end());
        entries_.push_back({result, start});
    }

    /// Forgets the results, and keeps the memory.
    void clear() noexcept {
        entries_.clear();
        items_.clear();
    }

private:
    struct Entry {
        Result result;  // Of its items, only the number holds.
        std::size_t start;
    };

    std::vector<Entry> entries_;
    std::vector<Item> items_;
};

using Itemsets = Results<Itemset>;
using Rules = Results<Rule>;

/// How many results there are, and the best of them.
template <MiningResult Result>
struct Survey {
    std::uint64_t count = 0;
    /// Itemsets by falling count; rules by falling confidence, then count. On a tie, the shorter comes first.
    Results<Result> top{};
};

}  // namespace catmotif
