#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/io/dataset.hpp>
#include <catmotif/io/detail/market_reader.hpp>
#include <catmotif/io/detail/open_text.hpp>
#include <catmotif/io/detail/row_collector.hpp>

namespace catmotif {

namespace detail {

[[nodiscard]] inline Dataset described(Dataset data, const ReadPlan& plan, const ShortRows& short_rows = {}) {
    data.options = plan.options;
    data.note =
        plan.describe() + "; " + count_of(data.all_rows, "row") + ", " + count_of(data.matrix.columns(), "column");
    add_doubt(data.warnings, doubt_short_rows(plan, short_rows, data.all_rows, data.items));
    return data;
}

[[nodiscard]] inline Dataset read_records(OpenText text, const ReadOptions& options) {
    if (text.plan.format == Format::matrix_market) {
        MarketReader entries(text.plan);
        entries.read(text.blocks, options);
        std::vector<std::uint32_t> used = entries.used_columns();
        return described(std::move(entries).finish(std::move(used), options), text.plan);
    }
    RowCollector rows;
    rows.read(text.blocks, text.plan, options);
    Dataset data = std::move(rows).finish(text.plan, options);
    const ShortRows short_rows = count_short_rows(data.matrix.offsets());
    return described(std::move(data), text.plan, short_rows);
}

}  // namespace detail

/// Reads any source of bytes as `read_matrix` reads a file. `name` is for messages.
[[nodiscard]] inline Dataset read_matrix(std::unique_ptr<ByteSource> source, const std::string& name,
                                         const ReadOptions& options = {}) {
    return detail::read_records(detail::open_text(std::move(source), name, options, detail::Purpose::matrix), options);
}

/// Reads a file, or `-` for standard input: baskets, a one-hot table, a table, pairs, ARFF, SPMF or Matrix Market.
/// What `options` leave open is found out from the first 1,000 lines. Time and memory are linear in the file's size.
/// Throws ArgumentError for options that do not fit the file, a DataError that names the line, or Cancelled.
[[nodiscard]] inline Dataset read_matrix(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return read_matrix(std::make_unique<FileSource>(path), source_name(path), options);
}

/// Reads text in memory as `read_matrix` reads a file.
[[nodiscard]] inline Dataset parse_matrix(std::string_view text, const ReadOptions& options = {}) {
    return read_matrix(std::make_unique<MemorySource>(text), "text", options);
}

}  // namespace catmotif
