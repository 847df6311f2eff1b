#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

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

/// A line of separators alone, between the rows of a one-hot table that leaves its zeros empty. `text` is the sample's.
[[nodiscard]] inline std::string doubt_empty_line(const ReadPlan& plan, SampleRows rows, std::string_view text) {
    std::uint64_t line = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto says_no = [&](std::uint32_t column) {
            return !rows[row][column].empty() && truth_of(rows[row][column]) == Truth::no;
        };
        if (std::ranges::any_of(plan.attribute_columns, says_no)) {
            return {};
        }
        if (line == 0 && row + 1 < rows.size()) {
            const std::string_view rest = text.substr(rows[row].end);
            const std::string_view gap =
                rest.substr(0, rest.find_first_not_of(std::string(" \t\r\n") + plan.options.separator));
            const std::size_t first = gap.find(plan.options.separator);
            line = gap.find_first_of("\r\n", first) != std::string_view::npos ? rows[row].line : 0;
        }
    }
    return line == 0 ? ""
                     : "a line of separators alone, after line " + std::to_string(line) +
                           ", is dropped; if such lines are rows without items, write 0 in one cell of each";
}

/// A cell in quotes over several lines, each of which would do as a row: as between two ditto or inch marks.
[[nodiscard]] inline std::string doubt_long_quote(const ReadPlan& plan, SampleRows rows) {
    for (const SampleRow& row : rows) {
        for (const std::string_view cell : row.cells) {
            const auto breaks =
                static_cast<std::size_t>(std::max(std::ranges::count(cell, '\n'), std::ranges::count(cell, '\r')));
            if (breaks != 0 && (plan.layout() == Layout::baskets ||
                                static_cast<std::size_t>(std::ranges::count(cell, plan.options.separator)) ==
                                    breaks * (row.cells.size() - 1))) {
                return "quotes on line " + std::to_string(row.line) + " make one cell of " +
                       std::to_string(breaks + 1) + " lines; if those are rows, remove the quotes";
            }
        }
    }
    return {};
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
