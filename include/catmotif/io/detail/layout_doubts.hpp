#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/sample_census.hpp>
#include <catmotif/io/read_plan.hpp>

// Warnings for files that could have another layout. Each function returns one, or an empty text.

namespace catmotif::detail {

/// A narrow table with a column of items, or with one whose values come in short runs as basket ids do.
[[nodiscard]] inline std::string doubt_pairs(const ReadPlan& plan, const SampleCensus& census) {
    constexpr std::size_t widest = 10;
    constexpr std::size_t longest_basket = 12;
    const std::vector<SampleCensus::Column>& columns = census.columns;
    if (columns.size() < 2 || columns.size() > widest) {
        return {};
    }
    const auto named = std::find_if(columns.begin(), columns.end(), [&](const SampleCensus::Column& column) {
        const std::string name = lowered(plan.columns[column.column]);
        return name.find("item") != std::string::npos || name.find("product") != std::string::npos;
    });
    const SampleCensus::Column& item = named != columns.end() ? *named : columns.back();
    const SampleCensus::Column* id = nullptr;
    for (const SampleCensus::Column& column : columns) {
        const bool in_runs = column.runs == column.distinct && column.distinct > 2 &&
                             std::size_t{4} * column.distinct <= 3 * census.rows;
        const bool likely = named != columns.end() || columns.size() == 2 || in_runs;
        if (&column != &item && likely && column.distinct > 1 && !census.is_key(column) &&
            column.distinct * longest_basket >= census.rows && (id == nullptr || in_runs)) {
            id = &column;
        }
    }
    return id == nullptr || item.distinct < 3
               ? ""
               : "this is read as a table, but looks like pairs of a basket's id and an item; if so, give --id " +
                     std::to_string(id->column + 1) + " --item " + std::to_string(item.column + 1) +
                     ", and if not, --layout table";
}

/// A table whose columns share their values, while its rows never repeat one.
[[nodiscard]] inline std::string doubt_table(const SampleCensus& census) {
    const bool padded = !census.gaps && 2 * census.padded_rows > census.rows;
    const bool mixed = census.recurring != 0 && 3 * census.recurring >= census.values.size();
    return census.repeating_rows * 10 <= census.rows && (mixed || padded)
               ? "this is read as a table, since its lines are equally long, but looks like lists of items; give "
                 "--layout baskets or --layout table"
               : "";
}

/// A table that one or two columns keep from being one-hot, so that each 0 becomes an item too.
[[nodiscard]] inline std::string doubt_onehot(const SampleCensus& census) {
    std::string others;
    std::size_t count = 0;
    for (const SampleCensus::Column& column : census.columns) {
        if (!column.truths && ++count <= 2) {
            others += (count == 1 ? "" : ",") + std::to_string(column.column + 1);
        }
    }
    return count != 0 && count <= 2 && census.columns.size() >= 5 * count
               ? "this is read as a table, though nearly all columns hold truth values; if it is one-hot, give "
                 "--ignore " +
                     others + ", and if not, --layout table"
               : "";
}

/// A table in which most cells say that something is absent, as in a one-hot table of Y and N, or of quantities.
[[nodiscard]] inline std::string doubt_absences(const ReadPlan& plan, SampleRows rows, const SampleCensus& census) {
    for (const std::string_view mark : {"0", "N", "n", "F", "f"}) {
        std::size_t count = 0;
        for (const SampleRow& row : rows.first(census.values.find(mark) == NameTable::absent ? 0 : rows.size())) {
            count += static_cast<std::size_t>(std::ranges::count_if(
                plan.attribute_columns, [&](std::uint32_t column) { return row[column] == mark; }));
        }
        if (5 * count > 3 * rows.size() * census.columns.size()) {
            return "this is read as a table, so " + quote(mark) +
                   ", which most cells hold, is an item too; if it means that none is there, give --missing " +
                   std::string(mark) + ", and if not, --layout table";
        }
    }
    return {};
}

/// Padded baskets that are nearly all equally long, as the rows of a table with a last column of rare remarks are.
[[nodiscard]] inline std::string doubt_padding(SampleRows rows) {
    std::vector<std::size_t> extents(rows.size());
    std::ranges::transform(rows, extents.begin(), &SampleRow::extent);
    std::ranges::sort(extents);
    const std::size_t usual = extents[extents.size() / 2];
    return usual > 1 && usual < extents.back() &&
                   4 * static_cast<std::size_t>(std::ranges::count(extents, usual)) >= 3 * rows.size()
               ? "this is read as baskets, since most lines end in empty cells, but most have " +
                     std::to_string(usual) + " values; give --layout baskets or --layout table"
               : "";
}

/// Baskets that nearly make a rectangle, hold only truth values, or start with an id.
[[nodiscard]] inline std::string doubt_baskets(SampleRows rows, const SampleCensus& census, char separator) {
    const UsualWidth usual(rows);
    const auto truths = [](const SampleCensus::Column& column) { return column.truths; };
    if (usual.rows == rows.size() && usual.cells > 2 && 2 * census.repeating_rows > census.rows) {
        const bool onehot = std::all_of(census.columns.begin() + 1, census.columns.end(), truths);
        return std::string("this is read as baskets, but its lines are equally long and repeat their values; if it ") +
               "is a table, give --layout " + (onehot ? "onehot" : "table");
    }
    if (separator != ' ' && usual.cells > 1 && usual.rows < rows.size() && usual.rows * 4 >= rows.size() * 3) {
        const SampleRow& odd = *std::find_if(rows.begin(), rows.end(),
                                             [&](const SampleRow& row) { return row.cells.size() != usual.cells; });
        return "this is read as baskets, since line " + std::to_string(odd.line) + " has " +
               count_of(odd.cells.size(), "cell") + " where most have " + std::to_string(usual.cells) +
               "; mend that line if it is a table, or give --layout baskets";
    }
    return {};
}

[[nodiscard]] inline std::string doubt_basket_ids(const SampleCensus& census) {
    constexpr std::size_t fewest = 5;
    if (census.rows < fewest || census.columns.size() < 2 || census.columns[0].column != 0) {
        return {};
    }
    return census.is_key(census.columns[0]) && std::size_t{2} * census.columns[0].shared < census.rows &&
                   20 * census.columns[1].distinct < 19 * census.columns[1].filled
               ? "the values of column 1 are all distinct, but are read as items; if they are ids, give --id 1"
               : "";
}

}  // namespace catmotif::detail
