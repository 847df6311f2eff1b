#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/io/detail/block_reader.hpp>

namespace catmotif::detail {

/// The cells of one line, without quotes or the blanks around them. Eight bytes are readable from the start of each.
struct Record {
    std::span<std::string_view> cells{};
    std::uint64_t line = 0;
    const char* end = nullptr;                ///< Just past its line end.
    std::span<const std::uint32_t> listed{};  ///< If not empty, the only columns that may be other than 0.
};

using RecordSink = FunctionRef<void(Record&)>;

[[noreturn, gnu::cold]] inline void refuse_binary(Location where) {
    throw ParseError(std::move(where), "this is binary data, not text; export or unpack it as CSV or plain text");
}

/// Splits delimited text by RFC 4180, with any line ends. Lines that hold no value are dropped.
class CellSplitter {
public:
    /// A line that has one of the `refused` separators is a fault.
    CellSplitter(std::string source, char separator, InstructionSet instruction_set, bool quotes = true,
                 std::string refused = {})
        : source_(std::move(source)),
          separator_(separator),
          quotes_(quotes),
          refused_(std::move(refused)),
          instruction_set_(resolve(instruction_set)) {}

    /// Rewrites quoted cells where they stand. Throws ParseError or LimitError, after the records before the fault.
    void split(TextBlock& block, RecordSink sink) {
        text_ = block.bytes.data();
        line_ = record_line_ = block.line;
        opening_ = nullptr;
        paired_ = nullptr;
        dispatch(instruction_set_, [&](auto isa) CATMOTIF_KERNEL { scan(isa, text_ + block.size, sink); });
        if (opening_ != nullptr) {
            refuse_open_quote({source_, opening_line_});
        }
    }

private:
    /// Cuts at separators in a tight loop, and leaves it only for a stop: a line end, a quote, or a byte that may be
    /// refused.
    template <class Isa>
    CATMOTIF_KERNEL void scan(Isa isa, const char* end, RecordSink sink) {
        const char separator = separator_;
        const std::string_view refused = refused_;
        const std::size_t keep_empty = separator == ' ' ? 0 : 1;
        const char* start = text_;
        std::size_t count = 0;
        std::uint64_t untidy = 0;
        for (char* window = text_; window < end; window += window_bytes) {
            if (count + window_bytes >= cells_.size()) {
                grow(count);
            }
            std::string_view* const cells = cells_.data();
            const auto cut = [&](const char* at) CATMOTIF_KERNEL {
                const auto size = static_cast<std::size_t>(at - start);
                cells[count] = {start, size};
                count += keep_empty | (size != 0 ? 1U : 0U);
                start = at + 1;
            };
            std::uint64_t blanks = equal_mask(isa, window, ' ') | equal_mask(isa, window, '\t');
            std::uint64_t cuts = keep_empty == 0 ? blanks : equal_mask(isa, window, separator);
            cuts &= first_bits(static_cast<std::size_t>(end - window));
            blanks &= ~cuts;
            std::uint64_t stops = equal_mask(isa, window, '\n') | equal_mask(isa, window, '\r') |
                                  equal_mask(isa, window, '"') | equal_mask(isa, window, '\0');
            for (const char other : refused) {
                stops |= equal_mask(isa, window, other) & first_bits(static_cast<std::size_t>(end - window));
            }
            for (;; stops &= stops - 1) {
                const std::uint64_t before = below_lowest(stops);
                for (std::uint64_t due = opening_ == nullptr ? cuts & before : 0; due != 0; due &= due - 1) {
                    cut(window + __builtin_ctzll(due));
                }
                cuts &= ~before;
                untidy |= blanks & before;
                blanks &= ~before;
                if (stops == 0) {
                    break;
                }
                char* at = window + __builtin_ctzll(stops);
                if (*at == '"') {
                    pass_quote(at);
                    untidy = 1;
                    continue;
                }
                if (!is_line_end(*at)) {
                    check_stray(at, count != 0 || at != start);
                    continue;
                }
                line_ += at[0] == '\r' && at[1] == '\n' ? 0 : 1;
                if (opening_ == nullptr) {
                    cut(at);
                    end_record({cells, std::exchange(count, 0)}, std::exchange(untidy, 0) != 0, at + 1, sink);
                }
            }
        }
    }

