#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/io/table_reader.hpp>
#include <catmotif/model/class_score.hpp>
#include <catmotif/model/name_matching.hpp>
#include <catmotif/model/stream_model.hpp>

namespace catmotif {

/// Places the rows of a table in a stream model's clusters, batch by batch and in bounded memory. Attributes match by
/// name, in any order. A value that the model never saw matches nothing, and nor does an attribute that the table
/// lacks.
///
///     catmotif::TableAssigner assigner(model, table.attributes());
///     table.read([&](const catmotif::RowBatch& rows) { use(assigner(rows)); });
class TableAssigner {
public:
    /// Borrows the model. Throws DataError if a name stands for two attributes, or if no name matches.
    TableAssigner(const StreamModel& model, const std::vector<std::string>& attributes)
        : model_(&model), width_(attributes.size()) {
        detail::check_model(model);
        std::vector<std::string> names;
        for (std::size_t attribute = 0; attribute < model.clusterer.attributes(); ++attribute) {
            names.push_back(model.attribute_name(attribute));
        }
        if (names == attributes || (model.attributes.empty() && names.size() == width_) || names.empty()) {
            return;
        }
        places_ = detail::places_by_name(names, attributes);
        for (std::size_t attribute = 0; attribute < names.size(); ++attribute) {
            if (places_[attribute] >= width_) {
                lacking_.push_back(names[attribute]);
            }
        }
        if (lacking_.size() == names.size()) {
            throw DataError("the table has none of the model's attributes, such as " + detail::quote(names[0]) +
                            "; give it the header of the model's file");
        }
    }

    /// Each row's most similar cluster, the oldest on a tie. Throws ArgumentError if the model has no cluster, or the
    /// rows are of another table.
    [[nodiscard]] std::vector<Match> operator()(const RowBatch& rows) {
        if (rows.attributes() != width_) {
            throw ArgumentError("these rows are not of the table whose attributes were matched");
        }
        std::vector<Match> matches =
            model_->clusterer.predict(places_.empty() ? Rows(rows.cells(), width_, rows.keys()) : reordered(rows));
        for (std::size_t row = 0; row < matches.size(); ++row) {
            score_.add(model_->classes, matches[row].cluster, rows.class_name(row), rows.weight(row));
        }
        return matches;
    }

    /// The model's attributes that the table lacks.
    [[nodiscard]] const std::vector<std::string>& lacking() const noexcept { return lacking_; }
    /// Of the rows so far.
    [[nodiscard]] const ClassScore& score() const noexcept { return score_; }

private:
    Rows<std::string_view> reordered(const RowBatch& rows) {
        cells_.clear();
        keys_.clear();
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (const std::size_t place : places_) {
                cells_.push_back(place < width_ ? rows.row(row)[place] : std::string_view());
                keys_.push_back(place < width_ ? rows.keys(row)[place] : Dictionary::key({}));
            }
        }
        return {cells_, places_.size(), keys_};
    }

    const StreamModel* model_;
    std::size_t width_;
    /// Where each of the model's attributes is in a row; empty if that is where the model has it.
    std::vector<Dictionary::Code> places_;
    std::vector<std::string> lacking_;
    std::vector<std::string_view> cells_;
    std::vector<Dictionary::Key> keys_;
    ClassScore score_;
};

}  // namespace catmotif
