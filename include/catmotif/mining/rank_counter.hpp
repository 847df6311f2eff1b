#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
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
/// that go with it, and an itemset then costs one AND of a few short bitmaps. The bitmaps are kept for later calls,
/// in no more memory than the rows take, or 64 MB.
class RankCounter {
public:
    /// A count below `min_count` may be given as 0.
    RankCounter(const ItemOrder& order, const ListTable& ranked, Weight min_count, std::size_t workers,
                InstructionSet resolved)
        : counts_(order.counts()), min_count_(min_count), set_(resolved) {
        kept_->groups.resize(2 * counts_.size());
        kept_->bytes_left = std::max<std::size_t>(12 * ranked.ones(), 64U << 20U);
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

    /// The count of each itemset, given as distinct ranks in any order and not empty; 0 for one that holds `no_id`.
    /// With a `kind` other than `all`, it is also 0 for one that is not frequent and of that kind.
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
        if (!std::is_sorted(members.begin(), members.end(), [](Member a, Member b) { return a.rarest < b.rarest; })) {
            radix_sort(members, [](const Member& member) { return member.rarest; });
        }
        std::vector<std::span<const Member>> groups;
        for (std::size_t begin = 0, end = 1; begin < members.size(); ++end) {
            if (end == members.size() || members[end].rarest != members[begin].rarest || end - begin == most_in_group) {
                groups.emplace_back(&members[begin], end - begin);
                begin = end;
            }
        }
        std::vector<Scratch> scratch;
        if (const std::lock_guard lock(kept_->mutex); !kept_->scratch.empty()) {
            scratch = std::move(kept_->scratch.back());
            kept_->scratch.pop_back();
        }
        scratch.resize(workers);
        parallel_for(groups.size(), table_.worth(workers, members.size()), [&](std::size_t group, std::size_t worker) {
            count_group(groups[group], itemsets, kind, scratch[worker], counts);
        });
        const std::lock_guard lock(kept_->mutex);
        kept_->scratch.push_back(std::move(scratch));
        return counts;
    }

private:
    struct Member {
        Id rarest = 0;
        Id itemset = 0;
    };

    /// The rows that hold one item, over those that are frequent with it: all, or only the commoner.
    struct Group {
        std::vector<Id> ranks{};
        std::vector<Weight> counts{};
        BitmapTable bitmaps{};
    };

    struct alignas(64) Scratch {
        ListSelection selection;
        Extensions found;
        ListTable lists;
        std::vector<Id> places;  // For each rank, 1 more than its place in the group; all 0 between groups.
        std::vector<Id> path;    // The places of an itemset's items, but for the rarest.
        std::vector<Id> covered;
        std::vector<std::uint64_t> covers;  // For each prefix of `covered`, the rows that hold it.
    };

    struct Kept {
        std::mutex mutex;
        std::vector<std::shared_ptr<const Group>> groups;
        std::size_t bytes_left = 0;
        std::vector<std::vector<Scratch>> scratch;  // From earlier calls: it has a place for every item.
    };

    [[nodiscard]] std::shared_ptr<const Group> group_of(Id rank, bool whole, Scratch& scratch) const {
        std::shared_ptr<const Group>& kept = kept_->groups[2 * std::size_t{rank} + (whole ? 1 : 0)];
        if (const std::lock_guard lock(kept_->mutex); kept) {
            return kept;
        }
        const std::size_t limit = whole ? counts_.size() : rank;
        Extensions& found = scratch.found;
        dispatch(set_, [&](auto set) CATMOTIF_KERNEL { scratch.selection.select(table_, rank, whole, set); });
        scratch.selection.tally(limit, no_id, min_count_, found, set_);
        scratch.selection.narrow(found.listed(), limit, scratch.lists);
        const auto group = std::make_shared<Group>();
        group->ranks.assign(found.ids.data(), found.ids.data() + found.size);
        group->counts.assign(found.counts.data(), found.counts.data() + found.size);
        group->bitmaps.assign(scratch.lists, found.size);
        const std::size_t bytes = sizeof(Group) + found.size * (8 * group->bitmaps.words() + 12);
        if (const std::lock_guard lock(kept_->mutex); !kept && bytes <= kept_->bytes_left) {
            kept_->bytes_left -= bytes;
            kept = group;
        }
        return group;
    }

