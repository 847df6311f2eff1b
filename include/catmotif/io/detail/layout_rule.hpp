#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <catmotif/io/detail/column_roles.hpp>
#include <catmotif/io/detail/doubts.hpp>
#include <catmotif/io/detail/layout_doubts.hpp>
#include <catmotif/io/detail/sample_census.hpp>

namespace catmotif::detail {

/// The one column that is not of truth values, if it could be an id.
[[nodiscard]] inline std::optional<std::uint32_t> onehot_id(const ReadPlan& plan, const SampleCensus& census) {
    const auto other = [](const SampleCensus::Column& column) { return !column.truths; };
    const auto found = std::find_if(census.columns.begin(), census.columns.end(), other);
    const bool is_id = found != census.columns.end() && plan.id_columns.empty() && census.columns.size() > 1 &&
                       std::size_t{10} * found->distinct >= 9 * census.rows;
    return is_id ? std::optional(found->column) : std::nullopt;
}

[[nodiscard]] inline Layout choose_layout(const ReadPlan& plan, const SampleCensus& census, bool rectangle) {
    const bool spaced = plan.options.separator == ' ' && plan.header.empty();
    if (spaced || !rectangle || plan.columns.size() == 1 || plan.options.split != 0) {
        return Layout::baskets;
    }
    const std::optional<std::uint32_t> id = onehot_id(plan, census);
    bool truths = true;
    std::size_t filled = 0;
    for (const SampleCensus::Column& column : census.columns) {
        truths = truths && (column.truths || column.column == id);
        filled += column.truths ? column.filled : 0;
    }
    if (truths && filled != 0) {
        return Layout::onehot;
    }
    // A table of yes and no with a last column of rare remarks is not padded: its rows repeat their values.
    const bool padded = !census.gaps && 2 * census.padded_rows > census.rows && census.recurring != 0 &&
                        2 * census.repeating_rows <= census.rows;
    return padded || (census.rows == 1 && plan.header.empty()) ? Layout::baskets : Layout::table;
}

/// A warning for a table that would have another layout, if a usual mark of a missing value were read as one.
[[nodiscard]] inline std::string doubt_missing(const ReadPlan& plan, SampleRows rows, const SampleCensus& census) {
    for (const std::string_view mark : missing_marks) {
        if (census.values.find(mark) != NameTable::absent &&
            choose_layout(plan, SampleCensus(rows, plan.attribute_columns, mark), true) != Layout::table) {
            return "this is read as a table only because it holds " + quote(mark) +
                   "; if that marks a missing value, give --missing '" + std::string(mark) +
                   "', and if not, --layout table";
        }
    }
    return {};
}

/// For a plan whose layout is open, or one-hot. `rectangle` says that the lines are equally long.
inline void settle_layout(ReadPlan& plan, SampleRows rows, bool rectangle) {
    Layout& layout = plan.options.layout;
    const SampleCensus census(rows, plan.attribute_columns);
    const bool guessed = layout == Layout::automatic;
    layout = guessed ? choose_layout(plan, census, rectangle) : layout;
    if (layout == Layout::onehot) {
        if (const std::optional<std::uint32_t> id = onehot_id(plan, census)) {
            take_as_id(plan, *id);
        }
    } else if (layout == Layout::table) {
        if (const std::string missing = doubt_missing(plan, rows, census); !missing.empty()) {
            plan.warnings.push_back(missing);
            return;
        }
        const std::string pairs = doubt_pairs(plan, census);
        add_doubt(plan.warnings, pairs.empty() ? doubt_table(census) : pairs);
        const std::string onehot = doubt_onehot(census);
        add_doubt(plan.warnings, onehot.empty() ? doubt_absences(plan, rows, census) : onehot);
    } else if (!census.columns.empty()) {
        add_doubt(plan.warnings, doubt_baskets(rows, census, plan.options.separator));
        add_doubt(plan.warnings, rectangle && !rows.empty() ? doubt_padding(rows) : "");
        add_doubt(plan.warnings, doubt_basket_ids(census));
    }
}

}  // namespace catmotif::detail
