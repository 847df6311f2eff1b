#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/io/detail/sample.hpp>
#include <catmotif/io/read_plan.hpp>

// Warnings for lines that are read as rows but may be none, or the reverse. Each function returns one, or an empty
// text.

namespace catmotif::detail {

/// Whether a column of some rows holds numbers or truth values, and nothing else.
[[nodiscard]] inline bool holds_numbers(SampleRows rows, std::size_t column) {
    const auto fits = [column](const SampleRow& row) { return is_number(row[column]) || is_truth(row[column]); };
    const auto filled = [column](const SampleRow& row) { return !row[column].empty(); };
    return std::ranges::all_of(rows, fits) && std::ranges::any_of(rows, filled);
}

/// Whether the first row has a word above a column of numbers.
[[nodiscard]] inline bool tops_numbers(SampleRows rows) {
    for (std::size_t column = 0; column < rows[0].cells.size(); ++column) {
        if (!rows[0][column].empty() && !holds_numbers(rows.first(1), column) &&
            holds_numbers(rows.subspan(1), column)) {
            return true;
        }
    }
    return false;
}

/// Whether the first row has only words, none of which stands below it in its column.
[[nodiscard]] inline bool stands_apart(SampleRows rows) {
    for (std::size_t column = 0; column < rows[0].cells.size(); ++column) {
        const std::string_view cell = rows[0][column];
        const auto repeats = [&](const SampleRow& row) { return row[column] == cell; };
        // A dash is a column's lack of a unit, but also a missing value.
        if (!cell.empty() && cell != "-" && (is_number(cell) || std::ranges::any_of(rows.subspan(1), repeats))) {
            return false;
        }
    }
    return true;
}

/// For the rows under the header of a table.
[[nodiscard]] inline std::string doubt_units(SampleRows rows) {
    constexpr std::size_t enough = 8;
    if (rows.size() < 2 || !stands_apart(rows)) {
        return {};
    }
    const auto bracketed = [](std::string_view cell) { return unwrapped(cell, "()[]") != cell; };
    const bool odd =
        (std::ranges::any_of(rows[0].cells, bracketed) && std::ranges::none_of(rows[1].cells, bracketed)) ||
        tops_numbers(rows) || (rows.size() >= enough && rows[0].values() > 1 && !stands_apart(rows.subspan(1)));
    return odd ? "line " + std::to_string(rows[0].line) + " is read as data, though it is unlike the lines below; " +
                     "remove it if it holds units or more of the header"
               : "";
}

/// For the rows of a table, if the last of them is the file's.
[[nodiscard]] inline std::string doubt_totals(SampleRows rows) {
    const auto says_total = [](const SampleRow& row) {
        const std::string label = lowered(row[0]);
        return label == "total" || label == "totals" || label == "grand total" || label == "sum";
    };
    return rows.size() > 2 && std::ranges::find_if(rows, says_total) == rows.end() - 1
               ? "line " + std::to_string(rows.back().line) + " is read as data, though it looks like totals; " +
                     "remove it if it is"
               : "";
}

/// A line of separators alone, among the rows of a table that marks its ones and leaves its zeros empty. The rows
/// follow `start` in the sample's `text`.
[[nodiscard]] inline std::string doubt_empty_line(const ReadPlan& plan, SampleRows rows, std::string_view text,
                                                  std::size_t start) {
    const std::string spacing = std::string(" \t\r\n") + plan.options.separator;
    std::uint64_t line = 0;
    for (const SampleRow& row : rows) {
        const auto is_mark = [&](std::uint32_t column) {
            return row[column].empty() || truth_of(row[column]) == Truth::yes || same_but_for_case(row[column], "x");
        };
        if (!std::ranges::all_of(plan.attribute_columns, is_mark)) {
            return {};
        }
        const std::string_view rest = text.substr(std::exchange(start, row.end));
        const std::string_view gap = rest.substr(0, rest.find_first_not_of(spacing));
        if (line == 0 && gap.find_first_of("\r\n", gap.find(plan.options.separator)) != std::string_view::npos) {
            line = row.line;
        }
    }
    return line == 0 ? ""
                     : "a line of separators alone, before line " + std::to_string(line) +
                           ", is dropped; if such lines are rows without items, write 1 for each mark, and 0 in one "
                           "cell of those lines";
}

/// A cell in quotes over several lines, each of which would do as a row: as between two ditto or inch marks.
[[nodiscard]] inline std::string doubt_long_quote(const ReadPlan& plan, SampleRows rows) {
    const auto count = [](std::string_view text, char byte) {
        return static_cast<std::size_t>(std::ranges::count(text, byte));
    };
    for (const SampleRow& row : rows) {
        const std::size_t last = row.cells.size() - 1;
        for (std::size_t column = 0; column <= last; ++column) {
            const std::string_view cell = row[column];
            const std::size_t breaks = std::max(count(cell, '\n'), count(cell, '\r'));
            if (breaks != 0 &&
                (plan.layout() == Layout::baskets ||
                 (count(cell, plan.options.separator) == breaks * last &&
                  count(cell.substr(0, cell.find_first_of("\r\n")), plan.options.separator) == last - column))) {
                return "quotes on line " + std::to_string(row.line) + " make one cell of " +
                       std::to_string(breaks + 1) + " lines; if those are rows, remove the quotes";
            }
        }
    }
    return {};
}

/// Lines that all start as those of a typed list do.
[[nodiscard]] inline std::string doubt_bullets(SampleRows rows) {
    const auto has_bullet = [](const SampleRow& row) {
        std::string_view cell = row[0];
        const std::string_view word = take_word(cell);
        return word == "-" || word == "*" || word == "\xe2\x80\xa2";
    };
    return rows.size() > 1 && std::ranges::all_of(rows, has_bullet)
               ? "every line starts with a bullet, which is read as an item or a part of one; remove the bullets"
               : "";
}

/// A fence that is not the file's first line, so that text outside it is read too.
[[nodiscard]] inline std::string doubt_fence(SampleRows rows) {
    const auto fence =
        std::ranges::find_if(rows, [](const SampleRow& row) { return row.extent() == 1 && is_fence(row[0]); });
    return fence == rows.end() ? ""
                               : "line " + std::to_string(fence->line) + " looks like a Markdown code fence, but " +
                                     "is read as data, with the text around it; save the data alone";
}

}  // namespace catmotif::detail
