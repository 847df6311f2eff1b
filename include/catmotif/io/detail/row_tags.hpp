#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/types.hpp>
#include <catmotif/io/detail/cell_splitter.hpp>
#include <catmotif/io/detail/name_list.hpp>
#include <catmotif/io/names.hpp>
#include <catmotif/io/read_plan.hpp>

namespace catmotif::detail {

/// The ids, classes and weights of some rows. Each list is empty where the plan has no such column.
struct RowTags {
    /// Joins the parts of an id until it is shown, since no cell holds it.
    static constexpr char joint = '\0';

    TextList ids{};
    NameList baskets{};  ///< In place of `ids`, where lines of one id make one row.
    TextList classes{};
    std::vector<Weight> weights{};

    /// Throws ParseError for a bad weight or a missing basket id, and then adds nothing.
    void add(const ReadPlan& plan, const Record& record) {
        if (plan.groups_lines() && std::all_of(plan.id_columns.begin(), plan.id_columns.end(),
                                               [&](std::uint32_t column) { return record.cells[column].empty(); })) {
            throw ParseError({plan.source, record.line}, "this line has no id, so its basket is unknown; fill in " +
                                                             plan.column_name(plan.id_columns[0]));
        }
        if (plan.weight_column) {
            weights.push_back(weight_of(record.cells[*plan.weight_column], plan, record.line));
        }
        if (!plan.id_columns.empty()) {
            std::string joined;
            std::string_view id = record.cells[plan.id_columns[0]];
            for (const std::uint32_t column : std::span(plan.id_columns).subspan(1)) {
                id = joined = (std::string(id) += plan.groups_lines() ? joint : '|') += record.cells[column];
            }
            plan.groups_lines() ? baskets.push_back(id) : ids.push_back(id);
        }
        if (plan.class_column) {
            classes.push_back(record.cells[*plan.class_column]);
        }
    }

    void append(const RowTags& other, double share) {
        ids.append(other.ids, share);
        classes.append(other.classes, share);
        weights.insert(weights.end(), other.weights.begin(), other.weights.end());
    }

    void append_basket_line(const RowTags& other, std::size_t row) {
        baskets.push_back(other.baskets, row);
        other.classes.empty() ? void() : classes.push_back(other.classes[row]);
        other.weights.empty() ? void() : weights.push_back(other.weights[row]);
    }

    void clear() {
        ids.clear();
        baskets.clear();
        classes.clear();
        weights.clear();
    }

private:
    /// Takes 3.0 for 3, as data frames write it. Not 3.000, which may be three thousand.
    static Weight weight_of(std::string_view cell, const ReadPlan& plan, std::uint64_t line) {
        const std::size_t point = std::min(cell.find_first_of(".,"), cell.size());
        const std::string_view decimals = cell.substr(std::min(point + 1, cell.size()));
        const Weight weight = whole_number(cell.substr(0, point)).value_or(0);
        if (weight == 0 || !(decimals.empty() || decimals == "0" || decimals == "00")) {
            throw ParseError({plan.source, line}, "the weight " + quote(cell) +
                                                      " is not a whole number from 1 to 2^64 - 1; write it in " +
                                                      "plain digits, or give --weight another column");
        }
        return weight;
    }
};

}  // namespace catmotif::detail
