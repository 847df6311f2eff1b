#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <set>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/matrix/bit_matrix.hpp>
#include <catmotif/matrix/eigen.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"

namespace catmotif::test {
namespace {

/// Declares nothing, and is not symmetric: a row's extra columns cost twice its missing ones.
struct LopsidedDistance {
    double extra = 2;

    double operator()(std::size_t row, std::size_t pattern, std::size_t overlap) const {
        return extra * static_cast<double>(row - overlap) + static_cast<double>(pattern - overlap);
    }
};

/// Each weight as that many copies, the later ones at the end.
SparseMatrix<> with_copies(const SparseMatrix<>& weighted) {
    SparseMatrix<> copies(weighted.columns());
    for (Weight copy = 0; copy < 4; ++copy) {
        for (std::size_t row = 0; row < weighted.rows(); ++row) {
            if (copy < row_weight(weighted, row)) {
                copies.add_row(weighted.row(row));
            }
        }
    }
    return copies;
}

template <Distance Measure>
void check_policies(const Partitioner<AnyInitializer, AnyObjective, Measure>& partitioner, double step) {
    for (std::uint64_t seed = 0; seed < 13; ++seed) {
        CAPTURE(seed, partitioner.initializer.name(), partitioner.objective.name());
        const SparseMatrix<> matrix = noisy_matrix(seed, seed == 12 ? 900 : 12 * seed, true);
        DecomposeOptions options{
            .radius = step * static_cast<double>(1 + seed % 7), .refine = false, .seed = seed, .threads = 1};
        const Decomposition<> rough = partitioner(matrix, options);
        check_decomposition(matrix, rough, partitioner.distance);

        options.refine = true;
        const Decomposition<> refined = partitioner(matrix, options);
        check_decomposition(matrix, refined, partitioner.distance);
        CHECK(refined.radius() == *options.radius);
        CHECK(refined.size() <= rough.size());
        CHECK(refined.stored_size() <= rough.stored_size());

        const Decomposition<> copied = partitioner(with_copies(matrix), options);
        CHECK(copied.patterns() == refined.patterns());
        CHECK(copied.errors() == refined.errors());
        CHECK(std::ranges::equal(copied.labels().first(matrix.rows()), refined.labels()));

        options.threads = 3;
        options.instruction_set = InstructionSet::portable;
        CHECK(partitioner(matrix, options) == refined);

        options.pattern_cost = fewest_patterns;
        check_decomposition(matrix, partitioner(matrix, options), partitioner.distance);

        std::set<Columns> distinct;
        for (std::size_t row = 0; row < matrix.rows(); ++row) {
            distinct.insert(columns_of(matrix.row(row)));
        }
        const Decomposition<> exact = partitioner(matrix, {.radius = 0, .threads = 1});
        check_decomposition(matrix, exact, partitioner.distance);
        CHECK(exact.size() == distinct.size());
    }
}

}  // namespace

TEST_CASE("rows that are all present and too wide are split by distance") {
    const Partitioner<CenterInit> partitioner;
    const Decomposition<> result = partitioner(SparseMatrix<>{{0, 1, 2}, {0, 1, 2}, {0, 2, 3}}, {.radius = 1});
    CHECK(result.patterns() == SparseMatrix<>(4, {0, 3, 6}, {0, 1, 2, 0, 2, 3}, {2, 1}));
    CHECK(columns_of(result.labels()) == Columns{0, 0, 1});

    const SparseMatrix<> ring{{0, 1}, {1, 2}, {2, 3}, {0, 3}};
    for (const std::string_view name : AnyInitializer::names) {
        check_decomposition(
            ring, Partitioner<AnyInitializer, ContinuousObjective>{AnyInitializer(name)}(ring, {.radius = 1}));
        check_decomposition(ring, Partitioner<AnyInitializer>{AnyInitializer(name)}(ring, {.radius = 1}));
    }
}

TEST_CASE("every mix of policies keeps its promises") {
    const AnyInitializer initializer(AnyInitializer::names[GENERATE(0U, 1U, 2U, 3U, 4U)]);
    const AnyObjective objective(GENERATE("discrete", "continuous"));
    check_policies<HammingDistance>({initializer, objective}, 1);
    check_policies<JaccardDistance>({initializer, objective}, 0.125);
}

TEST_CASE("users' own policies run in the same engine") {
    check_policies<LopsidedDistance>({}, 1.5);

    const SparseMatrix<> matrix = noisy_matrix(6, 300, true);
    const auto hamming = [](std::size_t a, std::size_t b, std::size_t overlap) { return a + b - 2 * overlap; };
    const auto discrete = [](std::uint64_t covered, std::uint64_t rows, std::uint64_t columns) {
        return DiscreteObjective{}(covered, rows, columns);
    };
    const auto repeats = [](RowGroup& group, Random& /*random*/, GroupPattern& pattern) {
        pattern.assign(3, group.row(group.heaviest_row()).front());
    };
    check_decomposition(matrix, Partitioner{repeats, discrete, hamming}(matrix, {.radius = 4}));

    const auto contrary = [](std::uint64_t covered, std::uint64_t, std::uint64_t) {
        return -static_cast<double>(covered);
    };
    const auto undecided = [](std::uint64_t, std::uint64_t, std::uint64_t) { return std::nan(""); };
    check_decomposition(matrix, Partitioner{RowInit{}, contrary, hamming}(matrix, {.radius = 4}));
    check_decomposition(matrix, Partitioner{RowInit{}, undecided, hamming}(matrix, {.radius = 4}));

    const auto stray = [](RowGroup& group, Random& /*random*/, GroupPattern& pattern) {
        pattern.push_back(static_cast<RowGroup::Id>(group.columns()));
    };
    CHECK_THROWS_AS(Partitioner{stray}(noisy_matrix(3, 2000), {.radius = 1, .threads = 3}), RangeError);
}

TEST_CASE("passes that are large enough to share give what one thread gives") {
    struct Shape {
        std::size_t rows, patterns, length, columns;
        double radius;
    };
    // Many short rows and patterns, and then a few long ones.
    for (const Shape shape : {Shape{75'000, 25'000, 4, 2000, 2}, Shape{1000, 3, 300, 1500, 150}}) {
        Random random(shape.rows);
        SparseMatrix<> matrix;
        std::vector<std::uint64_t> row(shape.length);
        while (matrix.rows() < shape.rows) {
            Random pattern = Random(1).branch(random.below(shape.patterns));
            for (std::uint64_t& column : row) {
                column = pattern.below(shape.columns);
                column = random.chance(0.15) ? random.below(shape.columns) : column;
            }
            matrix.add_row(row, 1 + random.below(2));
        }
        const Decomposition<> shared = decompose(matrix, {.radius = shape.radius, .threads = 3});
        check_decomposition(matrix, shared);
        CHECK(shared ==
              decompose(matrix, {.radius = shape.radius, .threads = 1, .instruction_set = InstructionSet::portable}));
    }
}

TEST_CASE("a Jaccard radius holds as typed") {
    SparseMatrix<> matrix;
    matrix.add_row(detail::identity_order(20), 5);
    matrix.add_row(detail::identity_order(13));
    CHECK(decompose(matrix, {.radius = 0.35}, JaccardDistance{}).size() == 1);
    CHECK(decompose(matrix, {.radius = 0.349}, JaccardDistance{}).size() == 2);
}

TEST_CASE("asked for the fewest patterns, refinement drops one that pays for itself") {
    SparseMatrix<> matrix;
    matrix.add_row({0, 1}, 100);
    matrix.add_row({2, 3}, 50);
    CHECK(decompose(matrix, {.radius = 4}).size() == 2);
    CHECK(decompose(matrix, {.radius = 4, .pattern_cost = fewest_patterns}).size() == 1);
    CHECK(decompose(matrix, {.radius = 3, .pattern_cost = fewest_patterns}).size() == 2);
}

TEST_CASE("degenerate matrices are valid") {
    for (const SparseMatrix<>& matrix : {SparseMatrix<>(), SparseMatrix<>(5), SparseMatrix<>{{3, 9}},
                                         SparseMatrix<>{{}, {}}, SparseMatrix<>{{1, 2}, {1, 2}, {1, 2}}}) {
        for (const DecomposeOptions& options : {DecomposeOptions{.radius = 2}, {.max_patterns = 1}, {}}) {
            const Decomposition<> result = decompose(matrix, options);
            check_decomposition(matrix, result);
            CHECK(result.size() == std::min<std::size_t>(matrix.rows(), 1));
            CHECK(result.errors() == 0);
        }
    }
}

TEST_CASE("empty rows keep the empty pattern") {
    const SparseMatrix<> matrix{{0}, {0}, {0}, {}, {0, 1}};
    const Decomposition<> result = decompose(matrix, {.radius = 3, .pattern_cost = fewest_patterns});
    CHECK(result.patterns().row(result.labels()[3]).empty());
}

TEST_CASE("the form of a matrix and the size of its ids change nothing") {
    const SparseMatrix<> matrix = noisy_matrix(9, 300, true);
    const Decomposition<> expected = decompose(matrix, {.radius = 5});
    CHECK(decompose(BitMatrix<>(matrix), {.radius = 5}) == expected);
    CHECK(std::ranges::equal(decompose(SparseMatrix<std::int16_t>(matrix), {.radius = 5}).labels(), expected.labels()));

    constexpr std::uint64_t stretch = 1'000'000'000'000;
    SparseMatrix<std::uint64_t> wide;
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        std::vector<std::uint64_t> ids(matrix.row(row).begin(), matrix.row(row).end());
        std::ranges::for_each(ids, [](std::uint64_t& id) { id *= stretch; });
        wide.add_row(ids, row_weight(matrix, row));
    }
    const Decomposition<std::uint64_t> result = decompose(wide, {.radius = 5});
    CHECK(std::ranges::equal(result.labels(), expected.labels()));
    CHECK(std::ranges::equal(result.patterns().indices(), expected.patterns().indices(),
                             [](std::uint64_t big, std::uint32_t small) { return big == small * stretch; }));
}

