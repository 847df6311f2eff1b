#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/io/dataset.hpp>
#include <catmotif/io/detail/block_pipeline.hpp>
#include <catmotif/io/detail/compressed_rows.hpp>
#include <catmotif/io/detail/open_text.hpp>

namespace catmotif::detail {

/// Reads the entries of a Matrix Market file, and keeps the ones in the plan's range of rows.
class MarketReader {
public:
    explicit MarketReader(const ReadPlan& plan) : plan_(&plan), shape_(plan.market), next_{shape_.skew ? 1U : 0U, 0} {}

    void read(BlockReader& blocks, const ReadOptions& options) {
        BlockPipeline pipeline(blocks, options, max_threads);
        std::vector<Batch> batches(pipeline.slots());
        std::vector<CellSplitter> splitters(pipeline.workers(),
                                            CellSplitter(plan_->source, ' ', options.instruction_set, false));
        const auto parse = [&](TextBlock& block, std::size_t slot, std::size_t worker) {
            Batch& batch = batches[slot];
            batch.entries.clear();
            if (plan_->fenced) {
                blank_fences(block);
            }
            splitters[worker].split(block, [&](const Record& record) { parse_entry(record, batch); });
        };
        pipeline.run(parse, [&](std::size_t slot) { keep(batches[slot], pipeline.share()); });
        if (count_ != shape_.entries) {
            throw ParseError({plan_->source, blocks.line() - 1}, "the file ends after " + std::to_string(count_) +
                                                                     " of the " + std::to_string(shape_.entries) +
                                                                     " entries that it declares; copy it again if it " +
                                                                     "was cut short, or correct the line of sizes");
        }
    }

    /// The columns that have ones, where only those are kept.
    [[nodiscard]] std::vector<std::uint32_t> used_columns() const {
        std::vector<std::uint32_t> used;
        for (const Place& one : std::span(ones_).first(keeps_all_columns() ? 0 : ones_.size())) {
            used.push_back(one.column);
        }
        sort_distinct(used);
        return used;
    }

    /// `columns` are the `used_columns()` of all parts.
    [[nodiscard]] Dataset finish(std::vector<std::uint32_t> columns, const ReadOptions& options) && {
        const std::size_t row_count = std::min(shape_.rows, shape_.end_row) - shape_.first_row;
        CompressedRows rows = gather_rows(row_count, ones_.size(), worker_count(options.threads), [&](std::size_t i) {
            return std::pair(ones_[i].row - static_cast<std::uint32_t>(shape_.first_row), ones_[i].column);
        });
        ones_ = {};
        ones_.shrink_to_fit();
        const bool all = keeps_all_columns();
        sort_distinct(columns);
        if (all) {
            columns.resize(shape_.columns);
            std::iota(columns.begin(), columns.end(), 0);
        }
        rows.finish(options, [&](std::span<std::uint32_t> run) {
            for (std::uint32_t& index : run.first(all ? 0 : run.size())) {
                index = static_cast<std::uint32_t>(std::ranges::lower_bound(columns, index) - columns.begin());
            }
        });
        Dataset data{{Trusted{}, columns.size(), std::move(rows.offsets), std::move(rows.indices)}};
        for (std::uint32_t& column : columns) {
            ++column;
        }
        data.items = Names(std::move(columns), {}, {});
        data.first_row = shape_.first_row;
        data.all_rows = shape_.rows;
        return data;
    }

private:
    struct Place {
        std::uint32_t row = 0;
        std::uint32_t column = 0;
    };
    struct Entry {
        Place place;
        std::uint64_t line : 63;
        std::uint64_t one : 1;
    };
    struct alignas(64) Batch {
        std::vector<Entry> entries;
    };

    /// A column costs four bytes, so far more columns than entries are left out unless they are used.
    [[nodiscard]] bool keeps_all_columns() const noexcept {
        return shape_.columns <= max_unused_size || shape_.columns - max_unused_size <= count_;
    }

