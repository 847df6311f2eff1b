#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <catmotif/stream/detail/lane_clusters.hpp>
#include <catmotif/stream/detail/parked_clusters.hpp>

namespace catmotif::detail {

/// The histograms of all clusters, and where each is kept: in a lane of the count table, or, once the lanes are many,
/// parked. Which cluster a row goes to is decided elsewhere.
class Histograms {
public:
    struct Place {
        std::uint32_t index = 0;  ///< A lane, or the first member of a parked cluster.
        bool parked = false;
    };

    Histograms(std::size_t attributes, const StreamOptions& options)
        : threshold_(options.threshold),
          values_(attributes),
          lanes_(attributes, options),
          parked_(attributes, threshold_),
          most_members_(rule().width() > 1 ? ParkedClusters::most_members : 0) {}

    [[nodiscard]] std::size_t attributes() const noexcept { return values_.attributes(); }
    [[nodiscard]] std::size_t clusters() const noexcept { return places_.size(); }
    [[nodiscard]] const LossyRule& rule() const noexcept { return lanes_.rule(); }
    [[nodiscard]] ValueTable& values() noexcept { return values_; }
    [[nodiscard]] const ValueTable& values() const noexcept { return values_; }
    [[nodiscard]] LaneClusters& lanes() noexcept { return lanes_; }
    [[nodiscard]] const LaneClusters& lanes() const noexcept { return lanes_; }
    [[nodiscard]] const ParkedClusters& parked() const noexcept { return parked_; }

    [[nodiscard]] Place place(Label cluster) const noexcept { return places_[cluster]; }

    [[nodiscard]] Weight size(Label cluster) const noexcept {
        const Place at = place(cluster);
        return at.parked ? parked_.size(at.index) : lanes_.size(at.index);
    }

    /// Visits a cluster's entries, oldest first.
    template <std::invocable<const Entry&> Visit>
    void for_entries(Label cluster, Visit visit) const {
        const Place at = place(cluster);
        at.parked ? parked_.for_entries(at.index, visit) : lanes_.for_entries(values_, at.index, visit);
    }

    [[nodiscard]] std::vector<Entry> entries(Label cluster) const {
        std::vector<Entry> all;
        all.reserve(place(cluster).parked ? attributes() : lanes_.entry_count(place(cluster).index));
        for_entries(cluster, [&](const Entry& entry) { all.push_back(entry); });
        return all;
    }

    /// Throws LimitError if there is no room for another cluster.
    [[nodiscard]] Label next_label() const {
        if (clusters() == max_stream_clusters) {
            throw LimitError("there would be more than " + std::to_string(max_stream_clusters) +
                             " clusters; lower the threshold, or set a most for the clusters");
        }
        return static_cast<Label>(clusters());
    }

    /// Adds a row to a cluster. Here and below, `lookup` is that row's, or is not finished.
    void join(Label cluster, std::span<const Handle> row, RowIndex::Lookup& lookup) {
        const Place at = place(cluster);
        if (at.parked) {
            join_parked(at.index, row, lookup);
        } else if (lanes_.table().is_wide()) {
            lanes_.join(values_, at.index, row);
        } else {
            dispatch(lanes_.instruction_set(),
                     [&](auto set) CATMOTIF_KERNEL { lanes_.join_narrow(values_, at.index, row, set); });
        }
    }

    /// Adds a cluster of one row.
    void start(std::span<const Handle> row, RowIndex::Lookup& lookup) {
        if (park(row, lookup, 1)) {
            return;
        }
        std::vector<Entry> entries;
        entries.reserve(row.size());
        for (const Handle handle : row) {
            if (handle.value != 0) {
                entries.push_back({handle.value, 1, 0});
            }
        }
        // At epsilon 1, every row is pruned as soon as it is counted.
        add_lane(1, std::span(entries).first(rule().width() > 1 ? entries.size() : 0));
    }

    /// Adds a cluster as it was saved.
    void restore(Weight size, std::span<const Entry> entries) {
        const bool is_few = size <= most_members_ && size < rule().width();
        const std::size_t count = is_few ? size : 1;
        // The rows must take no more memory than the entries do, give or take a factor.
        const std::vector<Handle> rows = may_park() && entries.size() * 8 >= count * attributes()
                                             ? rows_of_entries(values_, entries, count, size / count)
                                             : std::vector<Handle>();
        RowIndex::Lookup lookup;
        if (rows.empty() || !park(std::span(rows).first(attributes()), lookup, size / count)) {
            add_lane(size, entries);
            return;
        }
        for (std::size_t i = 1; i < count; ++i) {
            lookup.forget();
            join(static_cast<Label>(clusters() - 1), std::span(rows).subspan(i * attributes(), attributes()), lookup);
        }
    }

    /// Gives a lane to each cluster of more members, now and from now on.
    void limit_parking(std::size_t members) {
        if (members >= most_members_) {
            return;
        }
        most_members_ = members;
        for (const Place at : places_) {
            if (at.parked && parked_.members(at.index) > members) {
                unpark(at.index);
            }
        }
    }

private:
    static constexpr std::size_t lanes_before_parking = 1024;

    [[nodiscard]] bool may_park() const noexcept {
        return most_members_ != 0 && lanes_.count() >= lanes_before_parking;
    }

    /// A step of a lookup costs as much as screening some 32 lanes, so a row is parked if its lookup beats a lane
    /// for every cluster.
    [[nodiscard]] bool is_worth_parking(std::span<const Handle> row, RowIndex::Lookup& lookup) const {
        if (!may_park() || !parked_.rows().has_room()) {
            return false;
        }
        if (!lookup.is_finished()) {
            parked_.rows().begin(row, lookup);
            parked_.rows().finish(lookup);
        }
        return lookup.steps() < clusters() / 32;
    }

    /// Adds a parked cluster of equal rows, or returns false.
    bool park(std::span<const Handle> row, RowIndex::Lookup& lookup, Weight copies) {
        if (!is_worth_parking(row, lookup)) {
            return false;
        }
        places_.push_back({parked_.start(values_, row, lookup, next_label(), copies), true});
        return true;
    }

    void add_lane(Weight size, std::span<const Entry> entries) {
        places_.push_back({lanes_.add(values_, next_label(), size, entries), false});
    }

    /// Unequal rows stay parked only until their first pruning, so parked counts are exact.
    void join_parked(ParkedClusters::Index first, std::span<const Handle> row, RowIndex::Lookup& lookup) {
        if (parked_.repeat(first, row)) {
            return;
        }
        if (parked_.members(first) < most_members_ && parked_.size(first) + 1 < rule().width() &&
            is_worth_parking(row, lookup)) {
            parked_.extend(values_, first, row, lookup);
        } else {
            lanes_.join(values_, unpark(first), row);
        }
    }

    Lane unpark(ParkedClusters::Index first) {
        const Label label = parked_.label(first);
        const Lane lane = lanes_.add(values_, label, size(label), entries(label));
        places_[label] = {lane, false};
        parked_.erase(values_, first);
        if (parked_.empty()) {
            parked_ = ParkedClusters(attributes(), threshold_);
        }
        return lane;
    }

    double threshold_;
    ValueTable values_;
    LaneClusters lanes_;
    ParkedClusters parked_;
    std::size_t most_members_;
    std::vector<Place> places_;
};

}  // namespace catmotif::detail
