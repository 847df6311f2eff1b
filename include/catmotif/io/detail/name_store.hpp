#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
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
        return add(name, group, probe_of(name, group));
    }

    /// Appends the code of each name to `codes`, and is several times faster than `add` in a large store, since it
    /// asks memory for many names at once. Without `groups`, all are in group 0.
    void add_all(const TextList& names, std::span<const std::uint32_t> groups, std::vector<std::uint32_t>& codes) {
        std::array<Probe, lookahead> probes{};
        for (std::size_t first = 0; first < names.size(); first += lookahead) {
            const std::size_t count = std::min(lookahead, names.size() - first);
            const auto group_of = [&](std::size_t i) { return groups.empty() ? 0 : groups[first + i]; };
            const std::size_t mask = slots_.size() - 1;
            for (std::size_t i = 0; i < count; ++i) {
                probes[i] = probe_of(names[first + i], group_of(i));
                __builtin_prefetch(&slots_[probes[i].hash & mask]);
            }
            std::array<std::uint32_t, lookahead> known{};
            std::size_t found = 0;
            for (std::size_t i = 0; i < count; ++i) {
                if (const std::uint32_t slot = slots_[candidate(probes[i].hash, probes[i].hash)]; slot != 0) {
                    __builtin_prefetch(&entries_[known[found++] = static_cast<std::uint32_t>(slot & mask) - 1]);
                }
            }
            for (std::size_t i = 0; i < found; ++i) {
                prefetch_text(known[i]);
            }
            for (std::size_t i = 0; i < count; ++i) {
                codes.push_back(add(names[first + i], group_of(i), probes[i]));
            }
        }
    }

    /// Asks memory for the names of codes that lie ahead of `at` in a list that is being walked.
    template <class Entry>
    CATMOTIF_KERNEL void prefetch(const Entry* at, const Entry* end) const noexcept {
        if (end - at > std::ptrdiff_t{lookahead}) {
            __builtin_prefetch(&entries_[static_cast<std::uint32_t>(at[lookahead])]);
            prefetch_text(static_cast<std::uint32_t>(at[lookahead / 2]));
        }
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

    static constexpr std::size_t lookahead = 32;

    struct Probe {
        std::uint64_t hash = 0;
        std::uint64_t value = is_text;
    };

    [[nodiscard]] static Probe probe_of(std::string_view name, std::uint32_t group) noexcept {
        constexpr std::size_t most_digits = 18;
        if (group != 0 || name.size() > most_digits || !is_numeral(name)) {
            return {hash_of(name, group)};
        }
        std::uint64_t value = 0;
        for (const char digit : name) {
            value = 10 * value + static_cast<std::uint64_t>(digit - '0');
        }
        return {scramble(value), value};
    }

    /// The first slot from `from` on that is empty, or may hold a name of this hash. The bits of a slot that its code
    /// does not need hold more of the hash, so few probes read an entry.
    [[nodiscard]] std::size_t candidate(std::size_t from, std::uint64_t hash) const noexcept {
        const std::size_t mask = slots_.size() - 1;
        while (slots_[from & mask] != 0 && (slots_[from & mask] & ~mask) != tag_of(hash)) {
            ++from;
        }
        return from & mask;
    }

    std::uint32_t add(std::string_view name, std::uint32_t group, Probe probe) {
        std::size_t at = candidate(probe.hash, probe.hash);
        for (; slots_[at] != 0; at = candidate(at + 1, probe.hash)) {
            const auto code = static_cast<std::uint32_t>(slots_[at] & (slots_.size() - 1)) - 1;
            if (is_value(code) ? value(code) == probe.value : this->group(code) == group && text(code) == name) {
                return code;
            }
        }
        if (size() == NameTable::code_limit) {
            refuse_count("the number of names", NameTable::code_limit);
        }
        entries_.push_back(probe.value != is_text ? probe.value : store(name, group));
        slots_[at] = tag_of(probe.hash) | static_cast<std::uint32_t>(size());
        if (size() * 4 > slots_.size() * 3) {
            grow();
        }
        return static_cast<std::uint32_t>(size() - 1);
    }

    /// GCC drops a call that only prefetches, unless it is inlined.
    CATMOTIF_KERNEL void prefetch_text(std::uint32_t code) const noexcept {
        __builtin_prefetch(texts_.data() + (is_value(code) ? 0 : entries_[code] & offset_mask));
    }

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
        std::array<std::uint64_t, lookahead> hashes{};
        for (std::size_t code = 0; code < size() + lookahead; ++code) {
            std::uint64_t& hash = hashes[code % lookahead];
            if (code >= lookahead) {
                std::size_t at = hash & (count - 1);
                while (slots_[at] != 0) {
                    at = (at + 1) & (count - 1);
                }
                slots_[at] = tag_of(hash) | static_cast<std::uint32_t>(code - lookahead + 1);
            }
            if (code < size()) {
                hash = is_value(code) ? scramble(value(code)) : hash_of(text(code), group(code));
                __builtin_prefetch(&slots_[hash & (count - 1)]);
            }
        }
    }

    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16);
    std::vector<std::uint64_t> entries_;
    std::string texts_;
};

}  // namespace catmotif::detail
