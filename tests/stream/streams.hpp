#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/generate/categorical.hpp>
#include <catmotif/stream/rows.hpp>

#include "support/data.hpp"

namespace catmotif::test {

/// A function that returns one of its arguments at random.
[[nodiscard]] inline auto picker(Random& random) {
    return [&random](auto... choices) { return std::array{choices...}[random.below(sizeof...(choices))]; };
}

/// A table of text, with its classes apart.
struct TextTable {
    std::size_t attributes = 0;
    std::vector<std::string> cells{};
    std::vector<std::string> classes{};

    [[nodiscard]] Rows<std::string> rows() const { return {cells, attributes}; }

    void add(const TextTable& from, std::size_t row) {
        attributes = from.attributes;
        cells.insert(cells.end(), from.rows()[row].begin(), from.rows()[row].end());
        classes.push_back(from.classes[row]);
    }
};

/// UCI Mushroom in file order. Needs `has_data()`.
[[nodiscard]] inline TextTable mushroom() {
    TextTable table{22};
    std::ifstream file(data_file("tables/agaricus-lepiota.data"));
    for (std::string line; std::getline(file, line);) {
        table.classes.push_back(line.substr(0, 1));
        for (std::size_t a = 1; a <= table.attributes; ++a) {
            table.cells.push_back(line.substr(2 * a, 1));
        }
    }
    return table;
}

/// Generated rows whose first `ids` attributes never repeat.
[[nodiscard]] inline std::vector<std::uint32_t> coded_rows(std::size_t rows, const CategoricalOptions& options,
                                                           std::size_t ids = 0) {
    std::vector<std::uint32_t> codes = generate_categorical(rows, options).codes;
    for (std::size_t cell = 0; cell < codes.size(); ++cell) {
        if (cell % options.attributes < ids) {
            codes[cell] = static_cast<std::uint32_t>(97 * cell);
        }
    }
    return codes;
}

}  // namespace catmotif::test
