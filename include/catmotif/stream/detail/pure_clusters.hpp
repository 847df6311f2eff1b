#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/hash.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/stream/detail/value_table.hpp>

namespace catmotif::detail {

/// Clusters whose rows are all equal, which a high threshold makes by the million. Each is stored as that one row.
///
/// A row that reaches the threshold differs from such a cluster in at most d attributes. So of d + k blocks of
/// attributes it agrees wholly in some k, and a hash of each such group of blocks finds it without a look at the
/// others. k starts at 1, and rises when the buckets grow crowded.
class PureClusters {
public:
    using Index = std::uint32_t;

    PureClusters(std::size_t attributes, double threshold) : attributes_(attributes) {
        const double agreeing = std::max(1.0, std::ceil(threshold));
        if (agreeing <= static_cast<double>(attributes)) {
            blocks_ = groups_ = attributes + 1 - static_cast<std::size_t>(agreeing);
        }
    }

    /// One more than the highest index.
    [[nodiscard]] Index limit() const noexcept { return static_cast<Index>(records_.size()); }
    [[nodiscard]] bool has_room() const noexcept { return links_.size() + groups_ < none; }
    /// The number of rows; 0 once removed.
    [[nodiscard]] Weight size(Index index) const noexcept { return records_[index].size; }
    [[nodiscard]] Label label(Index index) const noexcept { return records_[index].label; }
    [[nodiscard]] std::span<const ValueId> row(Index index) const noexcept {
        return {&values_[index * attributes_], attributes_};
    }

    /// The attributes in which a cluster has the row's value.
    [[nodiscard]] std::uint32_t agreement(Index index, std::span<const Handle> handles) const noexcept {
        const ValueId* theirs = row(index).data();
        std::uint32_t count = 0;
        for (const Handle handle : handles) {
            count +=
                static_cast<std::uint32_t>(handle.value == *theirs++) & static_cast<std::uint32_t>(handle.value != 0);
        }
        return count;
    }

    void set_size(Index index, Weight size) noexcept { records_[index].size = size; }

    /// `steps` are those that `for_candidates` took for this row.
    Index add(std::span<const Handle> handles, Label label, Weight size, std::size_t steps) {
        const Index index = limit();
        records_.push_back({size, label});
        for (const Handle handle : handles) {
            values_.push_back(handle.value);
        }
        const bool regrouped = regroups(steps);
        links_.resize(limit() * groups_);
        if (regrouped || links_.size() > heads_.size()) {
            heads_.assign(std::bit_ceil(2 * links_.size()), none);
            for (Index earlier = 0; earlier < index; ++earlier) {
                link(earlier);
            }
        }
        link(index);
        return index;
    }

    /// Visits, perhaps more than once, every cluster that agrees with `handles` in as many attributes as the
    /// threshold, and some that do not. Stops soon after `most` steps, and returns how many it took.
    template <std::invocable<Index> Visit>
    std::size_t for_candidates(std::span<const Handle> handles, std::size_t most, Visit visit) const {
        std::size_t steps = 0;
        // Buckets are walked side by side, so that their cache misses overlap.
        for (std::size_t first = 0; first < groups_ && !heads_.empty(); first += most_groups) {
            const std::size_t count = std::min(most_groups, groups_ - first);
            std::array<Index, most_groups> nodes{};
            for (std::size_t i = 0; i < count; ++i) {
                const std::size_t at = bucket(first + i, [&](std::size_t a) { return handles[a].value; });
                nodes[i] = at == heads_.size() ? none : heads_[at];
            }
            for (std::size_t before = ~steps; steps != before && steps < most;) {
                before = steps;
                std::array<Index, most_groups> found{};
                std::size_t size = 0;
                for (std::size_t i = 0; i < count; ++i) {
                    if (const Index node = nodes[i]; node != none) {
                        ++steps;
                        nodes[i] = links_[node];
                        if (node % groups_ == first + i) {
                            found[size] = static_cast<Index>(node / groups_);
                            __builtin_prefetch(row(found[size++]).data());
                        }
                    }
                }
                std::for_each_n(found.begin(), size, visit);
            }
        }
        return steps;
    }

private:
    static constexpr Index none = std::numeric_limits<Index>::max();

    static constexpr std::size_t most_groups = 21;

    struct Record {
        Weight size = 0;
        Label label = 0;
    };

    /// Raises k once crowding has cost more than that would.
    bool regroups(std::size_t steps) {
        const std::size_t chosen = chosen_.empty() ? 1 : static_cast<std::size_t>(std::popcount(chosen_[0]));
        const std::size_t groups = groups_ * (blocks_ + 1) / (chosen + 1);
        wasted_ += steps - std::min(steps, groups);
        if (2 * wasted_ <= groups * limit() || groups > most_groups || groups == groups_ || blocks_ == attributes_ ||
            groups * limit() >= none) {
            return false;
        }
        ++blocks_;
        groups_ = groups;
        wasted_ = 0;
        chosen_.clear();
        for (std::uint32_t set = 0; chosen_.size() < groups; ++set) {
            if (static_cast<std::size_t>(std::popcount(set)) == chosen + 1) {
                chosen_.push_back(set);
            }
        }
        return true;
    }

    /// The number of buckets if a value is missing, since the group then agrees with nothing.
    template <class ValueOf>
    [[nodiscard]] std::size_t bucket(std::size_t group, ValueOf value_of) const noexcept {
        std::uint64_t hash = golden_ratio * (group + 1);
        const std::size_t first = chosen_.empty() ? group : 0;
        for (std::uint32_t set = chosen_.empty() ? 1 : chosen_[group]; set != 0; set &= set - 1) {
            for (std::size_t a = first + static_cast<std::size_t>(std::countr_zero(set)); a < attributes_;
                 a += blocks_) {
                if (value_of(a) == 0) {
                    return heads_.size();
                }
                hash = fold(hash, value_of(a));
            }
        }
        return hash & (heads_.size() - 1);
    }

    void link(Index index) noexcept {
        for (std::size_t group = 0; group < groups_ && size(index) != 0; ++group) {
            const std::size_t at = bucket(group, [&](std::size_t a) { return row(index)[a]; });
            if (at != heads_.size()) {
                const std::size_t node = index * groups_ + group;
                links_[node] = std::exchange(heads_[at], static_cast<Index>(node));
            }
        }
    }

    std::size_t attributes_;
    std::size_t blocks_ = 0;
    std::size_t groups_ = 0;
    std::vector<std::uint32_t> chosen_;  ///< The blocks of each group, as bits; empty while a group is one block.
    std::size_t wasted_ = 0;
    std::vector<Record> records_;
    std::vector<ValueId> values_;
    std::vector<Index> heads_;
    std::vector<Index> links_;  ///< The next node of a bucket, for each cluster and group.
};

}  // namespace catmotif::detail
