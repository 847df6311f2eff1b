#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/model_file.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/decompose/decomposition.hpp>
#include <catmotif/matrix/distinct_rows.hpp>
#include <catmotif/model/ranked_sets.hpp>
#include <catmotif/model/sequence_coder.hpp>
#include <catmotif/model/set_blocks.hpp>

// The sections that hold a decomposition and its rows. docs/results.md gives the method.

namespace catmotif::detail {

/// The matrix whose row i is row `picks[i]` of `rows`.
[[nodiscard]] inline SparseMatrix<> pick_rows(const SparseMatrix<>& rows, std::span<const Id> picks,
                                              std::size_t workers) {
    RowList picked = select_rows(rows.offsets(), rows.indices(), picks, Team(workers));
    return {Trusted{}, rows.columns(), std::move(picked.offsets), std::move(picked.ids)};
}

/// Runs steps that share nothing, on threads if they have about `size` numbers to code, and that is worth starting one.
inline void side_by_side(std::size_t size, std::size_t workers, const std::vector<std::function<void()>>& steps) {
    parallel_for(steps.size(), workers_for(4 * size, workers), [&](std::size_t step, std::size_t) { steps[step](); });
}

/// All of a decomposition but its labels and the patterns' columns.
struct PackedGroups {
    /// In a lossless model, the columns in use, from the commonest down. Sets hold ranks in this list, which puts
    /// columns that come together side by side and makes the gaps between them easy to predict.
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

/// Writes a decomposition, and with `rows` all that is needed to give those back. Only then are the patterns packed
/// too: any other model is for using, and should load at once.
inline void write_decomposition(ModelWriter& model, const Decomposition<>& result, const SparseMatrix<>* rows,
                                const RunOptions& options) {
    const std::size_t workers = worker_count(options.threads);
    const SparseMatrix<>& given = result.patterns();
    static_cast<void>(checked_cast<Id>(result.labels().size() + 2, "the number of rows"));
    PackedOrder order;
    RankedSets ranked;
    if (rows != nullptr) {
        ranked = rank_sets(given, *rows, collapse_labelled(*rows, result.labels(), workers, order), options);
    } else {
        order.labels.assign(result.labels().begin(), result.labels().end());
    }
    const std::span<const Hierarchy::Node> parents = result.hierarchy().parents();
    PackedGroups groups{
        std::move(ranked.ranking), {given.weights().begin(), given.weights().end()}, {parents.begin(), parents.end()}};

    ByteWriter& head = model.section("PATT");
    head.number(given.columns());
    head.number(given.rows());
    head.real(result.radius());
    head.number(result.errors());
    ByteWriter& labels = model.section("ORDR");
    std::string packed_groups;
    ByteWriter plain_patterns;
    const auto pack = [](auto& part, std::size_t limit) {
        RangeEncoder encoder;
        part.code(encoder, limit);
        return std::move(encoder).finish();
    };
    side_by_side(
        order.labels.size(), workers,
        {[&] { packed_groups = pack(groups, given.columns()); }, [&] { labels.text(pack(order, given.rows())); },
         [&] { rows == nullptr ? write_plain_sets(plain_patterns, given) : void(); }});
    head.text(packed_groups);
    if (rows == nullptr) {
        head.raw(plain_patterns.view());
        return;
    }
    const auto none = [](std::size_t) { return std::span<const Id>(); };
    const auto pattern_of = [&](std::size_t row) { return ranked.patterns.row(order.labels[row]); };
    write_sets(head, ranked.patterns, {groups.ranking.size(), none, workers, &options.progress});
    write_sets(model.section("ROWS"), ranked.rows, {groups.ranking.size(), pattern_of, workers, &options.progress});
}

/// Reads what `write_decomposition` wrote: the patterns, and with `labelled` the labels and any rows.
[[nodiscard]] inline Decomposition<> read_decomposition(ModelReader& model, bool labelled,
                                                        std::optional<SparseMatrix<>>& rows,
                                                        const RunOptions& options) {
    const std::size_t workers = worker_count(options.threads);
    ByteReader head = model.section("PATT");
    ByteReader labels = model.section("ORDR");
    const std::optional<ByteReader> mismatches = model.find("ROWS");
    const std::size_t columns = head.number(std::uint64_t{no_id} + 1);
    const std::size_t count = head.number(no_id);
    const Fit fit{.radius = head.real(), .errors = head.number()};
    ByteReader::require(fit.radius >= 0, "its radius is below 0");
    PackedGroups groups;
    PackedOrder order;
    RowList patterns;
    const auto read_groups = [&, bytes = head.text()] {
        RangeDecoder decoder(bytes);
        groups.code(decoder, columns);
    };
    const auto read_order = [&] {
        RangeDecoder decoder(labels.text());
        labels.finish();
        const std::size_t distinct = order.code(decoder, count);
        ByteReader::require(distinct == (mismatches ? order.labels.size() : 0), "its rows and labels differ in number");
    };
    side_by_side(count + labels.left(), workers,
                 {read_groups, [&] { labelled ? read_order() : void(); },
                  [&] { patterns = mismatches ? RowList() : read_plain_sets(head, count); }});
    Hierarchy hierarchy(count, std::move(groups.parents));
    if (mismatches) {
        const auto none = [](std::size_t) { return std::span<const Id>(); };
        patterns = read_sets(head, count, {groups.ranking.size(), none, workers, &options.progress});
    }
    const auto as_matrix = [&](RowList sets, std::vector<Weight> weights) {
        if (mismatches) {
            renumber_sets(sets, groups.ranking, options);
        }
        return SparseMatrix<>(columns, std::move(sets.offsets), std::move(sets.ids), std::move(weights));
    };
    std::vector<Id> sorted = groups.ranking;
    radix_sort(sorted, [](Id column) { return column; });
    ByteReader::require(std::ranges::adjacent_find(sorted) == sorted.end(), "a column stands twice");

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
    return {as_matrix(std::move(patterns), std::move(groups.weights)), std::move(order.labels), std::move(hierarchy),
            fit};
}

}  // namespace catmotif::detail
