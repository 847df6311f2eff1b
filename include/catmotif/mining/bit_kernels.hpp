#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <catmotif/core/cpu.hpp>

namespace catmotif::detail {

/// The kernels here may read this many words past the end of a bitmap.
inline constexpr std::size_t bitmap_overread = 4;

[[nodiscard]] CATMOTIF_KERNEL inline std::uint64_t ones_in(std::uint64_t word) noexcept {
    return static_cast<std::uint64_t>(__builtin_popcountll(word));
}

/// The number of bits that are in all three bitmaps. Give one twice to count those of two.
[[nodiscard]] CATMOTIF_KERNEL inline std::uint64_t count_shared_bits(const std::uint64_t* first,
                                                                     const std::uint64_t* second,
                                                                     const std::uint64_t* third,
                                                                     std::size_t words) noexcept {
    std::uint64_t sum = 0;
#pragma GCC unroll 4
    for (std::size_t word = 0; word < words; ++word) {
        sum += ones_in(first[word] & second[word] & third[word]);
    }
    return sum;
}

/// Writes the bits that are in both bitmaps to `out`, which may be one of them, in whole vectors.
template <class Set>
CATMOTIF_KERNEL inline void intersect_bits(const std::uint64_t* first, const std::uint64_t* second, std::size_t words,
                                           std::uint64_t* out, Set /*set*/) noexcept {
    using Vector = Lanes<std::uint64_t, Set>;
    for (std::size_t word = 0; word < words; word += sizeof(Vector) / sizeof *out) {
        Vector both;
        Vector other;
        std::memcpy(&both, first + word, sizeof both);
        std::memcpy(&other, second + word, sizeof other);
        both &= other;
        std::memcpy(out + word, &both, sizeof both);
    }
}

/// Sets the bits of `more` in a bitmap, from bit `at` on.
CATMOTIF_KERNEL inline void put_bits(std::uint64_t* bitmap, std::size_t at, std::uint64_t more) noexcept {
    bitmap[at / 64] |= more << (at % 64);
    bitmap[at / 64 + 1] |= (more >> 1U) >> (63 - at % 64);
}

/// In each lane, moves the bits that `chosen` marks to the low end, in order. BMI2 has an instruction for one word, but
/// AMD's processors before Zen 3 take up to 300 cycles over it.
template <class Vector>
class BitPacker {
public:
    static constexpr unsigned max_steps = 6;

    /// A chosen bit moves down by the number of gaps below it, which must be less than 2 to the power of `steps`.
    /// Step s moves those in whose distance bit s is set.
    CATMOTIF_KERNEL explicit BitPacker(const Vector& chosen, unsigned steps = max_steps) noexcept
        : chosen_(chosen), steps_(steps) {
        Vector left = chosen;
        Vector gaps = ~chosen << 1U;
        for (unsigned step = 0; step < steps; ++step) {
            Vector odd = gaps;
#pragma GCC unroll 6
            for (unsigned shift = 1; shift < 64; shift *= 2) {
                odd ^= odd << shift;
            }
            moved_[step] = odd & left;
            move(left, step);
            gaps &= ~odd;
        }
    }

    CATMOTIF_KERNEL void pack(Vector& words) const noexcept {
        words &= chosen_;
#pragma GCC unroll 6
        for (unsigned step = 0; step < max_steps; ++step) {
            if (step == steps_) {
                break;
            }
            move(words, step);
        }
    }

private:
    CATMOTIF_KERNEL void move(Vector& words, unsigned step) const noexcept {
        const Vector moving = words & moved_[step];
        words = (words ^ moving) | (moving >> (1U << step));
    }

    Vector chosen_;
    std::array<Vector, max_steps> moved_{};
    unsigned steps_;
};

/// Transposes a square of 64 by 64 bits in each lane, by swapping ever smaller blocks.
template <class Vector>
CATMOTIF_KERNEL inline void transpose_bits(std::array<Vector, 64>& square) noexcept {
    std::uint64_t low = 0xFFFF'FFFF;
#pragma GCC unroll 6
    for (unsigned side = 32; side != 0; side /= 2, low ^= low << side) {
        for (unsigned at = 0; at < 64; at = (at + side + 1) & ~side) {
            const Vector swapped = ((square[at] >> side) ^ square[at + side]) & low;
            square[at] ^= swapped << side;
            square[at + side] ^= swapped;
        }
    }
}

}  // namespace catmotif::detail
