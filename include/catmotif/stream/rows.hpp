#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <string>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/stream/options.hpp>

namespace catmotif {

/// A batch of rows that lie end to end in memory, which it borrows: `catmotif::Rows(cells, 22)`.
template <StreamCell Cell>
class Rows {
public:
    /// `keys`, if given, holds `Dictionary::key` of each cell, as a TableReader's batches do.
    /// Throws ArgumentError unless the cells make whole rows of at least one attribute.
    Rows(std::span<const Cell> cells, std::size_t attributes, std::span<const Dictionary::Key> keys = {})
        : cells_(cells.data()), keys_(keys.empty() ? nullptr : keys.data()), attributes_(attributes) {
        if (attributes == 0 || attributes > max_stream_attributes) {
            refuse("a row must have from 1 to ", max_stream_attributes, " attributes, not ", attributes);
        }
        size_ = cells.size() == attributes ? 1 : cells.size() / attributes;
        if (size_ * attributes != cells.size()) {
            refuse("rows of ", attributes, " attributes need a multiple of that many values, not ", cells.size());
        }
        if (!keys.empty() && keys.size() != cells.size()) {
            refuse("there must be a key for each of the ", cells.size(), " values, not ", keys.size());
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t attributes() const noexcept { return attributes_; }
    [[nodiscard]] std::span<const Cell> operator[](std::size_t row) const noexcept {
        return {cells_ + row * attributes_, attributes_};
    }
    /// The keys of a row, or null.
    [[nodiscard]] const Dictionary::Key* keys(std::size_t row) const noexcept {
        return keys_ == nullptr ? nullptr : keys_ + row * attributes_;
    }

    /// The `count` rows from `first`, which must be there.
    [[nodiscard]] Rows slice(std::size_t first, std::size_t count) const noexcept {
        Rows part = *this;
        part.cells_ = (*this)[first].data();
        part.keys_ = keys(first);
        part.size_ = count;
        return part;
    }

private:
    [[noreturn, gnu::cold]] static void refuse(const char* rule, std::size_t wanted, const char* more,
                                               std::size_t given) {
        throw ArgumentError(rule + std::to_string(wanted) + more + std::to_string(given));
    }

    const Cell* cells_;
    const Dictionary::Key* keys_;
    std::size_t attributes_;
    std::size_t size_ = 0;
};

template <StreamCells Cells, class... Rest>
Rows(const Cells&, Rest...) -> Rows<std::ranges::range_value_t<const Cells>>;

namespace detail {

template <StreamCells Row>
[[nodiscard]] Rows<std::ranges::range_value_t<const Row>> one_row(const Row& row) {
    return {{std::ranges::data(row), std::ranges::size(row)}, std::ranges::size(row)};
}

}  // namespace detail
}  // namespace catmotif
