#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/core/fraction.hpp>

namespace catmotif {

/// The most runs in one sweep.
inline constexpr std::size_t max_sweep_runs = 1000;

/// `from`, `from + step` and so on up to `to`, each as it would be typed: 0.1 to 0.3 ends at 0.3, not at
/// 0.30000000000000004. Throws ArgumentError for a range that is negative, empty or past `max_sweep_runs`.
[[nodiscard]] inline std::vector<double> sweep_range(double from, double to, double step) {
    const std::string range = "a sweep from " + detail::to_text(from) + " to " + detail::to_text(to) + " in steps of " +
                              detail::to_text(step);
    if (!(from >= 0 && to >= from && step > 0 && std::isfinite(to + step))) {
        throw ArgumentError(range + " makes no sense; start at 0 or more, end no lower, and step by more than 0");
    }
    const double steps = std::floor((to - from) / step + 1e-9);
    if (steps >= max_sweep_runs) {
        throw ArgumentError(range + " has more than " + std::to_string(max_sweep_runs) + " runs; take a larger step");
    }
    std::vector<double> values(static_cast<std::size_t>(steps) + 1);
    for (std::size_t i = 0; i < values.size(); ++i) {
        constexpr int digits = 14;
        std::array<char, 32> text{};
        const double value = std::fma(static_cast<double>(i), step, from);
        const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, digits).ptr;
        std::from_chars(text.data(), end, values[i]);
    }
    return values;
}

}  // namespace catmotif
