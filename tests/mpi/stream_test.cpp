#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/mpi/stream.hpp>

#include "ranks.hpp"

using namespace catmotif;
using namespace catmotif::test;

TEST_CASE("labels follow their clusters through every merge", "[library]") {
    // Each kind of row is one value three times. Later shares meet more kinds, and in another order.
    std::vector<std::string> kinds;
    for (std::size_t row = 0; row < 200; ++row) {
        kinds.push_back(std::to_string(row * row % (2 + row / 10)));
    }
    for (const std::size_t rows : {std::size_t{0}, std::size_t{2}, kinds.size()}) {
        on_ranks({1, 2, 3, 5}, [&](mpi::Communicator& ranks) {
            const Part part = ranks.part();
            std::vector<std::string_view> cells;
            for (std::size_t row = 0; row < rows; ++row) {
                cells.insert(cells.end(), 3, kinds[row]);
            }
            const TableRows all{Rows(cells, 3)};
            const std::size_t first = part.start(part.index, rows);
            const TableRows share = all.slice(first, part.start(part.index + 1, rows) - first);
            StreamModel one{AnyStreamClusterer({.threshold = 2, .threads = 1})};
            StreamModel merged = one;
            const std::vector<Label> expected = one.add(all);

            CHECK(ranks.gather<Label>(mpi::cluster(ranks, merged, share)).values == expected);
            CHECK(merged.clusterer.rows() == rows);
            CHECK(merged.clusterer.clusters() == one.clusterer.clusters());
            if (rows != 0) {
                CHECK(mpi::suggest_threshold(ranks, share.values, {.threads = 1}).reason() ==
                      suggest_threshold(all.values, {.threads = 1}).reason());
            }
        });
    }
}

TEST_CASE("models that cannot merge fail on all ranks", "[library]") {
    on_ranks({3}, [](mpi::Communicator& ranks) {
        StreamModel model{AnyStreamClusterer({.threshold = 1, .epsilon = ranks.rank() == 2 ? 0.1 : 0.2})};
        CHECK_THROWS_AS(mpi::merge(ranks, model), ArgumentError);
    });
}
