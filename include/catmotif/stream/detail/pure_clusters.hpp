#pragma once

#include <algorithm>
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
/// A row that reaches the threshold differs from such a cluster in at most d attributes. So of d + 1 groups of
/// attributes it agrees wholly in one, and a hash of each group finds it without a look at the others.
class PureClusters {
public:
    using Index = std::uint32_t;

    PureClusters(std::size_t attributes, double threshold) : attributes_(attributes) {
        const double agreeing = std::max(1.0, std::ceil(threshold));
        groups_ = agreeing > static_cast<double>(attributes) ? 0 : attributes + 1 - static_cast<std::size_t>(agreeing);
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

    Index add(std::span<const Handle> handles, Label label, Weight size) {
        const Index index = limit();
        records_.push_back({size, label});
        for (const Handle handle : handles) {
            values_.push_back(handle.value);
        }
        links_.resize(links_.size() + groups_, none);
        if (links_.size() > heads_.size()) {
            heads_.assign(std::bit_ceil(4 * links_.size()), none);
            for (Index earlier = 0; earlier < index; ++earlier) {
                link(earlier);
            }
        }
        link(index);
        return index;
    }

    /// Visits, perhaps more than once, every cluster that agrees with `handles` in as many attributes as the
    /// threshold, and some that do not. Stops after `most` steps, and returns how many it took.
    template <std::invocable<Index> Visit>
    std::size_t for_candidates(std::span<const Handle> handles, std::size_t most, Visit visit) const {
        std::size_t steps = 0;
        for (std::size_t group = 0; group < groups_ && !heads_.empty(); ++group) {
            const std::size_t at = bucket(group, [&](std::size_t a) { return handles[a].value; });
            for (Index node = at == heads_.size() ? none : heads_[at]; node != none && steps < most; ++steps) {
                if (node % groups_ == group) {
                    visit(static_cast<Index>(node / groups_));
                }
                node = links_[node];
            }
        }
        return steps;
    }

private:
    static constexpr Index none = std::numeric_limits<Index>::max();

    struct Record {
        Weight size = 0;
        Label label = 0;
    };

    /// The number of buckets if a value is missing, since the group then agrees with nothing.
    template <class ValueOf>
    [[nodiscard]] std::size_t bucket(std::size_t group, ValueOf value_of) const noexcept {
        std::uint64_t hash = golden_ratio;
        for (std::size_t a = group; a < attributes_; a += groups_) {
            if (value_of(a) == 0) {
                return heads_.size();
            }
            hash = fold(hash, value_of(a));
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
    std::size_t groups_;
    std::vector<Record> records_;
    std::vector<ValueId> values_;
    std::vector<Index> heads_;
    std::vector<Index> links_;  ///< The next node of a bucket, for each cluster and group.
};

}  // namespace catmotif::detail
