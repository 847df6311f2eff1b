#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/matrix/row_copies.hpp>
#include <catmotif/mining/bitmap_table.hpp>
#include <catmotif/mining/common_items.hpp>
#include <catmotif/mining/list_table.hpp>

namespace catmotif::detail {

/// The rows that hold one item, as bitmaps over the commoner items that are frequent with it.
struct ItemGroup {
    /// The rows [begin, end), which are those of one class.
    struct Run {
        Id mask = 0;
        Id begin = 0;
        Id end = 0;
        Weight weight = 0;
    };

    std::vector<Id> ranks{};
    std::vector<Weight> counts{};
    BitmapTable bitmaps{};
    std::vector<Run> runs{};
};

/// An index for counting given itemsets: in the group of its rarest item, an itemset is one AND of a few short bitmaps.
/// Groups are made when first needed, by any thread, and kept in no more memory than the rows take, or 64 MB.
class ItemGroups {
public:
    struct alignas(64) Scratch {
        ListSelection selection;
        Extensions found;
        ListTable lists;
    };

    /// A group leaves out the items that are in less than `min_count` of its rows.
    ItemGroups(const ListTable& ranked, std::size_t items, Weight min_count, CommonItems common, std::size_t workers,
               InstructionSet resolved)
        : common_(std::move(common)),
          min_count_(min_count),
          set_(resolved),
          kept_(items),
          bytes_left_(std::max<std::size_t>(12 * ranked.ones(), 64U << 20U)) {
        // Without the infrequent items, more rows are equal.
        const RowList& rows = ranked.rows;
        RowCopies copies = find_copies(rows, workers);
        std::vector<Weight> weights(copies.first_of.size());
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            weights[copies.distinct_of[row]] += ranked.weights[row];
        }
        if (common_.size() != 0) {
            radix_sort(copies.first_of, [&](Id row) { return common_.mask_of(rows.row(row)); });
        }
        table_.rows.ids.reserve(ranked.ones() + ListTable::block);
        for (const Id first : copies.first_of) {
            table_.rows.add(rows.row(first));
            table_.weights.push_back(weights[copies.distinct_of[first]]);
        }
        table_.index(items, false, workers);
    }

    [[nodiscard]] const ListTable& table() const noexcept { return table_; }
    [[nodiscard]] std::size_t items() const noexcept { return kept_.size(); }

    [[nodiscard]] std::shared_ptr<const ItemGroup> group_of(Id rank, Scratch& scratch) const {
        std::shared_ptr<const ItemGroup>& kept = kept_[rank];
        if (const std::lock_guard lock(mutex_); kept) {
            return kept;
        }
        Extensions& found = scratch.found;
        dispatch(set_, [&](auto set) CATMOTIF_KERNEL { scratch.selection.select(table_, rank, false, set); });
        scratch.selection.tally(rank, no_id, min_count_, found, set_);
        scratch.selection.narrow(found.listed(), rank, scratch.lists);
        const auto group = std::make_shared<ItemGroup>();
        group->ranks.assign(found.ids.data(), found.ids.data() + found.size);
        group->counts.assign(found.counts.data(), found.counts.data() + found.size);
        group->bitmaps.assign(scratch.lists, found.size, 1, common_.size() != 0);
        if (common_.size() != 0) {
            group->runs = runs_of(rank);
        }
        const std::size_t bytes = sizeof(ItemGroup) + found.size * (8 * group->bitmaps.words() + 12);
        if (const std::lock_guard lock(mutex_); !kept && bytes <= bytes_left_) {
            bytes_left_ -= bytes;
            kept = group;
        }
        return group;
    }

private:
    [[nodiscard]] std::vector<ItemGroup::Run> runs_of(Id rank) const {
        std::vector<ItemGroup::Run> runs;
        Id at = 0;
        for (const ListTable::Occurrence& found : table_.occurrences_of(rank)) {
            if (const Id mask = common_.mask_of(table_.rows.row(found.row)); mask != 0) {
                if (runs.empty() || runs.back().mask != mask) {
                    runs.push_back({mask, at});
                }
                runs.back().end = at + 1;
                runs.back().weight += table_.weights[found.row];
            }
            ++at;
        }
        return runs;
    }

    ListTable table_;
    CommonItems common_;
    Weight min_count_;
    InstructionSet set_;
    mutable std::mutex mutex_;
    mutable std::vector<std::shared_ptr<const ItemGroup>> kept_;
    mutable std::size_t bytes_left_;
};

/// One worker's place in the groups of one index.
class GroupCursor {
public:
    const ItemGroup& enter(const ItemGroups& groups, Id rank) {
        if (group_ && rank == rank_) {
            return *group_;
        }
        std::shared_ptr<const ItemGroup> next = groups.group_of(rank, scratch_);
        places_.resize(groups.items(), no_id);
        for (const Id other : group_ ? std::span(group_->ranks) : std::span<const Id>()) {
            places_[other] = no_id;
        }
        group_ = std::move(next);
        for (Id place = 0; place < group_->ranks.size(); ++place) {
            places_[group_->ranks[place]] = place;
        }
        rank_ = rank;
        covered_.clear();
        return *group_;
    }

    /// The number of an item in the group; `no_id` if it is left out.
    [[nodiscard]] Id place_of(Id rank) const noexcept { return places_[rank]; }

    /// The places of those of `ranks` that the group has, valid until the next call.
    [[nodiscard]] CATMOTIF_KERNEL std::span<const Id> path_of(std::span<const Id> ranks) {
        Id* const path = room(path_, ranks.size());
        std::size_t size = 0;
        for (const Id rank : ranks) {
            path[size] = places_[rank];
            size += static_cast<std::size_t>(path[size] != no_id);
        }
        return {path, size};
    }

    /// The rows that hold all of `path`, which is not empty. Itemsets mostly come in order, so the last one's prefixes
    /// are kept.
    template <class Set>
    [[nodiscard]] CATMOTIF_KERNEL const std::uint64_t* cover_of(std::span<const Id> path, Set set) {
        const BitmapTable& bitmaps = group_->bitmaps;
        static_cast<void>(room(covers_, path.size() * stride()));
        const auto shared = std::mismatch(path.begin(), path.end(), covered_.begin(), covered_.end()).first;
        if (shared != path.end()) {
            covered_.assign(path.begin(), path.end());
        }
        for (auto size = std::max<std::size_t>(1, static_cast<std::size_t>(shared - path.begin())); size < path.size();
             ++size) {
            intersect_bits(prefix_cover(size), bitmaps.bitmap(path[size]), bitmaps.words(), &covers_[size * stride()],
                           set);
        }
        return prefix_cover(path.size());
    }

    /// The rows that hold the first `size` items, at least one, of the last path that was covered.
    [[nodiscard]] const std::uint64_t* prefix_cover(std::size_t size) const noexcept {
        return size == 1 ? group_->bitmaps.bitmap(covered_[0]) : &covers_[(size - 1) * stride()];
    }

private:
    [[nodiscard]] std::size_t stride() const noexcept { return group_->bitmaps.words() + bitmap_overread; }

    ItemGroups::Scratch scratch_;
    std::shared_ptr<const ItemGroup> group_;
    Id rank_ = 0;
    std::vector<Id> places_;
    std::vector<Id> path_;
    std::vector<Id> covered_;
    std::vector<std::uint64_t> covers_;
};

}  // namespace catmotif::detail
