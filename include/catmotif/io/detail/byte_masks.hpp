#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <catmotif/core/byte_mask.hpp>

namespace catmotif::detail {

/// The bits of the window's first `count` bytes.
[[nodiscard]] constexpr std::uint64_t first_bits(std::size_t count) noexcept {
    return count >= window_bytes ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// The bits below the lowest that is set; all of them if none is.
[[nodiscard]] constexpr std::uint64_t below_lowest(std::uint64_t mask) noexcept { return (mask - 1) & ~mask; }

[[nodiscard]] inline std::uint64_t load_word(const char* bytes) noexcept {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

}  // namespace catmotif::detail
