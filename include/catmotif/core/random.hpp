#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/hash.hpp>

namespace catmotif {

/// The seed of every call that is given none.
inline constexpr std::uint64_t default_seed = 1;

/// Random numbers (SplitMix64) that are the same on every processor and standard library, which those of
/// `<random>`'s distributions are not.
class Random {
public:
    explicit constexpr Random(std::uint64_t seed = default_seed) noexcept : state_(detail::scramble(seed)) {}

    /// An independent generator for the numbered part of a job. Leaves this one unchanged.
    [[nodiscard]] constexpr Random branch(std::uint64_t part) const noexcept {
        return Random(state_ ^ detail::scramble(part + detail::golden_ratio));
    }

    /// 64 random bits.
    constexpr std::uint64_t bits() noexcept { return detail::scramble(state_ += detail::golden_ratio); }

    /// An integer in [0, bound), uniform to within bound / 2⁶⁴.
    constexpr std::uint64_t below(std::uint64_t bound) noexcept {
        return static_cast<std::uint64_t>((detail::Uint128{bits()} * bound) >> 64U);
    }

    /// A uniform number in [0, 1).
    constexpr double uniform() noexcept { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

    /// True with the given probability.
    constexpr bool chance(double probability) noexcept { return uniform() < probability; }

    template <std::swappable T>
    constexpr void shuffle(std::span<T> values) noexcept {
        for (std::size_t left = values.size(); left > 1; --left) {
            std::swap(values[left - 1], values[below(left)]);
        }
    }

private:
    std::uint64_t state_;
};

}  // namespace catmotif
