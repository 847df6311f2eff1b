#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/hash.hpp>
#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// Whether a table with an entry for each column is in proportion to so many ones.
[[nodiscard]] inline bool is_narrow(std::size_t columns, std::size_t ones) noexcept {
    return columns <= std::min<std::size_t>(ones + 16384, no_id - 2);
}

/// Numbers the columns in use 0, 1, 2 in order of first sight. Memory follows the ones, not the size of the ids: a
/// column indexes the table directly where the matrix is narrow, and is hashed where it is wide.
template <IndexType Index>
class ColumnCodes {
public:
    /// For up to `ones` calls of `add`, with columns below `columns`.
    ColumnCodes(std::size_t columns, std::size_t ones)
        : direct_(is_narrow(columns, ones)),
          most_slots_(ones + ones / 4 + 1024),
          slots_(direct_ ? columns : 1024, no_id) {
        originals_.reserve(std::min(columns, ones));
    }

    [[nodiscard]] std::size_t size() const noexcept { return originals_.size(); }

    Id add(Index column) {
        const std::size_t at = place(column);
        return slots_[at] != no_id ? slots_[at] : insert(at, column);
    }

    /// The code of a column, or `no_id`.
    [[nodiscard]] Id find(Index column) const noexcept {
        return direct_ && static_cast<std::size_t>(column) >= slots_.size() ? no_id : slots_[place(column)];
    }

    /// The column of each code.
    [[nodiscard]] std::vector<Index> originals() && noexcept {
        slots_ = std::vector<Id>();
        return std::move(originals_);
    }

private:
    [[nodiscard]] std::size_t place(Index column) const noexcept {
        if (direct_) {
            return static_cast<std::size_t>(column);
        }
        const std::uint64_t hash = scramble(static_cast<std::uint64_t>(column));
        auto at = static_cast<std::size_t>((Uint128{hash} * slots_.size()) >> 64U);
        while (slots_[at] != no_id && originals_[slots_[at]] != column) {
            at = at + 1 == slots_.size() ? 0 : at + 1;
        }
        return at;
    }

    [[gnu::noinline]] Id insert(std::size_t at, Index column) {
        const Id code = checked_cast<Id>(originals_.size() + 2, "the number of columns in use") - 2;
        slots_[at] = code;
        originals_.push_back(column);
        if (!direct_ && 4 * originals_.size() > slots_.size() && slots_.size() < most_slots_) {
            const std::size_t size = std::min(4 * slots_.size(), most_slots_);
            slots_ = std::vector<Id>();
            slots_.resize(size, no_id);
            for (Id known = 0; known <= code; ++known) {
                slots_[place(originals_[known])] = known;
            }
        }
        return code;
    }

    bool direct_;
    std::size_t most_slots_;
    std::vector<Id> slots_;
    std::vector<Index> originals_;
};

}  // namespace catmotif::detail
