#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include <catmotif/stream/detail/lane_bounds.hpp>
#include <catmotif/stream/detail/lane_clusters.hpp>
#include <catmotif/stream/detail/screen_kernels.hpp>

namespace catmotif::detail {

/// Evaluates the lanes that LaneBounds leave in doubt: one or two, where clusters stand apart. Where they keep leaving
/// so many that floats would be faster, it gives up, and rests for a while.
class BoundSearch {
public:
    explicit BoundSearch(std::size_t attributes) : bounds_(attributes) {}

    /// The caller bounds a row here before `visit`.
    [[nodiscard]] LaneBounds& bounds() noexcept { return bounds_; }

    /// Whether to try it on the next row.
    [[nodiscard]] bool is_ready(const CountTable& counts) {
        if (rest_ != 0) {
            --rest_;
            return false;
        }
        return bounds_.fit(counts);
    }

    /// Calls `evaluate(lane)`, which returns the best similarity so far, for the leader and for each lane that may
    /// reach both that and `least`. Returns false if it gave up before the last of them.
    template <std::invocable<Lane> Evaluate, class Set>
    CATMOTIF_KERNEL bool visit(Lane leader, std::size_t lanes, double least, Evaluate evaluate, Set set) {
        if (!bounds_.any_may_reach(bounds_.steps(least))) {
            return true;
        }
        double cut = bounds_.steps(std::max(least, evaluate(leader)));
        credit_ = std::min(credit_ + 1 + lanes / 12, 64 + lanes);
        for (std::size_t first = 0; first < lanes; first += window_bytes) {
            std::uint64_t rivals = bounds_.at_least(first, static_cast<std::uint8_t>(static_cast<int>(cut)), set);
            rivals &= ~(std::uint64_t{leader - first < window_bytes} << (leader % window_bytes));
            for (; rivals != 0; rivals &= rivals - 1) {
                const std::size_t lane = first + static_cast<std::size_t>(std::countr_zero(rivals));
                if (lane >= lanes || !bounds_.may_reach(lane, cut)) {
                    continue;
                }
                if (credit_ == 0) {
                    rest_ = rest_calls;
                    return false;
                }
                --credit_;
                cut = bounds_.steps(std::max(least, evaluate(static_cast<Lane>(lane))));
            }
        }
        return true;
    }

    /// The lane that a row of dense values joins by plain support, or `Screened::tie` if it joins none or that is in
    /// doubt. It calls `meanwhile` once, when the processor would otherwise wait for the highest bound.
    template <std::invocable Meanwhile, class Set>
    CATMOTIF_KERNEL Lane joined_lane(const LaneClusters& lanes, std::span<const Handle> row, double least,
                                     Meanwhile meanwhile, Set set) {
        const std::size_t count = lanes.count();
        bounds_.bound<false>(row, lanes.table(), count, set);
        const Lane first = bounds_.leader(count, set);
        meanwhile();
        if (bounds_.stands_out(first, lanes.table(), count, least, set)) {
            return first;
        }
        Lane best = Screened::tie;
        double highest = -1;
        const auto evaluate = [&](Lane lane) CATMOTIF_KERNEL {
            const double support = sum_row(row, lanes.table().narrow_cells(), lane) / to_double(lanes.size(lane));
            if (support > highest || (support == highest && lanes.label(lane) < lanes.label(best))) {
                best = lane;
                highest = support;
            }
            return highest;
        };
        return visit(first, count, least, evaluate, set) && highest >= least ? best : Screened::tie;
    }

private:
    static constexpr unsigned rest_calls = 16;

    LaneBounds bounds_;
    unsigned rest_ = 0;
    std::size_t credit_ = 64;  ///< The evaluations that earlier rows have saved.
};

}  // namespace catmotif::detail
