#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/stream/detail/parked_clusters.hpp>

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

TEST_CASE("a small cluster's entries are laid out as rows again, so that a loaded model parks it") {
    ValueTable values(2);
    const auto id = [&](std::size_t attribute, std::string_view name) {
        return values.of_name(attribute, name, Dictionary::key(name)).value;
    };
    const auto laid_out = [&](const std::vector<Entry>& entries, std::size_t count, Weight copies) {
        std::vector<ValueId> cells;
        for (const Handle handle : rows_of_entries(values, entries, count, copies)) {
            cells.push_back(handle.value);
        }
        return cells;
    };
    const ValueId a = id(0, "a");
    const ValueId b = id(0, "b");
    const ValueId x = id(1, "x");
    CHECK(laid_out({{a, 2}, {x, 2}, {b, 1}}, 3, 1) == std::vector<ValueId>{a, x, b, x, a, 0});
    CHECK(laid_out({{a, 50}, {x, 50}}, 1, 50) == std::vector<ValueId>{a, x});
    CHECK(laid_out({{a, 50}, {x, 49}}, 1, 50).empty());
    CHECK(laid_out({{x, 1}, {a, 2}}, 2, 1).empty());
}

}  // namespace
}  // namespace catmotif::detail
