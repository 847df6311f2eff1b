#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/matrix/distinct_rows.hpp>
#include <catmotif/matrix/row_copies.hpp>
#include <catmotif/matrix/row_sort.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/mask_table.hpp>
#include <catmotif/mining/options.hpp>

namespace catmotif::detail {

/// What is left of a matrix for mining: its frequent items as ranks, with equal rows mostly merged and no empty row.
struct RankedRows {
    ItemOrder order;
    ListTable table;  ///< Not yet indexed.
};

/// Makes the order of the items in use, from them and their counts.
using OrderOfItems = FunctionRef<ItemOrder(std::span<const Item>, std::span<const Weight>)>;

/// Ranks rows whose columns are few enough to index an array. Each pass over their ones is shared among the workers.
template <IndexType Index>
class RowRanker {
public:
    using Rows = FunctionRef<std::span<const Index>(std::size_t)>;

    RowRanker(std::size_t rows, Rows row, std::span<const Weight> weights, const MiningOptions& options)
        : rows_(rows),
          row_(row),
          weights_(weights),
          workers_(worker_count(options.threads)),
          set_(resolve(options.instruction_set)) {}

    /// `names` has the item of each column, or is empty where columns are items.
    [[nodiscard]] RankedRows rank(std::size_t columns, std::size_t ones, std::span<const Item> names,
                                  OrderOfItems order_of) {
        std::vector<Id> used;
        std::vector<Item> items;
        std::vector<Weight> counts = count_columns(columns, ones);
        for (Id column = 0; column < columns; ++column) {
            if (counts[column] != 0) {
                counts[used.size()] = counts[column];
                used.push_back(column);
                items.push_back(names.empty() ? column : names[column]);
            }
        }
        ItemOrder order = order_of(items, std::span(counts).first(used.size()));
        ranks_.resize(columns);
        for (std::size_t at = 0; at < used.size(); ++at) {
            ranks_[used[at]] = order.rank(items[at]);
        }
        ListTable table = order.size() <= MaskTable::max_width ? merge_as_masks() : merge_as_lists();
        return {std::move(order), std::move(table)};
    }

private:
    static constexpr std::size_t block = 1024;

    [[nodiscard]] Weight weight(std::size_t row) const noexcept { return weights_.empty() ? 1 : weights_[row]; }

    [[nodiscard]] std::vector<Weight> count_columns(std::size_t columns, std::size_t ones) const {
        std::vector<std::vector<Weight>> parts(std::clamp<std::size_t>(ones / (4 * columns + 8192), 1, workers_));
        parallel_for(parts.size(), workers_, [&](std::size_t part, std::size_t /*worker*/) {
            parts[part].resize(columns);
            Weight* const counts = parts[part].data();
            const std::size_t end = rows_ * (part + 1) / parts.size();
            for (std::size_t row = rows_ * part / parts.size(); row < end; ++row) {
                const Weight more = weight(row);
                for (const Index column : row_(row)) {
                    counts[column] += more;
                }
            }
        });
        for (const std::vector<Weight>& part : std::span(parts).subspan(1)) {
            std::transform(part.begin(), part.end(), parts[0].begin(), parts[0].begin(), std::plus<>());
        }
        return std::move(parts[0]);
    }

    /// With few frequent items a row is one word, and rows that differ only in other items merge as well.
    [[nodiscard]] ListTable merge_as_masks() const {
        constexpr std::size_t at_once = 16 * block;
        std::vector<std::uint64_t> bits(ranks_.size());
        std::transform(ranks_.begin(), ranks_.end(), bits.begin(),
                       [](Id rank) { return rank == no_id ? 0 : bit_at(rank); });
        std::vector<std::vector<MaskTable::Row>> parts(divide_up(rows_, at_once));
        parallel_blocks(rows_, at_once, workers_, [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
            MaskTable masks;
            MaskTable::Row* out = masks.reset(end - begin);
            for (std::size_t row = begin; row < end; ++row) {
                std::uint64_t mask = 0;
                for (const Index column : row_(row)) {
                    mask |= bits[static_cast<std::size_t>(column)];
                }
                *out++ = {mask, weight(row)};
            }
            std::vector<Id> slots;
            masks.merge(slots, MaskTable::max_width);
            parts[begin / at_once].assign(masks.rows().begin(), masks.rows().end());
        });
        MaskTable all;
        for (const std::vector<MaskTable::Row>& part : parts) {
            all.append(part);
        }
        std::vector<Id> slots;
        all.merge(slots, MaskTable::max_width);
        const std::span<const MaskTable::Row> rows = all.rows();
        return make_table(
            rows.size(), [&](std::size_t row) { return rows[row].weight; },
            [&](std::size_t row) { return static_cast<std::size_t>(std::popcount(rows[row].mask)); },
            [&](std::size_t row, std::span<Id> ranks) {
                std::uint64_t rest = rows[row].mask;
                for (Id& rank : ranks) {
                    rank = static_cast<Id>(std::countr_zero(rest));
                    rest &= rest - 1;
                }
            });
    }

