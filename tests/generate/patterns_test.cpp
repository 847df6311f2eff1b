#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <vector>

#include <catmotif/generate/patterns.hpp>

#include "support/catch.hpp"

namespace {

using namespace catmotif;

/// The share of each group's rows that has each column.
std::vector<std::vector<double>> planted_shares(const PlantedPatterns& planted) {
    std::vector<std::vector<double>> shares(planted.groups, std::vector<double>(planted.matrix.columns()));
    std::vector<double> sizes(planted.groups);
    for (const Label label : planted.labels) {
        ++sizes.at(label);
    }
    for (std::size_t row = 0; row < planted.matrix.rows(); ++row) {
        for (const auto column : planted.matrix.row(row)) {
            shares[planted.labels[row]][column] += 1 / sizes[planted.labels[row]];
        }
    }
    return shares;
}

}  // namespace

TEST_CASE("uniform patterns have their width, overlap, keep and noise") {
    const auto shares = planted_shares(generate_patterns());
    REQUIRE(shares.size() == 4);
    for (std::size_t i = 0; i < 4; ++i) {
        double kept = 0;
        double gained = 0;
        for (const double share : shares[i]) {
            (share > 0.5 ? kept : gained) += share;
        }
        CHECK(kept / 40 == test::Approx(0.9).margin(0.004));
        CHECK(gained / 90 == test::Approx(0.005).margin(0.0006));
        for (std::size_t j = 0; j <= i; ++j) {
            int shared = 0;
            for (std::size_t column = 0; column < shares[i].size(); ++column) {
                shared += static_cast<int>(shares[i][column] > 0.5 && shares[j][column] > 0.5);
            }
            CHECK(shared == (i == j ? 40 : 5));
        }
    }
}

TEST_CASE("Gaussian patterns fade from evenly spaced centres") {
    const auto shares = planted_shares(generate_patterns({.patterns = 10, .shape = GaussianShape{}}));
    double worst = 0;
    for (std::size_t i = 0; i < 10; ++i) {
        for (std::size_t column = 0; column < shares[i].size(); ++column) {
            const double d = static_cast<double>(column) - static_cast<double>(24 + 32 * i);
            worst = std::max(worst, std::abs(shares[i][column] - std::exp(-d * d / 128)));
        }
    }
    CHECK(worst < 0.07);
}

TEST_CASE("with two patterns on a row, each pair is a group") {
    const auto planted = generate_patterns({.patterns = 20, .shape = GaussianShape{}, .per_row = 2});
    CHECK(planted.groups == 190);
    CHECK(std::set(planted.labels.begin(), planted.labels.end()).size() == 190);
    const auto pair = planted_shares(planted)[7 * 6 / 2 + 3];
    CHECK(pair[24 + 32 * 3] > 0.999);
    CHECK(pair[24 + 32 * 7] > 0.999);
    CHECK(pair[24 + 32 * 5] == 0);
}

TEST_CASE("planted patterns follow the seed, and refuse options that make no sense") {
    CHECK(generate_patterns({.rows = 50}).matrix == generate_patterns({.rows = 50}).matrix);
    CHECK(generate_patterns({.rows = 50}).matrix != generate_patterns({.rows = 50, .seed = 2}).matrix);
    CHECK(generate_patterns({.rows = 3, .shape = UniformShape{.keep = 1, .noise = 1}}).matrix.ones() == 390);
    CHECK(generate_patterns({.rows = 1, .patterns = 100}).matrix.columns() == 4000);
    CHECK_THROWS_AS(generate_patterns({.patterns = 0}), ArgumentError);
    CHECK_THROWS_AS(generate_patterns({.per_row = 3}), ArgumentError);
    CHECK_THROWS_AS(generate_patterns({.shape = UniformShape{.overlap = 14}}), ArgumentError);
    CHECK_THROWS_AS(generate_patterns({.shape = UniformShape{.noise = 2}}), ArgumentError);
    CHECK_THROWS_AS(generate_patterns({.shape = GaussianShape{.spread = 0}}), ArgumentError);
    CHECK_THROWS_AS(generate_patterns({.patterns = 1'000'000'000}), LimitError);
}
