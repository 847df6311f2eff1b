#pragma once

// Generated inputs of many shapes, for the benchmarks.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

namespace catmotif::bench {

/// Rows of `draws` columns each, less repeats. With `skew`, the chance of column c falls as 1 / c, by Zipf's law.
inline SparseMatrix<> drawn_rows(std::size_t rows, std::size_t draws, std::uint32_t columns, bool skew = false) {
    Random random(default_seed);
    SparseMatrix<> matrix(columns);
    std::vector<std::uint64_t> row(draws);
    for (std::size_t made = 0; made < rows; ++made) {
        for (std::uint64_t& column : row) {
            column = random.below(skew ? (columns >> random.below(20)) + 1 : columns);
        }
        matrix.add_row(row);
    }
    return matrix;
}

/// Copies of ten rows.
inline SparseMatrix<> copied_rows(std::size_t rows) {
    const SparseMatrix<> few = drawn_rows(10, 16, 100);
    SparseMatrix<> matrix;
    for (std::size_t made = 0; made < rows; ++made) {
        matrix.add_row(few.row(made % few.rows()));
    }
    return matrix;
}

/// Rows that share no column.
inline SparseMatrix<> disjoint_rows(std::size_t rows, std::size_t length) {
    SparseMatrix<> matrix;
    std::vector<std::size_t> row(length);
    for (std::size_t made = 0; made < rows; ++made) {
        std::iota(row.begin(), row.end(), made * length);
        matrix.add_row(row);
    }
    return matrix;
}

/// Copies of the rows of `centres`, in which each one moves to a random column with chance `noise`.
inline SparseMatrix<> clustered_rows(std::size_t rows, const SparseMatrix<>& centres, double noise) {
    Random random(default_seed + 1);
    SparseMatrix<> matrix(centres.columns());
    std::vector<std::uint64_t> row;
    for (std::size_t made = 0; made < rows; ++made) {
        row.clear();
        for (const std::uint32_t column : centres.row(random.below(centres.rows()))) {
            row.push_back(random.chance(noise) ? random.below(centres.columns()) : column);
        }
        matrix.add_row(row);
    }
    return matrix;
}

/// Like chemical fingerprints: about 50 ones in 2,048 columns, in 2,000 clusters.
inline SparseMatrix<> fingerprints(std::size_t rows) { return clustered_rows(rows, drawn_rows(2000, 50, 2048), 0.1); }

}  // namespace catmotif::bench
