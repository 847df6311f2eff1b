#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/model_file.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/decompose/decomposition.hpp>
#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/distinct_rows.hpp>
#include <catmotif/matrix/row_kernels.hpp>
#include <catmotif/model/sequence_coder.hpp>
#include <catmotif/model/set_blocks.hpp>

// The sections that hold a decomposition and its rows. docs/results.md gives the method.

namespace catmotif {

/// How a model is packed or unpacked. Its bytes depend on none of this.
struct PackingOptions {
    int threads = 0;
    InstructionSet instruction_set{};
    ProgressCallback progress{};
};

namespace detail {

/// The matrix whose row i is row `picks[i]` of `rows`.
[[nodiscard]] inline SparseMatrix<> pick_rows(const SparseMatrix<>& rows, std::span<const Id> picks,
                                              std::size_t workers) {
    std::vector<std::size_t> offsets(picks.size() + 1);
    for (std::size_t i = 0; i < picks.size(); ++i) {
        offsets[i + 1] = offsets[i] + rows.row(picks[i]).size();
    }
    std::vector<Id> indices(offsets.back());
    parallel_blocks(picks.size(), 16384, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t i = begin; i < end; ++i) {
            std::ranges::copy(rows.row(picks[i]), indices.data() + offsets[i]);
        }
    });
    return {Trusted{}, rows.columns(), std::move(offsets), std::move(indices)};
}

/// Replaces each id of `sets` by its entry in `numbers`, and sorts each set.
inline void renumber_sets(RowList& sets, std::span<const Id> numbers, const PackingOptions& options) {
    const InstructionSet instructions = resolve(options.instruction_set);
    parallel_blocks(sets.rows(), 4096, worker_count(options.threads),
                    [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (std::size_t set = begin; set < end; ++set) {
                            for (Id& id : sets.writable(set)) {
                                id = numbers[id];
                            }
                            sort_row(sets.writable(set), instructions);
                        }
                    });
}

/// All of a decomposition but its labels and the patterns' columns.
struct PackedGroups {
    /// The columns in use, from the commonest down. Sets hold ranks in this list, which puts columns that come
    /// together side by side and makes the gaps between them easy to predict.
    std::vector<Id> ranking{};
    std::vector<Weight> weights{};
    std::vector<Hierarchy::Node> parents{};

    template <RangeCoder Coder>
    void code(Coder& coder, std::size_t columns) {
        ContextCoder contexts(coder, ranking.size() + parents.size());
        code_columns(contexts, ranking, columns);
        code_numbers(contexts, weights);
        code_numbers(contexts, parents);
    }
};

/// The order of the rows. Without `copies`, `labels` has one entry for each row; with it, one for each distinct row.
struct PackedOrder {
    std::vector<Label> labels{};
    std::vector<Id> copies{};
    std::vector<Weight> weights{};

    /// Returns the number of distinct rows.
    template <RangeCoder Coder>
    std::size_t code(Coder& coder, std::size_t patterns) {
        ContextCoder contexts(coder, patterns + weights.size());
        code_labels(contexts, labels, patterns);
        code_numbers(contexts, weights);
        return code_copies(contexts, copies);
    }
};

/// Numbers the distinct pairs of a row and its label in `order`, and returns the first row of each.
[[nodiscard]] inline std::vector<Id> collapse_labelled(const SparseMatrix<>& rows, std::span<const Label> labels,
                                                       std::size_t workers, PackedOrder& order) {
    const RowCopies copies = find_copies(rows, workers);
    std::vector<Id> firsts;
    order.copies.resize(rows.rows());
    for (Id row = 0; row < rows.rows(); ++row) {
        const Id first = copies.first_of[copies.distinct_of[row]];
        if (first != row && labels[first] == labels[row]) {
            order.copies[row] = order.copies[first];
        } else {
            order.copies[row] = static_cast<Id>(firsts.size());
            firsts.push_back(row);
            order.labels.push_back(labels[row]);
        }
    }
    order.weights.assign(rows.weights().begin(), rows.weights().end());
    return firsts;
}

