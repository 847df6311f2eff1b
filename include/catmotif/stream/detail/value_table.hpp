#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/dictionary.hpp>
#include <catmotif/stream/options.hpp>

namespace catmotif::detail {

/// The number of a value, among those of all attributes. 0 is none: a missing value, or an unknown one.
using ValueId = std::uint32_t;

/// A value, and where its counts start in the dense table; 0, a row of zeros, if they are not there.
struct Handle {
    std::uint32_t offset = 0;
    ValueId value = 0;
};

/// An entry of a histogram: (value, f, Δ).
struct Entry {
    ValueId value = 0;
    Weight count = 0;
    Weight slack = 0;
};

/// The values that some histogram holds. A value is forgotten with its last holder, so an id column cannot fill memory.
class ValueTable {
public:
    explicit ValueTable(std::size_t attributes) : attributes_(attributes) {}

    [[nodiscard]] std::size_t attributes() const noexcept { return attributes_.size(); }
    /// One more than the highest id.
    [[nodiscard]] std::size_t id_limit() const noexcept { return values_.size(); }
    /// The entries of all histograms, each of which holds a value.
    [[nodiscard]] std::size_t holds() const noexcept { return holds_; }
    [[nodiscard]] std::uint32_t attribute(ValueId id) const noexcept { return values_[id].attribute; }
    [[nodiscard]] std::uint32_t offset(ValueId id) const noexcept { return values_[id].offset; }
    [[nodiscard]] Handle handle(ValueId id) const noexcept { return {offset(id), id}; }
    [[nodiscard]] const std::string& name(ValueId id) const noexcept {
        return attributes_[attribute(id)].names[values_[id].code];
    }

    /// Looks up a row, with `keys` its cells' hashes or null, and returns whether every value is in the dense table.
    /// A table that is not const adds the values that it lacks, and the caller must then hold each.
    template <class Table, StreamCell Cell>
    CATMOTIF_KERNEL static bool encode(Table& table, const Cell* cells, const Dictionary::Key* keys,
                                       std::span<Handle> row) {
        const std::size_t first = table.encode_dense(cells, keys, row);
        return first == row.size() || encode_rest(table, cells, keys, row, first);
    }

    /// Looks up values while they are in the dense table, and returns how many were.
    template <StreamCell Cell>
    CATMOTIF_KERNEL std::size_t encode_dense(const Cell* cells, const Dictionary::Key* keys,
                                             std::span<Handle> row) const {
        const std::size_t length = row.size();
        const Handle* by_code = by_code_.data();
        const Attribute* attributes = attributes_.data();
        const std::uint64_t limit = code_limit_;
#pragma GCC unroll 4
        for (std::size_t a = 0; a < length; ++a) {
            const Handle* known = nullptr;
            if constexpr (std::integral<Cell>) {
                const auto code = static_cast<std::uint64_t>(+cells[a]);
                if (__builtin_expect(code >= limit, 0)) {
                    return a;
                }
                known = by_code + code * length + a;
            } else {
                known = &attributes[a].find(cells[a], keys != nullptr ? keys[a] : Dictionary::key(cells[a]));
            }
            std::uint64_t bits = 0;
            std::memcpy(&bits, known, sizeof bits);
            if (__builtin_expect(std::bit_cast<Handle>(bits).offset == 0, 0)) {
                return a;
            }
            std::memcpy(static_cast<void*>(&row[a]), &bits, sizeof bits);
        }
        return length;
    }

    [[nodiscard]] Handle of_name(std::size_t attribute, std::string_view name, Dictionary::Key key) const noexcept {
        return attributes_[attribute].find(name, key);
    }

    Handle of_name(std::size_t attribute, std::string_view name, Dictionary::Key key) {
        const Handle handle = std::as_const(*this).of_name(attribute, name, key);
        return handle.value != 0 || name.empty() ? handle : insert(attribute, name, key);
    }

    void hold(ValueId id) noexcept {
        ++values_[id].holders;
        ++holds_;
    }

    void release(ValueId id) {
        Value& value = values_[id];
        --holds_;
        if (--value.holders == 0) {
            publish(value, {});
            attributes_[value.attribute].names.erase(value.code);
            free_.push_back(id);
        }
    }

