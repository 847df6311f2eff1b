#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <catmotif/core/cpu.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

// A signature folds a set of columns into 56 bits by XOR, so two sets differ in at least as many columns as their
// signatures do in bits. A posting adds, in its top byte, how many of the pattern's columns come before the set.

inline constexpr unsigned signature_bits = 56;
/// Postings are screened this many at a time, and so many may be read past the last.
inline constexpr std::size_t screen_width = 8;

[[nodiscard]] constexpr std::uint64_t signature_of(Id column) noexcept {
    return std::uint64_t{1} << (column % signature_bits);
}

[[nodiscard]] constexpr std::uint64_t make_posting(std::uint64_t signature, std::size_t position) noexcept {
    return signature | (std::min<std::uint64_t>(position, 255) << signature_bits);
}

[[nodiscard]] constexpr std::size_t position_of(std::uint64_t posting) noexcept { return posting >> signature_bits; }

/// The columns before the posting's, plus the least mismatches from there on.
CATMOTIF_KERNEL inline std::size_t least_mismatches(std::uint64_t posting, std::uint64_t signature) noexcept {
    return position_of(posting) + static_cast<std::size_t>(__builtin_popcountll((posting ^ signature) << 8U));
}

/// A bit for each of the next postings whose least mismatches are at most `slack`.
CATMOTIF_KERNEL inline unsigned screen(const std::uint64_t* postings, std::uint64_t signature, std::size_t slack,
                                       Portable /*set*/) noexcept {
    unsigned passed = 0;
    for (unsigned at = 0; at < screen_width; ++at) {
        passed |= (least_mismatches(postings[at], signature) <= slack ? 1U : 0U) << at;
    }
    return passed;
}

#ifdef __x86_64__
// The builtins spare every user the second that <immintrin.h> takes to compile.
using FourWords = Lanes<std::uint64_t, Avx2>;

/// For each word, its set bits plus the bytes of `more`, which is 0 in each byte where `words` is not.
CATMOTIF_AVX2 CATMOTIF_KERNEL inline FourWords count_bits(FourWords words, FourWords more = FourWords{}) noexcept {
    using Bytes = Lanes<char, Avx2>;
    constexpr std::uint64_t nibbles = 0x0f0f0f0f0f0f0f0f;
    const Bytes ones_in{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const Bytes low = __builtin_ia32_pshufb256(ones_in, reinterpret_cast<Bytes>(words & nibbles));
    const Bytes high = __builtin_ia32_pshufb256(ones_in, reinterpret_cast<Bytes>(words >> 4U & nibbles));
    return reinterpret_cast<FourWords>(__builtin_ia32_psadbw256((low + high) | reinterpret_cast<Bytes>(more), Bytes{}));
}

/// A bit for each count that is at most `most`.
CATMOTIF_AVX2 CATMOTIF_KERNEL inline unsigned at_most(FourWords counts, std::size_t most) noexcept {
    return static_cast<unsigned>(
        __builtin_ia32_movmskpd256(reinterpret_cast<Lanes<double, Avx2>>(counts - (most + 1))));
}

CATMOTIF_AVX2 inline unsigned screen(const std::uint64_t* postings, std::uint64_t signature, std::size_t slack,
                                     Avx2 /*set*/) noexcept {
    constexpr std::uint64_t top_byte = std::uint64_t{255} << signature_bits;
    unsigned passed = 0;
#pragma GCC unroll 2
    for (unsigned at = 0; at < screen_width; at += 4) {
        FourWords differ;
        std::memcpy(&differ, postings + at, sizeof differ);
        differ ^= signature;
        passed |= at_most(count_bits(differ & ~top_byte, differ & top_byte), slack) << at;
    }
    return passed;
}
#endif

/// Advances `block` to the first before `end` in which a posting passes the screen, and returns its bits; or else 0.
template <class Set>
CATMOTIF_KERNEL inline unsigned screen_until_pass(const std::uint64_t* postings, std::size_t& block, std::size_t end,
                                                  std::uint64_t signature, std::size_t slack, Set set) noexcept {
    for (; block < end && position_of(postings[block]) <= slack; block += screen_width) {
        if (const unsigned passed = screen(postings + block, signature, slack, set); passed != 0) {
            return passed;
        }
    }
    return 0;
}

}  // namespace catmotif::detail