/// Writes a decomposition, and with `rows` all that is needed to give those back.
inline void write_decomposition(ModelWriter& model, const Decomposition<>& result, const SparseMatrix<>* rows,
                                const PackingOptions& options) {
    const std::size_t workers = worker_count(options.threads);
    const SparseMatrix<>& given = result.patterns();
    static_cast<void>(checked_cast<Id>(result.labels().size() + 2, "the number of rows"));
    PackedOrder order;
    std::vector<Id> firsts;
    if (rows != nullptr) {
        firsts = collapse_labelled(*rows, result.labels(), workers, order);
    } else {
        order.labels.assign(result.labels().begin(), result.labels().end());
    }

    ColumnCodes<Id> codes(given.columns(), given.ones() + (rows != nullptr ? rows->ones() : 0));
    std::vector<std::uint64_t> counts;
    const auto add = [&](RowList& sets, std::span<const Id> row) {
        for (const Id column : row) {
            const Id code = sets.ids.emplace_back(codes.add(column));
            ++(code == counts.size() ? counts.emplace_back() : counts[code]);
        }
        sets.close();
    };
    RowList patterns;
    RowList distinct;
    for (std::size_t pattern = 0; pattern < given.rows(); ++pattern) {
        add(patterns, given.row(pattern));
    }
    for (const Id first : firsts) {
        add(distinct, rows->row(first));
    }
    const std::span<const Hierarchy::Node> parents = result.hierarchy().parents();
    PackedGroups groups{order_by(counts, Direction::falling),
                        {given.weights().begin(), given.weights().end()},
                        {parents.begin(), parents.end()}};
    const std::vector<Id> ranks = inverse_order(groups.ranking);
    renumber_sets(patterns, ranks, options);
    renumber_sets(distinct, ranks, options);
    const std::vector<Id> originals = std::move(codes).originals();
    for (Id& column : groups.ranking) {
        column = originals[column];
    }

    ByteWriter& head = model.section("PATT");
    head.number(given.columns());
    head.number(given.rows());
    head.real(result.radius());
    head.number(result.errors());
    ByteWriter& labels = model.section("ORDR");
    parallel_for(2, workers, [&](std::size_t part, std::size_t) {
        RangeEncoder encoder;
        if (part == 0) {
            groups.code(encoder, given.columns());
        } else {
            order.code(encoder, given.rows());
        }
        (part == 0 ? head : labels).text(std::move(encoder).finish());
    });
    const auto none = [](std::size_t) { return std::span<const Id>(); };
    write_sets(head, patterns, {ranks.size(), none, workers, &options.progress});
    if (rows != nullptr) {
        const auto pattern_of = [&](std::size_t row) { return patterns.row(order.labels[row]); };
        write_sets(model.section("ROWS"), distinct, {ranks.size(), pattern_of, workers, &options.progress});
    }
}

/// Reads what `write_decomposition` wrote: the patterns, and with `labelled` the labels and any rows.
[[nodiscard]] inline Decomposition<> read_decomposition(ModelReader& model, bool labelled,
                                                        std::optional<SparseMatrix<>>& rows,
                                                        const PackingOptions& options) {
    const std::size_t workers = worker_count(options.threads);
    ByteReader head = model.section("PATT");
    ByteReader labels = model.section("ORDR");
    const std::optional<ByteReader> mismatches = model.find("ROWS");
    const std::size_t columns = head.number(std::uint64_t{no_id} + 1);
    const std::size_t count = head.number(no_id);
    const Fit fit{.radius = head.real(), .errors = head.number()};
    ByteReader::require(fit.radius >= 0, "its radius is below 0");
    PackedGroups groups;
    RangeDecoder group_decoder(head.text());
    groups.code(group_decoder, columns);
    Hierarchy hierarchy(count, std::move(groups.parents));

    const auto none = [](std::size_t) { return std::span<const Id>(); };
    const RowList patterns = read_sets(head, count, {groups.ranking.size(), none, workers, &options.progress});
    const auto as_matrix = [&](RowList sets, std::vector<Weight> weights) {
        renumber_sets(sets, groups.ranking, options);
        return SparseMatrix<>(columns, std::move(sets.offsets), std::move(sets.ids), std::move(weights));
    };
    std::vector<Id> sorted = groups.ranking;
    radix_sort(sorted, [](Id column) { return column; });
    ByteReader::require(std::ranges::adjacent_find(sorted) == sorted.end(), "a column stands twice");

    PackedOrder order;
    if (labelled) {
        RangeDecoder decoder(labels.text());
        labels.finish();
        const std::size_t distinct = order.code(decoder, count);
        ByteReader::require(distinct == (mismatches ? order.labels.size() : 0), "its rows and labels differ in number");
    }
    if (labelled && mismatches) {
        const auto pattern_of = [&](std::size_t row) { return patterns.row(order.labels[row]); };
        RowList distinct = read_sets(*mismatches, order.labels.size(),
                                     {groups.ranking.size(), pattern_of, workers, &options.progress});
        rows = pick_rows(as_matrix(std::move(distinct), {}), order.copies, workers);
        rows->set_weights(std::move(order.weights));
        for (Id& copy : order.copies) {
            copy = order.labels[copy];
        }
        order.labels = std::move(order.copies);
    }
    return {as_matrix(patterns, std::move(groups.weights)), std::move(order.labels), std::move(hierarchy), fit};
}

}  // namespace detail
}  // namespace catmotif
