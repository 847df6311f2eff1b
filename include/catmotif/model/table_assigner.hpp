#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <catmotif/io/table_reader.hpp>
#include <catmotif/model/class_score.hpp>
#include <catmotif/model/stream_model.hpp>
#include <catmotif/model/table_adapter.hpp>

namespace catmotif {

/// Places the rows of a table in a stream model's clusters, batch by batch and in bounded memory. Attributes match as
/// in TableAdapter. A value that the model never saw matches nothing, and nor does an attribute that the table lacks.
///
///     catmotif::TableAssigner assigner(table, model);
///     table.read([&](const catmotif::RowBatch& rows) { use(assigner(rows)); });
class TableAssigner {
public:
    /// Borrows the model. Throws DataError if the attributes cannot be matched.
    TableAssigner(const TableReader& table, const StreamModel& model) : model_(&model), adapter_(table, model) {
        detail::check_model(model);
    }

    /// Each row's most similar cluster, the oldest on a tie. Throws ArgumentError if the model has no cluster.
    [[nodiscard]] std::vector<Match> operator()(const RowBatch& rows) {
        std::vector<Match> matches = model_->clusterer.predict(adapter_(rows).values);
        for (std::size_t row = 0; row < matches.size(); ++row) {
            score_.add(model_->classes, matches[row].cluster, rows.class_name(row), rows.weight(row));
        }
        return matches;
    }

    /// The model's attributes that the table lacks.
    [[nodiscard]] const std::vector<std::string>& lacking() const noexcept { return adapter_.lacking(); }
    /// Of the rows so far.
    [[nodiscard]] const ClassScore& score() const noexcept { return score_; }

private:
    const StreamModel* model_;
    TableAdapter adapter_;
    ClassScore score_;
};

}  // namespace catmotif
