#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/name_coder.hpp>
#include <catmotif/io/detail/record_parser.hpp>
#include <catmotif/io/detail/row_tags.hpp>

namespace catmotif::detail {

/// The lines of one block, as codes that only its worker knows.
struct alignas(64) CodedLines {
    std::vector<std::uint32_t> codes{};  ///< Longer than it needs to be.
    std::size_t count = 0;
    std::vector<std::size_t> ends{};
    RowTags tags{};
    std::vector<std::uint64_t> lines{};  ///< Only where lines are grouped.
    std::uint32_t largest_number = 0;

    std::size_t worker = 0;
    NewNames names{};

    /// Drops the tagged lines that `keeps` refuses.
    void keep_if(FunctionRef<bool(std::size_t)> keeps) {
        RowTags kept_tags;
        std::size_t kept = 0;
        count = 0;
        for (std::size_t i = 0, at = 0; i < ends.size(); ++i) {
            const std::size_t end = ends[i];
            if (keeps(i)) {
                while (at < end) {
                    codes[count++] = codes[at++];
                }
                kept_tags.append_basket_line(tags, i);
                lines[kept] = lines[i];
                ends[kept++] = count;
            }
            at = end;
        }
        ends.resize(kept);
        tags = std::move(kept_tags);
    }
};

/// One worker's part in reading a matrix: it turns lines into codes.
class RowCoder {
public:
    explicit RowCoder(const ReadPlan& plan) : parser_(plan), plan_(&plan) {
        // In a basket, every cell past the last that has a role is an item.
        const std::vector<std::uint32_t>& columns = plan.attribute_columns;
        plain_from_ = plan.columns.size();
        for (lone_ = columns.size(); lone_ != 0 && columns[lone_ - 1] + 1 == plain_from_; --lone_) {
            --plain_from_;
        }
        item_of_.resize(plan.omitted_values.size(), NameTable::absent);
        for (std::uint32_t item = 0; item < columns.size() && !item_of_.empty(); ++item) {
            item_of_[columns[item]] = item;
        }
    }

    void code(TextBlock& block, CodedLines& out) {
        out.count = 0;
        out.ends.clear();
        out.tags.clear();
        out.lines.clear();
        const Layout layout = plan_->layout();
        names_.start(layout == Layout::table ? plan_->attribute_columns.size() : 1, out.names);
        parser_.parse(block, [&](const Record& record) {
            if (layout == Layout::table) {
                code_values(record, out);
            } else if (layout == Layout::onehot) {
                code_truths(record, out);
            } else {
                code_basket(record, out);
            }
            if (tagged_) {
                out.tags.add(*plan_, record);
                out.lines.push_back(record.line);
            }
            out.ends.push_back(out.count);
        });
    }

private:
    [[nodiscard]] static std::uint32_t* room(CodedLines& out, std::size_t more) {
        if (out.count + more > out.codes.size()) {
            out.codes.resize(2 * out.count + more);
        }
        return out.codes.data() + out.count;
    }
    static void fill_to(CodedLines& out, const std::uint32_t* end) noexcept {
        out.count = static_cast<std::size_t>(end - out.codes.data());
    }

    void code_values(const Record& record, CodedLines& out) {
        std::uint32_t* next = room(out, plan_->attribute_columns.size());
        const std::string_view* const cells = record.cells.data();
        std::uint32_t group = 0;
        for (const std::uint32_t column : plan_->attribute_columns) {
            if (const std::string_view value = cells[column]; !value.empty()) {
                *next++ = names_.code_value(value, group);
            }
            ++group;
        }
        fill_to(out, next);
    }

