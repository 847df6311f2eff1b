#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/io/names.hpp>
#include <catmotif/io/output_file.hpp>
#include <catmotif/io/record_text.hpp>
#include <catmotif/matrix/binary_matrix.hpp>

namespace catmotif {

struct BasketFormat {
    /// What separates items. A space gives way to a comma if a name would then be read back as something else.
    char separator = ' ';
    /// Writes a row of weight w as w lines, not as one.
    bool copies = false;
};

/// Writes each row as a line of its items' names, or with no `items` of its column numbers. Names are written as they
/// are, in quotes where need be. Throws ArgumentError for too few names, or IoError.
template <BinaryMatrix Matrix>
void write_baskets(OutputFile& file, const Matrix& matrix, const Names& items = {}, BasketFormat format = {}) {
    if (!items.empty() && items.size() < matrix.columns()) {
        throw ArgumentError("writing baskets needs a name for each column, or none");
    }
    const auto needs_comma = [](const std::string& name) {
        return name.empty() || name.find_first_of(" \t,;|\"\r\n") != std::string::npos;
    };
    const char separator =
        format.separator == ' ' && std::any_of(items.begin(), items.end(), needs_comma) ? ',' : format.separator;
    const std::string special = std::string("\"\r\n") + separator;
    detail::TextList cells;
    for (const std::string& name : items) {
        const bool quoted = name.empty() || name.find_first_of(special) != std::string::npos || name.front() == ' ' ||
                            name.back() == ' ';
        std::string cell = quoted ? "\"" : "";
        detail::append_csv_quoted(cell, name);
        cells.push_back(cell.append(quoted ? "\"" : "") + separator);
    }
    std::string line;
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
        line.clear();
        for (const auto column : matrix.row(row)) {
            if (items.empty()) {
                (line += std::to_string(column)) += separator;
            } else {
                line += cells[static_cast<std::size_t>(column)];
            }
        }
        (line.empty() ? line += ' ' : line).back() = '\n';
        for (Weight left = format.copies ? row_weight(matrix, row) : 1; left > 0; --left) {
            file.write(line);
        }
    }
}

}  // namespace catmotif
