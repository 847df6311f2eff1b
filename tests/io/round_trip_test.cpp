#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "io/checks.hpp"

namespace catmotif::test {
namespace {

using Cells = std::vector<std::string>;

/// A value with no blank at either end: a number, or bytes that mean something to a reader.
std::string random_value(Random& random, std::uint64_t variety) {
    Random own(random.below(variety));
    if (own.chance(0.3)) {
        return std::to_string(own.below(std::uint64_t{1} << own.below(63)));
    }
    constexpr std::string_view bytes = "abA01,;|\"\"' \t\n\r\xe9";
    std::string value = own.chance(0.3) ? "a long shared prefix " : "";
    for (std::size_t size = own.below(own.chance(0.05) ? 150 : 8); size != 0; --size) {
        value += bytes[own.below(bytes.size())];
    }
    return std::string(detail::trimmed(value + "xy0\""[own.below(4)]));
}

std::string written_line(const Cells& cells, char separator, Random& random) {
    std::string line;
    for (const std::string& cell : cells) {
        const bool quoted = cell.find_first_of(std::string("\"\r\n") + separator) != std::string::npos ||
                            (separator == ' ' && cell.find('\t') != std::string::npos) || random.chance(0.1);
        line += &cell == cells.data() ? "" : std::string(1, separator);
        line += (random.chance(0.05) ? " " : "") + (quoted ? '"' + replaced(cell, "\"", "\"\"") + '"' : cell);
    }
    return line + Cells{"\n", "\r\n", "\r", "\n\n"}[random.below(4)];
}

struct NaturalOrder {
    bool operator()(const std::string& a, const std::string& b) const { return natural_less(a, b); }
};

}  // namespace

TEST_CASE("baskets read back as they were written") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        // The first has more names than a worker's table holds.
        const std::size_t count = seed == 0 ? 2200 : 1 + random.below(40);
        const char separator = ",;\t| "[seed % 5];
        std::string text;
        std::string expected;
        std::set<std::string, NaturalOrder> all;
        for (std::size_t row = 0; row < count; ++row) {
            Cells basket(1 + random.below(seed % 4 == 0 ? 100 : 6));
            std::generate(basket.begin(), basket.end(),
                          [&] { return random_value(random, seed == 0 ? 300'000 : 3 * seed); });
            text += written_line(basket, separator, random);
            expected += row == 0 ? "{" : " {";
            for (const std::string& item : std::set<std::string, NaturalOrder>(basket.begin(), basket.end())) {
                expected += *all.insert(item).first + '|';
            }
            expected.back() = '}';
        }
        const ReadOptions options{
            .layout = Layout::baskets, .separator = separator, .header = false, .threads = seed == 0 ? 1 : 2};
        CHECK((rows(text, options) == expected));
        CHECK((parse_matrix(text, options).items.strings() == Cells(all.begin(), all.end())));
    }
}

TEST_CASE("a table with line breaks in its cells reads back on any number of threads") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        std::string text = "id,a,b\n";
        std::string streamed;
        std::string matrix;
        for (std::size_t row = 0, line = 2, count = seed == 0 ? 30'000 : 1 + random.below(50); row < count; ++row) {
            const Cells cells{std::to_string(row), random.chance(0.1) ? "" : random_value(random, 30),
                              random_value(random, 900)};
            const std::string written = written_line(cells, ',', random);
            text += written;
            streamed += std::to_string(line) + ':' + cells[0] + ':' + cells[1] + '|' + cells[2] + "|/ ";
            matrix += (row == 0 ? "" : " ") + cells[0] + ":{" + (cells[1].empty() ? "" : "a=" + cells[1] + '|') +
                      "b=" + cells[2] + '}';
            const std::string feeds = replaced(replaced(written, "\r\n", "\n"), "\r", "\n");
            line += static_cast<std::size_t>(std::count(feeds.begin(), feeds.end(), '\n'));
        }
        for (const int threads : {1, 4}) {
            const ReadOptions options{.layout = Layout::table, .separator = ',', .id = {"id"}, .threads = threads};
            CHECK((rows_of(parse_matrix(text, options)) == matrix));
            std::string found;
            TableReader table(std::make_unique<Trickle>(text, seed, seed == 0 ? 9000 : 9), "text", options);
            read_rows_into(table, found);
            CHECK((found == streamed));
        }
    }
}

}  // namespace catmotif::test
