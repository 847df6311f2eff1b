#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <catmotif/core/fraction.hpp>
#include <catmotif/matrix/row_list.hpp>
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
    Fraction confidence{};

    [[nodiscard]] bool condensed() const noexcept { return kind != ItemsetKind::all; }
    /// Whether an itemset must be tried with all other items, and not only with those by which it grows.
    [[nodiscard]] bool whole() const noexcept { return condensed() || heads; }
};

/// The least count of a frequent itemset: in the rows, and in the summary that they verify, if any.
struct Thresholds {
    Weight count = 0;
    Weight summary_count = 0;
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
    /// They have `heads` heads in all that reach the confidence.
    virtual void skip(std::size_t /*families*/, std::size_t /*implied*/, std::size_t /*heads*/) {}
    /// Ends a run of consecutive visits.
    virtual Delivery finish() { return {}; }

    std::size_t pending = 0;
    /// Below this count, only the number of results matters.
    Weight floor = 0;
};

}  // namespace detail
}  // namespace catmotif
