#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/mining/candidates.hpp>
#include <catmotif/mining/item_groups.hpp>
#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/ranked_rows.hpp>

namespace catmotif {

/// Replaces each number with its sum over all parties. Every party calls it equally often, with as many numbers.
using SumOverShares = std::function<void(std::span<Weight>)>;

namespace detail {

/// Weighted Apriori (Agrawal and Srikant, 1994): one length after another, it counts the itemsets whose subsets are all
/// frequent. Counts are taken in batches that depend on the tree alone, so that shares of the rows can add them up.
class Apriori {
public:
    /// `sum` is empty if these are all the rows.
    Apriori(const RankedRows& rows, const MiningOptions& options, SumOverShares sum = {},
            std::size_t max_bytes = ItemsetTree::default_max_bytes)
        : sum_(std::move(sum)),
          workers_(worker_count(options.threads)),
          set_(resolve(options.instruction_set)),
          least_(sum_ ? 1 : rows.order.min_count()),
          tree_(rows.order, {rows.order, rows.table, [&](std::span<Weight> counts) { complete(counts); }}, max_bytes),
          groups_(rows.table, rows.order.size(), least_, tree_.common(), workers_, set_),
          scratch_(workers_),
          cursors_(workers_),
          meter_(options.progress, "counting candidates", 0),
          max_length_(options.deciding_length()) {}

    /// Throws TooManyResults if the tree outgrows its memory.
    [[nodiscard]] ItemsetTree run() && {
        Id first = 1;
        for (length_ = 1; length_ < max_length_ && first < tree_.size(); ++length_) {
            const Id end = tree_.size();
            weigh_classes(first, end);
            if (length_ > 1) {
                extend_level(first, end);
            } else if (sum_) {
                add_shared_pairs(end);
            } else {
                add_pairs(end);
            }
            first = end;
        }
        return std::move(tree_);
    }

private:
    /// About this many numbers are counted at a time.
    static constexpr std::size_t batch = std::size_t{1} << 20U;

    void complete(std::span<Weight> counts) const {
        if (sum_) {
            sum_(counts);
        }
    }

    void add_if_frequent(Id node, Id rank, Weight count) {
        if (count >= tree_.order().min_count()) {
            tree_.add(node, rank, count);
        }
    }

    /// Every pair of frequent items is a candidate, so pairs are tallied from the rows instead. `take` gets, on any
    /// worker, each single item's node with each node before it that shares enough rows, and their count.
    template <class Take>
    void tally_pairs(Id begin, Id end, Take take) {
        const ListTable& table = groups_.table();
        parallel_for(end - begin, table.worth(workers_), [&](std::size_t index, std::size_t worker) {
            const auto node = static_cast<Id>(begin + index);
            const Id rank = tree_.rank(node);
            ListSelection& selection = scratch_[worker].selection;
            Extensions& found = scratch_[worker].found;
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { selection.select(table, rank, false, set); });
            selection.tally(rank, rank, least_, found, set_);
            for (std::size_t at = 0; at < found.size; ++at) {
                if (found.ids[at] >= tree_.common().size()) {
                    take(node, tree_.follow(0, found.ids[at]), found.counts[at]);
                }
            }
        });
        meter_.advance(end - begin);
    }

    /// A few items at a time, so that the tree's limit is met before their pairs fill the memory.
    void add_pairs(Id end) {
        constexpr Id stretch = 256;
        std::vector<std::vector<std::pair<Id, Weight>>> pairs(stretch);
        for (Id first = 1; first < end; first += stretch) {
            tally_pairs(first, std::min(end, first + stretch),
                        [&](Id node, Id other, Weight count) { pairs[node - first].emplace_back(other, count); });
            for (Id at = 0; at < stretch; ++at) {
                for (const auto& [other, count] : pairs[at]) {
                    tree_.add(first + at, tree_.rank(other), count);
                }
                pairs[at].clear();
            }
        }
    }

    /// The shares sum the triangle of all pairs, a stretch at a time.
    void add_shared_pairs(Id end) {
        const auto pairs_before = [](std::size_t node) { return (node - 1) * (node - 2) / 2; };
        for (Id first = 2, last = 2; first < end; first = last) {
            const auto start_of = [&](Id node) { return pairs_before(node) - pairs_before(first); };
            while (last < end && start_of(last) < batch) {
                ++last;
            }
            counts_.assign(start_of(last), 0);
            tally_pairs(first, last,
                        [&](Id node, Id other, Weight count) { counts_[start_of(node) + other - 1] = count; });
            sum_(counts_);
            for (Id node = first; node < last; ++node) {
                for (Id other = 1; other < node; ++other) {
                    add_if_frequent(node, tree_.rank(other), counts_[start_of(node) + other - 1]);
                }
            }
        }
    }

