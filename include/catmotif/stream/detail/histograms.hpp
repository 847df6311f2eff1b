#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/stream/detail/count_table.hpp>
#include <catmotif/stream/detail/kernels.hpp>
#include <catmotif/stream/detail/lossy_rule.hpp>
#include <catmotif/stream/detail/pure_clusters.hpp>
#include <catmotif/stream/detail/value_table.hpp>
#include <catmotif/stream/options.hpp>

namespace catmotif::detail {

/// An entry of a histogram: (value, f, Δ).
struct Entry {
    ValueId value = 0;
    Weight count = 0;
    Weight slack = 0;
};

/// The lossy-counted histograms of all clusters. Which cluster a row goes to is decided elsewhere.
/// A cluster has a lane of the count table, unless it is parked among the pure clusters.
class Histograms {
public:
    struct Place {
        std::uint32_t index = 0;  ///< A lane, or an index among the pure clusters.
        bool parked = false;
    };

    /// With `may_park`, pure clusters are parked once the lanes are many.
    Histograms(std::size_t attributes, const StreamOptions& options, bool may_park)
        : attributes_(attributes),
          rule_(options.epsilon),
          floor_share_(rule_.reported_share(Fraction(options.min_support))),
          narrow_rows_(std::numeric_limits<std::int32_t>::max() / std::max<Weight>(attributes, 1)),
          set_(resolve(options.instruction_set)),
          may_park_(may_park && rule_.width() > 1),
          values_(attributes),
          pure_(attributes, options.threshold) {
        fit_lanes();
    }

    [[nodiscard]] std::size_t attributes() const noexcept { return attributes_; }
    [[nodiscard]] std::size_t clusters() const noexcept { return places_.size(); }
    [[nodiscard]] std::size_t lanes() const noexcept { return lanes_.size(); }
    [[nodiscard]] std::size_t entry_count() const noexcept { return entry_count_; }
    [[nodiscard]] bool has_floors() const noexcept { return floor_share_.numerator() != 0; }
    [[nodiscard]] InstructionSet instruction_set() const noexcept { return set_; }
    [[nodiscard]] const LossyRule& rule() const noexcept { return rule_; }
    [[nodiscard]] ValueTable& values() noexcept { return values_; }
    [[nodiscard]] const ValueTable& values() const noexcept { return values_; }
    [[nodiscard]] const CountTable& counts() const noexcept { return counts_; }
    [[nodiscard]] const PureClusters& pure() const noexcept { return pure_; }
    [[nodiscard]] const float* inverse_sizes() const noexcept { return inverse_sizes_.data(); }

    [[nodiscard]] Place place(Label cluster) const noexcept { return places_[cluster]; }
    [[nodiscard]] Label label(Place at) const noexcept {
        return at.parked ? pure_.label(at.index) : lanes_[at.index].label;
    }
    [[nodiscard]] Weight size(Place at) const noexcept {
        return at.parked ? pure_.size(at.index) : lanes_[at.index].size;
    }

    /// Throws LimitError if there is no room for another cluster.
    [[nodiscard]] Label next_label() const {
        if (clusters() == max_stream_clusters) {
            throw LimitError("there would be more than " + std::to_string(max_stream_clusters) +
                             " clusters; lower the threshold, or set a most for the clusters");
        }
        return static_cast<Label>(clusters());
    }

    /// A cluster's entries, oldest first.
    [[nodiscard]] std::vector<Entry> entries(Place at) const {
        std::vector<Entry> all;
        all.reserve(at.parked ? attributes_ : lanes_[at.index].held.size());
        if (at.parked) {
            for (const ValueId value : pure_.row(at.index)) {
                if (value != 0) {
                    all.push_back({value, size(at), 0});
                }
            }
        } else {
            for (const Held& held : lanes_[at.index].held) {
                all.push_back({held.value, count(held.value, at.index), held.slack});
            }
        }
        return all;
    }

    /// Adds a row to a cluster.
    template <class Set>
    CATMOTIF_KERNEL void join(Place at, std::span<const Handle> row, Set set) {
        if (at.parked) {
            join_parked(at.index, row);
        } else if (counts_.is_wide()) {
            join_slowly(at.index, row);
        } else {
            join_narrow(at.index, row, set);
        }
    }

