#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <catmotif/stream/detail/count_kernels.hpp>
#include <catmotif/stream/detail/count_table.hpp>
#include <catmotif/stream/detail/lossy_rule.hpp>
#include <catmotif/stream/detail/value_table.hpp>
#include <catmotif/stream/options.hpp>

namespace catmotif::detail {

/// The clusters that have a lane of the count table, and their lossy counting.
class LaneClusters {
public:
    LaneClusters(std::size_t attributes, const StreamOptions& options)
        : rule_(options.epsilon),
          floor_share_(rule_.reported_share(Fraction(options.min_support))),
          narrow_rows_(std::numeric_limits<std::int32_t>::max() / std::max<Weight>(attributes, 1)),
          set_(resolve(options.instruction_set)),
          inverse_sizes_(counts_.stride()) {}

    [[nodiscard]] std::size_t count() const noexcept { return clusters_.size(); }
    [[nodiscard]] const LossyRule& rule() const noexcept { return rule_; }
    [[nodiscard]] InstructionSet instruction_set() const noexcept { return set_; }
    [[nodiscard]] const CountTable& table() const noexcept { return counts_; }
    [[nodiscard]] const float* inverse_sizes() const noexcept { return inverse_sizes_.data(); }

    [[nodiscard]] bool has_floors() const noexcept { return floor_share_.numerator() != 0; }
    /// The least count that adds to the similarity of a cluster of this size.
    [[nodiscard]] Weight floor_of(Weight size) const noexcept { return floor_share_.ceil_of(size); }
    /// Whether every count is a 32-bit integer, and adds to the similarity.
    [[nodiscard]] bool is_plain() const noexcept { return !has_floors() && !counts_.is_wide(); }

    [[nodiscard]] Label label(Lane lane) const noexcept { return clusters_[lane].label; }
    [[nodiscard]] Weight size(Lane lane) const noexcept { return clusters_[lane].size; }
    [[nodiscard]] std::size_t entry_count(Lane lane) const noexcept { return clusters_[lane].held.size(); }

    /// Visits a lane's entries, oldest first.
    template <std::invocable<const Entry&> Visit>
    void for_entries(const ValueTable& values, Lane lane, Visit visit) const {
        for (const Held& held : clusters_[lane].held) {
            visit({held.value, counts_.count(values.handle(held.value), lane), held.slack});
        }
    }

    Lane add(ValueTable& values, Label label, Weight size, std::span<const Entry> entries) {
        if (count() == counts_.stride()) {
            grow(values);
        }
        const auto lane = static_cast<Lane>(count());
        clusters_.push_back({0, rule_.next_pruning(size), 0, label});
        set_size(lane, size);
        counts_.set_floor(lane, floor_of(size));
        for (const Entry& entry : entries) {
            counts_.add(values, entry.value, lane, entry.count);
            clusters_[lane].held.push_back({entry.value, entry.slack});
            values.hold(entry.value);
        }
        renew_bounds(values, lane);
        return lane;
    }

    /// Counts a row, in a narrow table. Returns false if that may have moved or freed any value's dense row.
    template <class Set>
    CATMOTIF_KERNEL bool join_narrow(ValueTable& values, Lane lane, std::span<const Handle> row, Set set) {
        Cluster& cluster = clusters_[lane];
        const Weight size = cluster.size + 1;
        if (size > narrow_rows_) {
            join(values, lane, row);
            return false;
        }
        cluster.size = size;
        inverse_sizes_[lane] = cluster.next_inverse;
        const bool unfinished = count_row(row, counts_.narrow_cells(), lane, set);
        cluster.next_inverse = inverse(size + 1);
        const bool steady = !unfinished || finish_counting(values, lane, row);
        return (size == cluster.next_chore || has_floors() ? finish_row(values, lane) : true) && steady;
    }

    /// Counts a row, in any table.
    [[gnu::noinline]] void join(ValueTable& values, Lane lane, std::span<const Handle> row) {
        set_size(lane, size(lane) + 1);
        for (const Handle handle : row) {
            count_value(values, lane, handle.value);
        }
        finish_row(values, lane);
    }

private:
    struct Held {
        ValueId value = 0;
        Weight slack = 0;
    };

