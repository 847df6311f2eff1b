#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/name_table.hpp>
#include <catmotif/io/detail/sample.hpp>

namespace catmotif::detail {

/// What some columns of a sample's rows hold: the evidence for a layout, and for doubts about it.
struct SampleCensus {
    struct Column {
        std::uint32_t column = 0;
        std::uint32_t filled = 0;
        std::uint32_t distinct = 0;
        std::uint32_t runs = 0;    ///< Of equal values on adjacent lines.
        std::uint32_t shared = 0;  ///< Its values that another column has too.
        bool truths = true;        ///< Whether a one-hot table could hold it.
    };

    std::size_t rows = 0;
    std::vector<Column> columns;
    NameTable values;                ///< Of all columns together.
    std::size_t recurring = 0;       ///< The values that stand in several columns.
    std::size_t repeating_rows = 0;  ///< The rows that hold a value twice.
    std::size_t padded_rows = 0;     ///< The rows that end in an empty cell.
    bool gaps = false;               ///< Whether a value follows an empty cell anywhere.

    /// `wanted` is in rising order. Cells that hold `missing` count as empty.
    SampleCensus(SampleRows sample, std::span<const std::uint32_t> wanted, std::string_view missing = {})
        : rows(sample.size()) {
        columns.reserve(wanted.size());
        for (const std::uint32_t column : wanted) {
            columns.push_back({column});
        }
        std::vector<std::vector<std::uint32_t>> codes(rows);
        std::vector<std::size_t> last_rows;
        for (std::size_t row = 0; row < rows; ++row) {
            codes[row].reserve(std::min(wanted.size(), sample[row].cells.size()));
            bool repeats = false;
            bool after_empty = false;
            for (std::size_t i = 0; i < wanted.size() && wanted[i] < sample[row].cells.size(); ++i) {
                const std::string_view cell = sample[row][wanted[i]] == missing ? "" : sample[row][wanted[i]];
                gaps = gaps || (after_empty && !cell.empty());
                after_empty = cell.empty();
                codes[row].push_back(cell.empty() ? NameTable::absent : values.add(cell));
                if (!cell.empty()) {
                    last_rows.resize(values.size(), rows);
                    repeats = std::exchange(last_rows[codes[row].back()], row) == row || repeats;
                }
            }
            repeating_rows += repeats ? 1 : 0;
            padded_rows += after_empty ? 1 : 0;
        }
        count_columns(codes);
    }

    /// Whether a column has a value of its own on every line.
    [[nodiscard]] bool is_key(const Column& column) const noexcept { return column.distinct == rows; }

private:
    void count_columns(std::vector<std::vector<std::uint32_t>>& codes) {
        struct Seen {
            std::uint32_t first = NameTable::absent;
            std::uint32_t last = NameTable::absent;
            bool truth = false;
        };
        std::vector<Seen> seen(values.size());
        for (std::uint32_t i = 0; i < columns.size(); ++i) {
            std::erase_if(codes, [i](const std::vector<std::uint32_t>& row) { return row.size() <= i; });
            Column& column = columns[i];
            std::uint32_t previous = NameTable::absent;
            for (const std::vector<std::uint32_t>& row : codes) {
                const std::uint32_t code = row[i];
                if (code == NameTable::absent) {
                    continue;
                }
                ++column.filled;
                column.runs += std::exchange(previous, code) != code ? 1U : 0U;
                Seen& value = seen[code];
                if (value.last == i) {
                    continue;
                }
                ++column.distinct;
                if (value.first == NameTable::absent) {
                    value.truth = is_truth(values.name(code));
                    value.first = i;
                } else if (++column.shared; value.last == value.first) {
                    ++columns[value.first].shared;
                    ++recurring;
                }
                column.truths = column.truths && value.truth;
                value.last = i;
            }
        }
    }
};

}  // namespace catmotif::detail
