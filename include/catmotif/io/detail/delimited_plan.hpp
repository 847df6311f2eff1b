#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include <catmotif/io/detail/column_roles.hpp>
#include <catmotif/io/detail/doubts.hpp>
#include <catmotif/io/detail/layout_rule.hpp>
#include <catmotif/io/detail/separator.hpp>
#include <catmotif/io/detail/stray_lines.hpp>
#include <catmotif/io/detail/top_lines.hpp>

namespace catmotif::detail {

/// What the rows are read for. A stream is always a table, and does not wait for a thousand lines.
enum class Purpose : std::uint8_t { matrix, stream };

[[noreturn, gnu::cold]] inline void refuse_empty(const BlockReader& reader) {
    reader.check_source();
    throw ParseError({reader.name()}, "it is empty; give a file with one row on each line");
}

/// Works out the titles, header, columns and layout of delimited text from a sample of it.
class DelimitedPlanner {
public:
    /// Fills in `plan`, whose separator is known, and returns the bytes of the sample that lie above the data.
    static std::size_t decide(ReadPlan& plan, SampleRows rows, const FirstLines& lines, Purpose purpose) {
        DelimitedPlanner planner(plan, rows, purpose);
        add_doubt(plan.warnings, doubt_fence(rows));
        planner.find_header();
        planner.name_columns();
        ColumnRoles::assign(plan);
        if (planner.bordered_) {
            std::erase(plan.attribute_columns, 0U);
        } else if (planner.unnamed_first_ && plan.id_columns.empty() && !plan.item_column) {
            take_as_id(plan, 0);
        }
        planner.find_layout();
        planner.doubt_lines(lines);
        plan.bracketed = planner.lists_in_brackets();
        add_doubt(plan.warnings, plan.bracketed ? "" : doubt_markup(rows[0]));
        return planner.data_start_;
    }

private:
    DelimitedPlanner(ReadPlan& plan, SampleRows rows, Purpose purpose)
        : plan_(&plan), options_(&plan.options), rows_(rows), purpose_(purpose) {}

    [[nodiscard]] bool may_be_baskets() const noexcept {
        return options_->item.empty() && (options_->layout == Layout::automatic || options_->layout == Layout::baskets);
    }

    void find_header() {
        const TopLines top(rows_, *options_, may_be_baskets());
        header_unquestioned_ =
            top.header && !options_->header.has_value() && top.titles == 0 && !top.ruled && top.doubt.empty();
        options_->header_presumed = options_->header_presumed && top.doubt.empty();
        options_->header = top.header;
        add_doubt(plan_->warnings, top.doubt);
        plan_->title = top.titles == 0 ? "" : rows_[0][rows_[0].extent() - 1];
        if (top.header) {
            header_ = &rows_[top.titles];
            const std::span<std::string_view> names = header_->cells.first(header_->extent());
            plan_->header.assign(names.begin(), names.end());
        }
        const std::size_t above = top.titles + (top.header ? 1 : 0) + (top.ruled ? 1 : 0);
        bordered_ = top.ruled && rows_[above - 1][0].empty() && (*header_)[0].empty();
        data_start_ = above == 0 ? 0 : rows_[above - 1].end;
        rows_ = rows_.subspan(above);
    }

    void name_columns() {
        std::size_t widest = header_ == nullptr ? 0 : header_->extent();
        std::size_t narrowest = header_ == nullptr ? max_line_cells : header_->cells.size();
        for (const SampleRow& row : rows_) {
            widest = std::max(widest, row.extent());
            narrowest = std::min(narrowest, row.cells.size());
        }
        const bool shifted = lacks_id_name();
        rectangle_ = shifted || narrowest >= widest;
        std::size_t width = widest;
        if (!rectangle_ && !may_be_baskets()) {
            // The header, or else most lines, say what is right. The parser names the line that differs.
            width = header_ != nullptr ? header_->extent() : least_width();
        }
        if (header_ == nullptr) {
            plan_->columns = numbered_columns(std::min(width, max_table_columns + 1), *options_);
            options_->width = options_->reused ? options_->width : width;
            return;
        }
        unnamed_first_ = width > 1 && (shifted || (*header_)[0].empty() || (*header_)[0] == "Unnamed: 0");
        if (options_->reused && options_->width != 0) {
            // The model knows its columns by number, and nothing of an unnamed one before them.
            const std::size_t added = bordered_ || (unnamed_first_ && width > options_->width) ? 1 : 0;
            plan_->columns = numbered_columns(std::min(width, max_table_columns + 1) - added, *options_);
            plan_->columns.insert(plan_->columns.begin(), added, "0");
            plan_->header.insert(plan_->header.begin(), shifted ? 1 : 0, "");
            return;
        }
        std::vector<std::string> names;
        for (std::size_t column = 0; column < std::min(width, max_table_columns + 1); ++column) {
            names.emplace_back(shifted && column == 0 ? "" : (*header_)[column - (shifted ? 1 : 0)]);
        }
        plan_->columns = number_unnamed(std::move(names));
    }

