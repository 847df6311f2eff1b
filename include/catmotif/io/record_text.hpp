#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <ranges>
#include <string>
#include <string_view>

#include <catmotif/io/names.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif {

/// How a result file is written.
enum class RecordFormat : std::uint8_t { csv, json_lines };

/// JSON Lines for a path that ends in `.jsonl`, else CSV.
[[nodiscard]] inline RecordFormat record_format(const std::filesystem::path& path) {
    return path.extension() == ".jsonl" ? RecordFormat::json_lines : RecordFormat::csv;
}

namespace detail {

/// Whether a spreadsheet might run `text`. Leading apostrophes are passed over, so that the guard can be undone.
[[nodiscard]] inline bool is_formula(std::string_view text) noexcept {
    const std::size_t first = text.find_first_not_of("' \t\r\n");
    if (first == std::string_view::npos || std::string_view("=+-@").find(text[first]) == std::string_view::npos) {
        return false;
    }
    const bool negative_number =
        text.size() > 1 && text[0] == '-' && text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
    return !negative_number;
}

/// Appends `text` as it stands inside the quotes of a CSV cell, with a backslash before each character of `special`.
inline void append_csv_quoted(std::string& out, std::string_view text, std::string_view special = {}) {
    for (const char character : text) {
        if (character == '"') {
            out += '"';
        } else if (special.find(character) != std::string_view::npos) {
            out += '\\';
        }
        out += character;
    }
}

/// Appends `text` as a whole CSV cell or JSON string.
inline void append_text(std::string& out, RecordFormat format, std::string_view text) {
    if (format == RecordFormat::json_lines) {
        out += '"';
        for (const char character : valid_utf8(text)) {
            if (static_cast<unsigned char>(character) < ' ') {
                append_hex(out, "\\u00", character);
                continue;
            }
            if (character == '"' || character == '\\') {
                out += '\\';
            }
            out += character;
        }
        out += '"';
        return;
    }
    const bool quoted =
        text.find_first_of(",;\t\"\r\n") != std::string_view::npos || text.starts_with(' ') || text.ends_with(' ');
    out += quoted ? "\"" : "";
    out += is_formula(text) ? "'" : "";
    append_csv_quoted(out, text);
    out += quoted ? "\"" : "";
}

}  // namespace detail

/// Item names, escaped once for the lists of one format. In a CSV list, `,`, `{`, `}` and `\` get a backslash.
class ListNames {
public:
    /// This many bytes may be read from the start of any name, so that a short one is copied in one move.
    static constexpr std::size_t overread = 32;

    /// From any list of texts, such as `Names` or a vector of strings.
    template <std::ranges::input_range Texts>
    ListNames(RecordFormat format, const Texts& names) {
        std::string text;
        for (const auto& name : names) {
            text.clear();
            if (format == RecordFormat::csv) {
                detail::append_csv_quoted(text, name, ",{}\\");
            } else {
                detail::append_text(text, format, name);
            }
            texts_.push_back(text += ',');
        }
        texts_.push_back(std::string(overread, '\0'));
    }

    /// An item as it is written, with a comma after it.
    [[nodiscard]] std::string_view operator[](std::size_t item) const noexcept { return texts_[item]; }

private:
    detail::TextList texts_;
};

}  // namespace catmotif
