#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <catmotif/stream/detail/lane_clusters.hpp>
#include <catmotif/stream/detail/row_similarity.hpp>

namespace catmotif::detail {

/// Evaluates a TermSimilarity for every lane, where no screen serves.
class TermSums {
public:
    /// The most similar lane's cluster, the oldest on a tie. Throws ArgumentError if a similarity is not finite.
    [[gnu::noinline]] catmotif::Match best(const LaneClusters& lanes, const RowSimilarity& row) {
        const std::size_t count = lanes.count();
        const std::size_t padded = padded_for_terms(count);
        sums_.assign(padded, 0);
        sizes_.resize(padded, 1);
        floors_.resize(padded, 1);
        for (Lane lane = 0; lane < count; ++lane) {
            sizes_[lane] = to_double(lanes.size(lane));
        }
        for (Lane lane = 0; lanes.has_floors() && lane < count; ++lane) {
            floors_[lane] = to_double(lanes.table().floor(lane));
        }
        for (std::size_t a = 0; a < row.handles().size(); ++a) {
            add(lanes, row.policy(), row.handles()[a],
                {padded, sizes_.data(), floors_.data(), row.shares()[a], sums_.data()});
        }
        catmotif::Match best{0, std::numeric_limits<double>::lowest()};
        for (Lane lane = 0; lane < count; ++lane) {
            if (finite_similarity(sums_[lane]) >= best.similarity) {
                keep_better({lanes.label(lane), sums_[lane]}, best);
            }
        }
        return best;
    }

private:
    static_assert(CountTable::line % term_block == 0);

    static void add(const LaneClusters& lanes, const AnySimilarity& policy, Handle handle, const TermJob& job) {
        const CountTable& table = lanes.table();
        if (handle.offset == 0) {
            for (const auto& [lane, count] : table.postings(handle.value)) {
                if (to_double(count) >= job.floors[lane]) {
                    job.sums[lane] += policy.one_term(to_double(count), job.sizes[lane], job.share);
                }
            }
        } else if (table.is_wide()) {
            policy.add_terms(lanes.instruction_set(), job, table.wide_cells() + handle.offset);
        } else {
            policy.add_terms(lanes.instruction_set(), job, table.narrow_cells() + handle.offset);
        }
    }

    LineVector<double> sizes_;
    LineVector<double> floors_;
    LineVector<double> sums_;
};

}  // namespace catmotif::detail
