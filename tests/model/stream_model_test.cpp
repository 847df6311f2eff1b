#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/generate/categorical.hpp>
#include <catmotif/model/row_spool.hpp>
#include <catmotif/model/stream_trainer.hpp>

#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace catmotif {
namespace {

const std::vector<std::string_view> fruit_cells{"red", "round", "red", "round", "yellow", "long", "red", ""};
const std::vector<std::string_view> fruit_ids{"a", "b", "c", "d"};
const std::vector<std::string_view> fruit_kinds{"apple", "apple", "banana", "cherry"};

TableRows fruit_rows() { return {Rows(fruit_cells, 2), fruit_ids, fruit_kinds}; }

StreamModel fruit_model() {
    StreamModel model{AnyStreamClusterer({.threshold = 0.5}), {"colour", "shape"}, {.class_column = "kind"}};
    model.add(fruit_rows());
    return model;
}

/// A stream model's bytes with one more section, and a checksum that fits.
std::string with_stream_section(std::string_view tag) {
    detail::ModelWriter writer(ModelKind::stream);
    fruit_model().clusterer.write(writer);
    writer.section(tag).text("from a later release");
    return writer.finish();
}

TEST_CASE("a stream model keeps its names, classes and way of reading") {
    const test::TempFolder folder;
    save_model(folder / "fruit", fruit_model());
    const StreamModel loaded = load_stream_model(folder / "fruit");
    CHECK(model_bytes(loaded) == folder.read("fruit"));
    CHECK(loaded.attribute_name(1) == "shape");
    CHECK(loaded.reading.class_column == "kind");
    CHECK(loaded.classes.majority(loaded.clusterer.predict({"yellow", "long"}).cluster) == "banana");
    CHECK(loaded.classes.error() == 0.25);
    CHECK(AnyStreamClusterer::from_bytes(folder.read("fruit")).rows() == 4);
}

TEST_CASE("a stream model of format version 1 still loads, and goes on") {
    StreamModel model = load_stream_model(CATMOTIF_SOURCE_DIR "/tests/model/fixtures/stream-v1.model");
    const StreamOptions& options = model.clusterer.options();
    CHECK((options.threshold == 0.25 && options.epsilon == 0.25 && options.min_support == 0.3));
    CHECK((options.max_clusters == 9 && model.clusterer.similarity().name() == "rare-value"));
    CHECK((model.clusterer.rows() == 7 && model.clusterer.clusters() == 3 && model.clusterer.growth().size() == 7));
    CHECK(model.clusterer.histogram(0) == std::vector<ValueCount>{{0, "red", 4, 4}, {1, "round", 3, 3}});
    CHECK(model.attributes == std::vector<std::string>{"colour", "shape"});
    CHECK(model.reading.id == std::vector<std::string>{"id"});
    CHECK(model.classes.majority(model.clusterer.add({"yellow", ""})) == "banana");
}

TEST_CASE("stream models merge with their classes") {
    StreamModel ours{AnyStreamClusterer({.threshold = 0.5}), {"colour", "shape"}};
    ours.add(fruit_rows().slice(2, 1));
    CHECK(ours.merge(fruit_model()) == std::vector<Label>{1, 0});
    CHECK(ours.classes.cluster_rows(0) == 2);
    CHECK(ours.classes.majority(1) == "apple");
    ours.attributes = {"shape", "colour"};
    CHECK_THROWS_WITH(ours.merge(fruit_model()), test::contains("same attributes"));
}

TEST_CASE("a stream model whose parts do not fit is not saved") {
    StreamModel model = fruit_model();
    model.classes.add(2, "date");
    CHECK_THROWS_AS(model_bytes(model), ArgumentError);
    model = fruit_model();
    model.attributes.pop_back();
    CHECK_THROWS_WITH(model_bytes(model), test::contains("1 name for 2 attributes"));
}

TEST_CASE("a stream model that is cut, altered or newer is refused") {
    const std::string bytes = model_bytes(fruit_model());
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::string altered = bytes;
        altered[at] = static_cast<char>(altered[at] ^ 0x10);
        CHECK_THROWS_AS(parse_stream_model(altered), ModelError);
        CHECK_THROWS_WITH(parse_stream_model(bytes.substr(0, at + 1 == bytes.size() ? 1 : at + 1)),
                          test::contains("cut short"));
    }
    std::string newer = bytes;
    newer[8] = 2;
    CHECK_THROWS_WITH(parse_stream_model(newer), test::contains("newer catmotif"));
    CHECK_THROWS_WITH(parse_stream_model(with_stream_section("NEXT")), test::contains("newer catmotif"));
    CHECK(parse_stream_model(with_stream_section("next")).clusterer.rows() == 4);
}

TEST_CASE("a spool gives its rows back") {
    RowSpool spool;
    spool.append(fruit_rows().slice(0, 1));
    spool.append(fruit_rows().slice(1, 3));
    std::string seen;
    spool.replay([&](const TableRows& rows) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            seen.append(rows.ids[i]).append(rows.values[i][1]).append(rows.classes[i]).append(" ");
        }
    });
    CHECK(seen == "aroundapple broundapple clongbanana dcherry ");
}

TEST_CASE("a trainer's threshold, labels and checkpoints do not depend on its batches") {
    std::vector<std::string> text;
    for (const std::uint32_t code : generate_categorical(4500, {.attributes = 4, .clusters = 3}).codes) {
        text.push_back(std::to_string(code));
    }
    const std::vector<std::string_view> cells(text.begin(), text.end());
    const TableRows rows{Rows(cells, 4)};
    AnyStreamClusterer whole({.threshold = suggest_threshold(rows.values).threshold});
    const std::vector<Label> expected = whole.add(rows.values);

    StreamModel model{AnyStreamClusterer({.threshold = 0})};
    std::vector<Label> labels;
    std::vector<Weight> checkpoints;
    const auto keep = [&](const TableRows&, std::span<const Label> found) {
        labels.insert(labels.end(), found.begin(), found.end());
    };
    StreamTrainer trainer(model, {true, {}, keep, 1500, [&] { checkpoints.push_back(model.clusterer.rows()); }});
    for (std::size_t first = 0; first < rows.size(); first += 9) {
        trainer.add(rows.slice(first, 9));
    }
    trainer.finish();
    CHECK((labels == expected));
    CHECK((model.clusterer.to_bytes() == whole.to_bytes()));
    CHECK(checkpoints == std::vector<Weight>{1500, 3000, 4500});
    CHECK_THROWS_AS(StreamTrainer(model, {.choose_threshold = true}), ArgumentError);
}

}  // namespace
}  // namespace catmotif
