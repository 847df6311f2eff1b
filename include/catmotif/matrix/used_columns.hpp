#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// The columns of a matrix that have a one, rising. The engines know each by its place here.
template <IndexType Index>
class UsedColumns {
public:
    /// All columns below `count`, as in a matrix that was read from a file. That takes no memory.
    explicit UsedColumns(std::size_t count = 0) noexcept : size_(count) {}
    explicit UsedColumns(std::vector<Index> rising) noexcept : size_(rising.size()), listed_(std::move(rising)) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] Index operator[](Id place) const noexcept {
        return listed_.empty() ? static_cast<Index>(place) : listed_[place];
    }

    /// The place of a column, or `no_id`.
    [[nodiscard]] Id find(Index column) const noexcept {
        const auto place =
            listed_.empty()
                ? static_cast<std::size_t>(column)
                : static_cast<std::size_t>(std::lower_bound(listed_.begin(), listed_.end(), column) - listed_.begin());
        return place < size_ && (*this)[static_cast<Id>(place)] == column ? static_cast<Id>(place) : no_id;
    }

    template <IndexType Other = Index>
    [[nodiscard]] std::vector<Other> list() const {
        std::vector<Other> columns(size_);
        for (Id place = 0; place < size_; ++place) {
            columns[place] = static_cast<Other>((*this)[place]);
        }
        return columns;
    }

private:
    std::size_t size_;
    std::vector<Index> listed_;
};

}  // namespace catmotif::detail
