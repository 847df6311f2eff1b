#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/decompose/column_space.hpp>
#include <catmotif/decompose/options.hpp>
#include <catmotif/decompose/pattern_search.hpp>
#include <catmotif/matrix/distinct_rows.hpp>

namespace catmotif {

/// For each row, its nearest pattern and how far that is.
struct NearestPatterns {
    std::vector<Label> labels{};
    std::vector<double> distances{};
};

namespace detail {

/// Patterns, indexed in a column space of their own for exact searches.
class IndexedPatterns {
public:
    /// Appends to the list those columns of a row that some pattern has, and returns the row's whole size.
    using KnownColumns = FunctionRef<std::size_t(std::size_t, std::vector<Id>&)>;

    IndexedPatterns(RowList patterns, std::size_t columns, const Runtime& runtime)
        : space_(count_columns(patterns, columns, Team(runtime.workers)), patterns.rows(), patterns.ids),
          sizes_(lengths(patterns)),
          patterns_(space_.encode(std::move(patterns), runtime.workers, runtime.set)),
          index_(patterns_, sizes_, space_.size(), no_id, runtime.workers) {
        index_.prepare_for_exact();
    }
    IndexedPatterns(const IndexedPatterns&) = delete;
    IndexedPatterns& operator=(const IndexedPatterns&) = delete;
    ~IndexedPatterns() = default;

    [[nodiscard]] NearestPatterns nearest(const RowCopies& rows, KnownColumns known_columns, const Metric& metric,
                                          const Runtime& runtime) const {
        if (patterns_.rows() == 0 && !rows.first_of.empty()) {
            throw ArgumentError("there are no patterns, so no row has a nearest one");
        }
        std::vector<PatternMatch> matches(rows.first_of.size());
        std::vector<PatternSearch> searches(runtime.workers, PatternSearch(index_, metric, Effort::exact, runtime.set));
        ProgressMeter meter(runtime.progress, "assigning", matches.size());
        parallel_blocks(
            matches.size(), 128, runtime.workers, [&](std::size_t begin, std::size_t end, std::size_t worker) {
                std::vector<Id> columns;
                std::vector<Id> ids;
                for (std::size_t at = begin; at < end; ++at) {
                    columns.clear();
                    ids.clear();
                    const std::size_t size = known_columns(rows.first_of[at], columns);
                    space_.encode(columns, ids, runtime.set);
                    matches[at] =
                        found(searches[worker].nearest({.ids = ids, .size = size, .strangers = size - columns.size()}));
                }
                meter.advance(end - begin, worker);
            });
        NearestPatterns all{std::vector<Label>(rows.distinct_of.size()), std::vector<double>(rows.distinct_of.size())};
        for (std::size_t row = 0; row < rows.distinct_of.size(); ++row) {
            all.labels[row] = matches[rows.distinct_of[row]].pattern;
            all.distances[row] = matches[rows.distinct_of[row]].distance;
        }
        return all;
    }

private:
    [[nodiscard]] static std::vector<Id> lengths(const RowList& rows) {
        std::vector<Id> sizes(rows.rows());
        for (std::size_t row = 0; row < sizes.size(); ++row) {
            sizes[row] = static_cast<Id>(rows.length(row));
        }
        return sizes;
    }

    ColumnSpace space_;
    std::vector<Id> sizes_;
    RowList patterns_;
    PatternIndex index_;
};

}  // namespace detail

/// Patterns, indexed once, to which any number of rows can then be matched, from any number of threads.
template <IndexType Index = std::uint32_t, Distance Measure = HammingDistance>
class PatternMatcher {
public:
    /// Copies the patterns. Costs O(their ones). Of `options`, only the threads and instruction set count.
    explicit PatternMatcher(const SparseMatrix<Index>& patterns, Measure distance = {},
                            const DecomposeOptions& options = {})
        : distance_(std::move(distance)), codes_(patterns.columns(), patterns.ones()) {
        static_cast<void>(detail::checked_cast<detail::Id>(patterns.rows() + 2, "the number of patterns"));
        detail::RowList coded{{patterns.offsets().begin(), patterns.offsets().end()}, {}};
        coded.ids.reserve(patterns.ones());
        for (const Index column : patterns.indices()) {
            coded.ids.push_back(codes_.add(column));
        }
        patterns_ = std::make_shared<const detail::IndexedPatterns>(std::move(coded), codes_.size(),
                                                                    detail::runtime_of(options));
    }

    /// The exact nearest pattern of each row, the lowest numbered on a tie. A column that no pattern has is a mismatch.
    /// Of `options`, only the threads, instruction set and progress count. Throws ArgumentError if there is no pattern.
    template <BinaryMatrix Matrix>
    requires std::same_as<typename Matrix::Index, Index>
    [[nodiscard]] NearestPatterns operator()(const Matrix& rows, const DecomposeOptions& options = {}) const {
        const detail::Runtime runtime = detail::runtime_of(options);
        const auto& matrix = detail::contiguous(rows);
        const auto known_columns = [&](std::size_t row, std::vector<detail::Id>& known) {
            for (const Index column : matrix.row(row)) {
                if (const detail::Id code = codes_.find(column); code != detail::no_id) {
                    known.push_back(code);
                }
            }
            return matrix.row(row).size();
        };
        return patterns_->nearest(detail::find_copies(matrix, runtime.workers), known_columns,
                                  detail::Metric(distance_), runtime);
    }

private:
    Measure distance_;
    detail::ColumnCodes<Index> codes_;
    std::shared_ptr<const detail::IndexedPatterns> patterns_;
};

/// Matches `rows` to `patterns` once, as PatternMatcher does.
template <BinaryMatrix Matrix, Distance Measure = HammingDistance>
[[nodiscard]] NearestPatterns nearest_patterns(const SparseMatrix<typename Matrix::Index>& patterns, const Matrix& rows,
                                               const DecomposeOptions& options = {}, const Measure& distance = {}) {
    return PatternMatcher<typename Matrix::Index, Measure>(patterns, distance, options)(rows, options);
}

}  // namespace catmotif