    /// The same for a lane of a narrow table. Returns false if it may have moved or freed any value's dense row.
    template <class Set>
    CATMOTIF_KERNEL bool join_narrow(Lane lane, std::span<const Handle> row, Set set) {
        Cluster& cluster = lanes_[lane];
        const Weight size = cluster.size + 1;
        if (size > narrow_rows_) {
            join_slowly(lane, row);
            return false;
        }
        cluster.size = size;
        inverse_sizes_[lane] = cluster.next_inverse;
        const bool unfinished = count_row(row, counts_.narrow_cells(), lane, set);
        cluster.next_inverse = inverse(size + 1);
        const bool steady = !unfinished || finish_counting(lane, row);
        return (size == cluster.next_chore || has_floors() ? finish_row(lane) : true) && steady;
    }

    /// Adds a cluster of `size` equal rows.
    void start(std::span<const Handle> row, Weight size = 1) {
        const Label label = next_label();
        const std::optional<std::size_t> steps = parking_steps(row);
        const bool parked = steps.has_value();
        places_.push_back({steps ? pure_.add(row, label, size, *steps) : add_lane(label, size), parked});
        for (const Handle handle : row) {
            if (handle.value != 0) {
                hold(handle.value);
                if (!parked) {
                    insert(places_.back().index, {handle.value, size, 0});
                }
            }
        }
        if (rule_.width() == 1) {
            prune(places_.back().index);
        }
        if (!parked) {
            renew_bounds(places_.back().index);
        }
    }

    /// Adds a cluster as it was saved.
    void restore(Weight size, std::span<const Entry> entries) {
        const auto is_whole = [&](const Entry& entry) { return entry.count == size; };
        if (may_park_ && lanes() >= lanes_before_parking && entries.size() * 8 >= attributes_ &&
            std::all_of(entries.begin(), entries.end(), is_whole)) {
            std::vector<Handle> row(attributes_);
            for (const Entry& entry : entries) {
                row[values_.attribute(entry.value)].value = entry.value;
            }
            start(row, size);
            return;
        }
        places_.push_back({add_lane(next_label(), size), false});
        for (const Entry& entry : entries) {
            hold(entry.value);
            insert(places_.back().index, entry);
        }
        renew_bounds(places_.back().index);
    }

    /// Gives every cluster a lane, for good. A search with no threshold to meet is faster that way.
    void stop_parking() {
        for (PureClusters::Index index = 0; index < pure_.limit(); ++index) {
            if (pure_.size(index) != 0) {
                unpark(index);
            }
        }
        pure_ = PureClusters(attributes_, 0);
        may_park_ = false;
    }

private:
    static constexpr std::size_t lanes_before_parking = 1024;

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

    [[nodiscard]] Weight count(ValueId value, Lane lane) const noexcept {
        return counts_.count({values_.offset(value), value}, lane);
    }

    /// The steps to a row's buckets among the pure clusters, if it should be parked. A step costs as much as screening
    /// some 32 lanes.
    [[nodiscard]] std::optional<std::size_t> parking_steps(std::span<const Handle> row) const {
        if (!may_park_ || lanes() < lanes_before_parking || !pure_.has_room()) {
            return std::nullopt;
        }
        const std::size_t steps = pure_.for_candidates(row, lanes() / 32, [](PureClusters::Index) {});
        return steps < lanes() / 32 ? std::optional(steps) : std::nullopt;
    }

    void hold(ValueId value) noexcept {
        values_.hold(value);
        ++entry_count_;
    }

    void insert(Lane lane, const Entry& entry) {
        counts_.add(values_, entry.value, lane, entry.count);
        lanes_[lane].held.push_back({entry.value, entry.slack});
    }

    void fit_lanes() { inverse_sizes_.resize(counts_.stride()); }

    Lane add_lane(Label label, Weight size) {
        if (lanes() == counts_.stride()) {
            counts_.grow(values_);
            fit_lanes();
            for (Lane lane = 0; lane < lanes(); ++lane) {
                renew_bounds(lane);
            }
        }
        const auto lane = static_cast<Lane>(lanes());
        lanes_.push_back({0, rule_.next_pruning(size), 0, label});
        fit_size(size);
        set_size(lane, size);
        counts_.set_floor(lane, floor_share_.ceil_of(size));
        return lane;
    }

    /// Narrow cells do while the sum of a row's counts fits one.
    void fit_size(Weight size) {
        if (size > narrow_rows_ && !counts_.is_wide()) {
            counts_.widen();
        }
    }

    CATMOTIF_KERNEL static float inverse(Weight size) noexcept {
        return 1 / static_cast<float>(static_cast<std::int64_t>(size));
    }

