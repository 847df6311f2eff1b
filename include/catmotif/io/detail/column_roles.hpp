#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/io/detail/cell_text.hpp>
#include <catmotif/io/detail/name_table.hpp>
#include <catmotif/io/read_plan.hpp>

namespace catmotif::detail {

/// Whether an option gives a column by name, which takes a header.
[[nodiscard]] inline bool names_a_column(const ReadOptions& options) {
    const std::vector<std::string> columns = given_columns(options);
    return std::any_of(columns.begin(), columns.end(), [](const std::string& text) { return !whole_number(text); });
}

/// The names 1, 2, 3 for a file without a header. Where it is narrower than a model's file by just the class, or by
/// more of the columns that are not attributes, their numbers are skipped.
[[nodiscard]] inline std::vector<std::string> numbered_columns(std::size_t width, const ReadOptions& options) {
    std::vector<std::string> lacking = given_columns(options);
    std::erase(lacking, options.item);
    const bool narrower = options.reused && options.width > width && options.width - width <= lacking.size();
    lacking.resize(narrower ? options.width - width : 0);
    std::vector<std::string> names;
    names.reserve(width);
    for (std::size_t number = 1; names.size() < width; ++number) {
        if (std::ranges::count(lacking, names.emplace_back(std::to_string(number))) != 0) {
            names.pop_back();
        }
    }
    return names;
}

/// Distinct names for a header's columns. One without a name gets its number, but takes that from no other.
[[nodiscard]] inline std::vector<std::string> number_unnamed(std::vector<std::string> names) {
    std::vector<std::uint32_t> order = identity_order(names.size());
    std::stable_partition(order.begin(), order.end(), [&](std::uint32_t column) { return !names[column].empty(); });
    std::vector<std::string> named_first;
    named_first.reserve(names.size());
    for (const std::uint32_t column : order) {
        named_first.push_back(names[column].empty() ? std::to_string(column + 1) : std::move(names[column]));
    }
    make_distinct(named_first);
    for (std::size_t at = 0; at < order.size(); ++at) {
        names[order[at]] = std::move(named_first[at]);
    }
    return names;
}

/// Finds the columns that a plan's options give, and makes attributes of the rest.
class ColumnRoles {
public:
    /// Throws ArgumentError for a column that is not there, or has two roles.
    static void assign(ReadPlan& plan) {
        ColumnRoles roles(plan);
        ReadOptions& options = plan.options;
        plan.item_column = roles.take("--item", options.item);
        plan.class_column = roles.take("--class", options.class_column);
        plan.weight_column = roles.take("--weight", options.weight);
        for (std::string& text : options.id) {
            if (const std::optional<std::uint32_t> column = roles.take("--id", text)) {
                plan.id_columns.push_back(*column);
            }
        }
        for (std::string& text : options.ignore) {
            roles.take("--ignore", text);
        }
        for (std::uint32_t column = 0; column < plan.columns.size(); ++column) {
            if (roles.roles_[column] == nullptr) {
                plan.attribute_columns.push_back(column);
            }
        }
    }

private:
    explicit ColumnRoles(const ReadPlan& plan) : plan_(&plan), roles_(plan.columns.size()) {}

    /// Rewrites `text` as the column's name, by which a model will find it in another file.
    std::optional<std::uint32_t> take(const char* option, std::string& text) {
        if (text.empty()) {
            return std::nullopt;
        }
        const ReadOptions& options = plan_->options;
        const std::vector<std::string>& names = plan_->columns;
        const bool stored = options.reused && std::count(options.demanded.begin(), options.demanded.end(), text) == 0;
        const std::uint64_t number = whole_number(text).value_or(0);
        std::size_t column = find(trimmed(text), names);
        if (column == names.size() && !stored) {
            // Where a model's file had no header, columns have numbers for names, but a user may go by this file's.
            const std::size_t place = find(trimmed(text), plan_->header);
            column = place < std::min(plan_->header.size(), names.size()) ? place : column;
        }
        if (!stored && number - 1 < names.size()) {
            column = number - 1;
        }
        if (column == names.size()) {
            if (stored && &text != &options.item) {
                return std::nullopt;
            }
            refuse_unknown(option, text);
        }
        const std::string_view role = option;
        if (roles_[column] != nullptr && role != "--ignore") {
            throw ArgumentError(plan_->source + ": " + plan_->column_name(column) + " is given to " + roles_[column] +
                                " and again to " + option + "; give it once");
        }
        roles_[column] = option;
        text = names[column];
        return static_cast<std::uint32_t>(column);
    }

    /// The column of that name, else the only one whose name differs just in case, else the number of columns.
    [[nodiscard]] static std::size_t find(std::string_view name, const std::vector<std::string>& names) {
        const auto alike = [name](const std::string& other) { return same_but_for_case(name, other); };
        const auto found = std::count_if(names.begin(), names.end(), alike) == 1
                               ? std::find_if(names.begin(), names.end(), alike)
                               : std::find(names.begin(), names.end(), name);
        return static_cast<std::size_t>(found - names.begin());
    }

    [[noreturn]] void refuse_unknown(const char* option, const std::string& text) const {
        constexpr std::size_t most_shown = 12;
        const std::vector<std::string>& names = plan_->columns;
        std::string message = plan_->source + ": there is no column " + quote(text) + " for " + option +
                              "; give a number from 1 to " + std::to_string(names.size());
        if (plan_->options.header == false) {
            throw ArgumentError(message + (whole_number(text) ? "" : ", since the file is read without a header"));
        }
        for (std::size_t i = 0; i < std::min(names.size(), most_shown); ++i) {
            message += (i == 0 ? ", or a name from the header: " : ", ") + quote(names[i]);
        }
        throw ArgumentError(message + (names.size() > most_shown ? ", ..." : ""));
    }

    const ReadPlan* plan_;
    std::vector<const char*> roles_;
};

/// Makes an attribute the id. The options stay as they are, since another file may have no such column.
inline void take_as_id(ReadPlan& plan, std::uint32_t column) {
    if (std::erase(plan.attribute_columns, column) != 0) {
        plan.id_columns.push_back(column);
    }
}

}  // namespace catmotif::detail
