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
#include <catmotif/io/detail/sample.hpp>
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

/// For a guessed header. One that is not of names can only be pandas' numbers.
[[nodiscard]] inline std::string doubt_basket_header(const SampleRow& header) {
    return names_items(header) || !could_be_names(header)
               ? ""
               : "line " + std::to_string(header.line) +
                     " is read as a header, since none of its values stands below; " +
                     "if it is a basket, give --no-header";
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
