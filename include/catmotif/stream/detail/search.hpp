#pragma once

#include <algorithm>
#include <cstddef>

#include <catmotif/stream/detail/histograms.hpp>
#include <catmotif/stream/detail/lane_search.hpp>
#include <catmotif/stream/detail/row_similarity.hpp>

namespace catmotif::detail {

/// One row, and the search for the cluster most similar to it, in a lane or parked. Each thread needs its own.
class Search {
public:
    using Match = catmotif::Match;

    Search(std::size_t attributes, const AnySimilarity& similarity)
        : row_(attributes, similarity), lanes_(attributes) {}

    [[nodiscard]] RowSimilarity& row() noexcept { return row_; }
    [[nodiscard]] LaneSearch& among_lanes() noexcept { return lanes_; }
    /// The row's lookup among the parked clusters, as far as `find` took it.
    [[nodiscard]] RowIndex::Lookup& lookup() noexcept { return lookup_; }

    /// As `RowSimilarity::set`.
    template <class Table, StreamCell Cell>
    CATMOTIF_KERNEL void set_row(Table& values, const StreamShares& shares, const Cell* cells,
                                 const Dictionary::Key* keys) {
        lookup_.forget();
        row_.set(values, shares, cells, keys);
    }

    /// As `LaneSearch::find`, among all clusters. `least` is 0 or the threshold.
    [[gnu::noinline]] Match find(const Histograms& all, double least, bool exact) {
        if (all.parked().empty()) {
            return lanes_.find(all.lanes(), row_, least, exact);
        }
        // The index counts agreeing attributes, so it serves only where none adds more than 1.
        const bool indexed = least > 0 && !row_.has_weight_over_one();
        const RowIndex& members = all.parked().rows();
        if (indexed) {
            members.begin(row_.handles(), lookup_);
        }
        Match best = lanes_.find(all.lanes(), row_, least, true);
        if (indexed) {
            members.finish(lookup_);
            for (const RowIndex::Index member : lookup_.candidates()) {
                consider(all, member, least, best);
            }
        } else {
            for (RowIndex::Index member = 0; member < members.size(); ++member) {
                consider(all, member, least, best);
            }
        }
        return best;
    }

    /// The most similar cluster, whether or not it reaches the threshold.
    Match nearest(const Histograms& all, double threshold) {
        if (all.lanes().count() >= many_lanes && row_.can_screen()) {
            if (const Match found = find(all, threshold, true); found.similarity >= threshold) {
                return found;
            }
        }
        return find(all, 0, true);
    }

private:
    static constexpr std::size_t many_lanes = 256;

    void consider(const Histograms& all, RowIndex::Index member, double least, Match& best) const {
        const ParkedClusters& parked = all.parked();
        // Most are far off, which their values show without a look at their cluster.
        const double agreement = parked.rows().agreement(member, row_.handles());
        if ((row_.has_weight_over_one() || agreement * rounding_margin >= std::max(least, best.similarity)) &&
            parked.has(member)) {
            keep_better({parked.label(member), row_.to_cluster(all, parked.label(member))}, best);
        }
    }

    RowSimilarity row_;
    LaneSearch lanes_;
    RowIndex::Lookup lookup_;
};

}  // namespace catmotif::detail