    void count_group(std::span<const Member> members, const RowList& itemsets, ItemsetKind kind, Scratch& scratch,
                     std::vector<Weight>& counts) const {
        const Id rarest = members.front().rarest;
        const std::shared_ptr<const Group> group = group_of(rarest, kind != ItemsetKind::all, scratch);
        Id* const places = room(scratch.places, counts_.size());
        for (Id place = 0; place < group->ranks.size(); ++place) {
            places[group->ranks[place]] = place + 1;
        }
        scratch.covered.clear();
        dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
            for (const Member& member : members) {
                const std::span<const Id> ranks = itemsets.row(member.itemset);
                Id* const path = room(scratch.path, ranks.size());
                std::size_t size = 0;
                for (const Id rank : ranks) {
                    path[size] = places[rank] - 1;
                    size += static_cast<std::size_t>(places[rank] != 0);
                }
                if (size + (kind == ItemsetKind::all ? 1 : 0) == ranks.size()) {
                    counts[member.itemset] = count_one({path, size}, *group, kind, scratch, set);
                }
            }
        });
        for (const Id rank : group->ranks) {
            places[rank] = 0;
        }
    }

    /// The rows that hold all of `path`. Itemsets mostly come in order, so the last one's prefixes are kept.
    template <class Set>
    CATMOTIF_KERNEL static const std::uint64_t* cover_of(std::span<const Id> path, const BitmapTable& bitmaps,
                                                         Scratch& scratch, Set set) {
        const std::size_t stride = bitmaps.words() + bitmap_overread;
        std::uint64_t* const covers = room(scratch.covers, path.size() * stride);
        const auto cover = [&](std::size_t size) {
            return size == 1 ? bitmaps.bitmap(path[0]) : covers + (size - 1) * stride;
        };
        std::size_t size = 0;
        while (size < std::min(path.size(), scratch.covered.size()) && scratch.covered[size] == path[size]) {
            ++size;
        }
        if (size < path.size()) {
            scratch.covered.assign(path.begin(), path.end());
        }
        for (size = std::max<std::size_t>(size, 1); size < path.size(); ++size) {
            intersect_bits(cover(size), bitmaps.bitmap(path[size]), bitmaps.words(), covers + size * stride, set);
        }
        return cover(path.size());
    }

    template <class Set>
    CATMOTIF_KERNEL Weight count_one(std::span<const Id> path, const Group& group, ItemsetKind kind, Scratch& scratch,
                                     Set set) const {
        const BitmapTable& bitmaps = group.bitmaps;
        if (kind == ItemsetKind::all) {
            return path.size() == 1 ? group.counts[path[0]]
                                    : bitmaps.weigh(cover_of(path.first(path.size() - 1), bitmaps, scratch, set),
                                                    bitmaps.bitmap(path.back()));
        }
        const std::uint64_t* const rows = cover_of(path, bitmaps, scratch, set);
        const Weight count = bitmaps.weigh(rows, rows);
        const Weight ruling = kind == ItemsetKind::closed ? count : min_count_;
        for (Id place = 0; place < group.ranks.size() && count >= min_count_; ++place) {
            if (group.counts[place] >= ruling && std::find(path.begin(), path.end(), place) == path.end() &&
                bitmaps.weigh(rows, bitmaps.bitmap(place)) >= ruling) {
                return 0;
            }
        }
        return count >= min_count_ ? count : 0;
    }

    std::shared_ptr<Kept> kept_ = std::make_shared<Kept>();
    ListTable table_;
    std::vector<Weight> counts_;
    Weight min_count_;
    InstructionSet set_;
};

}  // namespace catmotif::detail
