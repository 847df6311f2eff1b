#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "io/checks.hpp"

namespace catmotif::test {

TEST_CASE("names are ranked as a plain sort ranks them, however often each was stored") {
    using Name = std::pair<std::uint32_t, std::string>;
    const auto less = [](const Name& a, const Name& b) {
        return a.first != b.first ? a.first < b.first : natural_less(a.second, b.second);
    };
    const std::vector<std::string> prefixes{"user", "user", "user", "", "0", "12345678901234", "ten bytes.", "\xe9"};
    for (const auto& [count, variety] : {std::pair{100'000U, 1'000'000U}, {30'000U, 6000U}, {300U, 12U}}) {
        Random random(count);
        detail::NameStore store;
        std::vector<Name> names;
        std::vector<std::uint32_t> codes;
        while (names.size() < count) {
            detail::NameList batch;
            while (batch.size() < 100) {
                const auto& [group, name] =
                    names.emplace_back(random.chance(0.1) ? 1U : 0U,
                                       prefixes[random.below(prefixes.size())] + std::to_string(random.below(variety)));
                batch.push_back(name, group);
            }
            store.add_loosely(batch, codes, 0);
        }
        detail::NameList list = std::move(store).release();
        const std::vector<std::uint32_t> ranks = detail::sort_names(list, 3);
        std::vector<Name> sorted;
        for (std::size_t place = 0; place < list.size(); ++place) {
            sorted.emplace_back(list.group(place), list.name(place));
        }
        CHECK(std::ranges::adjacent_find(sorted, std::not_fn(less)) == sorted.end());
        CHECK(std::ranges::equal(names, codes,
                                 [&](const Name& name, std::uint32_t code) { return sorted[ranks[code]] == name; }));
    }
}

TEST_CASE("names that recur are not stored without end") {
    detail::NameList batch;
    for (int name = 0; name < 3000; ++name) {
        batch.push_back("item " + std::to_string(name));
    }
    detail::NameStore store;
    std::vector<std::uint32_t> codes;
    std::vector<std::size_t> sizes;
    while (sizes.size() < 40) {
        store.add_loosely(batch, codes, 0);
        sizes.push_back(store.size());
    }
    CHECK(sizes[20] == sizes.back());
    CHECK(store.list().name(codes.back()) == "item 2999");
}

TEST_CASE("a wide table and a long one with ids read back, in delimited text and ARFF") {
    for (const auto& [count, width] : {std::pair{12U, 300U}, {1500U, 3U}}) {
        Random random(width);
        std::string header = "@relation r\n";
        for (std::size_t column = 1; column <= width; ++column) {
            header += "@attribute " + std::to_string(column) + " string\n";
        }
        std::string text;
        std::string expected;
        for (std::size_t row = 0; row < count; ++row) {
            expected += (row == 0 ? "{1=id" : " {1=id") + std::to_string(row % 1000);
            text += "id" + std::to_string(row % 1000);
            for (std::size_t column = 2; column <= width; ++column) {
                const std::string value =
                    random.chance(0.1) ? "?" : std::to_string(random.below(random.chance(0.5) ? 12 : 900));
                text += (random.chance(0.01) ? ", " : ",") + value;
                expected += value == "?" ? "" : '|' + std::to_string(column) + '=' + value;
            }
            text += '\n';
            expected += '}';
        }
        CHECK(rows(text, {.header = false, .missing = {"?"}}) == expected);
        CHECK(rows((header += "@data\n") + text) == expected);
    }
}

}  // namespace catmotif::test
