#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/generate/patterns.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/model/assign.hpp>
#include <catmotif/model/table_assigner.hpp>
#include <catmotif/model/training.hpp>

#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace catmotif {
namespace {

std::set<std::string> names_of(std::span<const std::uint32_t> row, const Names& items) {
    std::set<std::string> names;
    for (const std::uint32_t column : row) {
        names.insert(items[column]);
    }
    return names;
}

/// Random rows over the names from `first` on, which are numbered at random.
Dataset named_rows(Random& random, std::size_t first) {
    std::vector<std::string> items(30);
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i] = "item " + std::to_string(first + i);
    }
    random.shuffle(std::span(items));
    Dataset data{SparseMatrix<>(items.size()), items};
    for (std::size_t i = 0; i < 80; ++i) {
        std::vector<std::uint64_t> row(random.below(12));
        std::ranges::generate(row, [&] { return random.below(items.size()); });
        data.matrix.add_row(row);
    }
    return data;
}

}  // namespace

TEST_CASE("assign equals a search by names through every pattern") {
    Random random(3);
    for (std::size_t round = 0; round < 12; ++round) {
        const bool jaccard = round % 2 == 1;
        const DecompositionModel model =
            train(named_rows(random, 0), {.distance = jaccard ? "jaccard" : "hamming", .radius = jaccard ? 0.6 : 4});
        const Dataset data = named_rows(random, round);
        const Assignment found = assign(model, data);
        CHECK(found.unseen_items == round);
        for (std::size_t row = 0; row < data.matrix.rows(); ++row) {
            const std::set<std::string> names = names_of(data.matrix.row(row), data.items);
            std::pair<double, Label> best{1e9, 0};
            for (Label label = 0; label < model.decomposition.size(); ++label) {
                std::set<std::string> either = names_of(model.decomposition.patterns().row(label), model.items);
                const std::size_t sizes = either.size() + names.size();
                either.insert(names.begin(), names.end());
                const auto mismatches = static_cast<double>(2 * either.size() - sizes);
                best = std::min(
                    best,
                    {jaccard && !either.empty() ? mismatches / static_cast<double>(either.size()) : mismatches, label});
            }
            REQUIRE(std::pair(found.distances[row], found.labels[row]) == best);
        }
    }
}

TEST_CASE("classes are counted and predicted by weight, and an unknown class counts for nothing") {
    Dataset data{.matrix = {{0}, {0}, {0}, {1}}, .items = {"a", "b"}, .classes = {"x", "x", "y", ""}};
    data.matrix.set_weights({1, 1, 5, 2});
    const DecompositionModel model = train(data, {.radius = 0});
    CHECK(model.classes.majority(0) == "y");
    CHECK(model.classes.majority(1).empty());
    const Assignment found = assign(model, data);
    CHECK((found.score.classed == 7 && found.score.correct == 5));
}

TEST_CASE("assign refuses what it cannot match") {
    DecompositionModel model = train({.matrix = {{0}, {1}}, .items = {"a", "b"}}, {.radius = 0});
    const Dataset twice{.matrix = {{0}, {1}}, .items = {"a", "a"}};
    CHECK_THROWS_AS(assign(model, twice), DataError);
    model.parameters.distance = "mine";
    const Dataset one{.matrix = {{0}}, .items = {"b"}};
    CHECK_THROWS_AS(assign(model, one), ArgumentError);
    CHECK(assign(model, one, {}, HammingDistance{}).distances == std::vector{0.0});
}

TEST_CASE("assign names a column of the model that a table lacks") {
    const auto lacking = [](std::string_view known, std::string_view fresh) {
        const DecompositionModel model = train(parse_matrix(known), {.radius = 0});
        return assign(model, parse_matrix(fresh, reuse_options(model.reading))).lacking_column;
    };
    CHECK(lacking("size,town,kind\ns,Ulm,x\nm,Ulm,y\n", "size,kind\ns,x\n") == "town");
    CHECK(lacking("size,town,kind\ns,Ulm,x\nm,Ulm,y\n", "size,kind,town\ns,x,Bonn\n").empty());
    CHECK(lacking("size,town,kind\ns,Ulm,x\nm,Ulm,y\n", "size,town,kind\ns,,x\n").empty());
    CHECK(lacking("tea,jam,egg\n1,0,1\n0,1,1\n", "egg,tea\n0,1\n") == "jam");
    CHECK(lacking("tea,jam\njam\n", "tea\n").empty());
}

TEST_CASE("a table is assigned to a stream's clusters by the names of its attributes") {
    StreamModel model{AnyStreamClusterer({.threshold = 2}), {"legs", "coat", "home"}};
    model.classes.add(model.clusterer.add({"4", "fur", "den"}), "mammal");
    model.classes.add(model.clusterer.add({"2", "feathers", "nest"}), "bird");
    const test::TempFolder folder;
    TableReader table(
        folder.write("new.csv", "coat,size,kind,legs,n\nfeathers,den,bird,2,3\nscales,nest,reptile,4,1\n"),
        {.class_column = "kind", .weight = "n"});
    TableAssigner assigner(table, model);
    std::vector<std::pair<Label, double>> found;
    table.read([&](const RowBatch& rows) {
        for (const Match& match : assigner(rows)) {
            found.emplace_back(match.cluster, match.similarity);
        }
    });
    CHECK(found == std::vector<std::pair<Label, double>>{{1, 2.0}, {0, 1.0}});
    CHECK(assigner.lacking() == std::vector<std::string>{"home"});
    CHECK((assigner.score().classed == 4 && assigner.score().correct == 3));
    CHECK_THROWS_AS(TableAssigner(TableReader(folder.write("other.csv", "a,b,c\n1,2,3\n")), model), DataError);
}

}  // namespace catmotif
