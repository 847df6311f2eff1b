#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/mining/item_groups.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/spares.hpp>

namespace catmotif::detail {

/// Counts given itemsets, which are rows of distinct ranks in any order. Many threads may call it at once.
class RankCounter {
public:
    RankCounter(const ItemOrder& order, const ListTable& ranked, std::size_t workers, InstructionSet resolved)
        : groups_(ranked, order.size(), order.min_count(), {}, workers, resolved),
          counts_(order.counts()),
          total_(order.total()),
          min_count_(order.min_count()),
          set_(resolved) {}

    /// The count of each itemset; 0 for one that holds `no_id`, is not frequent, or is not of the `kind`.
    [[nodiscard]] std::vector<Weight> count(const RowList& itemsets, std::size_t workers,
                                            ItemsetKind kind = ItemsetKind::all) const {
        std::vector<Weight> counts(itemsets.rows());
        std::vector<Member> members;
        for (Id at = 0; at < checked_cast<Id>(itemsets.rows(), "the number of itemsets"); ++at) {
            const std::span<const Id> ranks = itemsets.row(at);
            if (ranks.empty()) {
                counts[at] = total_;
            } else if (const Id rarest = *std::max_element(ranks.begin(), ranks.end()); rarest == no_id) {
                continue;
            } else if (ranks.size() == 1 && kind == ItemsetKind::all) {
                counts[at] = counts_[rarest];
            } else {
                members.push_back({rarest, at});
            }
        }
        const bool whole = kind != ItemsetKind::all;
        each_group(members, whole, workers,
                   [&](std::span<const Member> some, const ItemGroup& group, GroupCursor& cursor) {
                       dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
                           for (const Member& member : some) {
                               const std::span<const Id> path = cursor.path_of(itemsets.row(member.itemset));
                               if (path.size() + (whole ? 0 : 1) == itemsets.length(member.itemset)) {
                                   counts[member.itemset] = count_one(path, group, kind, cursor, set);
                               }
                           }
                       });
                   });
        return counts;
    }

    /// For each item of each frequent itemset, the count of the other items. n items take O(n) passes over a bitmap.
    [[nodiscard]] std::vector<Weight> count_bodies(const RowList& itemsets) const {
        std::vector<Weight> counts(itemsets.ids.size());
        std::vector<Member> members;
        RowList rests;  // Without its rarest item, an itemset belongs to another group.
        std::vector<std::size_t> places;
        for (Id at = 0; at < itemsets.rows(); ++at) {
            const std::span<const Id> ranks = itemsets.row(at);
            const Id* const rarest = &*std::max_element(ranks.begin(), ranks.end());
            std::remove_copy(ranks.begin(), ranks.end(), std::back_inserter(rests.ids), *rarest);
            rests.close();
            places.push_back(static_cast<std::size_t>(rarest - itemsets.ids.data()));
            if (ranks.size() == 2) {
                counts[itemsets.offsets[at] + (rarest == ranks.data() ? 1 : 0)] = counts_[*rarest];
            } else if (ranks.size() > 2) {
                members.push_back({*rarest, at});
            }
        }
        const std::vector<Weight> rest_counts = count(rests, 1);
        for (std::size_t at = 0; at < places.size(); ++at) {
            counts[places[at]] = rest_counts[at];
        }
        std::vector<std::uint64_t> buffer;
        each_group(members, false, 1, [&](std::span<const Member> some, const ItemGroup& group, GroupCursor& cursor) {
            const BitmapTable& bitmaps = group.bitmaps;
            std::uint64_t* const later = room(buffer, bitmaps.words() + bitmap_overread);
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
                for (const Member& member : some) {
                    // The rows of a body are those that hold all items before its head, and all after it.
                    const std::span<const Id> path = cursor.path_of(rests.row(member.itemset));
                    const std::uint64_t* after = cursor.cover_of(path.first(path.size() - 1), set);
                    for (std::size_t head = path.size(); head-- > 0;) {
                        const std::size_t place = itemsets.offsets[member.itemset] + head;
                        counts[place + (place >= places[member.itemset] ? 1 : 0)] =
                            bitmaps.weigh(head == 0 ? after : cursor.prefix_cover(head), after);
                        const std::uint64_t* const own = bitmaps.bitmap(path[head]);
                        intersect_bits(head + 1 == path.size() ? own : after, own, bitmaps.words(), later, set);
                        after = later;
                    }
                }
            });
        });
        return counts;
    }

private:
    struct Member {
        Id rarest = 0;
        Id itemset = 0;
    };

    /// Hands `take` the members of one group at a time, with a cursor that is in it.
    void each_group(std::vector<Member>& members, bool whole, std::size_t workers,
                    FunctionRef<void(std::span<const Member>, const ItemGroup&, GroupCursor&)> take) const {
        constexpr std::size_t most_in_part = 1U << 15U;
        if (!std::is_sorted(members.begin(), members.end(), [](Member a, Member b) { return a.rarest < b.rarest; })) {
            radix_sort(members, [](const Member& member) { return member.rarest; });
        }
        std::vector<std::span<const Member>> parts;
        for (std::size_t begin = 0, end = 1; begin < members.size(); ++end) {
            if (end == members.size() || members[end].rarest != members[begin].rarest || end - begin == most_in_part) {
                parts.emplace_back(&members[begin], end - begin);
                begin = end;
            }
        }
        parallel_for(parts.size(), groups_.table().worth(workers, members.size()),
                     [&](std::size_t part, std::size_t /*worker*/) {
                         const auto cursor = cursors_.borrow();
                         take(parts[part], cursor->enter(groups_, parts[part].front().rarest, whole), *cursor);
                     });
    }

    template <class Set>
    CATMOTIF_KERNEL Weight count_one(std::span<const Id> path, const ItemGroup& group, ItemsetKind kind,
                                     GroupCursor& cursor, Set set) const {
        const BitmapTable& bitmaps = group.bitmaps;
        const bool condensed = kind != ItemsetKind::all;
        const std::size_t covered = path.size() - (condensed ? 0 : 1);
        if (covered == 0) {
            return group.counts[path[0]];
        }
        const std::uint64_t* const rows = cursor.cover_of(path.first(covered), set);
        const Weight count = bitmaps.weigh(rows, bitmaps.bitmap(path.back()));
        const Weight ruling = kind == ItemsetKind::closed ? count : min_count_;
        for (Id place = 0; condensed && place < group.ranks.size() && count >= min_count_; ++place) {
            if (group.counts[place] >= ruling && std::find(path.begin(), path.end(), place) == path.end() &&
                (kind == ItemsetKind::closed ? bitmaps.all_hold(rows, place)
                                             : bitmaps.weigh(rows, bitmaps.bitmap(place)) >= ruling)) {
                return 0;
            }
        }
        return count >= min_count_ ? count : 0;
    }

    ItemGroups groups_;
    mutable Spares<GroupCursor> cursors_;  // Each has a place for every item, so they are kept between calls.
    std::vector<Weight> counts_;
    Weight total_;
    Weight min_count_;
    InstructionSet set_;
};

}  // namespace catmotif::detail
