#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/io/read_options.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif {

/// The kind of a file, as its first lines show.
enum class Format : std::uint8_t { delimited, arff, spmf, matrix_market };

/// What the header of a Matrix Market file declares, and which of its rows are wanted.
struct MarketShape {
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;
    std::uint64_t entries = 0;
    std::size_t numbers = 0;  ///< In each entry's value.
    bool array = false;
    bool symmetric = false;
    bool skew = false;
    std::uint64_t first_row = 0;
    std::uint64_t end_row = max_claimed_size;
};

/// All that the first lines of a file decide. Any run of the records after them can be read with it.
struct ReadPlan {
    std::string source{};
    Format format{};
    ReadOptions options{};    ///< With the layout, and for delimited text the separator and the header, filled in.
    std::size_t remarks = 0;  ///< The lines at the start that begin with `#`.
    std::string title{};
    std::vector<std::string> header{};  ///< The names as the file has them, or none.
    bool bracketed = false;  ///< Lists of items stand in brackets, as Python and R print them: `['a', 'b']`, `{a,b}`.
    bool fenced = false;     ///< The first line is a Markdown code fence, so all such lines are dropped.
    bool hurried = false;    ///< A pipe fell silent, so fewer lines than usual decided.
    bool streaming = false;  ///< Its user takes tables alone.
    std::string refused{};   ///< Separators that would show the guess of spaces to be wrong.

    std::vector<std::string> columns{};  ///< The names of a line's cells. A basket may have more cells, or fewer.
    std::vector<std::uint32_t> attribute_columns{};  ///< The columns that have none of the roles below.
    std::vector<std::uint32_t> id_columns{};
    std::optional<std::uint32_t> item_column{};
    std::optional<std::uint32_t> class_column{};
    std::optional<std::uint32_t> weight_column{};
    std::vector<std::string> omitted_values{};  ///< In ARFF, each column's value where a sparse row leaves it out.
    std::vector<std::pair<std::string, std::string>> item_names{};  ///< In SPMF, each item's number and name.
    MarketShape market{};

    std::vector<std::string> warnings{};

    [[nodiscard]] Layout layout() const noexcept { return options.layout; }
    /// Whether lines of one id make one row.
    [[nodiscard]] bool groups_lines() const noexcept { return item_column && !id_columns.empty(); }

    /// The separator between cells whose quotes may hold line ends, or 0 where they may not.
    [[nodiscard]] char quote_separator() const noexcept {
        return format == Format::delimited || format == Format::spmf ? options.separator : '\0';
    }

    /// "read shop.csv as baskets: comma-separated, no header".
    [[nodiscard]] std::string describe() const {
        std::string text = "read " + source + " as ";
        if (format == Format::matrix_market) {
            return text + "a Matrix Market matrix";
        }
        text += layout_names[static_cast<std::size_t>(layout())];
        if (format != Format::delimited) {
            text += format == Format::arff ? ": ARFF" : ": SPMF";
        } else {
            text += ": " + detail::separator_name(options.separator) + "-separated, ";
            text += options.header == true ? "with a header" : "no header";
        }
        text += title.empty() ? "" : ", under the title " + detail::quote(title);
        text += remarks == 0 ? "" : ", after " + detail::count_of(remarks, "comment line");
        text += fenced ? ", in a code fence" : "";
        text += bracketed ? ", lists in brackets" : "";
        for (const std::uint32_t column : id_columns) {
            text += ", id in " + column_name(column);
        }
        return text;
    }

    /// `column 3`, or `column 3 ("age")`.
    [[nodiscard]] std::string column_name(std::size_t column) const {
        const std::string number = std::to_string(column + 1);
        const bool named = column < columns.size() && columns[column] != number &&
                           (column >= header.size() || !header[column].empty());
        return "column " + number + (named ? " (" + detail::quote(columns[column]) + ")" : "");
    }
};

}  // namespace catmotif
