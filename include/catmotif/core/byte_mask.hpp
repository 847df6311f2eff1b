#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <catmotif/core/cpu.hpp>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace catmotif::detail {

static_assert(std::endian::native == std::endian::little, "the first byte of a word is taken to be its lowest");

/// Bytes are scanned a window at a time, so this many after their end must be readable.
inline constexpr std::size_t window_bytes = 64;

/// Bit i is set where `window[i] == byte`.
[[nodiscard]] CATMOTIF_KERNEL inline std::uint64_t equal_mask(Portable /*unused*/, const char* window, char byte) {
    using Bytes = char __attribute__((vector_size(16)));
    std::uint64_t mask = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < window_bytes; at += sizeof(Bytes)) {
        Bytes bytes;
        std::memcpy(&bytes, window + at, sizeof bytes);
#ifdef __x86_64__
        const auto bits = static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(bytes == byte)));
#else
        // Each byte keeps a bit of its own, and the product sums the bytes of a word into its highest.
        using Words = std::uint64_t __attribute__((vector_size(16)));
        const Words own = reinterpret_cast<Words>(bytes == byte) & 0x8040201008040201U;
        const std::uint64_t bits = (own[0] * 0x0101010101010101U >> 56U) | (own[1] * 0x0101010101010101U >> 56U << 8U);
#endif
        mask |= std::uint64_t{bits} << at;
    }
    return mask;
}

#ifdef __x86_64__
[[nodiscard]] CATMOTIF_AVX2 inline std::uint64_t equal_mask(Avx2 /*unused*/, const char* window, char byte) {
    using Bytes = char __attribute__((vector_size(32)));
    Bytes low;
    Bytes high;
    std::memcpy(&low, window, sizeof low);
    std::memcpy(&high, window + sizeof low, sizeof high);
    // The builtin spares every user the second that <immintrin.h> takes to compile.
    const auto low_bits = static_cast<unsigned>(__builtin_ia32_pmovmskb256(reinterpret_cast<Bytes>(low == byte)));
    const auto high_bits = static_cast<unsigned>(__builtin_ia32_pmovmskb256(reinterpret_cast<Bytes>(high == byte)));
    return low_bits | std::uint64_t{high_bits} << 32U;
}
#endif

}  // namespace catmotif::detail
