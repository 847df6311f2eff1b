#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include <Eigen/Core>

#include <catmotif/matrix/bit_matrix.hpp>
#include <catmotif/matrix/eigen.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/matrix/sparse_view.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {

TEST_CASE("a sparse matrix sorts each row, counts a repeat once, and widens") {
    SparseMatrix<> matrix{{3, 1, 3}, {}};
    matrix.add_row({4'000'000'000U}, 7);
    CHECK(columns_of(matrix.row(0)) == Columns{1, 3});
    CHECK(matrix.row(1).empty());
    CHECK(matrix.columns() == 4'000'000'001U);
    CHECK(std::ranges::equal(matrix.weights(), std::vector<Weight>{1, 1, 7}));
    CHECK(total_weight(matrix) == 9);
}

TEST_CASE("a bad row is refused and leaves the matrix as it was") {
    SparseMatrix<std::uint8_t> matrix{{1, 2}};
    const SparseMatrix<std::uint8_t> before = matrix;
    CHECK_THROWS_AS(matrix.add_row(std::vector{3, 256}), LimitError);
    CHECK_THROWS_AS(matrix.add_row(std::vector{3, -1}), RangeError);
    CHECK_THROWS_AS(matrix.add_row({3}, 0), ArgumentError);
    CHECK_THROWS_AS(matrix.set_weights({1, 2}), ArgumentError);
    CHECK(matrix == before);
    CHECK_THROWS_AS(SparseMatrix<std::uint8_t>(257), LimitError);
}

TEST_CASE("weights whose sum passes 64 bits are an error") {
    SparseMatrix<> matrix{{0}, {1}};
    matrix.set_weights({std::numeric_limits<Weight>::max(), 1});
    CHECK_THROWS_AS(total_weight(matrix), LimitError);
}

TEST_CASE("a view reads a user's arrays in place, and checks them") {
    using View = SparseView<int, int>;
    const std::vector<int> indices{0, 2, 1};
    const std::vector<int> offsets{0, 2, 2, 3};
    const View view(3, offsets, indices);
    CHECK(view.row(2).data() == &indices[2]);
    CHECK(SparseMatrix<>(view) == SparseMatrix<>{{0, 2}, {}, {1}});

    CHECK_THROWS_WITH(View(2, offsets, indices), contains("row 0 has column 2"));
    CHECK_THROWS_WITH(View(3, std::vector{0, 3}, indices), contains("not strictly rising"));
    CHECK_THROWS_AS(View(3, std::vector{0, 4}, indices), RangeError);
    CHECK_THROWS_AS(View(3, std::vector{0, 2, 1}, indices), RangeError);
    CHECK_THROWS_AS(View(3, std::vector{0, 1}, std::vector{-1}), RangeError);
    CHECK_THROWS_AS(View(3, {}, indices), ArgumentError);
}

TEST_CASE("packing a matrix and unpacking it gives it back") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const SparseMatrix<> matrix = noisy_matrix(seed, 30, seed % 2 == 0);
        const BitMatrix<> packed(matrix);
        CHECK(SparseMatrix<>(packed) == matrix);
        CHECK(SparseMatrix<>(BitView<>(packed.rows(), packed.columns(), packed.words(), packed.weights())) == matrix);
    }
}

TEST_CASE("a packed matrix checks its cells and its words") {
    BitMatrix<> matrix(2, 65);
    matrix.set(1, 64);
    CHECK(matrix.test(1, 64));
    matrix.set(1, 64, false);
    CHECK_FALSE(matrix.test(1, 64));
    CHECK_THROWS_AS(matrix.set(2, 0), RangeError);
    CHECK_THROWS_AS(matrix.set(0, 65), RangeError);
    CHECK_THROWS_AS(BitView<>(2, 64, matrix.words()), ArgumentError);
    CHECK_THROWS_WITH(BitView<>(1, 3, std::vector<std::uint64_t>{8}), contains("column 3"));
}

TEST_CASE("Eigen matrices of every kind go in, and come out again") {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const SparseMatrix<> matrix = noisy_matrix(seed, 25);
        const Eigen::SparseMatrix<double, Eigen::RowMajor> by_rows = to_eigen<double>(matrix);
        CHECK(from_eigen(by_rows) == matrix);
        CHECK(from_eigen(Eigen::SparseMatrix<double>(by_rows)) == matrix);
        const Eigen::MatrixXd dense = by_rows;
        CHECK(from_eigen(dense) == matrix);
        CHECK(from_eigen(Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>(dense)) == matrix);
        CHECK(from_eigen(dense.array() > 0.5) == matrix);
    }
}

TEST_CASE("a zero that Eigen stores is a zero") {
    Eigen::SparseMatrix<int> stored(1, 3);
    stored.insert(0, 0) = 0;
    stored.insert(0, 2) = -4;
    CHECK(from_eigen(stored) == SparseMatrix<>{{2}});
    CHECK_THROWS_AS(to_eigen<int>(SparseMatrix<>{{4'000'000'000U}}), LimitError);
}

}  // namespace catmotif::test
