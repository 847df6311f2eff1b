#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/decompose/options.hpp>
#include <catmotif/model/decomposition_model.hpp>

#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace catmotif {
namespace {

SparseMatrix<> codec_rows(Random& random, std::size_t rows, std::size_t columns, std::size_t longest, bool weighted) {
    SparseMatrix<> matrix(columns);
    std::vector<std::uint32_t> row;
    for (std::size_t i = 0; i < rows; ++i) {
        if (i > 0 && random.chance(0.3)) {
            const auto earlier = matrix.row(random.below(i));
            row.assign(earlier.begin(), earlier.end());
        } else {
            row.resize(random.below(longest + 1));
            for (std::uint32_t& column : row) {
                column = static_cast<std::uint32_t>(random.below(1 + random.below(columns)));
            }
        }
        matrix.add_row(row, weighted ? 1 + (random.bits() >> (12 + random.below(52))) : 1);
    }
    return matrix;
}

/// A model whose patterns and labels have nothing to do with its rows, which the codec must bear too.
DecompositionModel arbitrary_model(Random& random, std::size_t rows, std::size_t columns, std::size_t longest) {
    const std::size_t count = rows == 0 ? 0 : 1 + random.below(std::min<std::size_t>(rows, 40));
    std::vector<Label> labels(rows);
    for (std::size_t i = 0; i < rows; ++i) {
        labels[i] = i > 0 && random.chance(0.5) ? labels[i - 1] : static_cast<Label>(random.below(count));
    }
    std::vector<Hierarchy::Node> parents(count + 2);
    for (std::size_t node = 0; node < parents.size(); ++node) {
        const std::size_t least = std::max(count, node + 1);
        parents[node] = static_cast<Hierarchy::Node>(least + random.below(parents.size() + 1 - least));
    }
    return {.decomposition = {codec_rows(random, count, columns, longest, true), labels, Hierarchy(count, parents),
                              Fit{random.uniform(), random.bits()}},
            .rows = codec_rows(random, rows, columns, longest, random.chance(0.3))};
}

}  // namespace

TEST_CASE("numbers of every width come back from the coder") {
    std::vector<std::uint64_t> values{0, 0, std::numeric_limits<std::uint64_t>::max()};
    Random random;
    for (unsigned i = 0; i < 4000; ++i) {
        values.push_back(random.bits() >> (i % 64));
    }
    detail::RangeEncoder encoder;
    detail::ContextCoder out(encoder, values.size());
    detail::code_numbers(out, values);
    const std::string bytes = std::move(encoder).finish();

    detail::RangeDecoder decoder(bytes);
    detail::ContextCoder in(decoder, 0);
    std::vector<std::uint64_t> read;
    detail::code_numbers(in, read);
    CHECK(read == values);
}

TEST_CASE("any decomposition comes back from its bytes, with or without its rows") {
    Random random(5);
    for (std::size_t round = 0; round < 120; ++round) {
        const std::size_t columns = round % 5 == 0 ? std::size_t{1} << 32U : 1 + random.below(300);
        DecompositionModel model = arbitrary_model(random, round < 4 ? round : random.below(200), columns, round % 30);
        CAPTURE(round);
        const DecompositionModel lossless = parse_decomposition_model(model_bytes(model));
        REQUIRE(lossless.decomposition == model.decomposition);
        REQUIRE(reconstruct(lossless) == *model.rows);

        const DecompositionModel light = parse_decomposition_model(model_bytes(model), ModelParts::patterns);
        CHECK(light.decomposition.patterns() == model.decomposition.patterns());
        CHECK((light.decomposition.labels().empty() && !light.rows));

        model.rows.reset();
        const DecompositionModel lossy = parse_decomposition_model(model_bytes(model));
        REQUIRE(lossy.decomposition == model.decomposition);
        SparseMatrix<> expected(columns);
        for (const Label label : model.decomposition.labels()) {
            expected.add_row(model.decomposition.patterns().row(label));
        }
        REQUIRE(reconstruct(lossy) == expected);
    }
}

