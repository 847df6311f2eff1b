#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <catmotif/io/safe_text.hpp>

// Numbers for people.

namespace catmotif::detail {

/// "1,234,567".
[[nodiscard]] inline std::string grouped(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t at = text.size(); at > 3; at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    return text;
}

/// "1,234 rows".
[[nodiscard]] inline std::string counted(std::uint64_t count, std::string_view noun) {
    return grouped(count) + ' ' + noun_for(count, noun);
}

/// "0.125", with `places` decimals.
[[nodiscard]] inline std::string decimal(double value, int places) {
    std::array<char, 400> text{};  // The largest double has 309 digits.
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, places).ptr};
}

/// "0.3333", "12.5" or "3": at most four decimals.
[[nodiscard]] inline std::string brief(double value) {
    std::string text = decimal(value, 4);
    text.erase(text.find_last_not_of('0') + 1);
    return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

/// "12.5%", with more decimals near either end, so that only nothing is "0.0%" and only all is "100.0%".
[[nodiscard]] inline std::string percent(double share) {
    const double from_end = share < 0.5 ? share : 1 - share;
    int places = 1;
    for (double least = 0.001; from_end > 0 && from_end < least && places < 12; least /= 10) {
        ++places;
    }
    return decimal(100 * share, places) + '%';
}

/// `part / whole`, or 0 of nothing.
[[nodiscard]] inline double share_of(std::uint64_t part, std::uint64_t whole) noexcept {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace catmotif::detail
