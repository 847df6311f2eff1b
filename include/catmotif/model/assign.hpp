#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/decompose/nearest.hpp>
#include <catmotif/io/dataset.hpp>
#include <catmotif/model/class_score.hpp>
#include <catmotif/model/decomposition_model.hpp>
#include <catmotif/model/name_matching.hpp>
#include <catmotif/model/named_distance.hpp>
#include <catmotif/model/run_options.hpp>

namespace catmotif {

/// Where new rows fall in a model. A row's predicted class is `model.classes.majority(labels[row])`.
struct Assignment {
    /// Each row's nearest pattern, the lowest number on a tie, and how far it is.
    std::vector<Label> labels{};
    std::vector<double> distances{};
    /// The columns of the new rows whose names the model never saw, and the ones in them.
    std::size_t unseen_items = 0;
    std::size_t unseen_ones = 0;
    /// Whether the first row has ones, and all are unseen, as those of a header that was read as data would be.
    bool first_row_unseen = false;
    /// An attribute of a table that the model never saw, if there is one. Each of its values is a mismatch.
    std::string unseen_attribute{};
    /// An attribute of the model's table, or an item of its one-hot table, that the new table lacks, if there is one.
    std::string lacking_column{};
    ClassScore score{};
};

namespace detail {

/// The model's patterns over the columns of `data`, which saves renumbering its rows. Items that `data` lacks come
/// after its own. Counts the unseen in `result`.
[[nodiscard]] inline SparseMatrix<> patterns_over(const DecompositionModel& model, const Dataset& data,
                                                  Assignment& result) {
    const SparseMatrix<>& patterns = model.decomposition.patterns();
    if (model.items.empty() || data.items.empty() || model.items == data.items) {
        return patterns;
    }
    const std::vector<Id> columns = places_by_name(model.items, data.items);
    std::vector<bool> seen(data.items.size() + columns.size());
    std::size_t lacking = 0;
    for (const Id column : columns) {
        seen[column] = true;
        lacking += column >= data.items.size() ? 1U : 0U;
    }
    result.unseen_items = data.items.size() + lacking - columns.size();
    if (result.unseen_items != 0) {
        const auto unseen = [&](Id column) { return !seen[column]; };
        result.unseen_ones = static_cast<std::size_t>(std::ranges::count_if(data.matrix.indices(), unseen));
        result.unseen_attribute = data.item_attributes.empty() ? "" : unknown_attribute(model.items, data.items);
        result.first_row_unseen =
            data.matrix.rows() != 0 && !data.matrix.row(0).empty() && std::ranges::all_of(data.matrix.row(0), unseen);
    }
    if (lacking != 0 && model.reading.layout == Layout::table && !data.item_attributes.empty()) {
        result.lacking_column = unknown_attribute(data.items, model.items, data.empty_attributes);
    } else if (lacking != 0 && model.reading.layout == Layout::onehot && data.options.layout == Layout::onehot) {
        result.lacking_column =
            model.items[static_cast<std::size_t>(std::ranges::find(columns, data.items.size()) - columns.begin())];
    }
    RowList sets{{patterns.offsets().begin(), patterns.offsets().end()},
                 {patterns.indices().begin(), patterns.indices().end()}};
    renumber_sets(sets, columns, {.threads = 1});
    return {Trusted{}, data.items.size() + lacking, std::move(sets.offsets), std::move(sets.ids)};
}

}  // namespace detail

/// The exact nearest pattern of each row of `data`, by `distance`. Columns match by name, in any order, or by number if
/// either side has no names. An unseen item is a mismatch. Throws DataError if a name stands for two columns.
template <Distance Measure>
[[nodiscard]] Assignment assign(const DecompositionModel& model, const Dataset& data, const RunOptions& run,
                                const Measure& distance) {
    detail::check_model(model);
    if ((!data.items.empty() && data.items.size() != data.matrix.columns()) ||
        (!data.classes.empty() && data.classes.size() != data.matrix.rows())) {
        throw ArgumentError("new rows need a name for each column and a class for each row, or none");
    }
    Assignment result;
    const SparseMatrix<> patterns = detail::patterns_over(model, data, result);
    NearestPatterns nearest = nearest_patterns(
        patterns, data.matrix,
        {.threads = run.threads, .instruction_set = run.instruction_set, .progress = run.progress}, distance);
    result.labels = std::move(nearest.labels);
    result.distances = std::move(nearest.distances);
    for (std::size_t row = 0; row < data.classes.size(); ++row) {
        result.score.add(model.classes, result.labels[row], data.classes[row], row_weight(data.matrix, row));
    }
    return result;
}

/// The same, by the distance that the model names. Throws ArgumentError if that is not a built-in one.
[[nodiscard]] inline Assignment assign(const DecompositionModel& model, const Dataset& data,
                                       const RunOptions& run = {}) {
    return with_distance(model.parameters.distance,
                         [&](const auto& distance) { return assign(model, data, run, distance); });
}

}  // namespace catmotif
