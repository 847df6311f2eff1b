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
#include <catmotif/matrix/row_sort.hpp>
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

    /// Counts the subsets of the first `width` items, in rows that weigh at most `total`.
    template <class Set>
    CATMOTIF_KERNEL void fill(const MaskTable& table, std::size_t width, Weight total, Set set) {
        total_ = total;
        with_count_type(total, [&]<class Count>(Count /*zero*/) CATMOTIF_KERNEL {
            gather<true>(table, width, std::get<Cells<Count>>(counts_).cells.data(), set);
        });
    }

    /// The cells [first × size, end × size), in blocks. A block is whole vectors, or else the only one.
    struct Blocks {
        std::size_t first = 0;
        std::size_t end = 0;
        std::size_t size = 0;
    };

    /// The number of cells that reach `least_of(counts, block)`, which is from 1 to the total.
    template <class LeastOf, class Set>
    [[nodiscard]] CATMOTIF_KERNEL std::size_t count_reaching(Blocks blocks, LeastOf least_of, Set /*set*/) const {
        return with_count_type(total_, [&]<class Count>(Count /*zero*/) CATMOTIF_KERNEL {
            using Vector = Lanes<Count, Set>;
            Vector reached{};
            each_vector<Count, Vector>(blocks, least_of,
                                       [&](std::size_t /*at*/, const Vector& reaching)
                                           CATMOTIF_KERNEL { reached -= reaching; });
            std::size_t sum = 0;
            for (std::size_t lane = 0; lane < sizeof(Vector) / sizeof(Count); ++lane) {
                sum += reached[lane];
            }
            return sum;
        });
    }

    /// Empties each cell that does not reach `least_of` in `other`, which was filled alike, with the same total.
    template <class LeastOf, class Set>
    CATMOTIF_KERNEL void keep_reaching(const Cube& other, Blocks blocks, LeastOf least_of, Set /*set*/) {
        with_count_type(total_, [&]<class Count>(Count /*zero*/) CATMOTIF_KERNEL {
            using Vector = Lanes<Count, Set>;
            Count* const cells = std::get<Cells<Count>>(counts_).cells.data();
            other.each_vector<Count, Vector>(blocks, least_of,
                                             [&](std::size_t at, const Vector& reaching) CATMOTIF_KERNEL {
                                                 Vector counts;
                                                 std::memcpy(&counts, cells + at, sizeof counts);
                                                 counts &= reaching;
                                                 std::memcpy(cells + at, &counts, sizeof counts);
                                             });
        });
    }

    /// After `fill`, lists the frequent sets in whose rows each other of the table's `items` is somewhere lacking.
    template <class Set>
    CATMOTIF_KERNEL std::span<const std::uint16_t> find_closed(const MaskTable& table, std::size_t width,
                                                               std::size_t items, Weight min_count, Set set) {
        const std::uint64_t all = ~std::uint64_t{0} >> (64 - items);
        std::size_t size = 0;
        with_count_type(all, [&]<class Mask>(Mask /*zero*/) CATMOTIF_KERNEL {
            Mask* const lacking = std::get<Cells<Mask>>(lacking_).cells.data();
            gather<false>(table, width, lacking, set);
            for (std::uint64_t cell = 1, end = bit_at(width); cell < end; ++cell) {
                found_[size] = static_cast<std::uint16_t>(cell);
                size += static_cast<std::size_t>((~std::uint64_t{lacking[cell]} & all) == cell);
            }
        });
        std::size_t frequent = 0;
        read([&](const auto* counts) {
            for (std::size_t at = 0; at < size; ++at) {
                const std::uint16_t cell = found_[at];
                found_[frequent] = cell;
                frequent += static_cast<std::size_t>(counts[cell] >= min_count);
            }
        });
        return {found_.data(), frequent};
    }

    /// The cells that `fill_extensions` gives each set, in a table of `items` items.
    [[nodiscard]] static std::size_t stride_for(std::size_t items) noexcept {
        return std::bit_ceil(std::max<std::size_t>(items, 16));
    }

    /// Counts each subset of the first `width` items together with each of all `items`: set s with item i is cell
    /// s × stride + i.
    template <class Set>
    CATMOTIF_KERNEL void fill_extensions(const MaskTable& table, std::size_t width, std::size_t items, Weight total,
                                         Set set) {
        total_ = total;
        with_count_type(total, [&]<class Count>(Count /*zero*/) CATMOTIF_KERNEL {
            using Vector = Lanes<Count, Set>;
            constexpr std::size_t lanes = sizeof(Vector) / sizeof(Count);
            const std::size_t stride = stride_for(items);
            Count* const cells = std::get<Cells<Count>>(counts_).cells.data();
            std::fill_n(cells, stride << width, 0);
            const std::uint64_t all = bit_at(width) - 1;
            for (const MaskTable::Row& row : table.rows()) {
                Count* const cell = cells + (row.mask & all) * stride;
                for (std::size_t first = 0; first < items; first += lanes) {
                    Vector sums;
                    std::memcpy(&sums, cell + first, sizeof sums);
                    MaskTable::add_row<Count>(row, first, sums);
                    std::memcpy(cell + first, &sums, sizeof sums);
                }
            }
            sweep<true>(cells, (stride << width) / lanes, stride / lanes, set);
        });
    }

    /// The count of a set that is not empty, in the `cells` of `fill_extensions`.
    template <class Count>
    [[nodiscard]] static Weight count_of(const Count* cells, std::uint64_t set, std::size_t stride) noexcept {
        return cells[set * stride + static_cast<std::size_t>(std::countr_zero(set))];
    }

    /// After `fill_extensions`, lists the frequent sets with which no other of the `items` is frequent.
    std::span<const std::uint16_t> find_maximal(std::size_t width, std::size_t items, Weight min_count) {
        const std::uint64_t all = ~std::uint64_t{0} >> (64 - items);
        const std::size_t stride = stride_for(items);
        std::size_t size = 0;
        read([&](const auto* cells) {
            for (std::uint64_t set = 1; set < bit_at(width); ++set) {
                if (count_of(cells, set, stride) < min_count) {
                    set |= set - 1;  // The sets up to there are its supersets.
                    continue;
                }
                std::uint64_t rest = all & ~set;
                while (rest != 0 &&
                       cells[set * stride + static_cast<std::size_t>(std::countr_zero(rest))] < min_count) {
                    rest &= rest - 1;
                }
                found_[size] = static_cast<std::uint16_t>(set);
                size += static_cast<std::size_t>(rest == 0);
            }
        });
        return {found_.data(), size};
    }

    /// Calls `read` with the counts, as an array of whichever type they have.
    template <class Read>
    void read(Read read) const {
        with_count_type(total_,
                        [&]<class Count>(Count /*zero*/) { read(std::get<Cells<Count>>(counts_).cells.data()); });
    }

