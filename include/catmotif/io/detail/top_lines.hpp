#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/io/detail/column_roles.hpp>
#include <catmotif/io/detail/header_rule.hpp>
#include <catmotif/io/detail/separator.hpp>
#include <catmotif/io/detail/stray_lines.hpp>

namespace catmotif::detail {

/// Takes the lines at the start that begin with `#` and a blank, and returns how many. The last stays if it has as
/// many separators as the line below, since `# of visits,town` is a header.
inline std::size_t take_remarks(BlockReader& reader) {
    const auto is_remark = [](std::string_view line) {
        return line == "#" || (line.starts_with('#') && is_blank(line[1]));
    };
    for (std::size_t count = 0;; ++count) {
        std::size_t end = 0;
        std::optional<std::string_view> line;
        while ((line = reader.peek_line(end)) && count != 0 && trimmed(*line).empty()) {
            reader.take(std::exchange(end, 0));
        }
        if (!line || !is_remark(*line)) {
            return count;
        }
        const std::string remark(line->substr(0, line->find_last_not_of(" \t;,|") + 1));
        std::size_t next = end;
        const std::string_view below = reader.peek_line(next).value_or("");
        for (const char separator : usual_separators) {
            const auto cuts = std::count(remark.begin(), remark.end(), separator);
            if (cuts != 0 && !is_remark(below) && cuts == std::count(below.begin(), below.end(), separator)) {
                return count;
            }
        }
        reader.take(end);
    }
}

/// Which of the first rows are titles, and whether a header follows them.
class TopLines {
public:
    std::size_t titles = 0;
    bool header = false;
    bool ruled = false;  ///< A line of dashes follows the header.
    std::string doubt;   ///< A warning, or nothing.

    TopLines(SampleRows rows, const ReadOptions& options, bool may_be_baskets)
        : rows_(rows), options_(&options), may_be_baskets_(may_be_baskets) {
        if (const std::size_t close = count_titles(rows, true);
            (options.header != false || options.header_presumed) && close + 1 < rows.size() &&
            rows[close].values() > 1 && is_rule(rows[close + 1].cells) && could_be_names(rows[close])) {
            titles = close;
            header = ruled = true;
            return;
        }
        const std::size_t apart = count_titles(rows, options.header == true);
        const std::size_t above_header = apart != 0 && heads_all(rows.subspan(apart)) ? apart : 0;
        if (options.header == true) {
            header = true;
            titles = named_header().value_or(above_header);
            // A header above baskets names nothing that a model could miss, so a lost basket would go unseen.
            if (options.header_presumed && may_be_baskets && !named_header() &&
                !HeaderGuess(rows.subspan(titles)).header()) {
                doubt = "the first line is read as a header, as in the model's file; if it is data, give --no-header";
            }
            return;
        }
        const bool guessed = !options.header.has_value() && !(options.separator == ' ' && may_be_baskets);
        const bool presumed = options.header == false && options.header_presumed;
        const bool headed = guessed && above_header != 0 && HeaderGuess(rows.subspan(apart)).header();
        titles = headed || (apart != 0 && tops_a_table(apart)) ? apart : 0;
        if (guessed) {
            guess(apart);
        } else if (presumed) {
            question_bare_start();
        } else if (!options.header.has_value() && heads_rectangle()) {
            doubt = "line " + std::to_string(rows[0].line) +
                    " is read as a basket, though it is unlike the equally long lines below; " +
                    "give --header if it names their columns, or else --no-header";
        }
    }

private:
    /// As in what R's `write.table` saves, which may have one more column below, of row names.
    [[nodiscard]] bool heads_rectangle() const {
        constexpr std::size_t fewest = 3;
        const UsualWidth below(rows_.subspan(1));
        return below.rows >= fewest && below.rows + 1 == rows_.size() && below.cells > 1 &&
               below.cells - rows_[0].cells.size() <= 1 && HeaderGuess(rows_).header();
    }

