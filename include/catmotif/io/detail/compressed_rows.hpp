#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/buckets.hpp>
#include <catmotif/core/cpu.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/io/detail/growth.hpp>
#include <catmotif/io/read_options.hpp>
#include <catmotif/matrix/row_sort.hpp>

namespace catmotif::detail {

/// Rows of codes in any order and with repeats, on their way to a SparseMatrix.
struct CompressedRows {
    std::vector<std::size_t> offsets{0};
    std::vector<std::uint32_t> indices{};

    [[nodiscard]] std::size_t rows() const noexcept { return offsets.size() - 1; }

    /// Passes runs of indices through `renumber`, then sorts each row and drops its repeats.
    void finish(const ReadOptions& options, FunctionRef<void(std::span<std::uint32_t>)> renumber) {
        constexpr std::size_t ones_per_task = 1U << 15U;
        const InstructionSet instruction_set = resolve(options.instruction_set);
        const std::size_t workers = workers_for(indices.size() / 4, worker_count(options.threads));
        std::atomic<bool> repeats = false;
        parallel_blocks(indices.size(), ones_per_task, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
            // A task has the rows that start in its range.
            const std::span<const std::size_t> starts(std::lower_bound(offsets.begin(), offsets.end(), begin),
                                                      std::lower_bound(offsets.begin(), offsets.end(), end) + 1);
            renumber({indices.data() + starts.front(), indices.data() + starts.back()});
            if (sort_rows(starts, instruction_set)) {
                repeats = true;
            }
        });
        if (repeats) {
            close_gaps();
        }
    }

private:
    static constexpr std::uint32_t gap = ~std::uint32_t{0};

    /// Returns whether it left gaps in place of repeats.
    bool sort_rows(std::span<const std::size_t> starts, InstructionSet set) {
        std::uint32_t* const all = indices.data();
        // One pass with no branch shows that all is in order: the only falls are those between rows.
        std::size_t falls = 0;
        for (std::size_t at = starts.front() + 1; at < starts.back(); ++at) {
            falls += all[at] <= all[at - 1] ? 1U : 0U;
        }
        for (std::size_t i = 1; i + 1 < starts.size(); ++i) {
            const std::size_t at = starts[i];
            falls -= at != starts[i - 1] && at != starts.back() && all[at] <= all[at - 1] ? 1U : 0U;
        }
        bool gaps = false;
        for (std::size_t i = 0; falls != 0 && i + 1 < starts.size(); ++i) {
            const std::span<std::uint32_t> row(all + starts[i], all + starts[i + 1]);
            const std::span<std::uint32_t> spare = row.subspan(sort_row(row, set));
            std::fill(spare.begin(), spare.end(), gap);
            gaps = gaps || !spare.empty();
        }
        return gaps;
    }

    void close_gaps() {
        std::size_t kept = 0;
        std::size_t at = 0;
        for (std::size_t& end : offsets) {
            for (; at < end; ++at) {
                indices[kept] = indices[at];
                kept += indices[at] != gap ? 1U : 0U;
            }
            end = kept;
        }
        indices.resize(kept);
        if (kept < at / 2) {
            indices.shrink_to_fit();
        }
    }
};

/// Gathers `count` ones into `rows` rows. `one_at(i)` gives a row and an index.
template <std::invocable<std::size_t> OneAt>
[[nodiscard]] CompressedRows gather_rows(std::size_t rows, std::size_t count, std::size_t workers, OneAt one_at) {
    CompressedRows gathered;
    const Team team(workers);
    const auto measure = [&](std::size_t begin, std::size_t end, std::size_t* sizes) {
        for (; begin < end; ++begin) {
            ++sizes[one_at(begin).first];
        }
    };
    const auto place = [&](std::size_t begin, std::size_t end, std::size_t* ends) {
        constexpr std::size_t ahead = 16;
        for (std::uint32_t* const indices = gathered.indices.data(); end-- > begin;) {
            if (end >= begin + 2 * ahead) {
                const std::uint32_t far = one_at(end - 2 * ahead).first;
                const std::uint32_t near = one_at(end - ahead).first;
                prefetch_buckets({&far, 1}, {&near, 1}, ends, indices);
            }
            const auto [row, index] = one_at(end);
            indices[--ends[row]] = index;
        }
    };
    fill_buckets(
        {count, count, rows}, gathered.offsets, team, measure,
        [&](std::size_t ones) { resize_large(gathered.indices, ones, team); }, place);
    return gathered;
}

}  // namespace catmotif::detail
