#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include <catmotif/matrix/row_list.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/options.hpp>

namespace catmotif {

/// Work that is done on the calling thread, in the order of the results. It may be empty.
using Delivery = std::function<void()>;

namespace detail {

/// Which frequent itemsets a walk visits, and what it tells of them.
struct Goal {
    ItemsetKind kind = ItemsetKind::all;
    std::size_t max_length = MiningOptions::unlimited;
    /// Each visit lists the items that are frequent with the itemset: the heads of the rules of which it is the body.
    bool heads = false;
    /// Of kind `all`, a visit may stand for many itemsets of one count. They then come in no set order.
    bool families = false;

    [[nodiscard]] bool condensed() const noexcept { return kind != ItemsetKind::all; }
    /// Whether an itemset must be tried with all other items, and not only with those by which it grows.
    [[nodiscard]] bool whole() const noexcept { return condensed() || heads; }

    /// Whether an item that extends an itemset of `count` to a frequent one of `extended` rules the smaller out.
    [[nodiscard]] bool ruled_out(Weight count, Weight extended) const noexcept {
        return kind == ItemsetKind::maximal || (kind == ItemsetKind::closed && extended == count);
    }
};

/// One frequent itemset, in ranks.
struct Visit {
    std::span<const Id> core{};
    /// Items that every row with the core holds. A closed or maximal itemset includes them all. A family is the core
    /// with each subset of them, as far as the length allows.
    std::span<const Id> implied{};
    Weight count = 0;
    std::span<const Id> heads{};  ///< Rising, but for families. Implied items are not among them.
    std::span<const Weight> head_counts{};
};

/// One worker's receiver of visits.
class alignas(64) Visitor {
public:
    /// A walk calls `finish` soon after this many results are pending. A long result counts as several.
    static constexpr std::size_t batch = 8192;

    virtual ~Visitor() = default;
    virtual void visit(const Visit& visit) = 0;
    /// Hears of `families` families, each with `implied` implied items and none too long, whose count is below `floor`.
    virtual void skip(std::size_t /*families*/, std::size_t /*implied*/) {}
    /// Ends a run of consecutive visits.
    virtual Delivery finish() { return {}; }

    std::size_t pending = 0;
    /// Below this count, only the number of itemsets matters.
    Weight floor = 0;
};

/// Counts itemsets that are given as rows of ranks. It may be called from many threads at once.
using RankCounts = std::function<std::vector<Weight>(const RowList&)>;

/// Where frequent itemsets come from: a search of the rows, or a tree that holds them all.
class ItemsetSource {
public:
    virtual ~ItemsetSource() = default;
    [[nodiscard]] virtual const ItemOrder& order() const = 0;
    /// Visits the itemsets of `goal`, with a visitor for each worker, and runs their deliveries in order.
    virtual void walk(const Goal& goal, std::span<Visitor* const> visitors, const ProgressCallback& progress) const = 0;
    template <std::derived_from<Visitor> Kind>
    void walk_with(std::vector<Kind>& visitors, const Goal& goal, const ProgressCallback& progress) const {
        std::vector<Visitor*> pointers;
        pointers.reserve(visitors.size());
        for (Kind& visitor : visitors) {
            pointers.push_back(&visitor);
        }
        walk(goal, pointers, progress);
    }
    /// A way to count frequent itemsets, valid while this source lives.
    [[nodiscard]] virtual RankCounts counter() const = 0;
};

}  // namespace detail
}  // namespace catmotif
