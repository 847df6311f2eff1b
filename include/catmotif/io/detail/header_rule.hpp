#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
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
        if (numbers_columns()) {
            header_ = !holds_number_below();
            doubtful_ = !header_ && rows[0].values() > 2;
            return;
        }
        // Where other lines pass the same test, it proves little.
        const bool names = could_be_names(rows[0]) && !all_truths(rows[0], 0);
        const std::vector<std::size_t> lone = names ? lone_values(false) : std::vector<std::size_t>(1);
        header_ = lone[0] == rows[0].values();
        if (header_) {
            for (std::size_t i = 1; i < rows.size() && !doubtful_; ++i) {
                doubtful_ = lone[i] == rows[i].values() && lone[i] >= lone[0] && could_be_names(rows[i]);
            }
        } else if (constexpr std::size_t enough = 8; rows.size() >= enough && UsualWidth(rows).rows == rows.size()) {
            doubtful_ = rows[0].values() > 1 && (is_oddest(names) || recurs_whole());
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
        const auto is_name = [](std::string_view cell) {
            return !is_truth(cell) && std::ranges::count(missing_marks, cell) == 0;
        };
        return width > 2 && rows_[0].values() + 1 >= width && std::ranges::any_of(rows_[0].cells.subspan(1), is_name) &&
               std::all_of(rows_.begin() + 1, rows_.end(), fits) && distinct_names();
    }

    [[nodiscard]] bool distinct_names() const {
        // 0,1,2 are names, but 0,1,2,1,0 is a row with a slip in it.
        const auto truths = std::count_if(rows_[0].cells.begin(), rows_[0].cells.end(),
                                          [](std::string_view cell) { return !cell.empty() && is_truth(cell); });
        return truths <= 2;
    }

    /// Whether the first row of a rectangle is 0, 1, 2 and so on, after any empty cell: pandas' names for bare columns.
    [[nodiscard]] bool numbers_columns() const {
        const std::span<std::string_view> names = rows_[0].cells.subspan(rows_[0][0].empty() ? 1 : 0);
        std::size_t next = 0;
        return rows_[0].cells.size() > 1 &&
               std::ranges::all_of(names, [&](std::string_view name) { return name == std::to_string(next++); }) &&
               UsualWidth(rows_).rows == rows_.size();
    }

    [[nodiscard]] bool holds_number_below() const {
        return std::ranges::any_of(rows_.subspan(1), [&](const SampleRow& row) {
            return std::ranges::any_of(row.cells.subspan(rows_[0][0].empty() ? 1 : 0), is_number);
        });
    }

    /// Whether the first row has more values that stand nowhere else in their columns than any other row. They must be
    /// all of its values; or half, if those could be `names` and it is not just a long basket above short ones.
    [[nodiscard]] bool is_oddest(bool names) const {
        const std::size_t values = rows_[0].values();
        const auto full = std::ranges::count_if(rows_, [&](const SampleRow& row) { return 2 * row.values() > values; });
        const std::vector<std::size_t> lone = lone_values(true);
        return (names && 2 * full > std::ssize(rows_) ? 2 : 1) * lone[0] >= values &&
               lone[0] > *std::max_element(lone.begin() + 1, lone.end());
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

    /// For each row, how many of its values no other row has: anywhere, or in the same column. It stops once the first
    /// row is down to under half, and the other counts then mean nothing.
    [[nodiscard]] std::vector<std::size_t> lone_values(bool by_column) const {
        constexpr std::size_t several = SIZE_MAX;
        std::vector<std::size_t> lone(rows_.size());
        NameTable values;
        std::vector<std::size_t> holders;
        const std::size_t first_values = rows_[0].values();
        for (std::size_t row = 0; row < rows_.size() && (row == 0 || 2 * lone[0] >= first_values); ++row) {
            for (std::uint32_t column = 0; column < rows_[row].cells.size(); ++column) {
                if (const std::string_view cell = rows_[row][column]; !cell.empty()) {
                    const std::uint32_t code = values.add(cell, by_column ? column : 0);
                    if (code == holders.size()) {
                        holders.push_back(row);
                        ++lone[row];
                    } else if (holders[code] != row && holders[code] != several) {
                        --lone[std::exchange(holders[code], several)];
                    }
                }
            }
        }
        return lone;
    }

    SampleRows rows_;
    bool header_ = false;
    bool doubtful_ = false;
};

}  // namespace catmotif::detail