    void set_offset(ValueId id, std::uint32_t offset) noexcept {
        values_[id].offset = offset;
        publish(values_[id], {offset, id});
    }

private:
    /// The most cells in `by_code_`. Larger codes are looked up by their text.
    static constexpr std::size_t most_cached = std::size_t{1} << 20U;
    static constexpr std::uint32_t uncached = ~std::uint32_t{0};

    struct Attribute {
        Dictionary names;
        std::vector<Handle> handles = std::vector<Handle>(1);  ///< By code plus 1, so that an absent name has one.

        [[nodiscard]] CATMOTIF_KERNEL const Handle& find(std::string_view name, Dictionary::Key key) const noexcept {
            return handles[static_cast<Dictionary::Code>(names.find(name, key) + 1)];
        }
    };

    struct Value {
        std::uint32_t attribute = 0;
        Dictionary::Code code = 0;
        std::uint32_t offset = 0;
        std::uint32_t holders = 0;
        std::uint32_t cached_at = uncached;
    };

    template <class Table, StreamCell Cell>
    [[gnu::noinline]] static bool encode_rest(Table& table, const Cell* cells, const Dictionary::Key* keys,
                                              std::span<Handle> row, std::size_t first) {
        bool dense = true;
        for (std::size_t a = first; a < row.size(); ++a) {
            if constexpr (std::integral<Cell>) {
                const auto code = static_cast<std::uint64_t>(+cells[a]);
                row[a] = code < table.code_limit_ ? table.by_code_[code * row.size() + a] : Handle{};
                if (row[a].value == 0 && std::cmp_greater_equal(cells[a] + 0, 0) && code != missing_code) {
                    row[a] = table.of_code(a, code);
                }
            } else {
                row[a] = table.of_name(a, cells[a], keys != nullptr ? keys[a] : Dictionary::key(cells[a]));
            }
            dense = dense && row[a].offset != 0;
        }
        return dense;
    }

    template <class Table>
    static Handle of_decimal(Table& table, std::size_t attribute, std::uint64_t code) {
        std::array<char, 20> digits{};
        const std::string_view name(digits.data(), std::to_chars(digits.data(), digits.data() + 20, code).ptr);
        return table.of_name(attribute, name, Dictionary::key(name));
    }

    [[gnu::noinline]] Handle of_code(std::size_t attribute, std::uint64_t code) const {
        return of_decimal(*this, attribute, code);
    }

    [[gnu::noinline]] Handle of_code(std::size_t attribute, std::uint64_t code) {
        const Handle handle = of_decimal(*this, attribute, code);
        if (code < most_cached / attributes_.size()) {
            if (code >= code_limit_) {
                by_code_.resize((code + 1) * attributes_.size());
                code_limit_ = code + 1;
            }
            values_[handle.value].cached_at = static_cast<std::uint32_t>(code * attributes_.size() + attribute);
            publish(values_[handle.value], handle);
        }
        return handle;
    }

    [[gnu::noinline]] Handle insert(std::size_t attribute, std::string_view name, Dictionary::Key key) {
        if (free_.empty()) {
            free_.push_back(checked_cast<ValueId>(values_.size(), "the number of values"));
            values_.emplace_back();
        }
        const ValueId id = free_.back();
        free_.pop_back();
        Attribute& known = attributes_[attribute];
        values_[id] = {static_cast<std::uint32_t>(attribute), known.names.add(name, key)};
        known.handles.resize(known.names.code_limit() + 1);
        publish(values_[id], {0, id});
        return {0, id};
    }

    void publish(const Value& value, Handle handle) noexcept {
        attributes_[value.attribute].handles[std::size_t{value.code} + 1] = handle;
        if (value.cached_at != uncached) {
            by_code_[value.cached_at] = handle;
        }
    }

    std::vector<Attribute> attributes_;
    std::vector<Value> values_ = std::vector<Value>(1);
    std::vector<ValueId> free_;
    std::vector<Handle> by_code_;  ///< Integer codes below `code_limit_` that were seen, by code and then by attribute.
    std::uint64_t code_limit_ = 0;
    std::size_t holds_ = 0;
};

}  // namespace catmotif::detail
