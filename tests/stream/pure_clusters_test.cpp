#include <cstddef>
#include <cstdint>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/stream/detail/pure_clusters.hpp>

#include "support/catch.hpp"

namespace catmotif::detail {
namespace {

TEST_CASE("the index of pure clusters misses none that reaches the threshold, as crowding regroups it") {
    constexpr std::uint32_t attributes = 11;
    for (const std::uint32_t threshold : {6U, 8U, 9U, 10U, 11U}) {
        CAPTURE(threshold);
        Random random(threshold);
        PureClusters pure(attributes, threshold);
        std::vector<Handle> row(attributes);
        std::size_t missed = 0;
        for (Label added = 0; added < 500; ++added) {
            for (std::uint32_t a = 0; a < attributes; ++a) {
                row[a].value = random.chance(0.02) ? 0 : static_cast<ValueId>(2 * a + 1 + random.below(2));
            }
            std::vector<bool> visited(added);
            const std::size_t steps =
                pure.for_candidates(row, ~std::size_t{0}, [&](PureClusters::Index index) { visited[index] = true; });
            for (PureClusters::Index index = 0; index < added; ++index) {
                missed += pure.agreement(index, row) >= threshold && !visited[index] ? 1U : 0U;
            }
            pure.add(row, added, 1, steps);
        }
        CHECK(missed == 0);
    }
}

}  // namespace
}  // namespace catmotif::detail
