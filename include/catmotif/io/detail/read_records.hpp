#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <catmotif/io/dataset.hpp>
#include <catmotif/io/detail/market_reader.hpp>
#include <catmotif/io/detail/open_text.hpp>
#include <catmotif/io/detail/row_collector.hpp>

namespace catmotif::detail {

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

}  // namespace catmotif::detail
