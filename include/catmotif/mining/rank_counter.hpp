#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/mining/item_groups.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/spares.hpp>

namespace catmotif::detail {

/// Counts frequent itemsets, which are rows of distinct ranks in any order. Many threads may call it at once.
class RankCounter {
public:
    RankCounter(const ItemOrder& order, const ListTable& ranked, std::size_t workers, InstructionSet resolved)
        : groups_(ranked, order.size(), order.min_count(), {}, workers, resolved),
          counts_(order.counts()),
          total_(order.total()),
          set_(resolved) {}

    [[nodiscard]] std::vector<Weight> count(const RowList& itemsets) const {
        std::vector<Weight> counts(itemsets.rows(), total_);
        std::vector<Member> members;
        for (Id at = 0; at < itemsets.rows(); ++at) {
            const std::span<const Id> ranks = itemsets.row(at);
            if (ranks.size() == 1) {
                counts[at] = counts_[ranks[0]];
            } else if (ranks.size() > 1) {
                members.push_back({*std::max_element(ranks.begin(), ranks.end()), at});
            }
        }
        each_member(members, [&](Id at, const ItemGroup& group, GroupCursor& cursor, auto set) CATMOTIF_KERNEL {
            const std::span<const Id> path = cursor.path_of(itemsets.row(at));
            counts[at] = path.size() == 1 ? group.counts[path[0]]
                                          : group.bitmaps.weigh(cursor.cover_of(path.first(path.size() - 1), set),
                                                                group.bitmaps.bitmap(path.back()));
        });
        return counts;
    }

    /// For each item of each itemset, the count of the other items. n items take O(n) passes over a bitmap.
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
        const std::vector<Weight> rest_counts = count(rests);
        for (std::size_t at = 0; at < places.size(); ++at) {
            counts[places[at]] = rest_counts[at];
        }
        std::vector<std::uint64_t> buffer;
        each_member(members, [&](Id at, const ItemGroup& group, GroupCursor& cursor, auto set) CATMOTIF_KERNEL {
            // The rows of a body are those that hold all items before its head, and all after it.
            const BitmapTable& bitmaps = group.bitmaps;
            const std::span<const Id> path = cursor.path_of(rests.row(at));
            const std::uint64_t* after = cursor.cover_of(path.first(path.size() - 1), set);
            std::uint64_t* const later = room(buffer, bitmaps.words() + bitmap_overread);
            for (std::size_t head = path.size(); head-- > 0; after = later) {
                const std::size_t place = itemsets.offsets[at] + head;
                counts[place + (place >= places[at] ? 1 : 0)] =
                    bitmaps.weigh(head == 0 ? after : cursor.prefix_cover(head), after);
                const std::uint64_t* const own = bitmaps.bitmap(path[head]);
                intersect_bits(head + 1 == path.size() ? own : after, own, bitmaps.words(), later, set);
            }
        });
        return counts;
    }

private:
    struct Member {
        Id rarest = 0;
        Id itemset = 0;
    };

    /// Visits the itemsets a group at a time, with a cursor that is in the group.
    template <class Visit>
    void each_member(std::vector<Member>& members, Visit visit) const {
        radix_sort(members, [](const Member& member) { return member.rarest; });
        const std::shared_ptr<GroupCursor> cursor = cursors_.borrow();
        dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
            for (const Member& member : members) {
                visit(member.itemset, cursor->enter(groups_, member.rarest), *cursor, set);
            }
        });
    }

    ItemGroups groups_;
    mutable Spares<GroupCursor> cursors_;  // Each has a place for every item, so they are kept between calls.
    std::vector<Weight> counts_;
    Weight total_;
    InstructionSet set_;
};

}  // namespace catmotif::detail
