#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/core/error.hpp>

namespace catmotif::detail {

/// Throws the ModelError for a model whose parts do not fit together.
[[noreturn, gnu::cold]] inline void refuse_model(std::string_view what) {
    throw ModelError("the model is damaged: " + std::string(what) + "; restore it from a copy, or make it again");
}

/// The number in up to eight little-endian bytes.
[[nodiscard]] inline std::uint64_t little_endian(std::string_view bytes) noexcept {
    std::uint64_t value = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    return value;
}

/// Appends values to bytes that read the same on every processor.
class ByteWriter {
public:
    /// Seven bits a byte, lowest first; the top bit says that more follow.
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) {
            bytes_ += static_cast<char>(value | 0x80U);
        }
        bytes_ += static_cast<char>(value);
    }

    /// The lowest `size` bytes of `value`, little-endian.
    void fixed(std::uint64_t value, std::size_t size = 8) {
        for (std::size_t i = 0; i < size; ++i) {
            bytes_ += static_cast<char>(value >> (8 * i));
        }
    }

    void reserve(std::size_t size) { bytes_.reserve(size); }
    void real(double value) { fixed(std::bit_cast<std::uint64_t>(value)); }
    void raw(std::string_view bytes) { bytes_ += bytes; }

    void text(std::string_view value) {
        number(value.size());
        raw(value);
    }

    void texts(const std::vector<std::string>& values) {
        number(values.size());
        for (const std::string& value : values) {
            text(value);
        }
    }

    [[nodiscard]] std::string_view view() const noexcept { return bytes_; }
    [[nodiscard]] std::string take() noexcept { return std::move(bytes_); }

private:
    std::string bytes_;
};

/// Reads what a ByteWriter wrote, from bytes that it borrows. Every member throws ModelError rather than pass the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) noexcept : left_(bytes) {}

    /// Refuses a number above `most`.
    std::uint64_t number(std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t byte = fixed(1);
            require(shift < 63 || byte <= 1, "a number has more than 64 bits");
            value |= (byte & 0x7fU) << shift;
            if (byte < 0x80) {
                break;
            }
        }
        require(value <= most, "a number is out of range");
        return value;
    }

    /// A number below `size`.
    std::size_t index(std::size_t size) {
        require(size != 0, "an index points into an empty list");
        return number(size - 1);
    }

    /// The length of a list whose entries take at least `least_bytes` each, so that it is safe to allocate.
    std::size_t count(std::size_t least_bytes = 1) {
        const std::uint64_t value = number();
        require(value <= left_.size() / least_bytes, "a list is longer than its section");
        return value;
    }

    std::uint64_t fixed(std::size_t size = 8) { return little_endian(raw(size)); }
    double real() { return std::bit_cast<double>(fixed()); }
    std::string_view text() { return raw(number()); }

    std::string_view raw(std::size_t size) {
        require(size <= left_.size(), "a section ends too soon");
        const std::string_view bytes(left_.data(), size);
        left_.remove_prefix(size);
        return bytes;
    }

    std::vector<std::string> texts() {
        std::vector<std::string> values(count());
        for (std::string& value : values) {
            value = text();
        }
        return values;
    }

    /// A list of texts that must all differ.
    Dictionary dictionary() {
        Dictionary names;
        for (std::size_t code = 0, size = count(); code < size; ++code) {
            require(names.add(text()) == code, "a name stands twice");
        }
        return names;
    }

    /// The number of bytes not yet read.
    [[nodiscard]] std::size_t left() const noexcept { return left_.size(); }
    /// Refuses bytes that were not read.
    void finish() const { require(left_.empty(), "a section has bytes left over"); }

    /// Refuses the model, saying `what` is wrong, unless `holds`.
    static void require(bool holds, const char* what) {
        if (!holds) {
            refuse_model(what);
        }
    }

private:
    std::string_view left_;
};

}  // namespace catmotif::detail