TEST_CASE("many rows that share nothing are patterns of their own, among others that do") {
    const SparseMatrix<> social = noisy_matrix(2, 200, true);
    SparseMatrix<> matrix;
    for (std::uint32_t row = 0; row < 8000; ++row) {
        Columns own(9);
        std::iota(own.begin(), own.end(), 1000 + 9 * row);
        matrix.add_row(own, 1 + row % 3);
        if (row % 40 == 0) {
            matrix.add_row(social.row(row / 40), row_weight(social, row / 40));
        }
    }
    const Decomposition<> result = decompose(matrix, {.radius = 2});
    check_decomposition(matrix, result);
    CHECK(result.size() == 8000 + decompose(social, {.radius = 2}).size());

    const Decomposition<> budgeted = decompose(matrix, {.max_patterns = 7000});
    check_decomposition(matrix, budgeted);
    CHECK(budgeted.size() <= 7000);
}

TEST_CASE("X times Y transposed gives each row its pattern") {
    const SparseMatrix<> matrix = noisy_matrix(4, 80);
    const Decomposition<> result = decompose(matrix, {.radius = 3});
    const Eigen::SparseMatrix<int, Eigen::RowMajor> product =
        result.presence<int>() * result.pattern_matrix<int>().transpose();
    CHECK(static_cast<std::uint64_t>((product - to_eigen<int>(matrix)).squaredNorm()) == result.errors());
}

