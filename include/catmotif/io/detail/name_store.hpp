#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/hash.hpp>
#include <catmotif/io/detail/cell_text.hpp>
#include <catmotif/io/detail/name_table.hpp>
#include <catmotif/io/read_options.hpp>

namespace catmotif::detail {

/// Numbers pairs of a group and a name in order of first sight, as a NameTable does, but trades speed for memory:
/// it holds all the names of a file, of which there may be as many as ones. A numeral in group 0 needs no text.
class NameStore {
public:
    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }

    std::uint32_t add(std::string_view name, std::uint32_t group = 0) {
        constexpr std::size_t most_digits = 18;
        const bool numeric = group == 0 && name.size() <= most_digits && is_numeral(name);
        const std::uint64_t value = numeric ? whole_number(name).value_or(0) : 0;
        const std::uint64_t hash = numeric ? scramble(value) : hash_of(name, group);
        // The bits of a slot that its code does not need hold more of the hash, so few probes read an entry.
        const auto mask = static_cast<std::uint32_t>(slots_.size() - 1);
        const std::uint32_t tag = tag_of(hash);
        std::size_t at = hash & mask;
        for (; slots_[at] != 0; at = (at + 1) & mask) {
            const std::uint32_t code = (slots_[at] & mask) - 1;
            if ((slots_[at] & ~mask) == tag &&
                (numeric ? entries_[code] == value
                         : !is_value(code) && text(code) == name && this->group(code) == group)) {
                return code;
            }
        }
        if (size() == NameTable::code_limit) {
            refuse_count("the number of names", NameTable::code_limit);
        }
        entries_.push_back(numeric ? value : store(name, group));
        slots_[at] = tag | static_cast<std::uint32_t>(size());
        if (size() * 4 > slots_.size() * 3) {
            grow();
        }
        return static_cast<std::uint32_t>(size() - 1);
    }

    [[nodiscard]] bool is_value(std::size_t code) const noexcept { return entries_[code] < is_text; }
    [[nodiscard]] std::uint64_t value(std::size_t code) const noexcept { return entries_[code]; }
    /// The name of a code that is not a value.
    [[nodiscard]] std::string_view text(std::size_t code) const noexcept {
        const std::uint64_t entry = entries_[code];
        const char* start = texts_.data() + (entry & offset_mask);
        std::uint32_t length = entry >> offset_bits & long_text;
        if (length == long_text) {
            std::memcpy(&length, start - sizeof length, sizeof length);
        }
        return {start, length};
    }
    [[nodiscard]] std::uint32_t group(std::size_t code) const noexcept {
        return is_value(code) ? 0 : entries_[code] >> (offset_bits + length_bits) & group_mask;
    }
    [[nodiscard]] std::string name(std::size_t code) const {
        return is_value(code) ? std::to_string(value(code)) : std::string(text(code));
    }

    /// Frees the index. Nothing can be added afterwards.
    void freeze() { std::vector<std::uint32_t>().swap(slots_); }

private:
    // A text's entry is its offset, its length if that is short, its group, and the highest bit.
    static constexpr unsigned offset_bits = 36;
    static constexpr unsigned length_bits = 6;
    static constexpr std::uint64_t offset_mask = (std::uint64_t{1} << offset_bits) - 1;
    static constexpr std::uint32_t long_text = (1U << length_bits) - 1;
    static constexpr std::uint32_t group_mask = (1U << (63 - offset_bits - length_bits)) - 1;
    static constexpr std::uint64_t is_text = std::uint64_t{1} << 63U;
    static_assert(max_table_columns <= group_mask);

    [[nodiscard]] static std::uint64_t hash_of(std::string_view name, std::uint32_t group) noexcept {
        return scramble(hash_bytes(name.data(), name.size()) + group);
    }
    [[nodiscard]] std::uint32_t tag_of(std::uint64_t hash) const noexcept {
        return static_cast<std::uint32_t>(hash >> 32U & ~(slots_.size() - 1));
    }

    std::uint64_t store(std::string_view name, std::uint32_t group) {
        const auto length = checked_cast<std::uint32_t>(name.size(), "the length of a name");
        if (length >= long_text) {
            texts_.append(reinterpret_cast<const char*>(&length), sizeof length);
        }
        const std::uint64_t offset = texts_.size();
        if (offset > offset_mask) {
            refuse_count("the length of all names", offset_mask);
        }
        texts_ += name;
        return is_text | (std::uint64_t{group} << length_bits | std::min(length, long_text)) << offset_bits | offset;
    }

    void grow() {
        const std::size_t count = 2 * slots_.size();
        freeze();
        slots_.resize(count);
        for (std::uint32_t code = 0; code < size(); ++code) {
            const std::uint64_t hash = is_value(code) ? scramble(value(code)) : hash_of(text(code), group(code));
            std::size_t at = hash & (count - 1);
            while (slots_[at] != 0) {
                at = (at + 1) & (count - 1);
            }
            slots_[at] = tag_of(hash) | (code + 1);
        }
    }

    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16);
    std::vector<std::uint64_t> entries_;
    std::string texts_;
};

}  // namespace catmotif::detail
