#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>

namespace catmotif {

namespace detail {

/// The shortest decimal that reads back as `value`.
[[nodiscard]] inline std::string to_text(double value) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace detail

/// A share in [0, 1], held as the decimal that was typed: 0.14 of 50 is 7, though 0.14 * 50 > 7 in doubles.
class Fraction {
public:
    static constexpr int places = 18;
    static constexpr std::uint64_t denominator = 1'000'000'000'000'000'000;

    constexpr Fraction() noexcept = default;

    /// Takes `value` as the shortest decimal that gives it, rounded up at 18 places so that no positive share
    /// becomes 0. Throws an ArgumentError that names `what` unless it is in [0, 1].
    explicit Fraction(double value, std::string_view what = "a fraction") {
        if (!(value >= 0 && value <= 1)) {
            throw ArgumentError(std::string(what) + " must be from 0 to 1, not " + detail::to_text(value));
        }
        std::array<char, 400> text{};  // The least double has 324 places.
        const char* end = std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed).ptr;
        std::uint64_t unit = denominator;
        for (const char* digit = text.data(); digit != end; ++digit) {
            if (*digit < '0') {
                continue;
            }
            if (unit == 0) {
                ++numerator_;
                break;
            }
            numerator_ += unit * static_cast<std::uint64_t>(*digit - '0');
            unit /= 10;
        }
    }

    /// The share in units of 1 / `denominator`.
    [[nodiscard]] constexpr std::uint64_t numerator() const noexcept { return numerator_; }

    /// ⌊share × whole⌋.
    [[nodiscard]] constexpr std::uint64_t floor_of(std::uint64_t whole) const noexcept {
        return static_cast<std::uint64_t>(detail::Uint128{numerator_} * whole / denominator);
    }

    /// ⌈share × whole⌉: the least part of `whole` that reaches the share.
    [[nodiscard]] constexpr std::uint64_t ceil_of(std::uint64_t whole) const noexcept {
        return static_cast<std::uint64_t>((detail::Uint128{numerator_} * whole + denominator - 1) / denominator);
    }

    /// Whether part ≥ share × whole. Needs no division.
    [[nodiscard]] constexpr bool reached_by(std::uint64_t part, std::uint64_t whole) const noexcept {
        return detail::Uint128{part} * denominator >= detail::Uint128{numerator_} * whole;
    }

    /// This share less `other`, or 0 if `other` is larger.
    [[nodiscard]] constexpr Fraction less(Fraction other) const noexcept {
        Fraction rest;
        rest.numerator_ = numerator_ > other.numerator_ ? numerator_ - other.numerator_ : 0;
        return rest;
    }

private:
    std::uint64_t numerator_ = 0;
};

}  // namespace catmotif
