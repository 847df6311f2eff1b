#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/matrix/binary_matrix.hpp>

namespace catmotif {

/// The columns of one packed row, rising. Column c is bit c % 64 of word c / 64.
template <IndexType Index>
class BitRow {
public:
    class Iterator {
    public:
        using value_type = Index;
        using difference_type = std::ptrdiff_t;
        using iterator_category = std::forward_iterator_tag;

        Iterator() = default;
        Iterator(std::span<const std::uint64_t> words, std::size_t next) noexcept : words_(words), next_(next) {
            fill();
        }

        Index operator*() const noexcept {
            return static_cast<Index>((next_ - 1) * 64 + static_cast<std::size_t>(std::countr_zero(bits_)));
        }
        Iterator& operator++() noexcept {
            bits_ &= bits_ - 1;
            fill();
            return *this;
        }
        Iterator operator++(int) noexcept {
            const Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator& other) const noexcept { return next_ == other.next_ && bits_ == other.bits_; }

    private:
        void fill() noexcept {
            while (bits_ == 0 && next_ < words_.size()) {
                bits_ = words_[next_++];
            }
        }

        std::span<const std::uint64_t> words_;
        std::size_t next_ = 0;
        std::uint64_t bits_ = 0;
    };

    explicit BitRow(std::span<const std::uint64_t> words) noexcept : words_(words) {}

    [[nodiscard]] Iterator begin() const noexcept { return {words_, 0}; }
    [[nodiscard]] Iterator end() const noexcept { return {words_, words_.size()}; }

private:
    std::span<const std::uint64_t> words_;
};

namespace detail {

/// The words that a packed matrix needs, each row starting a new one.
template <IndexType Index>
[[nodiscard]] std::size_t packed_size(std::size_t rows, std::size_t columns) {
    check_column_count<Index>(columns);
    return checked_multiply(rows, divide_up(columns, 64), "the size of a packed matrix");
}

}  // namespace detail

/// A bit-packed binary matrix over words that someone else owns, and that must outlive it.
template <IndexType IndexT = std::uint32_t>
class BitView {
public:
    using Index = IndexT;

    /// Each row takes ⌈columns / 64⌉ words. Throws ArgumentError if `words` has another size, and RangeError for a
    /// bit set past the last column.
    BitView(std::size_t rows, std::size_t columns, std::span<const std::uint64_t> words,
            std::span<const Weight> weights = {})
        : rows_(rows), columns_(columns), stride_(detail::divide_up(columns, 64)), words_(words), weights_(weights) {
        if (const std::size_t size = detail::packed_size<Index>(rows, columns); words.size() != size) {
            throw ArgumentError("this matrix needs " + std::to_string(size) + " words, not " +
                                std::to_string(words.size()));
        }
        detail::check_weights(weights, rows);
        for (std::size_t i = 0; i < rows && columns % 64 != 0; ++i) {
            if (const std::uint64_t stray = words[(i + 1) * stride_ - 1] >> (columns % 64); stray != 0) {
                detail::check_column(columns + static_cast<std::size_t>(std::countr_zero(stray)), i, columns);
            }
        }
    }

    [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
    [[nodiscard]] std::size_t columns() const noexcept { return columns_; }
    [[nodiscard]] BitRow<Index> row(std::size_t i) const noexcept {
        return BitRow<Index>(words_.subspan(i * stride_, stride_));
    }
    [[nodiscard]] std::span<const Weight> weights() const noexcept { return weights_; }

private:
    std::size_t rows_;
    std::size_t columns_;
    std::size_t stride_;
    std::span<const std::uint64_t> words_;
    std::span<const Weight> weights_;
};

/// A binary matrix that owns one bit for each cell: the smaller form once more than 1 cell in 32 is a one.
template <IndexType IndexT = std::uint32_t>
class BitMatrix {
public:
    using Index = IndexT;

    BitMatrix() = default;

    /// All zeros. Throws LimitError if `Index` cannot number the columns.
    BitMatrix(std::size_t rows, std::size_t columns)
        : rows_(rows),
          columns_(columns),
          stride_(detail::divide_up(columns, 64)),
          words_(detail::packed_size<Index>(rows, columns)) {}

    /// A copy of any other binary matrix.
    template <BinaryMatrix Other>
    explicit BitMatrix(const Other& other) : BitMatrix(other.rows(), other.columns()) {
        for (std::size_t i = 0; i < rows_; ++i) {
            for (const auto column : other.row(i)) {
                set(i, static_cast<std::size_t>(column));
            }
        }
        const std::span<const Weight> weights = other.weights();
        set_weights({weights.begin(), weights.end()});
    }

    /// Both throw RangeError for a cell outside the matrix.
    [[nodiscard]] bool test(std::size_t row, std::size_t column) const {
        return ((words_[word_of(row, column)] >> (column % 64)) & 1U) != 0;
    }
    void set(std::size_t row, std::size_t column, bool value = true) {
        std::uint64_t& word = words_[word_of(row, column)];
        const std::uint64_t bit = std::uint64_t{1} << (column % 64);
        word = value ? word | bit : word & ~bit;
    }

    /// Sets one positive weight for each row, or clears them if given none. Throws ArgumentError otherwise.
    void set_weights(std::vector<Weight> weights) {
        detail::check_weights(weights, rows_);
        weights_ = std::move(weights);
    }

    [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
    [[nodiscard]] std::size_t columns() const noexcept { return columns_; }
    [[nodiscard]] BitRow<Index> row(std::size_t i) const noexcept {
        return BitRow<Index>(words().subspan(i * stride_, stride_));
    }
    [[nodiscard]] std::span<const Weight> weights() const noexcept { return weights_; }
    /// All the words, as BitView takes them.
    [[nodiscard]] std::span<const std::uint64_t> words() const noexcept { return words_; }

private:
    [[nodiscard]] std::size_t word_of(std::size_t row, std::size_t column) const {
        if (row >= rows_) {
            throw RangeError("row " + std::to_string(row) + " is outside a matrix of " + std::to_string(rows_) +
                             " rows");
        }
        detail::check_column(column, row, columns_);
        return row * stride_ + column / 64;
    }

    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
    std::size_t stride_ = 0;
    std::vector<std::uint64_t> words_;
    std::vector<Weight> weights_;
};

}  // namespace catmotif