    CATMOTIF_KERNEL void end_record(std::span<std::string_view> cells, bool untidy, const char* end, RecordSink sink) {
        if (!cells.empty() && cells[0].starts_with(utf8_mark)) [[unlikely]] {
            cells[0].remove_prefix(utf8_mark.size());  // Where files were joined.
        }
        if (untidy) {
            for (std::string_view& cell : cells) {
                cell = trimmed(cell);
            }
        }
        for (const std::string_view& cell : cells) {
            if (!cell.empty()) {
                Record record{cells, record_line_, end};
                sink(record);
                break;
            }
        }
        record_line_ = line_;
    }

    [[gnu::noinline]] void check_stray(const char* at, bool follows_value) const {
        if (*at == '\0') {
            refuse_binary({source_, line_});
        }
        // A tab at either end of a line may be a stray blank.
        if (*at != '\t' || (follows_value && !is_blank(at[1]) && !is_line_end(at[1]))) {
            const std::string name = separator_name(*at);
            throw ParseError(
                {source_, line_},
                "this line has a " + name +
                    ", but the first lines have none, and were read as space-separated; give --separator " + name +
                    " or --separator space");
        }
    }

    CATMOTIF_KERNEL void pass_quote(char* at) {
        if (opening_ == nullptr) {
            opening_ = quotes_ && starts_cell(text_, at, separator_) ? at : nullptr;
            opening_line_ = line_;
            paired_ = nullptr;
        } else if (at != paired_ && at[1] == '"') {
            paired_ = at + 1;
        } else if (at != paired_) {
            if (paired_ == nullptr && (at[1] == separator_ || is_line_end(at[1]))) {
                *opening_ = *at = ' ';  // Trimming removes them.
            } else {
                close_quote(at);
            }
            opening_ = nullptr;
        }
    }

    [[gnu::noinline]] void close_quote(char* closing) {
        const char* after = closing + 1;
        while (!separates(*after, separator_) && is_blank(*after)) {
            ++after;
        }
        const auto ends_cell = [&](char byte) { return separates(byte, separator_) || is_line_end(byte); };
        if (!ends_cell(*after)) {
            // `"Best" tea` is plain text. But if the quotes hide a cell's end, one of them has lost its partner.
            if (std::any_of(opening_, closing, ends_cell)) {
                throw ParseError({source_, opening_line_},
                                 "a quote opens here and is not closed at the end of a cell; close it, and write a "
                                 "quote within quotes twice");
            }
            return;
        }
        char* out = opening_;
        for (const char* in = opening_ + 1; in < closing; in += *in == '"' ? 2 : 1) {
            *out++ = *in;
        }
        std::fill(out, closing + 1, ' ');
    }

    [[gnu::noinline]] void grow(std::size_t count) {
        if (count > max_line_cells) {
            throw LimitError({source_, record_line_}, "this line has more than the limit of " +
                                                          std::to_string(max_line_cells) +
                                                          " cells; check that the file has one row on each line");
        }
        cells_.resize(std::min(2 * count, max_line_cells) + 2 * window_bytes);
    }

    std::string source_;
    char separator_;
    bool quotes_;
    std::string refused_;
    InstructionSet instruction_set_;
    std::vector<std::string_view> cells_;
    char* text_ = nullptr;
    std::uint64_t line_ = 0;
    std::uint64_t record_line_ = 0;
    char* opening_ = nullptr;  // The quote that is open.
    std::uint64_t opening_line_ = 0;
    const char* paired_ = nullptr;  // The second of the last "" within it.
};

}  // namespace catmotif::detail
