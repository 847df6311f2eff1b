#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace catmotif {

namespace detail {

/// The length of the well-formed UTF-8 character that starts `text`, or 0 if there is none.
[[nodiscard]] inline std::size_t utf8_length(std::string_view text) noexcept {
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
    const unsigned lead = byte(0);
    if (lead < 0x80) {
        return 1;
    }
    // The second byte's range rules out overlong forms, surrogates and anything past U+10FFFF.
    const unsigned least = lead == 0xe0 ? 0xa0 : (lead == 0xf0 ? 0x90 : 0x80);
    const unsigned most = lead == 0xed ? 0x9f : (lead == 0xf4 ? 0x8f : 0xbf);
    if (lead < 0xc2 || lead > 0xf4 || byte(1) < least || byte(1) > most) {
        return 0;
    }
    const std::size_t length = lead < 0xe0 ? 2 : (lead < 0xf0 ? 3 : 4);
    for (std::size_t at = 2; at < length; ++at) {
        if ((byte(at) & 0xc0U) != 0x80) {
            return 0;
        }
    }
    return length;
}

inline void append_hex(std::string& out, std::string_view prefix, char byte) {
    constexpr std::string_view digits = "0123456789abcdef";
    const auto value = static_cast<unsigned char>(byte);
    ((out += prefix) += digits[value >> 4U]) += digits[value & 15U];
}

/// `text` with `\xNN` for each byte that is not UTF-8 or is part of a character that `banned` picks.
template <class Predicate>
[[nodiscard]] std::string escape_bytes(std::string_view text, Predicate banned) {
    std::string out;
    out.reserve(text.size());
    while (!text.empty()) {
        std::size_t length = utf8_length(text);
        if (length == 0 || banned(text.substr(0, length))) {
            append_hex(out, "\\x", text.front());
            length = 1;
        } else {
            out += text.substr(0, length);
        }
        text.remove_prefix(length);
    }
    return out;
}

}  // namespace detail

/// `text` as valid UTF-8. Each byte that is not becomes `\xNN`, so that Latin-1 names stay apart.
[[nodiscard]] inline std::string valid_utf8(std::string_view text) {
    return detail::escape_bytes(text, [](std::string_view) { return false; });
}

/// `text` with `\xNN` for all that a terminal might obey: control characters other than those in `keep`, the marks
/// that reorder a line, and bytes that are not UTF-8.
[[nodiscard]] inline std::string terminal_safe(std::string_view text, std::string_view keep = {}) {
    return detail::escape_bytes(text, [keep](std::string_view character) {
        char32_t code = static_cast<unsigned char>(character[0]);
        code &= character.size() == 1 ? 0x7fU : 0x7fU >> character.size();
        for (const char byte : character.substr(1)) {
            code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3fU);
        }
        const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
        const bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
        return (control || reorders) && keep.find(character) == std::string_view::npos;
    });
}

namespace detail {

/// A user's text for a message: in quotes, safe for a terminal, and cut if it is long.
[[nodiscard]] inline std::string quote(std::string_view text) {
    constexpr std::size_t most = 60;
    return '"' + terminal_safe(text.substr(0, most)) + (text.size() > most ? "...\"" : "\"");
}

[[nodiscard]] inline std::string noun_for(unsigned long long count, std::string_view noun) {
    return std::string(noun) + (count == 1 ? "" : "s");
}

/// "1 row", "2 rows".
[[nodiscard]] inline std::string count_of(unsigned long long count, std::string_view noun) {
    return std::to_string(count) + ' ' + noun_for(count, noun);
}

}  // namespace detail
}  // namespace catmotif
