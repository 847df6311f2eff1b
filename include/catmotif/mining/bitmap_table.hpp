#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/mining/bit_kernels.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/mask_table.hpp>

namespace catmotif::detail {

/// Weighted rows as one bitmap for each item: the form for dense data of many items. A row's weight less 1 is held
/// in binary, as further bitmaps called planes. Heavy rows come first, so that the planes end early.
class BitmapTable {
public:
    [[nodiscard]] std::size_t words() const noexcept { return words_; }
    [[nodiscard]] const std::uint64_t* bitmap(std::size_t item) const noexcept { return bits_.data() + item * words_; }

    /// Becomes the rows of `source`, whose items are below `width`. Rows that stay `in_order` are slower to weigh.
    void assign(const ListTable& source, std::size_t width, std::size_t workers = 1, bool in_order = false) {
        const std::vector<Weight>& weights = source.weights;
        const Weight heaviest = weights.empty() ? 1 : *std::max_element(weights.begin(), weights.end());
        std::uint64_t* const bits =
            reset(weights.size(), width, static_cast<std::size_t>(std::bit_width(heaviest - 1)));
        const std::size_t words = words_;
        const std::vector<Id> order =
            heaviest > 1 && words > 2 && !in_order ? order_by(weights, Direction::falling) : std::vector<Id>();
        parallel_blocks(rows_, 4096, workers, [&](std::size_t at, std::size_t end, std::size_t /*worker*/) {
            for (; at < end; ++at) {
                const std::size_t row = order.empty() ? at : order[at];
                for (const Id item : source.rows.row(row)) {
                    bits[item * words + at / 64] |= bit_at(at % 64);
                }
                for (Weight rest = weights[row] - 1; rest != 0; rest &= rest - 1) {
                    bits[(width + static_cast<std::size_t>(std::countr_zero(rest))) * words + at / 64] |=
                        bit_at(at % 64);
                }
            }
        });
        measure_planes();
    }

    /// The weight of the rows that are in both bitmaps.
    [[nodiscard]] CATMOTIF_KERNEL Weight weigh(const std::uint64_t* first, const std::uint64_t* second) const noexcept {
        Weight sum = count_shared_bits(first, second, second, words_);
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            sum += count_shared_bits(first, second, bitmap(width_ + plane), plane_words_[plane]) << plane;
        }
        return sum;
    }

    /// The weight of those of the rows [begin, end) that are in a bitmap.
    [[nodiscard]] CATMOTIF_KERNEL Weight weigh_between(const std::uint64_t* rows, std::size_t begin,
                                                       std::size_t end) const noexcept {
        Weight sum = 0;
        for (std::size_t word = begin / 64; word * 64 < end; ++word) {
            std::uint64_t held = rows[word];
            held &= word == begin / 64 ? ~(bit_at(begin % 64) - 1) : ~std::uint64_t{0};
            held &= word == end / 64 ? bit_at(end % 64) - 1 : ~std::uint64_t{0};
            sum += ones_in(held);
            for (std::size_t plane = 0; plane < planes_; ++plane) {
                sum += ones_in(held & bitmap(width_ + plane)[word]) << plane;
            }
        }
        return sum;
    }

    /// The number of rows that hold `item`, whatever they weigh.
    [[nodiscard]] CATMOTIF_KERNEL std::size_t rows_with(Id item) const noexcept {
        return count_shared_bits(bitmap(item), bitmap(item), bitmap(item), words_);
    }

    /// Counts the items below `limit` in the rows that hold `own`.
    CATMOTIF_KERNEL void tally(std::size_t limit, Id own, Weight min_count, Extensions& out) const {
        const std::uint64_t* const rows = bitmap(own);
        out.select(limit, own, min_count, [&](Id item) CATMOTIF_KERNEL { return weigh(rows, bitmap(item)); });
    }

    /// Becomes `source` with only `items`, numbered anew from 0, and with the rows that lack `own` left empty.
    template <class Set>
    CATMOTIF_KERNEL void blank(const BitmapTable& source, Id own, std::span<const Id> items, Set set) {
        std::uint64_t* const bits = shape(source.rows_, items.size(), source.planes_);
        for (std::size_t at = 0; at < width_ + planes_; ++at) {
            const std::size_t from = at < width_ ? items[at] : source.width_ + at - width_;
            intersect_bits(source.bitmap(own), source.bitmap(from), words_, bits + at * words_, set);
        }
        measure_planes();
    }