TEST_CASE("a model of several blocks has the same bytes on any threads and instruction set") {
    Random random(6);
    const DecompositionModel model = arbitrary_model(random, 40'000, 60, 60);
    const std::string bytes = model_bytes(model, {.threads = 1, .instruction_set = InstructionSet::portable});
    std::uint64_t most_blocks = 0;
    const auto watch = [&](const Progress& progress) {
        most_blocks = std::max(most_blocks, progress.total);
        return true;
    };
    CHECK(model_bytes(model, {.threads = 3, .progress = watch}) == bytes);
    CHECK(most_blocks > 1);
    CHECK(parse_decomposition_model(bytes).rows == model.rows);
    CHECK_THROWS_AS(
        parse_decomposition_model(bytes, ModelParts::all, {.progress = [](const Progress&) { return false; }}),
        Cancelled);
}

TEST_CASE("a file keeps names, parameters, reading options and classes") {
    Random random(7);
    DecompositionModel model = arbitrary_model(random, 20, 3, 3);
    model.items = {"tea", std::string("a\0b", 3), "caf\xe9"};
    model.parameters = {"jaccard", "row", "continuous", 0.25, 7, false, fewest_patterns, 0, 99};
    model.reading = {.layout = Layout::table, .separator = ';', .class_column = "kind", .missing = {"?"}};
    model.classes.add(0, "good", Weight{1} << 40U);
    const test::TempFolder folder;
    save_model(folder / "a.model", model);
    const DecompositionModel loaded = load_decomposition_model(folder / "a.model");
    CHECK(loaded.items == model.items);
    CHECK(loaded.parameters == model.parameters);
    CHECK(read_settings(loaded.reading) == read_settings(model.reading));
    CHECK(loaded.classes.majority(0) == "good");
    CHECK(loaded.classes.rows() == Weight{1} << 40U);
}

TEST_CASE("decomposition models of format version 1 still load") {
    SparseMatrix<> rows(70);
    for (std::size_t row = 0; row < 300; ++row) {
        const std::size_t i = row % 200;
        std::vector<std::size_t> columns;
        for (std::size_t c = 0; c < 70; ++c) {
            if ((c / 10 == i % 6) != ((i * i + 7 * c * i + c * c * c) % 211 < 8)) {
                columns.push_back(c);
            }
        }
        rows.add_row(columns, 1 + row % 3);
    }
    const std::string folder = CATMOTIF_SOURCE_DIR "/tests/model/fixtures/";
    const DecompositionModel lossless = load_decomposition_model(folder + "lossless-v1.model");
    CHECK(lossless.rows == rows);

    const DecompositionModel model = load_decomposition_model(folder + "decomposition-v1.model");
    const Decomposition<>& result = model.decomposition;
    CHECK((result == lossless.decomposition && !model.rows));
    CHECK((result.size() == 60 && result.patterns().ones() == 777 && result.errors() == 882 &&
           result.hierarchy().height() == 3));
    CHECK(model.parameters == DecompositionParameters{"hamming", "neighborhood", "discrete", 3, 0, true, 2, {}, 5});
    CHECK((model.items.size() == 70 && model.items[69] == "item 69"));
    CHECK((model.reading.layout == Layout::onehot && model.reading.class_column == "kind" &&
           model.reading.weight == "n"));
    CHECK((model.classes.rows() == 600 && model.classes.majority(result.labels()[1]) == "odd"));
}

TEST_CASE("a model whose parts disagree is not saved") {
    Random random(8);
    DecompositionModel model = arbitrary_model(random, 5, 3, 3);
    SECTION("names") { model.items = {"one"}; }
    SECTION("rows") { model.rows->add_row({0}); }
    SECTION("classes") { model.classes.add(100, "far"); }
    CHECK_THROWS_AS(model_bytes(model), ArgumentError);
}

TEST_CASE("a cut or altered model is refused, and does no harm even under a right checksum") {
    Random random(9);
    DecompositionModel whole = arbitrary_model(random, 30, 20, 6);
    if (GENERATE(false, true)) {
        whole.rows.reset();
    }
    const std::string bytes = model_bytes(whole);
    std::size_t refused = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        CHECK_THROWS_AS(parse_decomposition_model(bytes.substr(0, at)), ModelError);
        std::string altered = bytes;
        altered[at] = static_cast<char>(altered[at] ^ static_cast<char>(1 + random.below(127)));
        CHECK_THROWS_AS(parse_decomposition_model(altered), ModelError);

        detail::ByteWriter forged;
        forged.raw(std::string_view(altered).substr(0, bytes.size() - detail::model_checksum_bytes));
        forged.fixed(detail::model_checksum(forged.view()));
        try {
            const DecompositionModel model = parse_decomposition_model(forged.view());
            CHECK(reconstruct(model).rows() == model.decomposition.labels().size());
        } catch (const ModelError&) {
            ++refused;
        }
    }
    CHECK(refused > bytes.size() / 2);
}

}  // namespace catmotif
