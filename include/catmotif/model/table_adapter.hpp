#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/io/table_reader.hpp>
#include <catmotif/model/stream_model.hpp>

namespace catmotif {

/// A model without rows, for the attributes of `table`, that will read later files as `table` is read.
[[nodiscard]] inline StreamModel make_model(const TableReader& table, AnyStreamClusterer clusterer) {
    return {std::move(clusterer), table.attributes(), with_settings({}, read_settings(table.options()))};
}

/// Turns the batches of a TableReader into rows of a model's attributes. Columns match by name, in any order; or by
/// position, if either side has no header. An attribute that the table lacks is missing in every row.
class TableAdapter {
public:
    /// Keeps the table's own attributes.
    explicit TableAdapter(const TableReader& table) : has_ids_(table.has_ids()), has_classes_(table.has_classes()) {}

    /// Throws DataError if no name matches, or if columns without names differ in number.
    TableAdapter(const TableReader& table, const StreamModel& model) : TableAdapter(table) {
        const std::vector<std::string>& theirs = table.attributes();
        const std::size_t wanted = std::max(model.attributes.size(), model.clusterer.attributes());
        if (wanted == 0 || theirs.empty() || theirs == model.attributes) {
            return;
        }
        if (model.attributes.empty() || model.reading.header == false || table.options().header == false) {
            if (theirs.size() != wanted) {
                throw DataError({table.plan().source},
                                "this has " + detail::count_of(theirs.size(), "attribute") + " and the model has " +
                                    std::to_string(wanted) +
                                    "; without names they match by position, so give the same columns, or leave some "
                                    "out with --ignore, --id or --class");
            }
            return;
        }
        match_names(theirs, model.attributes);
        if (lacking_.size() == wanted) {
            throw DataError({table.plan().source}, "no column has the name of one of the model's attributes, such as " +
                                                       detail::quote(lacking_[0]) +
                                                       "; add the header, or give --no-header");
        }
    }

    /// The model's attributes that the table lacks, and the table's that the model lacks.
    [[nodiscard]] const std::vector<std::string>& lacking() const noexcept { return lacking_; }
    [[nodiscard]] const std::vector<std::string>& extra() const noexcept { return extra_; }

    /// The rows last as long as the batch, and until the next call.
    [[nodiscard]] TableRows operator()(const RowBatch& batch) {
        ids_.resize(has_ids_ ? batch.size() : 0);
        for (std::size_t i = 0; i < ids_.size(); ++i) {
            ids_[i] = batch.id(i);
        }
        classes_.resize(has_classes_ ? batch.size() : 0);
        for (std::size_t i = 0; i < classes_.size(); ++i) {
            classes_[i] = batch.class_name(i);
        }
        if (sources_.empty()) {
            return {{batch.cells(), batch.attributes(), batch.keys()}, ids_, classes_};
        }
        cells_.resize(batch.size() * sources_.size());
        keys_.resize(cells_.size());
        for (std::size_t i = 0, cell = 0; i < batch.size(); ++i) {
            for (const std::size_t source : sources_) {
                cells_[cell] = source == none ? std::string_view() : batch.row(i)[source];
                keys_[cell++] = source == none ? Dictionary::Key() : batch.keys(i)[source];
            }
        }
        return {{cells_, sources_.size(), keys_}, ids_, classes_};
    }

private:
    static constexpr std::size_t none = ~std::size_t{0};

    /// Columns of one name match in their order.
    void match_names(const std::vector<std::string>& theirs, const std::vector<std::string>& ours) {
        std::multimap<std::string_view, std::size_t> unused;
        for (std::size_t column = 0; column < theirs.size(); ++column) {
            unused.emplace(theirs[column], column);
        }
        for (const std::string& name : ours) {
            if (const auto found = unused.lower_bound(name); found != unused.end() && found->first == name) {
                sources_.push_back(found->second);
                unused.erase(found);
            } else {
                sources_.push_back(none);
                lacking_.push_back(name);
            }
        }
        for (const auto& [name, column] : unused) {
            extra_.emplace_back(name);
        }
    }

    bool has_ids_;
    bool has_classes_;
    std::vector<std::size_t> sources_;  ///< The table's attribute for each of the model's; empty if they are the same.
    std::vector<std::string> lacking_;
    std::vector<std::string> extra_;
    std::vector<std::string_view> cells_;
    std::vector<Dictionary::Key> keys_;
    std::vector<std::string_view> ids_;
    std::vector<std::string_view> classes_;
};

}  // namespace catmotif