    /// The same, with only the `rows` rows that hold `own`. That costs several times as much, and shortens the bitmaps.
    template <class Set>
    CATMOTIF_KERNEL void narrow(const BitmapTable& source, Id own, std::size_t rows, std::span<const Id> items,
                                Set /*set*/) {
        using Vector = Lanes<std::uint64_t, Set>;
        constexpr std::size_t lanes = sizeof(Vector) / sizeof(std::uint64_t);
        std::uint64_t* const bits = reset(rows, items.size(), source.planes_);
        const std::size_t words = words_;
        const std::size_t width = width_;
        const std::size_t bitmaps = width + planes_;
        const std::size_t source_words = source.words_;
        const std::size_t first_plane = source.width_;
        for (std::size_t word = 0, at = 0; at < rows; word += lanes) {
            Vector chosen{};
            Vector offsets{};  // Where each lane's rows go, from `at`.
            std::size_t size = 0;
#pragma GCC unroll 4
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                chosen[lane] = word + lane < source_words ? source.bitmap(own)[word + lane] : 0;
                offsets[lane] = size;
                size += ones_in(chosen[lane]);
            }
            if (size == 0) {
                continue;
            }
            const BitPacker<Vector> packer(chosen);
            const std::uint64_t* const from = source.bits_.data() + word;
            for (std::size_t next = 0; next < bitmaps; ++next) {
                Vector packed;
                std::memcpy(&packed, from + (next < width ? items[next] : first_plane + next - width) * source_words,
                            sizeof packed);
                packer.pack(packed);
                if (size < 64) {
                    packed <<= offsets;
                    std::uint64_t joined = 0;
#pragma GCC unroll 4
                    for (std::size_t lane = 0; lane < lanes; ++lane) {
                        joined |= packed[lane];
                    }
                    put_bits(bits + next * words, at, joined);
                    continue;
                }
#pragma GCC unroll 4
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    put_bits(bits + next * words, at + offsets[lane], packed[lane]);
                }
            }
            at += size;
        }
        measure_planes();
    }

    /// Writes the same rows as masks, which needs at most 64 items.
    template <class Set>
    CATMOTIF_KERNEL void transpose(MaskTable& out, Set set) const {
        MaskTable::Row* const rows = out.reset(rows_);
        each_row(0, width_, set, [&](std::size_t row, std::uint64_t mask) CATMOTIF_KERNEL { rows[row] = {mask, 1}; });
        if (planes_ > 0) {
            each_row(width_, planes_, set,
                     [&](std::size_t row, Weight more) CATMOTIF_KERNEL { rows[row].weight += more; });
        }
    }

private:
    /// Visits each row with its bits in the `count` bitmaps from `first` on.
    template <class Set, class Visit>
    CATMOTIF_KERNEL void each_row(std::size_t first, std::size_t count, Set /*set*/, Visit visit) const {
        using Vector = Lanes<std::uint64_t, Set>;
        constexpr std::size_t at_once = 8 * sizeof(Vector);
        for (std::size_t start = 0; start < rows_; start += at_once) {
            std::array<Vector, 64> squares{};
            for (std::size_t at = 0; at < count; ++at) {
                std::memcpy(&squares[at], bitmap(first + at) + start / 64, sizeof(Vector));
            }
            transpose_bits(squares);
            for (std::size_t row = 0, end = std::min(at_once, rows_ - start); row < end; ++row) {
                visit(start + row, squares[row % 64][row / 64]);
            }
        }
    }

    std::uint64_t* shape(std::size_t rows, std::size_t width, std::size_t planes) {
        rows_ = rows;
        words_ = divide_up(rows, 64);
        width_ = width;
        planes_ = planes;
        return room(bits_, (width + planes) * words_ + bitmap_overread);
    }

    std::uint64_t* reset(std::size_t rows, std::size_t width, std::size_t planes) {
        std::uint64_t* const bits = shape(rows, width, planes);
        std::fill_n(bits, (width + planes) * words_, 0);
        return bits;
    }

    void measure_planes() {
        std::size_t used = 0;
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            std::size_t words = words_;
            while (words > 0 && bitmap(width_ + plane)[words - 1] == 0) {
                --words;
            }
            plane_words_[plane] = static_cast<Id>(words);
            used = words > 0 ? plane + 1 : used;
        }
        planes_ = used;
    }

    std::vector<std::uint64_t> bits_;
    std::array<Id, 64> plane_words_{};
    std::size_t rows_ = 0;
    std::size_t words_ = 0;
    std::size_t width_ = 0;
    std::size_t planes_ = 0;
};

}  // namespace catmotif::detail
