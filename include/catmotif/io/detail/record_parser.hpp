#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/arff.hpp>
#include <catmotif/io/detail/cell_splitter.hpp>
#include <catmotif/io/detail/markdown.hpp>
#include <catmotif/io/detail/name_table.hpp>
#include <catmotif/io/names.hpp>
#include <catmotif/io/read_plan.hpp>

namespace catmotif::detail {

/// Applies `ignore_case` and `missing` to a value.
class ValueCleaner {
public:
    explicit ValueCleaner(const ReadOptions& options) : ignore_case_(options.ignore_case) {
        for (const std::string& token : options.missing) {
            missing_.push_back(ignore_case_ ? lowered(trimmed(token)) : std::string(trimmed(token)));
        }
    }

    [[nodiscard]] bool needed() const noexcept { return ignore_case_ || !missing_.empty(); }

    /// Lowers the bytes where they stand, so they must be writable.
    [[nodiscard]] std::string_view operator()(std::string_view value) const noexcept {
        if (ignore_case_) {
            std::transform(value.begin(), value.end(), const_cast<char*>(value.data()), lower);
        }
        for (const std::string& token : missing_) {
            if (token.size() == value.size() && token[0] == value.data()[0] && token == value) {
                return value.substr(0, 0);
            }
        }
        return value;
    }

private:
    bool ignore_case_;
    std::vector<std::string> missing_;
};

/// Turns blocks into records that fit a plan: each has a cell for every column that the plan needs.
class alignas(64) RecordParser {
public:
    explicit RecordParser(const ReadPlan& plan)
        : plan_(&plan),
          delimited_(plan.source, plan.options.separator, plan.options.instruction_set, true, plan.refused),
          arff_(plan),
          cleaner_(plan.options),
          least_(plan.columns.size()),
          open_ended_(plan.layout() == Layout::baskets ||
                      (plan.item_column && plan.options.split == plan.options.separator)) {
        if (plan.layout() == Layout::baskets) {
            least_ = std::max(plan.class_column.value_or(0), plan.weight_column.value_or(0)) + std::size_t{1};
            for (const std::uint32_t column : plan.id_columns) {
                least_ = std::max(least_, column + std::size_t{1});
            }
        } else if (open_ended_ && *plan.item_column + std::size_t{1} == least_) {
            --least_;  // An empty list at the end of a line needs no separator.
        }
        for (const auto& [number, name] : plan.item_names) {
            if (item_numbers_.add(number) == item_names_.size()) {
                item_names_.push_back(name);
            }
        }
        item_names_.push_back("________");
    }

    [[nodiscard]] const ValueCleaner& cleaner() const noexcept { return cleaner_; }

    /// Throws DataError at the first line that breaks the plan, after the records before it.
    template <class Sink>
    void parse(TextBlock& block, const Sink& sink) {
        const auto fit = [&](Record& record) {
            if (plan_->format == Format::spmf && !name_items(record)) {
                return;
            }
            if (record.cells.size() < least_ || (record.cells.size() > least_ && !open_ended_)) {
                check_width(record);
            }
            if (plan_->item_column && open_ended_) {
                move_items_last(record);
            }
            if (cleaner_.needed()) {
                clean(record);
            }
            sink(record);
        };
        if (plan_->fenced) {
            blank_fences(block);
        }
        plan_->format == Format::arff ? arff_.split(block, fit) : delimited_.split(block, fit);
    }

private:
    /// False for a line that SPMF skips.
    [[nodiscard]] bool name_items(Record& record) const {
        if (is_spmf_remark(record.cells[0])) {
            return false;
        }
        for (std::string_view& cell : record.cells) {
            const std::uint32_t known = item_numbers_.find(cell);
            cell = known == NameTable::absent ? cell : item_names_[known];
        }
        return true;
    }

    void check_width(Record& record) const {
        const std::size_t count = record.cells.size();
        if (count < least_) {
            refuse_width(record);
        }
        if (plan_->format == Format::arff && record.cells.back() == "1") {
            return;
        }
        for (const std::string_view extra : record.cells.subspan(least_)) {
            if (!extra.empty()) {
                refuse_width(record);
            }
        }
    }

    [[noreturn, gnu::cold]] void refuse_width(const Record& record) const {
        const Location where{plan_->source, record.line};
        if (plan_->format == Format::arff) {
            throw ParseError(where,
                             "this row has a weight, though the first rows have none or --weight names "
                             "another; give the first row a weight, such as {1}");
        }
        const bool is_short = record.cells.size() < least_;
        std::string cause = "this line has " + count_of(record.cells.size(), "cell") + ", where " +
                            std::to_string(least_) + (least_ == 1 ? " is" : " are") + " expected; ";
        cause += is_short ? "add the missing cells" : "quote any value that holds the separator";
        if (plan_->layout() == Layout::pairs) {
            cause += is_short ? "" : ", or give --split if the items are a list";
        } else if (least_ == 1) {
            cause += ", or give --header if a title stands above the header";
        } else if (plan_->streaming) {
            cause += "; a stream is a table, so for lists of items use decompose";
        } else if (plan_->layout() != Layout::baskets) {
            cause += ", or use --layout baskets if lines are lists of items";
        }
        throw ParseError(where, cause);
    }

    /// Where a list is split by the separator, the item column takes all extra cells. They go after the other columns.
    void move_items_last(Record& record) const {
        if (record.cells.size() > plan_->columns.size()) {
            const auto first = record.cells.begin() + *plan_->item_column + 1;
            std::rotate(first, first + std::ssize(record.cells) - std::ssize(plan_->columns), record.cells.end());
        }
    }

    void clean(Record& record) const {
        const auto clean_column = [&](std::size_t column) {
            if (std::find(plan_->id_columns.begin(), plan_->id_columns.end(), column) == plan_->id_columns.end()) {
                record.cells[column] = cleaner_(record.cells[column]);
            }
        };
        const bool sparse = !record.listed.empty() && plan_->layout() == Layout::onehot;
        for (std::size_t i = 0; i < (sparse ? record.listed.size() : record.cells.size()); ++i) {
            clean_column(sparse ? record.listed[i] : i);
        }
    }

    const ReadPlan* plan_;
    CellSplitter delimited_;
    ArffSplitter arff_;
    ValueCleaner cleaner_;
    std::size_t least_;
    bool open_ended_;
    NameTable item_numbers_;
    TextList item_names_;  // And padding.
};

}  // namespace catmotif::detail
