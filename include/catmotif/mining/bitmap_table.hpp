#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/mask_table.hpp>

namespace catmotif::detail {

/// Weighted rows as one bitmap for each item: the form for dense data of many items. A row's weight less 1 is held
/// in binary, as further bitmaps called planes. Heavy rows come first, so that the planes end early.
class BitmapTable {
public:
    /// This many words may be read past the end of any bitmap.
    static constexpr std::size_t overread = 4;

    [[nodiscard]] std::size_t words() const noexcept { return words_; }
    [[nodiscard]] const std::uint64_t* bitmap(std::size_t item) const noexcept { return bits_.data() + item * words_; }

    /// Becomes the rows of `source`, whose items are below `width`.
    void assign(const ListTable& source, std::size_t width) {
        const std::vector<Weight>& weights = source.weights;
        const Weight heaviest = weights.empty() ? 1 : *std::max_element(weights.begin(), weights.end());
        std::uint64_t* const bits =
            reset(weights.size(), width, static_cast<std::size_t>(std::bit_width(heaviest - 1)));
        const std::size_t words = words_;
        const std::vector<Id> order =
            heaviest > 1 && words > 2 ? order_by(weights, Direction::falling) : std::vector<Id>();
        for (std::size_t at = 0; at < rows_; ++at) {
            const std::size_t row = order.empty() ? at : order[at];
            for (const Id item : source.rows.row(row)) {
                bits[item * words + at / 64] |= bit_at(at % 64);
            }
            for (Weight rest = weights[row] - 1; rest != 0; rest &= rest - 1) {
                bits[(width + static_cast<std::size_t>(std::countr_zero(rest))) * words + at / 64] |= bit_at(at % 64);
            }
        }
        measure_planes();
    }

    /// The weight of the rows that are in both bitmaps.
    [[nodiscard]] CATMOTIF_KERNEL Weight weigh(const std::uint64_t* first, const std::uint64_t* second) const noexcept {
        Weight sum = 0;
#pragma GCC unroll 4
        for (std::size_t word = 0; word < words_; ++word) {
            sum += ones_in(first[word] & second[word]);
        }
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            const std::uint64_t* const heavy = bitmap(width_ + plane);
            for (std::size_t word = 0; word < plane_words_[plane]; ++word) {
                sum += ones_in(first[word] & second[word] & heavy[word]) << plane;
            }
        }
        return sum;
    }

    /// Counts the items below `limit` in the rows that hold `own`.
    CATMOTIF_KERNEL void tally(std::size_t limit, Id own, Weight min_count, Extensions& out) const {
        const std::uint64_t* const rows = bitmap(own);
        out.select(limit, own, min_count, [&](Id item) CATMOTIF_KERNEL { return weigh(rows, bitmap(item)); });
    }

    /// Becomes the rows of `source` that hold `own`, with only `items`, numbered anew from 0.
    template <class Set>
    CATMOTIF_KERNEL void narrow(const BitmapTable& source, Id own, std::span<const Id> items, Set /*set*/) {
        const std::uint64_t* const chosen = source.bitmap(own);
        std::size_t rows = 0;
        for (std::size_t word = 0; word < source.words_; ++word) {
            rows += ones_in(chosen[word]);
        }
        std::uint64_t* const bits = reset(rows, items.size(), source.planes_);
        const std::size_t words = words_;
        const std::size_t source_words = source.words_;
        for (std::size_t word = 0, at = 0; word < source_words; at += ones_in(chosen[word++])) {
            if (chosen[word] == 0) {
                continue;
            }
            const BitPacker<Set> pack(chosen[word]);
            const std::uint64_t* const from = source.bits_.data() + word;
            const bool spills = at % 64 + ones_in(chosen[word]) > 64;
            std::uint64_t* to = bits + at / 64;
            const auto append = [&](std::size_t item) CATMOTIF_KERNEL {
                const std::uint64_t packed = pack(from[item * source_words]);
                to[0] |= packed << (at % 64);
                if (spills) {
                    to[1] = packed >> (64 - at % 64);
                }
                to += words;
            };
            for (const Id item : items) {
                append(item);
            }
            for (std::size_t plane = 0; plane < planes_; ++plane) {
                append(source.width_ + plane);
            }
        }
        measure_planes();
    }

    /// Writes the same rows as masks, which needs at most 64 items.
    void transpose(MaskTable& out) const {
        MaskTable::Row* const rows = out.reset(rows_);
        std::fill_n(rows, rows_, MaskTable::Row{0, 1});
        for (std::size_t item = 0; item < width_; ++item) {
            each_row(item, [&](std::size_t row) { rows[row].mask |= bit_at(item); });
        }
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            each_row(width_ + plane, [&](std::size_t row) { rows[row].weight += bit_at(plane); });
        }
    }

private:
    [[nodiscard]] CATMOTIF_KERNEL static std::uint64_t ones_in(std::uint64_t word) noexcept {
        return static_cast<std::uint64_t>(__builtin_popcountll(word));
    }

    template <class Visit>
    void each_row(std::size_t item, Visit visit) const {
        for (std::size_t word = 0; word < words_; ++word) {
            for (std::uint64_t rest = bitmap(item)[word]; rest != 0; rest &= rest - 1) {
                visit(64 * word + static_cast<std::size_t>(std::countr_zero(rest)));
            }
        }
    }

    std::uint64_t* reset(std::size_t rows, std::size_t width, std::size_t planes) {
        rows_ = rows;
        words_ = divide_up(rows, 64);
        width_ = width;
        planes_ = planes;
        const std::size_t size = (width + planes) * words_;
        std::fill_n(room(bits_, size + overread), size, 0);
        return bits_.data();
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