private:
    template <class Value>
    struct Cells {
        alignas(64) std::array<Value, bit_at(max_width)> cells;
    };
    using AnyCells = std::tuple<Cells<std::uint16_t>, Cells<std::uint32_t>, Cells<std::uint64_t>>;

    /// Visits each vector of the blocks, with all bits set in the lanes that reach their block's least count.
    template <class Count, class Vector, class LeastOf, class Visit>
    CATMOTIF_KERNEL void each_vector(Blocks blocks, LeastOf least_of, Visit visit) const {
        const Count* const cells = std::get<Cells<Count>>(counts_).cells.data();
        for (std::size_t block = blocks.first; block < blocks.end; ++block) {
            const auto least = static_cast<Count>(least_of(cells, block));
            for (std::size_t at = block * blocks.size; at < (block + 1) * blocks.size;
                 at += sizeof(Vector) / sizeof(Count)) {
                Vector counts;
                std::memcpy(&counts, cells + at, sizeof counts);
                visit(at, __builtin_convertvector(counts >= least, Vector));
            }
        }
    }

    /// Sums weights, and unites sets of items.
    template <bool Weights, class Vector>
    CATMOTIF_KERNEL static void join(Vector& into, const Vector& more) noexcept {
        into = Weights ? into + more : into | more;
    }

    /// Gives each cell the weight of the rows that hold its set; or if not `Weights`, the items that any of them lacks.
    template <bool Weights, class Value, class Set>
    CATMOTIF_KERNEL static void gather(const MaskTable& table, std::size_t width, Value* cells, Set set) {
        using Vector = Lanes<Value, Set>;
        constexpr std::size_t lanes = sizeof(Vector) / sizeof(Value);
        const std::size_t size = std::max<std::size_t>(1, bit_at(width) / lanes);
        std::fill_n(cells, size * lanes, 0);
        Vector subsets{};
#pragma GCC unroll 16
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            subsets[lane] = static_cast<Value>(lane);
        }
        const std::uint64_t all = bit_at(width) - 1;
        for (const MaskTable::Row& row : table.rows()) {
            const std::uint64_t mask = row.mask & all;
            const Vector held = subsets & static_cast<Value>(mask);
            Vector cell;
            std::memcpy(&cell, cells + mask / lanes * lanes, sizeof cell);
            const auto value = static_cast<Value>(Weights ? row.weight : ~row.mask);
            join<Weights>(cell, Vector(__builtin_convertvector(held == subsets, Vector) & value));
            std::memcpy(cells + mask / lanes * lanes, &cell, sizeof cell);
        }
        sweep<Weights>(cells, size, 1, set);
    }

    /// Joins the cells with an item to those without it, for two items at a time where it can. There are `size`
    /// vectors, and the first item's are `step` apart.
    template <bool Weights, class Value, class Set>
    CATMOTIF_KERNEL static void sweep(Value* values, std::size_t size, std::size_t step, Set /*set*/) {
        using Vector = Lanes<Value, Set>;
        using Cell [[gnu::vector_size(sizeof(Vector)), gnu::aligned(alignof(Value)), gnu::may_alias]] = Value;
        Cell* const cells = reinterpret_cast<Cell*>(values);
        for (; 4 * step <= size; step *= 4) {
            for (std::size_t at = 0; at < size; at = (at + 3 * step + 1) & ~(3 * step)) {
                Vector neither = cells[at];
                Vector first = cells[at + step];
                Vector second = cells[at + 2 * step];
                const Vector both = cells[at + 3 * step];
                join<Weights>(second, both);
                join<Weights>(neither, first);
                join<Weights>(neither, second);
                join<Weights>(first, both);
                cells[at] = neither;
                cells[at + step] = first;
                cells[at + 2 * step] = second;
            }
        }
        for (std::size_t at = 0; at + step < size; ++at) {
            Vector without = cells[at];
            const Vector with = cells[at + step];
            join<Weights>(without, with);
            cells[at] = without;
        }
    }

    AnyCells counts_;
    AnyCells lacking_;
    std::array<std::uint16_t, bit_at(max_width)> found_;
    Weight total_ = 0;
};

}  // namespace catmotif::detail