    void code_truths(const Record& record, CodedLines& out) const {
        const std::vector<std::uint32_t>& columns = plan_->attribute_columns;
        std::uint32_t* next = room(out, record.listed.empty() ? columns.size() : record.listed.size());
        const std::string_view* const cells = record.cells.data();
        const auto add = [&](std::uint32_t column, std::uint32_t item) CATMOTIF_KERNEL {
            const Truth truth = truth_of(cells[column]);
            if (truth == Truth::neither) {
                refuse_truth(record, column);
            }
            *next = item;
            next += static_cast<unsigned>(truth);
        };
        if (record.listed.empty()) {
            std::uint32_t item = 0;
            for (const std::uint32_t column : columns) {
                add(column, item++);
            }
        }
        for (const std::uint32_t column : record.listed) {
            if (column < item_of_.size() && item_of_[column] != NameTable::absent) {
                add(column, item_of_[column]);
            }
        }
        fill_to(out, next);
    }

    [[noreturn, gnu::cold]] void refuse_truth(const Record& record, std::uint32_t column) const {
        throw ParseError({plan_->source, record.line},
                         plan_->column_name(column) + " holds " + quote(record.cells[column]) +
                             ", where a one-hot table has 0 or 1, true or false, yes or no; correct it, list it in " +
                             "--missing, or give --layout table");
    }

    void code_basket(const Record& record, CodedLines& out) {
        const auto code_cells = [&](std::size_t begin, std::size_t end) {
            if (end = std::min(end, record.cells.size()); begin < end) {
                const std::span<const std::string_view> cells = record.cells.subspan(begin, end - begin);
                code_items(plan_->options.split == 0 ? cells : split_lists(cells), out);
            }
        };
        if (plan_->item_column) {
            code_cells(*plan_->item_column, *plan_->item_column + std::size_t{1});
            code_cells(plan_->columns.size(), record.cells.size());
            return;
        }
        for (std::size_t i = 0; i < lone_; ++i) {
            code_cells(plan_->attribute_columns[i], plan_->attribute_columns[i] + std::size_t{1});
        }
        code_cells(plain_from_, record.cells.size());
    }

    std::span<const std::string_view> split_lists(std::span<const std::string_view> cells) {
        parts_.clear();
        const bool bracketed = plan_->bracketed;
        for (std::string_view cell : cells) {
            cell = bracketed ? unwrapped(cell, list_brackets) : cell;
            for (std::size_t begin = 0, end = 0; begin < cell.size(); begin = ++end) {
                const bool may_be_quoted = bracketed && !separates(cell[begin], plan_->options.split);
                if (const std::string_view rest = may_be_quoted ? trimmed(cell.substr(begin)) : "";
                    rest.starts_with('\'') || rest.starts_with('"')) {
                    // A quoted item may hold the separator.
                    const std::size_t closing = rest.find(rest[0], 1);
                    end = closing == std::string_view::npos ? end : cell.size() - rest.size() + closing;
                }
                while (end < cell.size() && !separates(cell[end], plan_->options.split)) {
                    ++end;
                }
                const std::string_view item = trimmed(cell.substr(begin, end - begin));
                parts_.push_back(parser_.cleaner()(bracketed ? unwrapped(item, "''\"\"") : item));
            }
        }
        return parts_;
    }

    void code_items(std::span<const std::string_view> items, CodedLines& out) {
        std::uint32_t* next = room(out, items.size());
        std::uint32_t largest = out.largest_number;
        for (const std::string_view item : items) {
            const std::uint32_t number = small_number(item);
            if (number != not_small && (item[0] != '0' || item.size() == 1)) {
                *next++ = number;
                largest = std::max(largest, number);
            } else if (!item.empty()) {
                *next++ = names_.code(item, 0);
            }
        }
        out.largest_number = largest;
        fill_to(out, next);
    }

    RecordParser parser_;
    const ReadPlan* plan_;
    NameCoder names_;
    std::vector<std::uint32_t> item_of_;  // For sparse ARFF, each column's place among the attributes.
    std::size_t plain_from_ = 0;
    std::size_t lone_ = 0;  // The attribute columns before that.
    bool tagged_ = !plan_->id_columns.empty() || plan_->class_column || plan_->weight_column;
    std::vector<std::string_view> parts_;
};

}  // namespace catmotif::detail