    [[nodiscard]] ListTable merge_as_lists() const {
        const RowCopies copies = find_copies(
            rows_, [&](std::size_t row) { return std::as_bytes(row_(row)); }, workers_);
        std::vector<Weight> weights(copies.first_of.size());
        for (std::size_t row = 0; row < rows_; ++row) {
            weights[copies.distinct_of[row]] += weight(row);
        }
        const Id* const rank_of = ranks_.data();
        return make_table(
            weights.size(), [&](std::size_t row) { return weights[row]; },
            [&](std::size_t row) {
                std::size_t length = 0;
                for (const Index column : row_(copies.first_of[row])) {
                    length += static_cast<std::size_t>(rank_of[column] != no_id);
                }
                return length;
            },
            [&](std::size_t row, std::span<Id> ranks) {
                const Index* column = row_(copies.first_of[row]).data();
                for (std::size_t at = 0; at < ranks.size(); ++column) {
                    ranks[at] = rank_of[*column];
                    at += static_cast<std::size_t>(rank_of[*column] != no_id);
                }
                sort_row(ranks, set_);
            });
    }

    /// The rows that are not empty. Their lengths come first, so that each is written in its place.
    template <class WeightOf, class LengthOf, class Fill>
    [[nodiscard]] ListTable make_table(std::size_t rows, WeightOf weight_of, LengthOf length_of, Fill fill) const {
        std::vector<Id> sources(checked_cast<Id>(rows, "the number of rows"));
        parallel_blocks(rows, block, workers_, [&](std::size_t row, std::size_t end, std::size_t /*worker*/) {
            for (; row < end; ++row) {
                sources[row] = static_cast<Id>(length_of(row));
            }
        });
        ListTable table;
        table.rows.offsets.reserve(rows + 1);
        table.weights.reserve(rows);
        for (Id row = 0; row < rows; ++row) {
            if (const Id length = sources[row]; length != 0) {
                sources[table.weights.size()] = row;
                table.rows.offsets.push_back(table.rows.offsets.back() + length);
                table.weights.push_back(weight_of(row));
            }
        }
        table.rows.ids.resize(table.ones() + ListTable::block);
        parallel_blocks(table.weights.size(), block, workers_, [&](std::size_t row, std::size_t end, std::size_t) {
            for (; row < end; ++row) {
                fill(sources[row], table.rows.writable(row));
            }
        });
        return table;
    }

    std::size_t rows_;
    Rows row_;
    std::span<const Weight> weights_;
    std::size_t workers_;
    InstructionSet set_;
    std::vector<Id> ranks_;  // For each column in use; `no_id` where it is not frequent.
};

/// Costs O(ones). The sum of the weights must have been checked.
template <BinaryMatrix Matrix>
[[nodiscard]] RankedRows rank_rows(const Matrix& given, const MiningOptions& options, OrderOfItems order_of) {
    const auto& matrix = contiguous(given);
    check_weights(matrix.weights(), matrix.rows());
    std::size_t ones = 0;
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        ones += matrix.row(row).size();
    }
    if (is_narrow(matrix.columns(), ones)) {
        const auto row = [&](std::size_t at) { return matrix.row(at); };
        return RowRanker<typename Matrix::Index>(matrix.rows(), row, matrix.weights(), options)
            .rank(matrix.columns(), ones, {}, order_of);
    }
    const auto distinct = distinct_rows(matrix, worker_count(options.threads));
    const WeightedRows& rows = distinct.rows;
    const auto row = [&](std::size_t at) { return rows.list.row(at); };
    const std::vector<Item> names = distinct.originals.template list<Item>();
    return RowRanker<Id>(rows.list.rows(), row, rows.weights, options)
        .rank(rows.columns, rows.list.ids.size(), names, order_of);
}

template <BinaryMatrix Matrix>
[[nodiscard]] RankedRows rank_rows(const Matrix& matrix, const MiningOptions& options) {
    const Weight total = total_weight(matrix);
    const Weight min_count = options.least_count(total);
    return rank_rows(matrix, options, [&](std::span<const Item> items, std::span<const Weight> counts) {
        return ItemOrder(items, counts, total, min_count);
    });
}

}  // namespace catmotif::detail
