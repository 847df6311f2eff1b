#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <tuple>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/matrix/row_kernels.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/mask_table.hpp>

namespace catmotif::detail {

/// The counts of all subsets of a few items at once: cell s is the weight of the rows that hold the set s. It takes
/// one vector addition for each row, and then one sweep for each item, with no branch that depends on the data.
class Cube {
public:
    /// The cells then fit the first-level cache.
    static constexpr std::size_t max_width = 12;

    /// The most items for which a cube is cheaper than searching on through `rows` rows.
    [[nodiscard]] static std::size_t width_for(std::size_t rows) noexcept {
        return std::min<std::size_t>(max_width, static_cast<std::size_t>(std::bit_width(rows)) + 5);
    }

    /// Counts the subsets of the first `width` items, in rows that weigh at most `total`. Returns how many reach
    /// `min_count`, the empty set left out.
    template <class Set>
    CATMOTIF_KERNEL std::size_t fill(const MaskTable& table, std::size_t width, Weight total, Weight min_count,
                                     Set /*set*/) {
        total_ = total;
        return with_count_type(total, [&]<class Count>(Count /*zero*/) CATMOTIF_KERNEL {
            using Vector = Lanes<Count, Set>;
            using Cell [[gnu::vector_size(sizeof(Vector)), gnu::aligned(alignof(Count)), gnu::may_alias]] = Count;
            constexpr std::size_t lanes = sizeof(Vector) / sizeof(Count);
            const std::size_t size = std::max<std::size_t>(1, bit_at(width) / lanes);
            Cell* const cells = reinterpret_cast<Cell*>(std::get<Cells<Count>>(cells_).counts.data());
            std::memset(cells, 0, size * sizeof(Vector));

            Vector subsets{};
#pragma GCC unroll 16
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                subsets[lane] = static_cast<Count>(lane);
            }
            const std::uint64_t all = bit_at(width) - 1;
            for (const MaskTable::Row& row : table.rows()) {
                const std::uint64_t mask = row.mask & all;
                const Vector held = subsets & static_cast<Count>(mask);
                cells[mask / lanes] +=
                    __builtin_convertvector(held == subsets, Vector) & static_cast<Count>(row.weight);
            }

            // Each sweep adds the cells with an item to those without it, for two items at a time where it can.
            std::size_t step = 1;
            for (; 4 * step <= size; step *= 4) {
                for (std::size_t at = 0; at < size; at = (at + 3 * step + 1) & ~(3 * step)) {
                    const Vector both = cells[at + 3 * step];
                    const Vector first = cells[at + step];
                    const Vector second = cells[at + 2 * step] + both;
                    cells[at] += first + second;
                    cells[at + step] = first + both;
                    cells[at + 2 * step] = second;
                }
            }
            for (std::size_t at = 0; at + step < size; ++at) {
                cells[at] += cells[at + step];
            }

            Vector reached{};
            for (std::size_t at = 0; at < size; ++at) {
                const Vector counts = cells[at];
                reached -= __builtin_convertvector(counts >= static_cast<Count>(min_count), Vector);
            }
            Count sum = 0;
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                sum = static_cast<Count>(sum + reached[lane]);
            }
            return static_cast<std::size_t>(sum) - 1;
        });
    }

    /// Calls `read` with the cells, as an array of whichever type they have.
    template <class Read>
    void read(Read read) const {
        with_count_type(total_,
                        [&]<class Count>(Count /*zero*/) { read(std::get<Cells<Count>>(cells_).counts.data()); });
    }

private:
    template <class Count>
    struct Cells {
        alignas(64) std::array<Count, bit_at(max_width)> counts;
    };

    std::tuple<Cells<std::uint16_t>, Cells<std::uint32_t>, Cells<std::uint64_t>> cells_;
    Weight total_ = 0;
};

}  // namespace catmotif::detail
