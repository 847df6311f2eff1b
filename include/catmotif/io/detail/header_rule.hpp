#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/name_table.hpp>
#include <catmotif/io/detail/sample.hpp>

namespace catmotif::detail {

/// Whether a row's values are distinct, and none is a number.
[[nodiscard]] inline bool could_be_names(const SampleRow& row) {
    NameTable seen;
    return std::all_of(row.cells.begin(), row.cells.end(), [&](std::string_view cell) {
        const std::size_t before = seen.size();
        return cell.empty() || (!is_number(cell) && seen.add(cell) == before);
    });
}

/// A basket of rare items passes the test for a header, so only names such as `Item 1` are surely one.
[[nodiscard]] inline bool names_items(const SampleRow& row) {
    const std::string last = lowered(row[row.extent() - 1]);
    return last.starts_with("item") || last.starts_with("product") || last.starts_with("basket") ||
           last.starts_with("transaction");
}

/// Whether the first row is a header, where no option says.
class HeaderGuess {
public:
    explicit HeaderGuess(SampleRows rows) : rows_(rows) {
        if (rows.size() < 2) {
            return;
        }
        if (names_truths()) {
            header_ = true;
            return;
        }
        // Where other lines pass the same test, it proves little.
        const bool names = could_be_names(rows[0]) && !all_truths(rows[0], 0);
        const std::vector<bool> alone = names ? rows_alone(false) : std::vector<bool>(1);
        header_ = alone[0];
        if (header_) {
            for (std::size_t i = 1; i < rows.size() && !doubtful_; ++i) {
                doubtful_ = alone[i] && rows[i].values() >= rows[0].values() && could_be_names(rows[i]);
            }
        } else if (constexpr std::size_t enough = 8; rows.size() >= enough && UsualWidth(rows).rows == rows.size()) {
            const std::vector<bool> odd = rows_alone(true);
            doubtful_ =
                rows[0].values() > 1 && (odd[0] ? std::count(odd.begin(), odd.end(), true) == 1 : recurs_whole());
        }
    }

    [[nodiscard]] bool header() const noexcept { return header_; }
    [[nodiscard]] bool doubtful() const noexcept { return doubtful_; }

    /// A warning, or nothing where the guess is safe.
    [[nodiscard]] std::string doubt() const {
        if (!doubtful_) {
            return {};
        }
        const std::string line = "line " + std::to_string(rows_[0].line);
        return header_ ? line + " is read as a header, though other lines look like it; if it is data, give --no-header"
                       : line + " is read as data, though it is unlike the lines below; if it names the columns, " +
                             "give --header";
    }

private:
    [[nodiscard]] static bool all_truths(const SampleRow& row, std::size_t from) noexcept {
        return from < row.cells.size() &&
               std::all_of(row.cells.begin() + static_cast<std::ptrdiff_t>(from), row.cells.end(), is_truth);
    }

    /// Items may have any names, even numbers, above cells that are all true or false but for an id.
    [[nodiscard]] bool names_truths() const {
        const std::size_t width = rows_[0].extent();
        const auto fits = [&](const SampleRow& row) {
            return row.cells.size() >= width && row.extent() > 1 && all_truths(row, 1);
        };
        return width > 2 && rows_[0].values() + 1 >= width && !all_truths(rows_[0], 1) &&
               std::all_of(rows_.begin() + 1, rows_.end(), fits) && distinct_names();
    }

    [[nodiscard]] bool distinct_names() const {
        // 0,1,2 are names, but 0,1,2,1,0 is a row with a slip in it.
        const auto truths = std::count_if(rows_[0].cells.begin(), rows_[0].cells.end(),
                                          [](std::string_view cell) { return !cell.empty() && is_truth(cell); });
        return truths <= 2;
    }

    /// Whether the first row's values recur only in a few copies of it, as a header's do where files were joined.
    [[nodiscard]] bool recurs_whole() const {
        const SampleRow& first = rows_[0];
        std::size_t copies = 0;
        for (const SampleRow& row : rows_) {
            std::size_t same = 0;
            for (std::size_t column = 0; column < first.cells.size(); ++column) {
                same += !first[column].empty() && row[column] == first[column] ? 1U : 0U;
            }
            if (same != 0 && same != first.values()) {
                return false;
            }
            copies += same != 0 ? 1 : 0;
        }
        return 4 * copies <= rows_.size() && could_be_names(first);
    }

    /// For each row, whether no other has any of its values: anywhere, or in the same column.
    [[nodiscard]] std::vector<bool> rows_alone(bool by_column) const {
        std::vector<bool> alone(rows_.size(), true);
        NameTable values;
        std::vector<std::size_t> first_rows;
        for (std::size_t row = 0; row < rows_.size() && alone[0]; ++row) {
            for (std::uint32_t column = 0; column < rows_[row].cells.size() && alone[0]; ++column) {
                if (const std::string_view cell = rows_[row][column]; !cell.empty()) {
                    const std::uint32_t code = values.add(cell, by_column ? column : 0);
                    first_rows.resize(values.size(), row);
                    if (first_rows[code] != row) {
                        alone[row] = alone[first_rows[code]] = false;
                    }
                }
            }
        }
        return alone;
    }

    SampleRows rows_;
    bool header_ = false;
    bool doubtful_ = false;
};

}  // namespace catmotif::detail
