#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <catmotif/io/detail/sample.hpp>

namespace catmotif::detail {

/// The separator that Excel's `sep=;` line names.
[[nodiscard]] inline std::optional<char> named_separator(std::string_view line) {
    line.remove_prefix(line.starts_with('"') ? 1 : 0);
    if (line.size() < 5 || lowered(line.substr(0, 4)) != "sep=" || line[4] == '"' || line[4] == '\0') {
        return std::nullopt;
    }
    const bool alone = std::all_of(line.begin() + 5, line.end(),
                                   [&](char byte) { return byte == line[4] || byte == '"' || is_blank(byte); });
    return alone ? std::optional(line[4]) : std::nullopt;
}

/// Semicolons win a tie with commas, which may be decimal marks.
inline constexpr std::string_view usual_separators = "\t;,|";

/// How well a separator splits a sample.
struct SeparatorFit {
    std::size_t even = 0;   ///< The lines of the usual width, if that is most of them and over one cell.
    std::size_t split = 0;  ///< The lines that it splits at all.
    std::size_t cells = 0;

    SeparatorFit(SampleRows rows, char separator, bool header_certain) {
        for (const SampleRow& row : rows) {
            // A tab at either end of a line may be a stray blank.
            split += (is_blank(separator) ? row.values() : row.cells.size()) > 1 ? 1U : 0U;
            cells += row.cells.size();
        }
        const SampleRows body = rows.subspan(count_titles(rows, header_certain));
        const UsualWidth usual(body);
        even = split != 0 && usual.cells > 1 && usual.rows * 5 >= body.size() * 4 ? usual.rows : 0;
    }
};

[[nodiscard]] inline bool holds_only_digits(std::string_view text) noexcept {
    return text.find_first_not_of("0123456789 \t\r\n") == std::string_view::npos;
}

/// Where the first lines were found to be space-separated, the separators that a later line might show instead.
[[nodiscard]] inline std::string unseen_separators(std::string_view text, const ReadOptions& options) {
    std::string unseen(usual_separators);
    std::erase_if(unseen, [&](char separator) {
        return separator == options.split || text.find(separator) != std::string_view::npos ||
               (separator == '\t' && holds_only_digits(text));
    });
    return unseen;
}

/// Whether each line is one list in brackets, as Python prints it, and no option says otherwise. Objects and lists of
/// lists are not.
[[nodiscard]] inline bool holds_bare_lists(std::string_view text, const ReadOptions& options) {
    if ((options.layout != Layout::automatic && options.layout != Layout::baskets) || options.header == true ||
        (options.split != 0 && options.split != ',') || !given_columns(options).empty() ||
        !(text.starts_with('[') || text.starts_with('{'))) {
        return false;
    }
    const auto holds = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
    if (!holds(",") || holds("\t") || holds("\":") || holds("':")) {
        return false;
    }
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find_first_of("\r\n", begin), text.size());
        const std::string_view line = trimmed(text.substr(begin, end - begin));
        if (!line.empty() &&
            (unwrapped(line, list_brackets) == line || line.find_first_of("[{", 1) != std::string_view::npos)) {
            return false;
        }
    }
    return true;
}

/// Whether a table lacks the separator of a model's file. Baskets may, since each may hold one item.
[[nodiscard]] inline bool lacks_separator(const FirstLines& lines, const ReadOptions& options) {
    return options.separator_presumed && options.layout != Layout::baskets && options.split == 0 &&
           std::ranges::none_of(lines.text, [&](char byte) { return separates(byte, options.separator); });
}

/// The tab, semicolon, comma or pipe that splits the lines most evenly outside quotes, or else a space.
[[nodiscard]] inline char find_separator(const FirstLines& lines, const BlockReader& reader, const ReadOptions& options,
                                         bool header_certain) {
    char best = ' ';
    std::tuple<std::size_t, std::size_t, bool, std::size_t> best_score{};
    bool numbers_in_cells = false;
    char quoted = 0;
    for (const char separator : usual_separators) {
        if (lines.text.find(separator) == std::string_view::npos) {
            continue;
        }
        const Sample sample(lines.text, reader, separator, options.instruction_set);
        const SeparatorFit fit(sample.rows(), separator, header_certain);
        if (separator == '\t' && holds_only_digits(lines.text)) {
            for (const SampleRow& row : sample.rows()) {
                const auto several = [](std::string_view cell) { return cell.find(' ') != std::string_view::npos; };
                numbers_in_cells = numbers_in_cells || std::any_of(row.cells.begin(), row.cells.end(), several);
            }
        }
        const auto hides = [&](const SampleRow& row) { return row[0].find(separator) != std::string_view::npos; };
        if (!sample.fault() && std::ranges::any_of(sample.rows(), hides)) {
            quoted = separator;
        }
        const std::tuple score{fit.even, fit.split, separator != options.split, fit.even == 0 ? fit.cells : 0};
        if (fit.split != 0 && score > best_score) {
            best = separator;
            best_score = score;
        }
    }
    if (best == '\t' && numbers_in_cells && options.split == 0) {
        return ' ';  // Numbers between a mix of spaces and tabs.
    }
    if (best == ' ' && quoted != 0 && options.split == 0) {
        return quoted;  // One column, with quotes only where a cell holds the separator.
    }
    if (best == ' ' && (header_certain || options.split != 0)) {
        // One column, whose name or values may have spaces in them.
        const Sample sample(lines.text, reader, ' ', options.instruction_set);
        const SampleRows rows = sample.rows();
        const bool columns = !options.id.empty() || !options.class_column.empty() || !options.weight.empty();
        const bool narrow = options.split != 0 ? !columns : !rows.empty() && rows[0].cells.size() == 1;
        return narrow ? ',' : ' ';
    }
    return best;
}

}  // namespace catmotif::detail