    [[nodiscard]] std::size_t least_width() const {
        const std::size_t usual = 2 * UsualWidth(rows_).rows > rows_.size() ? UsualWidth(rows_).cells : 0;
        std::size_t width = 0;
        std::size_t narrowest = max_line_cells;
        for (const SampleRow& row : rows_) {
            width = row.cells.size() == usual ? std::max(width, row.extent()) : width;
            narrowest = std::min(narrowest, row.cells.size());
        }
        if (!options_->item.empty() && options_->split == options_->separator) {
            return std::max<std::size_t>(narrowest,
                                         whole_number(options_->item).value_or(0) == narrowest + 1 ? narrowest + 1 : 0);
        }
        return usual != 0 ? width : rows_[0].extent();
    }

    /// R writes no name above its column of row names.
    [[nodiscard]] bool lacks_id_name() const {
        constexpr std::size_t fewest = 3;
        if (header_ == nullptr || header_->extent() < 2 || rows_.size() < fewest || options_->split != 0 ||
            options_->layout == Layout::baskets) {
            return false;
        }
        NameTable ids;
        return std::all_of(rows_.begin(), rows_.end(), [&](const SampleRow& row) {
            const std::size_t before = ids.size();
            return row.extent() == header_->cells.size() + 1 && ids.add(row[0]) == before;
        });
    }

    void find_layout() {
        Layout& layout = options_->layout;
        if (plan_->item_column) {
            layout = Layout::pairs;
            return;
        }
        if (const ValueCleaner clean(*options_); clean.needed()) {
            for (const SampleRow& row : rows_) {
                std::transform(row.cells.begin(), row.cells.end(), row.cells.begin(), std::cref(clean));
            }
        }
        if (purpose_ == Purpose::stream) {
            doubt_streamed_values(*plan_, rows_);
        } else if (layout == Layout::automatic || layout == Layout::onehot) {
            settle_layout(*plan_, rows_, rectangle_);
        }
    }

    void doubt_lines(const FirstLines& lines) {
        add_doubt(plan_->warnings, doubt_long_quote(*plan_, rows_));
        if (plan_->layout() != Layout::baskets) {
            add_doubt(plan_->warnings, header_ != nullptr ? doubt_units(rows_) : "");
            add_doubt(plan_->warnings, lines.last ? doubt_totals(rows_) : "");
            add_doubt(plan_->warnings,
                      plan_->item_column ? "" : doubt_empty_line(*plan_, rows_, lines.text, data_start_));
            return;
        }
        add_doubt(plan_->warnings, doubt_bullets(rows_));
        if (header_unquestioned_) {
            add_doubt(plan_->warnings, doubt_basket_header(*header_));
        }
        if (plan_->fenced && !lines.last) {
            plan_->warnings.emplace_back(
                "the data stands in a Markdown code fence, and any text after that is read as baskets too; save the "
                "data alone");
        }
    }

    [[nodiscard]] bool lists_in_brackets() const {
        if (options_->split == 0 || rows_.empty() || (!plan_->item_column && plan_->attribute_columns.size() != 1)) {
            return false;
        }
        const std::uint32_t column = plan_->item_column ? *plan_->item_column : plan_->attribute_columns[0];
        const auto plain = [column](const SampleRow& row) {
            return !row[column].empty() && unwrapped(row[column], list_brackets) == row[column];
        };
        return std::none_of(rows_.begin(), rows_.end(), plain) && !rows_[0][column].empty();
    }

    ReadPlan* plan_;
    ReadOptions* options_;
    SampleRows rows_;
    Purpose purpose_;
    const SampleRow* header_ = nullptr;
    std::size_t data_start_ = 0;
    bool header_unquestioned_ = false;  // It was guessed, and no warning says so.
    bool rectangle_ = false;
    bool unnamed_first_ = false;
    bool bordered_ = false;  // Lines start with a separator, as in a Markdown table.
};

/// Fills in `plan`, and takes the lines above the data.
inline void plan_delimited(BlockReader& reader, ReadPlan& plan, Purpose purpose) {
    ReadOptions& options = plan.options;
    if (options.header != true && (!options.header.has_value() || options.header_presumed) && names_a_column(options)) {
        options.header = true;
        options.header_presumed = false;
    }
    const char given = options.separator;
    for (std::size_t least = purpose == Purpose::stream ? 1 : sample_lines;;) {
        const FirstLines lines(reader, least, plan.fenced);
        options.separator = given;
        if (given == 0 || lacks_separator(lines, options)) {
            const char found = find_separator(lines, reader, options, options.header == true);
            options.separator = given != 0 && found == ' ' ? given : found;
        }
        if (given == 0 && holds_bare_lists(lines.text, options)) {
            options.separator = '\t';
            options.split = ',';
            options.header = false;
        }
        const Sample sample(lines.text, reader, options.separator, options.instruction_set);
        const SampleRows rows = sample.rows();
        // One line cannot show whether it is a header.
        if (lines.hurried && (rows.empty() || (rows.size() == 1 && !options.header && could_be_names(rows[0])))) {
            least = lines.count + 1;
            continue;
        }
        if (rows.empty() || (lines.count == 0 && given == 0)) {
            sample.fault() ? std::rethrow_exception(sample.fault()) : refuse_empty(reader);
        }
        plan.hurried = lines.hurried;
        const std::size_t data_start = DelimitedPlanner::decide(plan, rows, lines, purpose);
        if (given == 0 && options.separator == ' ' && plan.layout() == Layout::baskets) {
            plan.refused = unseen_separators(lines.text, options);
        }
        reader.take(data_start);
        reader.honour_quotes(options.separator);
        return;
    }
}

}  // namespace catmotif::detail
