#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/io/detail/compressed_rows.hpp>
#include <catmotif/io/detail/item_names.hpp>
#include <catmotif/io/detail/name_store.hpp>
#include <catmotif/io/detail/row_coder.hpp>

namespace catmotif::detail {

/// Makes one row of all the lines that share an id. Rows are in the order of their first lines.
class LineGroups {
public:
    /// Notes the row of each of the batch's codes, and adds to `tags` the class and weight of each new id. Throws
    /// ParseError where the lines of a basket disagree. `share` is as in `reserve_for`.
    void add(const CodedLines& batch, const ReadPlan& plan, double share, RowTags& tags) {
        line_rows_.clear();
        ids_.add(batch.tags.baskets, line_rows_);
        reserve_for(code_rows_, batch.count, share);
        code_rows_.resize(code_rows_.size() + batch.count);
        std::uint32_t* const rows_of = code_rows_.data() + (code_rows_.size() - batch.count);
        for (std::size_t i = 0, at = 0; i < batch.ends.size(); ++i) {
            const std::uint32_t row = line_rows_[i];
            while (at < batch.ends[i]) {
                rows_of[at++] = row;
            }
            const auto agree = [&](auto& known, const auto& given, const char* what) {
                if (row == known.size()) {
                    known.push_back(given[i]);
                } else if (known[row] != given[i]) {
                    throw ParseError({plan.source, batch.lines[i]},
                                     "the basket " + quote(shown(ids_.list().name(row))) + " has another " + what +
                                         " on an earlier line; make them agree, or leave out --" + what);
                }
            };
            plan.class_column ? agree(tags.classes, batch.tags.classes, "class") : void();
            plan.weight_column ? agree(tags.weights, batch.tags.weights, "weight") : void();
        }
    }

    [[nodiscard]] std::size_t rows() const noexcept { return ids_.size(); }

    /// Sorts the indices of `codes` into rows, and gives each its id.
    void join(CompressedRows& codes, RowTags& tags, std::size_t workers) {
        const NameList ids = std::move(ids_).release();
        codes = gather_rows(ids.size(), code_rows_.size(), workers,
                            [&](std::size_t i) { return std::pair(code_rows_[i], codes.indices[i]); });
        *this = {};
        tags.ids = make_texts(ids.size(), workers,
                              [&](std::size_t row, TextList& texts) { texts.push_back(shown(ids.name(row))); });
    }

private:
    [[nodiscard]] static std::string shown(std::string id) {
        std::replace(id.begin(), id.end(), RowTags::joint, '|');
        return id;
    }

    NameStore ids_;
    std::vector<std::uint32_t> code_rows_;
    std::vector<std::uint32_t> line_rows_;
};

}  // namespace catmotif::detail
