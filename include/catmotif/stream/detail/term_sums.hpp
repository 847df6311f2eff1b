#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/stream/detail/histograms.hpp>
#include <catmotif/stream/similarity.hpp>

namespace catmotif::detail {

/// Evaluates a TermSimilarity, of which nothing is known but its terms. No cluster is parked, so lanes are labels.
class TermSums {
public:
    /// The most similar cluster, the oldest on a tie.
    catmotif::Match best(const Histograms& all, const AnySimilarity& similarity, std::span<const Handle> row,
                         std::span<const double> shares) {
        sum(all, similarity, row, shares, 0, all.lanes());
        const auto top = std::max_element(sums_.begin(), sums_.end());
        return {static_cast<Label>(top - sums_.begin()), *top};
    }

    double of_lane(const Histograms& all, const AnySimilarity& similarity, std::span<const Handle> row,
                   std::span<const double> shares, Lane lane) {
        sum(all, similarity, row, shares, lane - lane % block, lane + 1);
        return sums_.back();
    }

private:
    static constexpr std::size_t block = AnySimilarity::block;
    static_assert(CountTable::line % block == 0);

    /// Leaves the similarities of lanes `first` to `end` in `sums_`. Throws ArgumentError if one is not finite.
    void sum(const Histograms& all, const AnySimilarity& similarity, std::span<const Handle> row,
             std::span<const double> shares, std::size_t first, std::size_t end) {
        const std::size_t padded = divide_up(end - first, block) * block;
        sums_.assign(padded, 0);
        sizes_.assign(padded, 1);
        counts_.resize(padded);
        for (std::size_t lane = first; lane < end; ++lane) {
            sizes_[lane - first] = static_cast<double>(all.size({static_cast<Lane>(lane), false}));
        }
        for (std::size_t a = 0; a < row.size(); ++a) {
            if (row[a].value != 0) {
                gather(all, row[a], first);
                similarity.add_terms(all.instruction_set(), {counts_, sizes_.data(), shares[a]}, sums_.data());
            }
        }
        sums_.resize(end - first);
        if (!std::all_of(sums_.begin(), sums_.end(), [](double value) { return std::isfinite(value); })) {
            throw ArgumentError("a similarity's terms must be finite");
        }
    }

    /// Fills `counts_` with a value's counts, and with 0 for those below their floor.
    void gather(const Histograms& all, Handle handle, std::size_t first) {
        const CountTable& table = all.counts();
        dispatch(all.instruction_set(), [&](auto /*set*/) CATMOTIF_KERNEL {
            const auto copy = [&](const auto* cells) CATMOTIF_KERNEL {
                for (std::size_t at = 0; at < counts_.size(); at += block) {
                    const auto* counts = cells + handle.offset + first + at;
                    const auto* floors = cells + table.stride() + first + at;
                    double* kept = &counts_[at];
                    for (std::size_t i = 0; i < block; ++i) {
                        const auto count = counts[i];
                        kept[i] = count >= floors[i] ? count : 0;
                    }
                }
            };
            table.is_wide() ? copy(table.wide_cells()) : copy(table.narrow_cells());
        });
        for (const CountTable::Posting& posting : table.postings(handle.value)) {
            if (posting.lane - first < counts_.size() && posting.count >= table.floor(posting.lane)) {
                counts_[posting.lane - first] = static_cast<double>(posting.count);
            }
        }
    }

    std::vector<double> counts_;
    std::vector<double> sizes_;
    std::vector<double> sums_;
};

}  // namespace catmotif::detail