TEST_CASE("bad options are refused by name") {
    const SparseMatrix<> matrix{{0}, {1}};
    CHECK_THROWS_AS(decompose(matrix, {.radius = -1}), ArgumentError);
    CHECK_THROWS_WITH(decompose(matrix, {.radius = -1}), contains("negative"));
    CHECK_THROWS_WITH(decompose(matrix, {.radius = std::nan("")}), contains("finite"));
    CHECK_THROWS_WITH(decompose(matrix, {.radius = 0.5}), contains("whole number"));
    CHECK_THROWS_WITH(decompose(matrix, {.radius = 2}, JaccardDistance{}), contains("never above 1"));
    CHECK_THROWS_WITH(decompose(matrix, {.radius = 1, .max_patterns = 1}), contains("not both"));
    CHECK_THROWS_WITH(decompose(matrix, {.radius = 1, .threads = -1}), contains("threads"));
    CHECK_THROWS_WITH(AnyInitializer("centre"), contains("center, separator"));
    CHECK_THROWS_WITH(AnyObjective("best"), contains("discrete or continuous"));
    CHECK(decompose(matrix, {.radius = 1e300}).errors() == 0);
}

TEST_CASE("weights are exact until a count of cells could overflow") {
    SparseMatrix<> matrix{{0, 1, 2}, {0, 1}};
    constexpr Weight heavy = Weight{1} << 60U;
    matrix.set_weights({heavy + 1, heavy});
    CHECK(decompose(matrix, {.radius = 1}).errors() == heavy);
    matrix.set_weights({4 * heavy, heavy});
    CHECK_THROWS_AS(decompose(matrix, {.radius = 1}), LimitError);
}

TEST_CASE("progress comes on the calling thread, and can cancel") {
    const SparseMatrix<> matrix = noisy_matrix(3, 3000);
    std::set<std::string_view> stages;
    bool sound = true;
    const auto listen = [&, caller = std::this_thread::get_id()](const Progress& progress) {
        stages.insert(progress.stage);
        sound &= progress.done <= progress.total && std::this_thread::get_id() == caller;
        return true;
    };
    static_cast<void>(decompose(matrix, {.radius = 2, .threads = 3, .progress = listen}));
    CHECK(stages == std::set<std::string_view>{"splitting", "refining"});
    CHECK(sound);

    const auto stop = [](const Progress& progress) { return progress.done == 0; };
    CHECK_THROWS_AS(decompose(matrix, {.radius = 2, .threads = 1, .progress = stop}), Cancelled);
}

}  // namespace catmotif::test
