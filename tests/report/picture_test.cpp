#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <zlib.h>

#include <catmotif/generate/patterns.hpp>
#include <catmotif/matrix/bit_matrix.hpp>
#include <catmotif/model/training.hpp>
#include <catmotif/report/matrix_picture.hpp>

#include "support/catch.hpp"

namespace catmotif {
namespace {

/// The summed differences between neighbours, down and across: low where like lies beside like.
std::size_t roughness(const Picture& picture) {
    std::size_t sum = 0;
    for (std::size_t at = picture.width; at < picture.shades.size(); ++at) {
        sum += static_cast<std::size_t>(std::abs(picture.shades[at] - picture.shades[at - 1]) +
                                        std::abs(picture.shades[at] - picture.shades[at - picture.width]));
    }
    return sum;
}

}  // namespace

TEST_CASE("zlib reads back the pixels and the checksums of a PNG") {
    Picture picture{701, 300};
    Random random;
    std::generate_n(std::back_inserter(picture.shades), 701 * 300,
                    [&] { return static_cast<std::uint8_t>(random.below(16)); });
    const std::string text = png_bytes(picture);
    const std::vector<Bytef> png(text.begin(), text.end());
    const auto number = [&](std::size_t at) {
        return uInt{png[at]} << 24U | uInt{png[at + 1]} << 16U | uInt{png[at + 2]} << 8U | png[at + 3];
    };
    std::vector<Bytef> lines(std::size_t{352} * 300);
    for (std::size_t at = 8; at < png.size(); at += 12 + number(at)) {
        CHECK(crc32(0, &png[at + 4], number(at) + 4) == number(at + 8 + number(at)));
        uLongf size = lines.size();
        if (text.substr(at + 4, 4) == "IDAT") {
            REQUIRE(uncompress(lines.data(), &size, &png[at + 8], number(at)) == Z_OK);
        }
    }
    std::vector<std::uint8_t> shades;
    for (std::size_t at = 0; at < picture.shades.size(); ++at) {
        const unsigned pair = lines[at / 701 * 352 + 1 + at % 701 / 2];
        shades.push_back(static_cast<std::uint8_t>(at % 701 % 2 == 0 ? pair >> 4U : pair & 15U));
    }
    CHECK(shades == picture.shades);
    CHECK_THROWS_AS(png_bytes({2, 2, {1}}), ArgumentError);
    CHECK_THROWS_AS(png_bytes({1, 1, {16}}), ArgumentError);
    CHECK_THROWS_AS(png_bytes({}), ArgumentError);
}

TEST_CASE("a small matrix is drawn cell for cell, and ordering makes blocks of it") {
    const SparseMatrix<> matrix{{0, 2}, {1}, {0, 2}};
    const MatrixPictures pictures = draw_matrix(matrix, decompose_with(matrix, {.radius = 0}), {3, 3});
    CHECK(pictures.given.shades == std::vector<std::uint8_t>{15, 0, 15, 0, 15, 0, 15, 0, 15});
    CHECK(pictures.ordered.shades == std::vector<std::uint8_t>{15, 15, 0, 15, 15, 0, 0, 0, 15});
    CHECK(draw_matrix(matrix, decompose_with(matrix, {.radius = 0}), {.enlarge = false}).given == pictures.given);
    CHECK(pictures.side_by_side(1).width == 11);
    CHECK_THROWS_AS(draw_matrix(SparseMatrix<>{{0}}, decompose_with(matrix, {.radius = 0})), ArgumentError);
}

TEST_CASE("a weight is drawn as its copies, and large ids cost nothing") {
    SparseMatrix<> weighted;
    weighted.add_row({7, 4'000'000'000}, 3);
    weighted.add_row({9}, 2);
    const SparseMatrix<> copies{{0, 2}, {0, 2}, {0, 2}, {1}, {1}};
    const auto draw = [](const SparseMatrix<>& matrix) {
        return draw_matrix(matrix, decompose_with(matrix, {.radius = 0}), {6, 4}).side_by_side();
    };
    CHECK(draw(weighted) == draw(copies));
}

TEST_CASE("ordering uncovers planted patterns, alike on any threads and from any kind of matrix") {
    const SparseMatrix<> matrix =
        generate_patterns({.rows = 400, .patterns = 8, .shape = GaussianShape{}, .shuffle_columns = true}).matrix;
    const Decomposition<> result = decompose_with(matrix, {.max_patterns = 8});
    const MatrixPictures pictures = draw_matrix(matrix, result, {260, 400, 2});
    CHECK(roughness(pictures.ordered) * 10 < roughness(pictures.given) * 6);
    CHECK(draw_matrix(BitMatrix<>(matrix), result, {260, 400, 1}).ordered == pictures.ordered);
}

}  // namespace catmotif
