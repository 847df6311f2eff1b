#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>

namespace catmotif {

/// `distance(row_size, pattern_size, overlap)` is 0 for equal rows, and never rises as the overlap grows. Several
/// threads call it at once. If it returns an integer, its radius is one too. It may also declare:
/// - `least_overlap(row_size, pattern_size, radius)`: no smaller overlap is within the radius;
/// - `static constexpr bool xor_invariant = true`: it depends only on the number of mismatches;
/// - `static constexpr double max_radius`: the most that it returns.
template <class D>
concept Distance = requires(const D& distance, std::size_t size) {
    { distance(size, size, size) } -> std::convertible_to<double>;
};

/// The number of columns in which two rows differ.
struct HammingDistance {
    static constexpr bool xor_invariant = true;

    [[nodiscard]] constexpr std::size_t operator()(std::size_t a, std::size_t b, std::size_t overlap) const noexcept {
        return a + b - 2 * overlap;
    }
};

/// The share of two rows' columns that only one of them has. Two empty rows are at 0.
struct JaccardDistance {
    static constexpr double max_radius = 1;

    /// One division, so that 7 of 20 is exactly the radius typed as 0.35.
    [[nodiscard]] constexpr double operator()(std::size_t a, std::size_t b, std::size_t overlap) const noexcept {
        const std::size_t either = a + b - overlap;
        return either == 0 ? 0 : static_cast<double>(either - overlap) / static_cast<double>(either);
    }

    [[nodiscard]] static std::size_t least_overlap(std::size_t a, std::size_t b, double radius) noexcept {
        constexpr double rounding = 1e-5;
        const double least = static_cast<double>(a + b) * (1 - radius) / (2 - radius);
        return radius >= 1 ? 0 : static_cast<std::size_t>(std::ceil(least - rounding));
    }
};

}  // namespace catmotif
