#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <catmotif/io/detail/sample.hpp>

// Warnings for lines that stand among the rows, but may be none. Each function returns one, or an empty text.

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

/// A fence that is not the file's first line, so that text outside it is read too.
[[nodiscard]] inline std::string doubt_fence(SampleRows rows) {
    const auto fence =
        std::ranges::find_if(rows, [](const SampleRow& row) { return row.extent() == 1 && is_fence(row[0]); });
    return fence == rows.end() ? ""
                               : "line " + std::to_string(fence->line) + " looks like a Markdown code fence, but " +
                                     "is read as data, with the text around it; save the data alone";
}

}  // namespace catmotif::detail
