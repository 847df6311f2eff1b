#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/matrix/row_copies.hpp>
#include <catmotif/mining/bitmap_table.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// Counts given itemsets. They are grouped by their rarest item; the rows that hold it become bitmaps over the items
/// that the group needs, and an itemset then costs one AND of a few short bitmaps.
class RankCounter {
public:
    RankCounter(const ItemOrder& order, const ListTable& ranked, std::size_t workers, InstructionSet resolved)
        : counts_(order.counts()), min_count_(order.min_count()), set_(resolved) {
        // Without the infrequent items, more rows are equal.
        const RowList& rows = ranked.rows;
        const RowCopies copies = find_copies(
            rows.rows(), [&](std::size_t row) { return std::as_bytes(rows.row(row)); }, workers);
        table_.weights.resize(copies.first_of.size());
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            table_.weights[copies.distinct_of[row]] += ranked.weights[row];
        }
        table_.rows.ids.reserve(ranked.ones() + ListTable::block);
        for (const Id first : copies.first_of) {
            table_.rows.add(rows.row(first));
        }
        table_.index(counts_.size(), workers);
    }

    [[nodiscard]] const ListTable& table() const noexcept { return table_; }

    /// The count of each itemset, given as ranks in any order and not empty; 0 for one that holds `no_id`. With a
    /// `kind` other than `all`, it is also 0 for one that is not frequent and of that kind.
    [[nodiscard]] std::vector<Weight> count(const RowList& itemsets, std::size_t workers,
                                            ItemsetKind kind = ItemsetKind::all) const {
        constexpr std::size_t most_in_group = 1U << 15U;
        std::vector<Weight> counts(itemsets.rows());
        std::vector<Member> members;
        for (Id at = 0; at < checked_cast<Id>(itemsets.rows(), "the number of itemsets"); ++at) {
            Id rarest = 0;
            Id commonest = no_id;
            for (const Id rank : itemsets.row(at)) {
                rarest = std::max(rarest, rank);
                commonest = std::min(commonest, rank);
            }
            if (rarest == commonest && rarest != no_id && kind == ItemsetKind::all) {
                counts[at] = counts_[rarest];
            } else if (rarest != no_id) {
                members.push_back({rarest, at});
            }
        }
        radix_sort(members, [](const Member& member) { return member.rarest; });
        std::vector<std::span<const Member>> groups;
        for (std::size_t begin = 0, end = 1; begin < members.size(); ++end) {
            if (end == members.size() || members[end].rarest != members[begin].rarest || end - begin == most_in_group) {
                groups.emplace_back(&members[begin], end - begin);
                begin = end;
            }
        }
        std::vector<Scratch> scratch(workers);
        parallel_for(groups.size(), workers, [&](std::size_t group, std::size_t worker) {
            count_group(groups[group], itemsets, kind, scratch[worker], counts);
        });
        return counts;
    }

private:
    struct Member {
        Id rarest = 0;
        Id itemset = 0;
    };

    struct alignas(64) Scratch {
        ListSelection selection;
        Extensions items;
        std::vector<Id> places;  // For each rank, 1 more than its place in `items`; all 0 between groups.
        ListTable lists;
        BitmapTable bitmaps;
        std::vector<std::uint64_t> cover;
    };

    void count_group(std::span<const Member> group, const RowList& itemsets, ItemsetKind kind, Scratch& scratch,
                     std::vector<Weight>& counts) const {
        const Id rarest = group.front().rarest;
        const bool whole = kind != ItemsetKind::all;
        const std::size_t limit = whole ? counts_.size() : rarest;
        Extensions& items = scratch.items;
        Id* const places = room(scratch.places, limit + 1);
        dispatch(set_, [&](auto set) CATMOTIF_KERNEL { scratch.selection.select(table_, rarest, whole, set); });
        if (whole) {
            scratch.selection.tally(limit, no_id, min_count_, items, set_);
        } else {
            items.ids.clear();
            for (const Member& member : group) {
                for (const Id rank : itemsets.row(member.itemset)) {
                    if (places[rank] == 0 && rank != rarest) {
                        places[rank] = 1;
                        items.ids.push_back(rank);
                    }
                }
            }
            items.size = items.ids.size();
        }
        for (Id place = 0; place < items.size; ++place) {
            places[items.ids[place]] = place + 1;
        }
        scratch.selection.narrow(items.listed(), limit, scratch.lists);
        scratch.bitmaps.assign(scratch.lists, items.size);
        dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
            for (const Member& member : group) {
                counts[member.itemset] = count_one(itemsets.row(member.itemset), rarest, kind, scratch, set);
            }
        });
        for (const Id rank : items.listed()) {
            places[rank] = 0;
        }
    }

    template <class Set>
    CATMOTIF_KERNEL Weight count_one(std::span<const Id> itemset, Id rarest, ItemsetKind kind, Scratch& scratch,
                                     Set set) const {
        const BitmapTable& bitmaps = scratch.bitmaps;
        const std::size_t words = bitmaps.words();
        std::uint64_t* const cover = room(scratch.cover, words + bitmap_overread);
        const std::uint64_t* rows = nullptr;
        for (const Id rank : itemset) {
            if (scratch.places[rank] == 0) {
                if (rank != rarest) {
                    return 0;
                }
                continue;
            }
            const std::uint64_t* const next = bitmaps.bitmap(scratch.places[rank] - 1);
            if (rows != nullptr) {
                intersect_bits(rows, next, words, cover, set);
            }
            rows = rows == nullptr ? next : cover;
        }
        const Weight count = bitmaps.weigh(rows, rows, set);
        if (kind == ItemsetKind::all) {
            return count;
        }
        const Weight ruling = kind == ItemsetKind::closed ? count : min_count_;
        const Extensions& items = scratch.items;
        for (std::size_t place = 0; place < items.size && count >= min_count_; ++place) {
            if (items.counts[place] >= ruling &&
                std::find(itemset.begin(), itemset.end(), items.ids[place]) == itemset.end() &&
                bitmaps.weigh(rows, bitmaps.bitmap(place), set) >= ruling) {
                return 0;
            }
        }
        return count >= min_count_ ? count : 0;
    }

    ListTable table_;
    std::vector<Weight> counts_;
    Weight min_count_;
    InstructionSet set_;
};

}  // namespace catmotif::detail
