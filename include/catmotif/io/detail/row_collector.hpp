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
#include <catmotif/io/detail/item_names.hpp>
#include <catmotif/io/detail/line_groups.hpp>
#include <catmotif/io/detail/name_order.hpp>
#include <catmotif/io/detail/number_ranks.hpp>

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
            const double share = foreseeable ? pipeline.share() : 0;
            translate(batch, meanings[batch.worker], share);
            append(batch, plan, share);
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
        NameList names = std::move(names_).release();
        Dataset data;
        data.warnings = plan.warnings;
        data.first_row = whole_ ? whole_->first_row : 0;
        data.all_rows = whole_ ? whole_->rows : rows();
        if (plan.groups_lines()) {
            groups_.join(rows_, tags_, worker_count(options.threads));
        }
        if (plan.layout() == Layout::onehot) {
            rows_.finish(options, [](std::span<std::uint32_t> /*run*/) {});
            for (const std::uint32_t column : plan.attribute_columns) {
                data.items.push_back(plan.columns[column]);
            }
        } else {
            number_items(names, plan, options, data);
        }
        data.matrix = {Trusted{}, data.items.size(), std::move(rows_.offsets), std::move(rows_.indices),
                       std::move(tags_.weights)};
        data.ids = Names({}, {}, std::move(tags_.ids));
        data.classes = Names({}, {}, std::move(tags_.classes));
        return data;
    }

private:
    /// `meanings` has this thread's code for each that the batch's worker keeps.
    void translate(CodedLines& batch, std::vector<std::uint32_t>& meanings, double share) {
        names_.add_loosely(batch.names.kept, meanings, 0);
        const auto kept = static_cast<std::uint32_t>(meanings.size());
        names_.add_loosely(batch.names.passing, meanings, share);
        const std::uint32_t* const meaning = meanings.data();
        for (std::uint32_t& code : std::span(batch.codes.data(), meanings.empty() ? 0 : batch.count)) {
            const std::uint32_t place = code % passing_code + ((code & passing_code) != 0 ? kept : 0);
            code = code >= named_code ? named_code | meaning[place] : code;
        }
        meanings.resize(kept);
    }

    void append(const CodedLines& batch, const ReadPlan& plan, double share) {
        const std::size_t first = rows_.indices.size();
        reserve_for(rows_.indices, batch.count, share);
        rows_.indices.insert(rows_.indices.end(), batch.codes.data(), batch.codes.data() + batch.count);
        largest_number_ = std::max(largest_number_, batch.largest_number);
        if (plan.groups_lines()) {
            groups_.add(batch, plan, share, tags_);
            return;
        }
        reserve_for(rows_.offsets, batch.ends.size(), share);
        for (const std::size_t end : batch.ends) {
            rows_.offsets.push_back(first + end);
        }
        tags_.append(batch.tags, share);
    }

    void number_items(NameList& names, const ReadPlan& plan, const ReadOptions& options, Dataset& data) {
        const bool table = plan.layout() == Layout::table;
        const std::span<const std::uint32_t> codes = whole_ ? whole_->numbers : rows_.indices;
        if (whole_ && !codes.empty()) {
            largest_number_ = *std::max_element(codes.begin(), codes.end());
        }
        NumberRanks numbers(codes.first(table ? 0 : codes.size()), largest_number_);
        const std::size_t workers = worker_count(options.threads);
        std::vector<std::uint32_t> ranks = sort_names(names, workers);
        const auto first_named = static_cast<std::uint32_t>(numbers.numbers().size());
        rows_.finish(options, [&numbers, first_named, rank = ranks.data()](std::span<std::uint32_t> run) {
            for (std::uint32_t& code : run) {
                code = code >= named_code ? first_named + rank[code - named_code] : numbers(code);
            }
        });
        ranks = std::vector<std::uint32_t>();
        const ItemNames items(names, workers);
        if (table) {
            items.name_values(plan, data);
        } else {
            data.items = items.after(std::move(numbers.numbers()));
        }
        add_doubt(data.warnings, items.doubt_case());
        add_doubt(data.warnings, items.doubt_joined(plan));
    }

    CompressedRows rows_;
    RowTags tags_;
    NameStore names_;
    LineGroups groups_;
    std::uint32_t largest_number_ = 0;
    std::optional<Whole> whole_;
};

}  // namespace catmotif::detail
