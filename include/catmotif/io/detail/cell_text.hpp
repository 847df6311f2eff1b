#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <catmotif/io/detail/byte_masks.hpp>
#include <catmotif/io/names.hpp>

namespace catmotif::detail {

[[nodiscard]] constexpr bool is_blank(char byte) noexcept { return byte == ' ' || byte == '\t'; }
[[nodiscard]] constexpr bool is_line_end(char byte) noexcept { return byte == '\n' || byte == '\r'; }
[[nodiscard]] constexpr bool is_upper(char byte) noexcept { return byte >= 'A' && byte <= 'Z'; }
[[nodiscard]] constexpr char lower(char byte) noexcept {
    return is_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte;
}

[[nodiscard]] inline std::string lowered(std::string_view text) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), lower);
    return result;
}

[[nodiscard]] inline bool same_but_for_case(std::string_view a, std::string_view b) noexcept {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lower(x) == lower(y); });
}

[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) noexcept {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// `text` without a pair of marks around it, such as "[]" or "''", if it has one of `pairs` and no more of them.
[[nodiscard]] constexpr std::string_view unwrapped(std::string_view text, std::string_view pairs) noexcept {
    for (; text.size() > 1 && !pairs.empty(); pairs.remove_prefix(2)) {
        if (text.front() == pairs[0] && text.find(pairs[1], 1) == text.size() - 1) {
            return trimmed(text.substr(1, text.size() - 2));
        }
    }
    return text;
}
inline constexpr std::string_view list_brackets = "[]{}";

/// Removes and returns the first run of bytes that are not blank.
[[nodiscard]] constexpr std::string_view take_word(std::string_view& text) noexcept {
    std::size_t begin = 0;
    while (begin < text.size() && is_blank(text[begin])) {
        ++begin;
    }
    std::size_t end = begin;
    while (end < text.size() && !is_blank(text[end])) {
        ++end;
    }
    const std::string_view word(text.data() + begin, end - begin);
    text.remove_prefix(end);
    return word;
}

/// The value of a text of digits alone, if it fits.
[[nodiscard]] inline std::optional<std::uint64_t> whole_number(std::string_view text) noexcept {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

inline constexpr std::uint32_t not_small = 100'000'000;

/// The value of one to eight digits, or else `not_small`. Eight bytes must be readable from the start of `text`.
[[nodiscard]] inline std::uint32_t small_number(std::string_view text) noexcept {
    if (text.size() - 1 >= 8) {
        return not_small;
    }
    std::uint64_t digits = (load_word(text.data()) ^ 0x3030303030303030U) << (64 - 8 * text.size());
    if ((((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U) != 0) {
        return not_small;
    }
    // Each product joins neighbouring groups of digits: into twos, fours and then eight.
    digits = (digits * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ffU;
    digits = (digits * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffffU;
    return static_cast<std::uint32_t>(digits * (1 + (std::uint64_t{10000} << 32U)) >> 32U);
}

/// Whether `text` is a number as people write them: -1, 2.5, 2,5 or 1e-3, but not nan.
[[nodiscard]] inline bool is_number(std::string_view text) noexcept {
    std::size_t at = 0;
    const auto take_digits = [&](bool marks) {
        at += at < text.size() && (text[at] == '-' || text[at] == '+') ? 1U : 0U;
        bool any = false;
        for (; at < text.size() && (is_digit(text[at]) || (marks && (text[at] == '.' || text[at] == ','))); ++at) {
            any = any || is_digit(text[at]);
        }
        return any;
    };
    return take_digits(true) &&
           (at == text.size() || (lower(text[at++]) == 'e' && take_digits(false) && at == text.size()));
}

/// What a cell of a one-hot table says.
enum class Truth : std::uint8_t { no, yes, neither };

/// A missing value is `no`. Eight bytes must be readable from the start of `text`.
[[nodiscard]] inline Truth truth_of(std::string_view text) noexcept {
    if (text.size() == 1) {
        return static_cast<Truth>(std::min(static_cast<unsigned char>(text[0]) ^ unsigned{'0'}, 2U));
    }
    if (text.size() > 5) {
        return Truth::neither;
    }
    constexpr auto word_of = [](std::string_view spelling) {
        std::uint64_t word = 0;
        for (std::size_t i = 0; i < spelling.size(); ++i) {
            word |= static_cast<std::uint64_t>(spelling[i]) << (8 * i);
        }
        return word;
    };
    constexpr std::uint64_t yes[]{word_of("true"), word_of("yes"), word_of("1.0"), word_of("1,0")};  // NOLINT
    constexpr std::uint64_t no[]{word_of("false"), word_of("no"), word_of("0.0"), word_of("0,0")};   // NOLINT
    std::uint64_t word = load_word(text.data()) & first_bits(8 * text.size());
    word |= (word & 0x4040404040404040U) >> 1U;  // Lowers the letters.
    const auto count = [word](const auto& words) {
        return unsigned{word == words[0]} + unsigned{word == words[1]} + unsigned{word == words[2]} +
               unsigned{word == words[3]};
    };
    return static_cast<Truth>(2 - count(yes) - 2 * (count(no) + unsigned{word == 0}));
}

/// The same test for a text of which no more may be read.
[[nodiscard]] inline bool is_truth(std::string_view text) noexcept {
    std::array<char, 8> padded{};
    return truth_of({padded.data(), text.copy(padded.data(), padded.size())}) != Truth::neither;
}

/// What programs write for a missing value. These are values unless an option lists them.
inline constexpr std::array<std::string_view, 11> missing_marks{"NA",   "N/A",  "#N/A", "NaN", "nan", "NULL",
                                                                "null", "None", "\\N",  "?",   "-"};

inline constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

/// SPMF skips the lines that start so.
[[nodiscard]] constexpr bool is_spmf_remark(std::string_view line) noexcept {
    return line.starts_with('@') || line.starts_with('#') || line.starts_with('%');
}

}  // namespace catmotif::detail
