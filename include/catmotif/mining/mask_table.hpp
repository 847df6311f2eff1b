#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/hash.hpp>
#include <catmotif/matrix/row_sort.hpp>
#include <catmotif/mining/bit_kernels.hpp>
#include <catmotif/mining/kernels.hpp>

namespace catmotif::detail {

/// Weighted rows over at most 64 items, one word a row. Rows that have become equal merge, so dense data shrinks fast.
class MaskTable {
public:
    static constexpr std::size_t max_width = 64;

    struct Row {
        std::uint64_t mask = 0;
        Weight weight = 0;
    };

    [[nodiscard]] std::span<const Row> rows() const noexcept { return {rows_.data(), size_}; }

    /// Makes it `size` rows, for the caller to fill.
    [[nodiscard]] Row* reset(std::size_t size) {
        size_ = size;
        return room(rows_, size + 1);  // A vector holds two.
    }

    void append(std::span<const Row> more) {
        rows_.resize(size_);
        rows_.insert(rows_.end(), more.begin(), more.end());
        size_ = rows_.size();
    }

    /// Becomes the rows of `source` that hold `item`.
    void select(const MaskTable& source, Id item) {
        Row* const out = reset(source.size_);
        std::size_t size = 0;
        for (const Row& row : source.rows()) {
            out[size] = row;
            size += (row.mask >> item) & 1U;
        }
        size_ = size;
    }

    /// Adds the row's weight to the lanes of those items that it holds, from `first` on.
    template <class Count, class Vector>
    CATMOTIF_KERNEL static void add_row(const Row& row, std::size_t first, Vector& sums) noexcept {
        Vector bits{};
#pragma GCC unroll 16
        for (std::size_t lane = 0; lane < sizeof(Vector) / sizeof(Count); ++lane) {
            bits[lane] = static_cast<Count>(bit_at(lane));
        }
        const auto mask = static_cast<Count>(row.mask >> first);
        const Vector held = bits & mask;
        sums += __builtin_convertvector(held == bits, Vector) & static_cast<Count>(row.weight);
    }

    /// Counts the items below `limit` in rows that weigh at most `total`.
    template <class Set>
    CATMOTIF_KERNEL void tally(std::size_t limit, Id own, Weight total, Weight min_count, Extensions& out,
                               Set /*set*/) const {
        with_count_type(total, [&]<class Count>(Count /*zero*/) CATMOTIF_KERNEL {
            using Vector = Lanes<Count, Set>;
            constexpr std::size_t lanes = sizeof(Vector) / sizeof(Count);
            std::array<Count, max_width> counts;
            for (std::size_t first = 0; first < limit; first += lanes) {
                Vector sums{};
#pragma GCC unroll 2
                for (const Row& row : rows()) {
                    add_row<Count>(row, first, sums);
                }
                std::memcpy(&counts[first], &sums, sizeof sums);
            }
            out.select(limit, own, min_count, [&](Id item) CATMOTIF_KERNEL { return Weight{counts[item]}; });
        });
    }

    /// Becomes `source` with only `items`, numbered anew from 0.
    template <class Set>
    CATMOTIF_KERNEL void narrow(const MaskTable& source, std::span<const Id> items, Set /*set*/) {
        std::uint64_t chosen = 0;
        for (const Id item : items) {
            chosen |= bit_at(item);
        }
        using Vector = Lanes<std::uint64_t, Set>;
        constexpr std::size_t at_once = sizeof(Vector) / sizeof(Row);
        Vector lanes{};
        for (std::size_t row = 0; row < at_once; ++row) {
            lanes[2 * row] = chosen;
            lanes[2 * row + 1] = ~Weight{0};
        }
        const std::size_t gaps = items.back() + 1 - items.size();
        const BitPacker<Vector> packer(lanes, static_cast<unsigned>(std::bit_width(gaps)));
        const Row* const from = source.rows_.data();
        Row* const out = reset(source.size_);
        for (std::size_t at = 0, end = size_; at < end; at += at_once) {
            Vector rows;
            std::memcpy(&rows, from + at, sizeof rows);
            packer.pack(rows);
            std::memcpy(static_cast<void*>(out + at), &rows, sizeof rows);
        }
    }

    /// Merges most rows that agree in the first `width` items; of the other items, those that all of them hold stay.
    /// A slot remembers only the last row that hashed to it, and is checked before it is believed, so `slots` is never
    /// cleared and a collision only costs a merge.
    void merge(std::vector<Id>& slots, std::size_t width) {
        const std::uint64_t key = width < max_width ? bit_at(width) - 1 : ~std::uint64_t{0};
        const auto bits = static_cast<unsigned>(std::bit_width(size_)) + 2;
        Id* const slot = room(slots, bit_at(bits));
        Row* const kept = rows_.data();
        Id size = 0;
        for (std::size_t at = 0, end = size_; at < end; ++at) {
            const Row row = kept[at];
            Id& known = slot[((row.mask & key) * golden_ratio) >> (64 - bits)];
            kept[size] = {row.mask, 0};
            const Id guess = std::min(known, size);
            const Id place = size - (size - guess) * static_cast<Id>(((kept[guess].mask ^ row.mask) & key) == 0);
            kept[place] = {kept[place].mask & row.mask, kept[place].weight + row.weight};
            known = place;
            size += static_cast<Id>(place == size);
        }
        size_ = size;
    }

private:
    std::vector<Row> rows_;
    std::size_t size_ = 0;
};

}  // namespace catmotif::detail
