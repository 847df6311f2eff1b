#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/arff_line.hpp>
#include <catmotif/io/detail/cell_splitter.hpp>
#include <catmotif/io/read_plan.hpp>

namespace catmotif::detail {

/// Reads the type of an attribute, and returns the value that a sparse row leaves out. Clears `binary` if it has a
/// value that a one-hot table cannot.
[[nodiscard]] inline std::string read_arff_type(ArffLine& line, bool& binary) {
    if (!line.skip('{')) {
        const std::string type = lowered(line.word());
        if (type != "numeric" && type != "real" && type != "integer" && type != "string" && type != "date") {
            line.refuse("an attribute of type " + quote(type) + " cannot be read; use numeric, string, date or a " +
                        "list such as {a,b}, and quote a name that has spaces");
        }
        return type == "string" || type == "date" ? "" : "0";
    }
    std::optional<std::string> first;
    while (!line.skip('}')) {
        if (line.ended() || line.is_at('{')) {
            line.refuse("the list of values is not closed; end it with } on the same line");
        }
        const std::string_view value = line.word();
        binary = binary && truth_of(value) != Truth::neither;
        first = first.value_or(std::string(value));
        line.skip(',');
    }
    return first.value_or("");
}

/// Takes the lines up to `@data`, and fills in the plan's columns. Returns which of them list only truth values.
inline std::vector<bool> read_arff_header(BlockReader& reader, ReadPlan& plan) {
    std::vector<bool> truths;
    for (;;) {
        const std::optional<std::string_view> text = reader.take_line();
        if (!text) {
            reader.check_source();
            throw ParseError({plan.source}, "this ARFF file has no @data line; add one above its rows");
        }
        ArffLine line(*text, plan.source, reader.line() - 1);
        if (line.ended()) {
            continue;
        }
        const std::string keyword = lowered(line.word());
        if (keyword == "@attribute") {
            check_table_columns(plan.columns.size() + 1, {plan.source, reader.line() - 1});
            plan.columns.emplace_back(line.word());
            bool binary = true;
            plan.omitted_values.push_back(read_arff_type(line, binary));
            truths.push_back(binary);
        } else if (keyword == "@data" && !plan.columns.empty()) {
            return truths;
        } else if (keyword != "@relation") {
            line.refuse("an @attribute line should stand here, not " + quote(keyword) +
                        "; declare each attribute, and then write @data above the rows");
        }
    }
}

/// Splits dense and sparse rows into one cell for each attribute, and one more for the row's `{weight}`.
class ArffSplitter {
public:
    explicit ArffSplitter(const ReadPlan& plan) : plan_(&plan) {}

    void split(TextBlock& block, RecordSink sink) {
        if (cells_.empty()) {
            prepare();
        }
        block.for_each_line([&](std::string_view text, std::uint64_t number) {
            ArffLine line(text, plan_->source, number);
            if (line.ended()) {
                return;
            }
            Record record{cells_, number, text.data() + text.size() + 1};
            if (line.skip('{')) {
                read_sparse(line);
                record.listed = listed_;
            } else {
                read_dense(line);
            }
            read_weight(line);
            sink(record);
        });
    }

    [[nodiscard]] bool saw_weight() const noexcept { return saw_weight_; }

private:
    void prepare() {
        for (const std::string& value : plan_->omitted_values) {
            texts_.push_back(value);
        }
        texts_.push_back("1");
        texts_.push_back("________");
        for (std::uint32_t column = 0; column + 1 < texts_.size(); ++column) {
            cells_.push_back(texts_[column]);
            if (column + 2 == texts_.size() || truth_of(texts_[column]) != Truth::no) {
                listed_.push_back(column);
            }
        }
        always_listed_ = listed_.size();
    }

    [[nodiscard]] std::size_t attributes() const noexcept { return cells_.size() - 1; }

    void read_dense(ArffLine& line) {
        dense_ = true;
        std::size_t count = line.plain_words({cells_.data(), attributes() - 1});
        for (bool more = true; more && !line.is_at('{'); ++count) {
            if (line.is_at('}')) {
                line.refuse("a } stands outside a sparse row; put the value in quotes");
            }
            cells_[std::min(count, attributes())] = line.word();
            more = (line.skip(',') && count + 1 < attributes()) || !line.ended();
        }
        if (count != attributes()) {
            line.refuse("this row has " + count_of(count, "value") + " for " + count_of(attributes(), "attribute") +
                        "; write ? for a missing value, and quote one that has spaces or commas");
        }
    }

    /// Costs no more than the values that this row and the last one list.
    void read_sparse(ArffLine& line) {
        for (std::size_t i = 0; i < (dense_ ? cells_.size() : listed_.size()); ++i) {
            const std::size_t column = dense_ ? i : listed_[i];
            cells_[column] = texts_[column];
        }
        dense_ = false;
        listed_.resize(always_listed_);
        while (!line.skip('}')) {
            if (line.ended()) {
                line.refuse("this sparse row is not closed; end it with }");
            }
            const std::string_view index = line.word();
            const std::uint64_t column = whole_number(index).value_or(attributes());
            if (column >= attributes()) {
                line.refuse(quote(index) + " is not the index of an attribute; write pairs such as {0 a, 2 b}, with " +
                            "indexes from 0 to " + std::to_string(attributes() - 1));
            }
            cells_[column] = line.word();
            listed_.push_back(static_cast<std::uint32_t>(column));
            line.skip(',');
        }
        line.skip(',');
    }

    void read_weight(ArffLine& line) {
        const bool given = line.skip('{');
        saw_weight_ = saw_weight_ || given;
        cells_.back() = given ? line.word() : texts_[attributes()];
        if ((given && !line.skip('}')) || !line.ended()) {
            line.refuse("only a weight, such as {5}, may follow a row; remove the rest");
        }
    }

    const ReadPlan* plan_;
    TextList texts_;  // The omitted values, the usual weight, and padding.
    std::vector<std::string_view> cells_;
    std::vector<std::uint32_t> listed_;
    std::size_t always_listed_ = 0;
    bool dense_ = false;
    bool saw_weight_ = false;
};

}  // namespace catmotif::detail
