#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/hash.hpp>
#include <catmotif/io/detail/growth.hpp>
#include <catmotif/io/names.hpp>
#include <catmotif/io/read_options.hpp>

namespace catmotif::detail {

/// Pairs of a group and a name, in eight bytes each beside the text, since a file may have as many as it has ones.
/// A numeral in group 0 is held as its value, and needs no text.
class NameList {
public:
    /// How far ahead it pays to ask memory for a name.
    static constexpr std::size_t lookahead = 32;

    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
    [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }

    void push_back(std::string_view name, std::uint32_t group = 0) {
        const std::uint64_t number = group == 0 ? value_of(name) : is_text;
        entries_.push_back(number != is_text ? number : store(name, group));
    }
    void push_back(const NameList& other, std::size_t i) {
        entries_.push_back(other.is_value(i) ? other.value(i) : store(other.text(i), other.group(i)));
    }

    /// `share` is as in `reserve_for`.
    void append(const NameList& other, double share) {
        const std::uint64_t offset = checked_offset(texts_.size() + other.texts_.size()) - other.texts_.size();
        reserve_for(entries_, other.size(), share);
        reserve_for(texts_, other.texts_.size(), share);
        texts_ += other.texts_;
        for (auto added = entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
             offset != 0 && added != entries_.end(); ++added) {
            *added += *added < is_text ? 0 : offset;
        }
    }

    /// A name in the form that the list holds, which may be moved to another place. A value's is the value.
    [[nodiscard]] std::uint64_t& entry(std::size_t i) noexcept { return entries_[i]; }
    void truncate(std::size_t count) { entries_.resize(count); }

    void clear() noexcept {
        entries_.clear();
        texts_.clear();
    }

    [[nodiscard]] bool is_value(std::size_t i) const noexcept { return entries_[i] < is_text; }
    [[nodiscard]] std::uint64_t value(std::size_t i) const noexcept { return entries_[i]; }
    /// The name of an entry that is not a value.
    [[nodiscard]] std::string_view text(std::size_t i) const noexcept {
        const std::uint64_t bits = entries_[i];
        const char* start = texts_.data() + (bits & offset_mask);
        std::uint32_t length = bits >> offset_bits & long_text;
        if (length == long_text) {
            std::memcpy(&length, start - sizeof length, sizeof length);
        }
        return {start, length};
    }
    [[nodiscard]] std::uint32_t group(std::size_t i) const noexcept {
        return is_value(i) ? 0 : entries_[i] >> (offset_bits + length_bits) & group_mask;
    }
    [[nodiscard]] std::string name(std::size_t i) const {
        return is_value(i) ? std::to_string(value(i)) : std::string(text(i));
    }

    [[nodiscard]] std::uint64_t hash(std::size_t i) const noexcept {
        return scramble(is_value(i) ? value(i) : hash_bytes(text(i).data(), text(i).size()) + group(i));
    }
    [[nodiscard]] bool same(std::size_t i, const NameList& other, std::size_t j) const noexcept {
        return is_value(i) || other.is_value(j) ? value(i) == other.value(j)
                                                : group(i) == other.group(j) && text(i) == other.text(j);
    }

    // GCC drops a call that only prefetches, unless it is inlined.
    CATMOTIF_KERNEL void prefetch_entry(std::size_t i) const noexcept { __builtin_prefetch(&entries_[i]); }
    CATMOTIF_KERNEL void prefetch_text(std::size_t i) const noexcept {
        __builtin_prefetch(texts_.data() + (is_value(i) ? 0 : entries_[i] & offset_mask));
    }

private:
    // A text's entry is its offset, its length if that is short, its group, and the highest bit.
    static constexpr unsigned offset_bits = 36;
    static constexpr unsigned length_bits = 6;
    static constexpr std::uint64_t offset_mask = (std::uint64_t{1} << offset_bits) - 1;
    static constexpr std::uint32_t long_text = (1U << length_bits) - 1;
    static constexpr std::uint32_t group_mask = (1U << (63 - offset_bits - length_bits)) - 1;
    static constexpr std::uint64_t is_text = std::uint64_t{1} << 63U;
    static_assert(max_table_columns <= group_mask);

    [[nodiscard]] static std::uint64_t value_of(std::string_view name) noexcept {
        constexpr std::size_t most_digits = 18;
        if (name.size() - 1 >= most_digits || (name[0] == '0' && name.size() > 1)) {
            return is_text;
        }
        std::uint64_t number = 0;
        for (const char digit : name) {
            if (!is_digit(digit)) {
                return is_text;
            }
            number = 10 * number + static_cast<std::uint64_t>(digit - '0');
        }
        return number;
    }

    [[nodiscard]] static std::uint64_t checked_offset(std::uint64_t offset) {
        if (offset > offset_mask) {
            refuse_count("the length of all names", offset_mask);
        }
        return offset;
    }

    std::uint64_t store(std::string_view name, std::uint32_t group) {
        const auto length = checked_cast<std::uint32_t>(name.size(), "the length of a name");
        if (length >= long_text) {
            texts_.append(reinterpret_cast<const char*>(&length), sizeof length);
        }
        const std::uint64_t offset = checked_offset(texts_.size());
        texts_ += name;
        return is_text | (std::uint64_t{group} << length_bits | std::min(length, long_text)) << offset_bits | offset;
    }

    std::vector<std::uint64_t> entries_;
    std::string texts_;
};

}  // namespace catmotif::detail