    struct Cluster {
        Weight size = 0;
        Weight next_pruning = 0;
        Weight next_chore = 0;  ///< The size at which to prune, or before that to renew the bounds.
        Label label = 0;
        float next_inverse = 0;  ///< Worked out a row early, so that the next search need not wait for a division.
        std::vector<Held> held{};
    };

    CATMOTIF_KERNEL static float inverse(Weight size) noexcept {
        return 1 / static_cast<float>(static_cast<std::int64_t>(size));
    }

    void grow(ValueTable& values) {
        counts_.grow(values);
        inverse_sizes_.resize(counts_.stride());
        for (Lane lane = 0; lane < count(); ++lane) {
            renew_bounds(values, lane);
        }
    }

    /// Narrow cells do while the sum of a row's counts fits one.
    void set_size(Lane lane, Weight size) {
        if (size > narrow_rows_ && !counts_.is_wide()) {
            counts_.widen();
        }
        clusters_[lane].size = size;
        clusters_[lane].next_inverse = inverse(size + 1);
        inverse_sizes_[lane] = inverse(size);
    }

    /// Does what the kernel cannot: new entries, and values without a dense row. Returns whether all had one.
    [[gnu::noinline]] bool finish_counting(ValueTable& values, Lane lane, std::span<const Handle> row) {
        bool dense = true;
        counts_.narrow_cells()[lane] = 0;
        for (const Handle handle : row) {
            if (handle.offset == 0) {
                count_value(values, lane, handle.value);
                dense = false;
            } else if (counts_.narrow_cells()[std::size_t{handle.offset} + lane] == 1) {
                counts_.add_holder(handle.value);
                enter(values, lane, handle.value);
            }
        }
        return dense;
    }

    void count_value(ValueTable& values, Lane lane, ValueId value) {
        if (value != 0 && counts_.add(values, value, lane, 1)) {
            enter(values, lane, value);
        }
    }

    void enter(ValueTable& values, Lane lane, ValueId value) {
        clusters_[lane].held.push_back({value, rule_.slack(size(lane) - 1)});
        values.hold(value);
    }

    /// Returns false if it pruned.
    [[gnu::noinline]] bool finish_row(ValueTable& values, Lane lane) {
        const Weight rows = size(lane);
        if (!floor_share_.reached_by(counts_.floor(lane), rows)) {
            counts_.set_floor(lane, counts_.floor(lane) + 1);
        }
        const bool prunes = rows == clusters_[lane].next_pruning;
        if (prunes) {
            prune(values, lane);
        }
        if (rows == clusters_[lane].next_chore) {
            renew_bounds(values, lane);
        }
        return !prunes;
    }

    void renew_bounds(const ValueTable& values, Lane lane) noexcept {
        Cluster& cluster = clusters_[lane];
        cluster.next_chore = cluster.next_pruning;
        if (counts_.bounds().empty()) {
            return;
        }
        const Weight more = counts_.bounds().renew(lane, cluster.size, cluster.held.size());
        cluster.next_chore = std::min(cluster.next_chore, cluster.size + more + 1);
        const Weight floor = counts_.floor(lane);
        for (const Held& held : cluster.held) {
            if (const Handle handle = values.handle(held.value); handle.offset != 0) {
                const Weight count = counts_.count(handle, lane);
                counts_.bounds().set(handle.offset, lane, count + more < floor ? 0 : count);
            }
        }
    }

    void prune(ValueTable& values, Lane lane) {
        Cluster& cluster = clusters_[lane];
        const Weight limit = rule_.slack(cluster.size);
        cluster.next_pruning = rule_.next_pruning(cluster.size);
        std::erase_if(cluster.held, [&](const Held& held) {
            if (!LossyRule::prunes(counts_.count(values.handle(held.value), lane), held.slack, limit)) {
                return false;
            }
            counts_.erase(values, held.value, lane);
            values.release(held.value);
            return true;
        });
    }

    LossyRule rule_;
    Fraction floor_share_;
    Weight narrow_rows_;
    InstructionSet set_;
    CountTable counts_;
    std::vector<Cluster> clusters_;
    LineVector<float> inverse_sizes_;
};

}  // namespace catmotif::detail
