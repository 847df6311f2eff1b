#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/io/detail/header_rule.hpp>
#include <catmotif/io/detail/sample_census.hpp>
#include <catmotif/io/read_plan.hpp>

// Warnings for files that could mean two things. Each function returns one, or an empty text.

namespace catmotif::detail {

inline void add_doubt(std::vector<std::string>& warnings, std::string doubt) {
    if (!doubt.empty()) {
        warnings.push_back(std::move(doubt));
    }
}

/// `distinct` counts the values of each attribute in `rows` rows.
[[nodiscard]] inline std::string doubt_distinct(const ReadPlan& plan, std::span<const std::size_t> distinct,
                                                std::size_t rows) {
    constexpr std::size_t fewest = 4;
    constexpr std::size_t most_shown = 8;
    std::string names;
    std::string numbers;
    std::size_t count = 0;
    for (std::size_t i = 0; i < distinct.size(); ++i) {
        if (distinct[i] >= fewest && 2 * distinct[i] > rows && ++count <= most_shown) {
            names += (count == 1 ? "" : ", ") + plan.column_name(plan.attribute_columns[i]);
            numbers += (count == 1 ? "" : ",") + std::to_string(plan.attribute_columns[i] + 1);
        }
    }
    names += count > most_shown ? " and " + std::to_string(count - most_shown) + " more" : "";
    return count == 0 ? ""
                      : "the values of " + names + " are over half distinct, as those of an id or a measurement are; " +
                            "give --id " + numbers + " or --ignore " + numbers + ", or group the values into ranges";
}

/// Finds two values of one group that differ only in case.
class CaseDoubt {
public:
    static constexpr std::size_t most_compared = 100'000;

    void add(std::string_view value, std::uint32_t group) {
        if (doubt_.empty() && first_.size() < most_compared) {
            const std::uint32_t code = lowered_.add(lowered(value), group);
            if (code == first_.size()) {
                first_.push_back(value);
            } else if (first_[code] != value) {
                doubt_ = quote(first_[code]) + " and " + quote(value) +
                         " differ only in case, and are read as two values; give --ignore-case to make them one";
            }
        }
    }
    [[nodiscard]] const std::string& doubt() const noexcept { return doubt_; }

private:
    NameTable lowered_;
    TextList first_;
    std::string doubt_;
};

/// For a stream, whose first rows must speak for the rest.
inline void doubt_streamed_values(ReadPlan& plan, SampleRows rows) {
    std::vector<std::size_t> distinct(plan.attribute_columns.size());
    NameTable seen;
    CaseDoubt cases;
    for (const SampleRow& row : rows) {
        for (std::uint32_t i = 0; i < distinct.size(); ++i) {
            const std::string_view cell = row[plan.attribute_columns[i]];
            if (const std::size_t before = seen.size(); !cell.empty() && seen.add(cell, i) == before) {
                ++distinct[i];
                cases.add(cell, i);
            }
        }
    }
    add_doubt(plan.warnings, doubt_distinct(plan, distinct, rows.size()));
    add_doubt(plan.warnings, cases.doubt());
}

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

[[nodiscard]] inline std::string doubt_basket_header(const SampleRow& header) {
    return names_items(header) ? ""
                               : "line " + std::to_string(header.line) +
                                     " is read as a header, since none of its values stands below; " +
                                     "if it is a basket, give --no-header";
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

/// A first line of another format, which a file's name or a failed download may hide.
[[nodiscard]] inline std::string doubt_markup(const SampleRow& first) {
    const std::string start = lowered(first[0].substr(0, 9));
    for (const std::string_view mark : {"{\"", "[{", "[[", "[\"", "<html", "<!doctype", "<?xml"}) {
        if (start.starts_with(mark) || (first.cells.size() == 1 && (start == "{" || start == "["))) {
            return "line " + std::to_string(first.line) + " looks like JSON or markup, but is read as delimited " +
                   "text; save the data alone, as CSV";
        }
    }
    return {};
}

/// How many rows have no item, and how many have one.
struct ShortRows {
    std::uint64_t empty = 0;
    std::uint64_t single = 0;
};

[[nodiscard]] inline ShortRows count_short_rows(std::span<const std::size_t> offsets) noexcept {
    ShortRows counts;
    for (std::size_t row = 1; row < offsets.size(); ++row) {
        counts.empty += offsets[row] == offsets[row - 1] ? 1U : 0U;
        counts.single += offsets[row] == offsets[row - 1] + 1 ? 1U : 0U;
    }
    return counts;
}

[[nodiscard]] inline std::string doubt_short_rows(const ReadPlan& plan, const ShortRows& counts, std::uint64_t rows,
                                                  const Names& items) {
    if (plan.layout() != Layout::baskets && plan.layout() != Layout::pairs) {
        return {};
    }
    if (rows < 2 || counts.single == 0 || counts.empty + counts.single < rows) {
        return plan.groups_lines() && counts.empty != 0 && plan.options.missing.empty()
                   ? "no item stands beside " + count_of(counts.empty, "id") + ", so each is read as an empty " +
                         "basket; remove such lines if they are totals or units"
                   : "";
    }
    return "every basket holds one item, such as " + quote(items[items.size() - 1]) + "; " +
           (plan.item_column
                ? "give --split C if that is a list, or --id COL for the column that lines of one basket share"
                : "give --separator C if that is a list, or --split C if the list is in quotes");
}

}  // namespace catmotif::detail
