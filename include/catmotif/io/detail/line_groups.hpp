#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/compressed_rows.hpp>
#include <catmotif/io/detail/name_store.hpp>
#include <catmotif/io/detail/row_coder.hpp>

namespace catmotif::detail {

/// Makes one row of all the lines that share an id. Rows are in the order of their first lines.
class LineGroups {
public:
    /// Adds to `offsets` a run for each change of id, and to `tags` the class and weight of each new id. The batch's
    /// codes start at `first`. Throws ParseError where the lines of a basket disagree.
    void add(const CodedLines& batch, const ReadPlan& plan, std::size_t first, std::vector<std::size_t>& offsets,
             RowTags& tags) {
        line_rows_.clear();
        ids_.add_all(batch.tags.ids, {}, line_rows_);
        for (std::size_t i = 0; i < batch.ends.size(); ++i) {
            const std::string_view id = batch.tags.ids[i];
            if (run_rows_.empty() || line_rows_[i] != run_rows_.back()) {
                run_rows_.push_back(line_rows_[i]);
                offsets.push_back(0);
            }
            offsets.back() = first + batch.ends[i];
            const auto agree = [&](auto& known, const auto& given, const char* what) {
                if (!given.empty() && run_rows_.back() == known.size()) {
                    known.push_back(given[i]);
                } else if (!given.empty() && known[run_rows_.back()] != given[i]) {
                    throw ParseError({plan.source, batch.lines[i]},
                                     "the basket " + quote(shown(std::string(id))) + " has another " + what +
                                         " on an earlier line; make them agree, or leave out --" + what);
                }
            };
            agree(tags.classes, batch.tags.classes, "class");
            agree(tags.weights, batch.tags.weights, "weight");
        }
    }

    [[nodiscard]] std::size_t rows() const noexcept { return ids_.size(); }

    /// Turns the runs into rows, and gives each its id.
    void join(CompressedRows& runs, RowTags& tags) {
        ids_.freeze();
        if (run_rows_.size() != ids_.size()) {
            runs = gather_rows(ids_.size(), [&](const auto& visit) {
                for (std::size_t run = 0; run < run_rows_.size(); ++run) {
                    const std::uint32_t* const indices = runs.indices.data();
                    visit(run_rows_[run], {indices + runs.offsets[run], indices + runs.offsets[run + 1]});
                }
            });
        }
        for (std::size_t row = 0; row < ids_.size(); ++row) {
            tags.ids.push_back(shown(ids_.name(row)));
        }
        *this = {};
    }

private:
    [[nodiscard]] static std::string shown(std::string id) {
        std::replace(id.begin(), id.end(), RowTags::joint, '|');
        return id;
    }

    NameStore ids_;
    std::vector<std::uint32_t> run_rows_;
    std::vector<std::uint32_t> line_rows_;
};

}  // namespace catmotif::detail
