#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <catmotif/core/cpu.hpp>
#include <catmotif/stream/detail/count_table.hpp>

// Scoring all lanes in floats. Vectors pass by reference, since a kernel is portable until it is inlined.

namespace catmotif::detail {

/// A row to screen against all lanes. Scores are floats that are not negative, so their bits compare as integers.
struct Screening {
    std::span<const Handle> row{};
    std::size_t lanes = 0;
    const float* inverse_sizes = nullptr;  ///< 0 past the last lane.
    const float* sparse_sums = nullptr;    ///< What the values without a dense row add to each lane, or null.
    std::int32_t* scores = nullptr;        ///< Gets the bits of each lane's score.
    std::int32_t tolerance = 0;            ///< Scores that differ by more units in the last place are in true order.
};

struct Screened {
    static constexpr std::int32_t tie = 1 << 27;
    static_assert(max_stream_clusters < tie);

    std::int32_t top = 0;  ///< The bits of the highest score.
    Lane lane = 0;         ///< Its lane; or `tie` or more, if another score is within the tolerance.

    [[nodiscard]] bool alone() const noexcept { return lane < tie; }
};

/// Follows the two highest scores, without a branch that depends on them.
template <std::size_t Width>
class Leaders {
public:
    using Ints = typename LanesOf<std::int32_t, 4 * Width>::Type;
    using Floats = typename LanesOf<float, 4 * Width>::Type;

    CATMOTIF_KERNEL Leaders() noexcept {
        static constexpr std::array<std::int32_t, 8> first_lanes{0, 1, 2, 3, 4, 5, 6, 7};
        std::memcpy(&next_lanes_, first_lanes.data(), sizeof next_lanes_);
    }

    /// Takes the summed counts of the next lanes, which start at `first`.
    CATMOTIF_KERNEL void add(const Screening& job, std::size_t first, const Floats& sums) noexcept {
        Floats total = sums;
        if (job.sparse_sums != nullptr) {
            Floats sparse;
            std::memcpy(&sparse, job.sparse_sums + first, sizeof sparse);
            total += sparse;
        }
        Floats inverse;
        std::memcpy(&inverse, job.inverse_sizes + first, sizeof inverse);
        const auto score = reinterpret_cast<Ints>(total * inverse);
        std::memcpy(job.scores + first, &score, sizeof score);
        const Ints lower = score < best_ ? score : best_;
        second_ = lower > second_ ? lower : second_;
        const Ints leading = (score > best_) & next_lanes_;
        lanes_ = leading > lanes_ ? leading : lanes_;
        best_ = score > best_ ? score : best_;
        next_lanes_ += static_cast<std::int32_t>(Width);
    }

    [[nodiscard]] CATMOTIF_KERNEL Screened result(std::int32_t tolerance) const noexcept {
        Ints top = best_;
        spread(top, [](Ints& a, const Ints& b) CATMOTIF_KERNEL { a = a > b ? a : b; });
        // One sum both counts the scores near the top, in its high bits, and gives the lane where there is only one.
        using Tally = typename LanesOf<std::uint32_t, 4 * Width>::Type;
        constexpr std::int32_t one = Screened::tie;
        const Ints cut = top - (tolerance + 1);
        auto tally = reinterpret_cast<Tally>(((best_ > cut) & (lanes_ + one)) + ((second_ > cut) & one));
        spread(tally, [](Tally& a, const Tally& b) CATMOTIF_KERNEL { a += b; });
        return {top[0], tally[0] - one};
    }

private:
    /// Leaves in each element the combination of all.
    template <class Vector, class Combine>
    CATMOTIF_KERNEL static void spread(Vector& v, Combine combine) noexcept {
        if constexpr (Width == 8) {
            combine(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
            combine(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
            combine(v, __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6));
        } else if constexpr (Width == 4) {
            combine(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
            combine(v, __builtin_shufflevector(v, v, 1, 0, 3, 2));
        } else {
            combine(v, __builtin_shufflevector(v, v, 1, 0));
        }
    }

    Ints best_{};
    Ints second_{};
    Ints lanes_{};
    Ints next_lanes_{};
};

/// Sums the plain counts of `Vectors` vectors of lanes, in registers.
template <std::size_t Vectors, std::size_t Width>
CATMOTIF_KERNEL inline void sum_counts(const Screening& job, const std::int32_t* cells, std::size_t first,
                                       Leaders<Width>& leaders) noexcept {
    using Ints = typename Leaders<Width>::Ints;
    std::array<Ints, Vectors> sums{};
    const std::int32_t* start = pinned(cells + first);
#pragma GCC unroll 4
    for (const Handle& handle : job.row) {
        const std::int32_t* counts = start + handle.offset;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < Vectors; ++i) {
            Ints part;
            std::memcpy(&part, counts + i * Width, sizeof part);
            sums[i] += part;
        }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Vectors; ++i) {
        leaders.add(job, first + i * Width, __builtin_convertvector(sums[i], typename Leaders<Width>::Floats));
    }
}

/// Screens by support alone: every weight is 1, and no lane has a floor.
template <class Set>
CATMOTIF_KERNEL inline Screened screen_counts(const Screening job, const std::int32_t* cells, Set /*set*/) noexcept {
    constexpr std::size_t width = Set::vector_bytes / 4;
    Leaders<width> leaders;
    std::size_t first = 0;
    for (; first + 3 * width < job.lanes; first += 4 * width) {
        sum_counts<4>(job, cells, first, leaders);
    }
    if (first + 2 * width < job.lanes) {
        sum_counts<3>(job, cells, first, leaders);
    } else if (first + width < job.lanes) {
        sum_counts<2>(job, cells, first, leaders);
    } else if (first < job.lanes) {
        sum_counts<1>(job, cells, first, leaders);
    }
    return leaders.result(job.tolerance);
}

/// Screens with a weight for each attribute, leaving out the counts below their lane's floor.
template <class Cell, class Set>
CATMOTIF_KERNEL inline Screened screen_weighted(const Screening job, const Cell* cells, const Cell* floors,
                                                const float* weights, Set /*set*/) noexcept {
    constexpr std::size_t width = Set::vector_bytes / sizeof(Cell);
    using Cells = Lanes<Cell, Set>;
    using Floats = typename Leaders<width>::Floats;
    Leaders<width> leaders;
    for (std::size_t first = 0; first < job.lanes; first += 2 * width) {
        std::array<Floats, 2> sums{};
        for (std::size_t a = 0; a < job.row.size(); ++a) {
#pragma GCC unroll 2
            for (std::size_t i = 0; i < 2; ++i) {
                Cells counts;
                Cells floor;
                std::memcpy(&counts, cells + first + job.row[a].offset + i * width, sizeof counts);
                std::memcpy(&floor, floors + first + i * width, sizeof floor);
                sums[i] += __builtin_convertvector(floor > counts ? Cells{} : counts, Floats) * weights[a];
            }
        }
        leaders.add(job, first, sums[0]);
        leaders.add(job, first + width, sums[1]);
    }
    return leaders.result(job.tolerance);
}

}  // namespace catmotif::detail