    void parse_entry(const Record& record, Batch& batch) const {
        std::span<const std::string_view> cells = record.cells;
        if (cells[0].starts_with('%')) {
            return;
        }
        const std::size_t wanted = shape_.numbers + (shape_.array ? 0 : 2);
        if (cells.size() != wanted) {
            throw ParseError({plan_->source, record.line},
                             "this entry has " + count_of(cells.size(), "number") + ", where the banner calls for " +
                                 std::to_string(wanted) + "; correct the line or the banner");
        }
        Entry entry{{}, 0, shape_.numbers == 0};
        entry.line = record.line & (~std::uint64_t{0} >> 1U);
        if (!shape_.array) {
            entry.place = {index(cells[0], shape_.rows, "row", record),
                           index(cells[1], shape_.columns, "column", record)};
        }
        for (const std::string_view number : cells.last(shape_.numbers)) {
            entry.one = is_nonzero(number, record) || entry.one;
        }
        batch.entries.push_back(entry);
    }

    [[nodiscard]] std::uint32_t index(std::string_view cell, std::uint64_t size, const char* what,
                                      const Record& record) const {
        std::uint64_t number = small_number(cell);
        number = number != not_small ? number : whole_number(cell).value_or(0);
        if (number - 1 >= size) {
            const std::string cause = std::string("the ") + what + " " + quote(cell) + " is not from 1 to " +
                                      std::to_string(size) + "; correct it, or the line of sizes";
            is_number(cell) ? throw RangeError({plan_->source, record.line}, cause)
                            : throw ParseError({plan_->source, record.line}, cause);
        }
        return static_cast<std::uint32_t>(number - 1);
    }

    /// Goes by the digits, so that 1e-999 is not zero.
    [[nodiscard]] bool is_nonzero(std::string_view cell, const Record& record) const {
        if (const std::uint32_t small = small_number(cell); small != not_small) {
            return small != 0;
        }
        if (is_number(cell)) {
            const auto decides = [](char byte) { return byte > '0'; };  // A digit, or the start of the exponent.
            const auto* const first = std::find_if(cell.begin(), cell.end(), decides);
            return first != cell.end() && is_digit(*first);
        }
        const std::string word = lowered(cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0));
        if (word != "inf" && word != "infinity" && word != "nan") {
            throw ParseError({plan_->source, record.line}, quote(cell) + " is not a number; correct it");
        }
        return true;
    }

    void keep(const Batch& batch, double share) {
        const bool whole = shape_.first_row == 0 && shape_.end_row >= shape_.rows;
        reserve_for(ones_, batch.entries.size() * (shape_.symmetric ? 2 : 1), whole && !shape_.array ? share : 0);
        for (const Entry& entry : batch.entries) {
            if (count_++ == shape_.entries) {
                throw ParseError({plan_->source, entry.line}, "this is one more than the " +
                                                                  std::to_string(shape_.entries) +
                                                                  " entries declared; correct the line of sizes");
            }
            const Place place = shape_.array ? next_in_array() : entry.place;
            if (entry.one) {
                keep_one(place);
                if (shape_.symmetric && place.row != place.column) {
                    keep_one({place.column, place.row});
                }
            }
        }
    }

    void keep_one(Place place) {
        if (place.row >= shape_.first_row && place.row < shape_.end_row) {
            ones_.push_back(place);
        }
    }

    /// An array runs down its columns; if symmetric, from the diagonal, or if skew-symmetric from below it.
    Place next_in_array() noexcept {
        const Place place = next_;
        if (++next_.row == shape_.rows) {
            ++next_.column;
            next_.row = shape_.symmetric ? next_.column + (shape_.skew ? 1 : 0) : 0;
        }
        return place;
    }

    const ReadPlan* plan_;
    MarketShape shape_;
    Place next_;
    std::uint64_t count_ = 0;
    std::vector<Place> ones_;
};

}  // namespace catmotif::detail