    /// The model's file had no header. It takes more than usual to believe that this one has, since a few new rows may
    /// well share no value.
    void question_bare_start() {
        constexpr std::size_t enough = 8;
        const SampleRows rows = rows_.subspan(titles);
        const HeaderGuess first(rows);
        header = first.header() && !first.doubtful() &&
                 (may_be_baskets_ ? names_items(rows[0]) && !names_items(rows[1])
                                  : rows.size() >= enough || tops_numbers(rows));
        const std::string line = "line " + std::to_string(rows[0].line);
        if (header) {
            doubt = line + " is read as a header, though the model's file had none, so columns match by position; " +
                    "give --header or --no-header";
        } else if (!may_be_baskets_ && (first.header() || first.doubtful())) {
            doubt = line + " is read as data, as in the model's file, though it is unlike the lines below; give " +
                    "--header if it names the columns, or else --no-header";
        }
    }

    void guess(std::size_t apart) {
        const HeaderGuess first(rows_.subspan(titles));
        header = first.header();
        doubt = first.doubt();
        const std::string line = "line " + std::to_string(rows_[0].line);
        if (const std::size_t close = count_titles(rows_, true);
            titles == 0 && close != 0 && tops_a_table(close) && HeaderGuess(rows_.subspan(close)).header()) {
            doubt = line + " has one cell, as a title does, but no blank line follows; if line " +
                    std::to_string(rows_[close].line) + " names the columns, give --header";
        } else if (titles == 0 && close != 0 && header && rows_[0].cells.size() > 2) {
            doubt = line + " is read as a header, though it names only one column; if it is a title, put a blank " +
                    "line after it";
        } else if (titles == 0 && apart != 0 && !header) {
            doubt = line + " is read as data, though it stands apart like a title; if it is one, remove it, or " +
                    "give --header if a header follows";
        }
    }

    /// The first row that has every column that the options name, under none but shorter rows.
    [[nodiscard]] std::optional<std::size_t> named_header() const {
        std::vector<std::string> wanted = given_columns(*options_);
        std::erase_if(wanted, [](const std::string& name) { return whole_number(name).has_value(); });
        std::size_t most_above = 0;
        for (std::size_t i = 0; i < rows_.size() && i <= most_titles && !wanted.empty(); ++i) {
            const auto has = [&](const std::string& name) {
                return std::any_of(rows_[i].cells.begin(), rows_[i].cells.end(),
                                   [&](std::string_view cell) { return same_but_for_case(cell, trimmed(name)); });
            };
            if (std::all_of(wanted.begin(), wanted.end(), has) && (most_above <= 1 || most_above < rows_[i].values())) {
                return i;
            }
            most_above = std::max(most_above, rows_[i].values());
        }
        return std::nullopt;
    }

    /// Whether the first of these rows can be a header under a title. A lone name above lists is a header itself.
    [[nodiscard]] bool heads_all(SampleRows below) const {
        const auto covered = [&](const SampleRow& row) { return row.extent() <= below[0].cells.size(); };
        return !may_be_baskets_ || names_a_column(*options_) ||
               (std::all_of(below.begin(), below.end(), covered) &&
                (UsualWidth(below).rows == below.size() || HeaderGuess(below).header()));
    }

    /// Whether a rectangle lies under the first `count` rows, and none of its cells has their text.
    [[nodiscard]] bool tops_a_table(std::size_t count) const {
        constexpr std::size_t fewest = 4;
        const SampleRows below = rows_.subspan(count);
        const std::string_view title = rows_[0][rows_[0].extent() - 1];
        const auto repeats = [&](const SampleRow& row) {
            return std::count(row.cells.begin(), row.cells.end(), title) != 0;
        };
        return below.size() >= fewest && UsualWidth(below).rows == below.size() && !is_number(title) &&
               std::none_of(below.begin(), below.end(), repeats);
    }

    SampleRows rows_;
    const ReadOptions* options_;
    bool may_be_baskets_;
};

}  // namespace catmotif::detail