    void set_size(Lane lane, Weight size) noexcept {
        lanes_[lane].size = size;
        lanes_[lane].next_inverse = inverse(size + 1);
        inverse_sizes_[lane] = inverse(size);
    }

    /// Does what the kernel cannot: new entries, and values without a dense row. Returns whether all had one.
    [[gnu::noinline]] bool finish_counting(Lane lane, std::span<const Handle> row) {
        bool dense = true;
        counts_.narrow_cells()[lane] = 0;
        for (const Handle handle : row) {
            if (handle.offset == 0) {
                count_value(lane, handle.value);
                dense = false;
            } else if (counts_.narrow_cells()[std::size_t{handle.offset} + lane] == 1) {
                counts_.add_holder(handle.value);
                enter(lane, handle.value);
            }
        }
        return dense;
    }

    void count_value(Lane lane, ValueId value) {
        if (value != 0 && counts_.add(values_, value, lane, 1)) {
            enter(lane, value);
        }
    }

    void enter(Lane lane, ValueId value) {
        lanes_[lane].held.push_back({value, rule_.slack(lanes_[lane].size - 1)});
        hold(value);
    }

    /// Returns false if it pruned.
    [[gnu::noinline]] bool finish_row(Lane lane) {
        const Weight size = lanes_[lane].size;
        if (!floor_share_.reached_by(counts_.floor(lane), size)) {
            counts_.set_floor(lane, counts_.floor(lane) + 1);
        }
        const bool prunes = size == lanes_[lane].next_pruning;
        if (prunes) {
            prune(lane);
        }
        if (size == lanes_[lane].next_chore) {
            renew_bounds(lane);
        }
        return !prunes;
    }

    void renew_bounds(Lane lane) noexcept {
        Cluster& cluster = lanes_[lane];
        cluster.next_chore = cluster.next_pruning;
        if (counts_.bounds().empty()) {
            return;
        }
        const Weight more = counts_.bounds().renew(lane, cluster.size, cluster.held.size());
        cluster.next_chore = std::min(cluster.next_chore, cluster.size + more + 1);
        const Weight floor = counts_.floor(lane);
        for (const Held& held : cluster.held) {
            if (const std::uint32_t offset = values_.offset(held.value); offset != 0) {
                const Weight count = counts_.count({offset, held.value}, lane);
                counts_.bounds().set(offset, lane, count + more < floor ? 0 : count);
            }
        }
    }

    void prune(Lane lane) {
        Cluster& cluster = lanes_[lane];
        const Weight limit = rule_.slack(cluster.size);
        cluster.next_pruning = rule_.next_pruning(cluster.size);
        entry_count_ -= std::erase_if(cluster.held, [&](const Held& held) {
            if (!LossyRule::prunes(count(held.value, lane), held.slack, limit)) {
                return false;
            }
            counts_.erase(values_, held.value, lane);
            values_.release(held.value);
            return true;
        });
    }

    [[gnu::noinline]] void join_slowly(Lane lane, std::span<const Handle> row) {
        fit_size(lanes_[lane].size + 1);
        set_size(lane, lanes_[lane].size + 1);
        for (const Handle handle : row) {
            count_value(lane, handle.value);
        }
        finish_row(lane);
    }

    [[gnu::noinline]] void join_parked(PureClusters::Index index, std::span<const Handle> row) {
        const auto same = [](Handle handle, ValueId value) { return handle.value == value; };
        if (std::equal(row.begin(), row.end(), pure_.row(index).begin(), same)) {
            pure_.set_size(index, pure_.size(index) + 1);
        } else {
            join_slowly(unpark(index), row);
        }
    }

    Lane unpark(PureClusters::Index index) {
        const Lane lane = add_lane(pure_.label(index), pure_.size(index));
        for (const Entry& entry : entries({index, true})) {
            insert(lane, entry);
        }
        renew_bounds(lane);
        places_[pure_.label(index)] = {lane, false};
        pure_.set_size(index, 0);
        return lane;
    }

    std::size_t attributes_;
    LossyRule rule_;
    Fraction floor_share_;
    Weight narrow_rows_;
    InstructionSet set_;
    bool may_park_;
    ValueTable values_;
    CountTable counts_;
    PureClusters pure_;
    std::vector<Place> places_;
    std::vector<Cluster> lanes_;
    LineVector<float> inverse_sizes_;
    std::size_t entry_count_ = 0;
};

}  // namespace catmotif::detail