    /// Calls `count(node, group, rows, cursor)`, on any worker, for each `wanted` node of [first, last) that may have
    /// rows here. `rows` are those of the group that hold the itemset, or null if it is the group's item alone.
    template <class Wanted, class Count>
    void each_cover(Id first, Id last, Wanted wanted, Count count) {
        const std::size_t workers = groups_.table().worth(workers_, last - first);
        const std::size_t block = std::clamp<std::size_t>((last - first) / (16 * workers), 1, 1024);
        parallel_blocks(last - first, block, workers, [&](std::size_t begin, std::size_t end, std::size_t worker) {
            GroupCursor& cursor = cursors_[worker];
            std::vector<Id> ranks(length_);
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
                for (auto node = static_cast<Id>(first + begin); node < first + end; ++node) {
                    if (!wanted(node)) {
                        continue;
                    }
                    Id above = node;
                    for (std::size_t at = length_; at-- > 0; above = tree_.parent(above)) {
                        ranks[at] = tree_.rank(above);
                    }
                    const ItemGroup& group = cursor.enter(groups_, ranks[0]);
                    if (const std::span<const Id> path = cursor.path_of(ranks); path.size() + 1 == length_) {
                        count(node, group, path.empty() ? nullptr : cursor.cover_of(path, set), cursor);
                    }
                }
            });
        });
    }

    void weigh_classes(Id first, Id end) {
        const std::span<const Id> masks = tree_.common().masks();
        while (first < end && !masks.empty()) {
            const auto last = static_cast<Id>(std::min<std::size_t>(end, first + batch / masks.size()));
            counts_.assign((last - first) * masks.size(), 0);
            const auto weigh = [&](Id node, const ItemGroup& group, const std::uint64_t* rows,
                                   const GroupCursor& /*cursor*/) CATMOTIF_KERNEL {
                std::size_t at = 0;
                for (const ItemGroup::Run& run : group.runs) {
                    while (masks[at] != run.mask) {
                        ++at;
                    }
                    counts_[(node - first) * masks.size() + at] =
                        rows == nullptr ? run.weight : group.bitmaps.weigh_between(rows, run.begin, run.end);
                }
            };
            each_cover(
                first, last, [](Id /*node*/) { return true; }, weigh);
            complete(counts_);
            tree_.add_classes(counts_);
            meter_.advance(last - first);
            first = last;
        }
    }

    void extend_level(Id first, Id end) {
        std::vector<CandidateMaker> makers(workers_, CandidateMaker(tree_));
        while (first < end) {
            Id last = first;
            std::size_t most = 0;
            for (; last < end && most < batch; ++last) {
                most += tree_.links(tree_.parent(last)).size() / 2 + 1;
            }
            const RowList candidates = build_rows(last - first, workers_for(32 * most, workers_),
                                                  [&](std::size_t at, std::vector<Id>& out, std::size_t worker) {
                                                      makers[worker].append(first + static_cast<Id>(at), length_, out);
                                                  });
            count_candidates(first, candidates);
            for (std::size_t at = 0, next = 0; first < last; ++at, ++first) {
                for (const Id rank : candidates.row(at)) {
                    add_if_frequent(first, rank & ~implied_mark,
                                    rank < implied_mark ? counts_[next] : tree_.count(first));
                    ++next;
                }
            }
            meter_.advance(counts_.size());
        }
    }

    /// The rows of `candidates` belong to the nodes from `first` on.
    void count_candidates(Id first, const RowList& candidates) {
        counts_.assign(candidates.ids.size(), 0);
        const auto any_unknown = [&](Id node) {
            const std::span<const Id> ranks = candidates.row(node - first);
            return std::any_of(ranks.begin(), ranks.end(), [](Id rank) { return rank < implied_mark; });
        };
        const auto weigh = [&](Id node, const ItemGroup& group, const std::uint64_t* rows,
                               const GroupCursor& cursor) CATMOTIF_KERNEL {
            for (std::size_t at = candidates.offsets[node - first]; at < candidates.offsets[node - first + 1]; ++at) {
                const Id rank = candidates.ids[at];
                if (rank < implied_mark && cursor.place_of(rank) != no_id) {
                    counts_[at] = group.bitmaps.weigh(rows, group.bitmaps.bitmap(cursor.place_of(rank)));
                }
            }
        };
        each_cover(first, first + static_cast<Id>(candidates.rows()), any_unknown, weigh);
        complete(counts_);
    }

    SumOverShares sum_;
    std::size_t workers_;
    InstructionSet set_;
    Weight least_;  // A count below this, in the rows at hand, cannot add up to a frequent one.
    ItemsetTree tree_;
    ItemGroups groups_;
    std::vector<ItemGroups::Scratch> scratch_;
    std::vector<GroupCursor> cursors_;
    ProgressMeter meter_;
    std::size_t max_length_;
    std::size_t length_ = 0;
    std::vector<Weight> counts_;
};

}  // namespace detail
}  // namespace catmotif
