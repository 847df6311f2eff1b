#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <catmotif/core/cpu.hpp>

namespace catmotif::detail {

/// One number for each bit of a vector, added up by logic alone: `digit[k]` holds bit k of them all.
template <class Set>
struct SlicedNumbers {
    using Bits = Lanes<std::uint64_t, Set>;
    static constexpr std::size_t words = sizeof(Bits) / sizeof(std::uint64_t);

    std::array<Bits, 35> digit;
    std::size_t digits;  ///< At least 4.

    CATMOTIF_KERNEL static void load(Bits& bits, const std::uint64_t* from) noexcept {
        std::memcpy(&bits, from, sizeof bits);
    }

    /// Adds 2 for each of `lines` that has a number's bit, from its word `at` on. They come in eights.
    CATMOTIF_KERNEL void add_twice(std::span<const std::uint64_t* const> lines, std::size_t at) noexcept {
        // Adds `a` and `b` to `sum`, and leaves the carry in `a`.
        const auto add = [](Bits& sum, Bits& a, const Bits& b) CATMOTIF_KERNEL {
            const Bits odd = sum ^ a;
            a = (sum & a) | (odd & b);
            sum = odd ^ b;
        };
        Bits twos = digit[1];
        Bits fours = digit[2];
        Bits eights = digit[3];
        const auto add_four = [&](const std::uint64_t* const* four, Bits& carry) CATMOTIF_KERNEL {
            Bits other;
            Bits next;
            load(carry, four[0] + at);
            load(next, four[1] + at);
            add(twos, carry, next);
            load(other, four[2] + at);
            load(next, four[3] + at);
            add(twos, other, next);
            add(fours, carry, other);
        };
        for (std::size_t line = 0; line < lines.size(); line += 8) {
            Bits carry;
            Bits other;
            add_four(&lines[line], carry);
            add_four(&lines[line + 4], other);
            add(eights, carry, other);
            for (std::size_t k = 4; k < digits; ++k) {
                const Bits before = digit[k];
                digit[k] = before ^ carry;
                carry &= before;
            }
        }
        digit[1] = twos;
        digit[2] = fours;
        digit[3] = eights;
    }

    /// Clears those bits of `chosen` whose numbers are below `least`, and returns whether any is left.
    CATMOTIF_KERNEL bool keep_at_least(std::size_t least, Bits& chosen) const noexcept {
        Bits enough = ~Bits{};
        for (std::size_t k = 0; k < digits; ++k) {
            enough = (least >> k & 1U) != 0 ? enough & digit[k] : enough | digit[k];
        }
        chosen &= least >> digits == 0 ? enough : Bits{};
        std::uint64_t any = 0;
#pragma GCC unroll 4
        for (std::size_t word = 0; word < words; ++word) {
            any |= chosen[word];
        }
        return any != 0;
    }

    [[nodiscard]] CATMOTIF_KERNEL std::size_t number(std::size_t word, std::size_t bit) const noexcept {
        std::size_t value = 0;
        for (std::size_t k = digits; k-- > 0;) {
            value = 2 * value + (digit[k][word] >> bit & 1U);
        }
        return value;
    }
};

}  // namespace catmotif::detail
