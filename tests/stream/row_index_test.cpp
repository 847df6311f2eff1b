#include <cstddef>
#include <cstdint>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/stream/detail/row_index.hpp>

#include "support/catch.hpp"

namespace catmotif::detail {
namespace {

TEST_CASE("the index of rows misses none that is near enough, as crowding regroups it") {
    constexpr std::uint32_t attributes = 11;
    for (const std::uint32_t threshold : {2U, 6U, 8U, 9U, 10U, 11U}) {
        CAPTURE(threshold);
        Random random(threshold);
        RowIndex rows(attributes, threshold);
        RowIndex::Lookup lookup;
        std::vector<Handle> row(attributes);
        std::size_t missed = 0;
        for (RowIndex::Index added = 0; added < 900; ++added) {
            for (std::uint32_t a = 0; a < attributes; ++a) {
                row[a].value = random.chance(0.02) ? 0 : static_cast<ValueId>(2 * a + 1 + random.below(2));
            }
            std::vector<bool> visited(added);
            rows.begin(row, lookup);
            rows.finish(lookup);
            for (const RowIndex::Index index : lookup.candidates()) {
                visited[index] = true;
            }
            for (RowIndex::Index index = 0; index < added; ++index) {
                missed += rows.agreement(index, row) >= threshold && !visited[index] ? 1U : 0U;
            }
            rows.add(row, lookup);
        }
        CHECK(missed == 0);
    }
}

}  // namespace
}  // namespace catmotif::detail
