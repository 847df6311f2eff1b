#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/markdown.hpp>
#include <catmotif/io/detail/record_parser.hpp>

namespace catmotif::detail {

/// How many lines decide how a file is read. Long lines stop it sooner, at `sample_bytes`.
inline constexpr std::size_t sample_lines = 1000;
inline constexpr std::size_t sample_bytes = std::size_t{2} << 20U;
inline constexpr std::size_t most_titles = 10;

/// The first lines that a reader holds, not taken. Once there are `least`, a moment's silence ends them.
struct FirstLines {
    std::string_view text{};
    std::size_t count = 0;  ///< Blank lines aside.
    bool hurried = false;
    bool last = false;  ///< No data follows.

    /// If the data is `fenced`, throws ParseError for text after the closing fence.
    FirstLines(BlockReader& reader, std::size_t least, bool fenced) {
        constexpr std::size_t fewest = 3;
        reader.take_feed();
        std::size_t end = 0;
        for (std::size_t at = 0; count < sample_lines && at < (count < fewest ? 2 * max_line_bytes : sample_bytes);) {
            const std::optional<std::string_view> line = reader.peek_line(at, count < least && !last);
            if (!line) {
                last = last || reader.ended();
                hurried = !last;
                break;
            }
            const bool blank = line->find_first_not_of(" \t,;|") == std::string_view::npos;
            if (last && !blank) {
                throw ParseError({reader.name()}, "text follows the Markdown code fence that ends the data, such as " +
                                                      quote(*line) + "; save the data alone");
            }
            last = last || (fenced && is_fence(*line));
            end = last ? end : at;
            count += blank || last ? 0U : 1U;
        }
        text = reader.held().substr(0, end);
    }
};

[[nodiscard]] inline TextBlock block_of(std::string_view text, std::uint64_t line) {
    TextBlock block{std::vector<char>(text.size() + window_bytes), 0, line};
    block.seal(text.copy(block.bytes.data(), text.size()));
    return block;
}

/// One record of a sample.
struct SampleRow {
    std::span<std::string_view> cells{};
    std::uint64_t line = 0;
    std::size_t end = 0;  ///< Just past it in the sample's text.

    /// A cell, which is empty past the end of the line.
    [[nodiscard]] std::string_view operator[](std::size_t column) const noexcept {
        return column < cells.size() ? cells[column] : std::string_view("________").substr(0, 0);
    }
    /// The cells up to the last that has a value.
    [[nodiscard]] std::size_t extent() const noexcept {
        std::size_t count = cells.size();
        while (count != 0 && cells[count - 1].empty()) {
            --count;
        }
        return count;
    }
    [[nodiscard]] std::size_t values() const noexcept {
        return cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), std::string_view()));
    }
};

using SampleRows = std::span<const SampleRow>;

/// The records of a file's first lines under one separator, as far as they are well formed.
class Sample {
public:
    Sample(std::string_view text, const BlockReader& reader, char separator, InstructionSet instruction_set)
        : block_(block_of(text, reader.line())) {
        const auto keep = [&](const Record& record) {
            cells_.emplace_back(record.cells.begin(), record.cells.end());
            rows_.push_back({cells_.back(), record.line, static_cast<std::size_t>(record.end - block_.bytes.data())});
        };
        try {
            CellSplitter(reader.name(), separator, instruction_set).split(block_, keep);
        } catch (const DataError&) {
            fault_ = std::current_exception();  // The sample may end inside quotes. A true fault is met again.
        }
    }
    Sample(const Sample&) = delete;
    Sample& operator=(const Sample&) = delete;
    ~Sample() = default;

    [[nodiscard]] SampleRows rows() const noexcept { return rows_; }
    [[nodiscard]] const std::exception_ptr& fault() const noexcept { return fault_; }

private:
    TextBlock block_;
    std::vector<std::vector<std::string_view>> cells_;
    std::vector<SampleRow> rows_;
    std::exception_ptr fault_;
};

/// How many of the first rows could be titles: one-cell lines above a wider one, with a blank line among or after
/// them unless a header is `certain`.
[[nodiscard]] inline std::size_t count_titles(SampleRows rows, bool certain) noexcept {
    bool spaced = false;
    for (std::size_t i = 0; i < rows.size() && i <= most_titles; ++i) {
        // pandas leaves the cell above its index empty, so its header for one column has one value.
        const bool indexed = i + 1 < rows.size() && rows[i].cells.size() == 2 && rows[i][0].empty() &&
                             rows[i + 1].values() == 2 && rows[i + 1].line == rows[i].line + 1;
        if (rows[i].values() > 1 || indexed) {
            return spaced || certain ? i : 0;
        }
        spaced = spaced || (i + 1 < rows.size() && rows[i + 1].line > rows[i].line + 1);
    }
    return 0;
}

/// The commonest number of cells in a row, the larger on a tie, and how many rows have it.
struct UsualWidth {
    std::size_t cells = 0;
    std::size_t rows = 0;

    explicit UsualWidth(SampleRows sample) {
        std::vector<std::size_t> counts;
        for (const SampleRow& row : sample) {
            counts.resize(std::max(counts.size(), row.cells.size() + 1));
            const std::size_t count = ++counts[row.cells.size()];
            if (count > rows || (count == rows && row.cells.size() > cells)) {
                cells = row.cells.size();
                rows = count;
            }
        }
    }
};

}  // namespace catmotif::detail
