#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/io/dataset.hpp>
#include <catmotif/io/detail/block_pipeline.hpp>
#include <catmotif/io/detail/compressed_rows.hpp>
#include <catmotif/io/detail/doubts.hpp>
#include <catmotif/io/detail/item_order.hpp>
#include <catmotif/io/detail/line_groups.hpp>

namespace catmotif::detail {

/// Makes a Dataset of delimited text or ARFF. Workers code the blocks; this thread joins them in order under codes of
/// its own; and at the end those are renumbered by name, so nothing depends on who read what.
class RowCollector {
public:
    /// What all parts have read, where this collector is one of several.
    struct Whole {
        std::vector<std::uint32_t> numbers{};
        std::uint64_t first_row = 0;
        std::uint64_t rows = 0;
    };

    /// Adds the records of one source, or those that `sieve` leaves. All sources must have the same columns and layout.
    void read(BlockReader& blocks, const ReadPlan& plan, const ReadOptions& options,
              const std::function<void(CodedLines&)>& sieve = {}) {
        const bool foreseeable = !sieve && rows() == 0;
        constexpr std::size_t most_workers = 16;
        BlockPipeline pipeline(blocks, options, most_workers);
        std::vector<CodedLines> batches(pipeline.slots());
        std::vector<RowCoder> coders(pipeline.workers(), RowCoder(plan));
        std::vector<std::vector<std::uint32_t>> meanings(pipeline.workers());
        const auto parse = [&](TextBlock& block, std::size_t slot, std::size_t worker) {
            batches[slot].worker = worker;
            coders[worker].code(block, batches[slot]);
        };
        pipeline.run(parse, [&](std::size_t slot) {
            CodedLines& batch = batches[slot];
            if (sieve) {
                sieve(batch);
            }
            translate(batch, meanings[batch.worker]);
            append(batch, plan, foreseeable ? pipeline.share() : 0);
        });
    }

    [[nodiscard]] std::size_t rows() const noexcept { return groups_.rows() != 0 ? groups_.rows() : rows_.rows(); }
    /// The items so far: small numbers, and all others. Each name that is added gets a column.
    [[nodiscard]] std::vector<std::uint32_t> numbers() const {
        return std::move(NumberRanks(rows_.indices, largest_number_).numbers());
    }
    [[nodiscard]] NameStore& names() noexcept { return names_; }
    void set_whole(Whole whole) { whole_ = std::move(whole); }

    [[nodiscard]] Dataset finish(const ReadPlan& plan, const ReadOptions& options) && {
        names_.freeze();
        Dataset data;
        data.warnings = plan.warnings;
        data.first_row = whole_ ? whole_->first_row : 0;
        data.all_rows = whole_ ? whole_->rows : rows();
        if (plan.groups_lines()) {
            groups_.join(rows_, tags_);
        }
        if (plan.layout() == Layout::onehot) {
            rows_.finish(options, [](std::span<std::uint32_t> /*run*/) {});
            for (const std::uint32_t column : plan.attribute_columns) {
                data.items.push_back(plan.columns[column]);
            }
        } else {
            number_items(plan, options, data);
        }
        data.matrix = {Trusted{}, data.items.size(), std::move(rows_.offsets), std::move(rows_.indices),
                       std::move(tags_.weights)};
        data.ids = Names({}, {}, std::move(tags_.ids));
        data.classes = Names({}, {}, std::move(tags_.classes));
        return data;
    }

private:
    void translate(CodedLines& batch, std::vector<std::uint32_t>& meanings) {
        meanings.resize(batch.first_new_code);
        names_.add_all(batch.new_names, batch.new_groups, meanings);
        if (meanings.empty()) {
            return;
        }
        const std::uint32_t* const meaning = meanings.data();
        for (std::uint32_t& code : std::span(batch.codes.data(), batch.count)) {
            code = code >= named_code ? named_code | meaning[code - named_code] : code;
        }
    }

    void append(const CodedLines& batch, const ReadPlan& plan, double share) {
        const std::size_t first = rows_.indices.size();
        reserve_for(rows_.indices, batch.count, share);
        rows_.indices.insert(rows_.indices.end(), batch.codes.data(), batch.codes.data() + batch.count);
        largest_number_ = std::max(largest_number_, batch.largest_number);
        if (plan.groups_lines()) {
            groups_.add(batch, plan, first, rows_.offsets, tags_);
            return;
        }
        reserve_for(rows_.offsets, batch.ends.size(), share);
        for (const std::size_t end : batch.ends) {
            rows_.offsets.push_back(first + end);
        }
        tags_.append(batch.tags);
    }

