#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

namespace catmotif::detail {

/// Which items tell the first patterns of a list apart. Those of a table have most of their items in common.
class TellingItems {
public:
    /// Looks at no more than `most` patterns.
    TellingItems(const SparseMatrix<>& patterns, std::size_t most)
        : patterns_(std::min(patterns.rows(), most)), codes_(patterns.columns(), patterns.offsets()[patterns_]) {
        for (const Id column : patterns.indices().first(patterns.offsets()[patterns_])) {
            const Id code = codes_.add(column);
            ++(code == holders_.size() ? holders_.emplace_back() : holders_[code]);
        }
    }

    /// `columns`, with those that the fewest patterns have first.
    [[nodiscard]] std::vector<Id> rarest_first(std::span<const Id> columns) const {
        std::vector<Id> sorted(columns.begin(), columns.end());
        std::ranges::stable_sort(sorted, {}, [this](Id column) { return holders(column); });
        return sorted;
    }

    /// Whether at least three patterns have it, and more than two thirds of them.
    [[nodiscard]] bool is_common(Id column) const {
        return holders(column) >= 3 && 3 * holders(column) > 2 * patterns_;
    }

private:
    [[nodiscard]] std::size_t holders(Id column) const {
        const Id code = codes_.find(column);
        return code == no_id ? 0 : holders_[code];
    }

    std::size_t patterns_;
    ColumnCodes<Id> codes_;
    std::vector<Id> holders_;
};

}  // namespace catmotif::detail
