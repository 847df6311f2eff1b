#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include <catmotif/core/error.hpp>

namespace catmotif::detail {

__extension__ using Uint128 = unsigned __int128;
__extension__ using Int128 = __int128;

[[noreturn, gnu::cold]] inline void refuse_count(const char* what, std::uint64_t most) {
    throw LimitError(std::string(what) + " is too large: the most that its type holds is " + std::to_string(most));
}

/// `value` as a `To`. Throws a LimitError that names `what` if it does not fit.
template <std::integral To, std::integral From>
[[nodiscard]] To checked_cast(From value, const char* what) {
    if (!std::in_range<To>(value)) {
        refuse_count(what, static_cast<std::uint64_t>(std::numeric_limits<To>::max()));
    }
    return static_cast<To>(value);
}

/// `a + b`. Throws a LimitError that names `what` on overflow.
[[nodiscard]] inline std::uint64_t checked_add(std::uint64_t a, std::uint64_t b, const char* what) {
    std::uint64_t sum = 0;
    if (__builtin_add_overflow(a, b, &sum)) {
        refuse_count(what, std::numeric_limits<std::uint64_t>::max());
    }
    return sum;
}

/// `a * b`. Throws a LimitError that names `what` on overflow.
[[nodiscard]] inline std::uint64_t checked_multiply(std::uint64_t a, std::uint64_t b, const char* what) {
    std::uint64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product)) {
        refuse_count(what, std::numeric_limits<std::uint64_t>::max());
    }
    return product;
}

/// ⌈a / b⌉ for b > 0, without overflow.
template <std::unsigned_integral T>
[[nodiscard]] constexpr T divide_up(T a, std::type_identity_t<T> b) noexcept {
    return a / b + static_cast<T>(a % b != 0);
}

}  // namespace catmotif::detail