    void number_items(const ReadPlan& plan, const ReadOptions& options, Dataset& data) {
        const bool table = plan.layout() == Layout::table;
        const std::span<const std::uint32_t> codes = whole_ ? whole_->numbers : rows_.indices;
        if (whole_ && !codes.empty()) {
            largest_number_ = *std::max_element(codes.begin(), codes.end());
        }
        NumberRanks numbers(codes.first(table ? 0 : codes.size()), largest_number_);
        const std::vector<std::uint32_t> order = natural_order(names_, worker_count(options.threads));
        {
            std::vector<std::uint32_t> columns(order.size());
            for (std::size_t rank = 0; rank < order.size(); ++rank) {
                columns[order[rank]] = static_cast<std::uint32_t>(numbers.numbers().size() + rank);
            }
            rows_.finish(options, [&numbers, column = columns.data()](std::span<std::uint32_t> run) {
                for (std::uint32_t& code : run) {
                    code = code >= named_code ? column[code - named_code] : numbers(code);
                }
            });
        }
        table ? name_values(plan, order, data) : name_items(std::move(numbers.numbers()), order, data);
        CaseDoubt cases;
        for (const std::uint32_t code : std::span(order).first(std::min(order.size(), CaseDoubt::most_compared))) {
            if (!names_.is_value(code)) {
                cases.add(names_.text(code), names_.group(code));
            }
        }
        add_doubt(data.warnings, cases.doubt());
        if (plan.format == Format::delimited && holds_header(plan)) {
            data.warnings.emplace_back(
                "the header's names stand among the values too, as where files were joined; remove each later copy of "
                "the header");
        }
    }

    /// Whether each column of a table, or the items' column of pairs, has its own name as a value.
    [[nodiscard]] bool holds_header(const ReadPlan& plan) const {
        const std::span<const std::uint32_t> columns =
            plan.item_column ? std::span(&*plan.item_column, 1) : plan.attribute_columns;
        if (plan.header.empty() || plan.layout() == Layout::baskets) {
            return false;
        }
        std::size_t found = 0;
        for (std::size_t code = 0; code < names_.size(); ++code) {
            found += !names_.is_value(code) && names_.text(code) == plan.columns[columns[names_.group(code)]] ? 1U : 0U;
        }
        return found == columns.size();
    }

    void name_items(std::vector<std::uint32_t> small, std::span<const std::uint32_t> order, Dataset& data) const {
        std::vector<std::uint64_t> large;
        TextList texts;
        for (const std::uint32_t& code : order) {
            names_.prefetch(&code, order.data() + order.size());
            if (!names_.is_value(code)) {
                texts.push_back(names_.text(code));
            } else if (std::in_range<std::uint32_t>(names_.value(code))) {
                small.push_back(static_cast<std::uint32_t>(names_.value(code)));
            } else {
                large.push_back(names_.value(code));
            }
        }
        data.items = Names(std::move(small), std::move(large), std::move(texts));
    }

    void name_values(const ReadPlan& plan, std::span<const std::uint32_t> order, Dataset& data) const {
        std::vector<std::size_t> distinct(plan.attribute_columns.size());
        data.item_attributes.reserve(order.size());
        TextList texts;
        for (const std::uint32_t& code : order) {
            names_.prefetch(&code, order.data() + order.size());
            const std::uint32_t attribute = names_.group(code);
            texts.push_back(plan.columns[plan.attribute_columns[attribute]]);
            texts.extend("=");
            names_.is_value(code) ? texts.extend(names_.name(code)) : texts.extend(names_.text(code));
            data.item_attributes.push_back(attribute);
            ++distinct[attribute];
        }
        data.items = Names({}, {}, std::move(texts));
        add_doubt(data.warnings, doubt_distinct(plan, distinct, data.all_rows));
    }

    CompressedRows rows_;
    RowTags tags_;
    NameStore names_;
    LineGroups groups_;
    std::uint32_t largest_number_ = 0;
    std::optional<Whole> whole_;
};

}  // namespace catmotif::detail
