#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <catmotif/io/names.hpp>
#include <catmotif/io/read_options.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

namespace catmotif {

/// A file as a binary matrix, with its names.
struct Dataset {
    SparseMatrix<> matrix{};  ///< Weighted if the file has weights.
    /// Each column's name. Items are in `natural_less` order, a table's `attribute=value`s by attribute and then in
    /// that order, and the columns of a one-hot table or a Matrix Market file as they stand there.
    Names items{};
    std::vector<std::uint32_t> item_attributes{};  ///< For a table, each column's attribute, from 0.
    std::vector<std::string> empty_attributes{};   ///< Those of a table that no row has a value for.
    Names ids{};                                   ///< Each row's id, or none. Several id columns are joined by `|`.
    Names classes{};                               ///< Each row's class, or none. A missing class is empty.
    std::uint64_t first_row = 0;                   ///< The rows before these, where they are one part's of a file...
    std::uint64_t all_rows = 0;                    ///< ...and the rows of all parts.
    ReadOptions options{};  ///< How it was read, with all that was found out. A model stores its `read_settings`.
    std::string note{};     ///< The same in words.
    std::vector<std::string> warnings{};  ///< Where the file could mean something else, and the option that settles it.

    /// A row's id, or else its number from 1.
    [[nodiscard]] std::string row_name(std::size_t row) const {
        return ids.empty() ? std::to_string(first_row + row + 1) : ids[row];
    }
};

}  // namespace catmotif
