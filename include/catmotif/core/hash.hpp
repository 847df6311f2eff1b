#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>

namespace catmotif::detail {

/// Scatters the bits of `value`, one to one (the SplitMix64 finalizer).
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t value) noexcept {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31U);
}

inline constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15U;

/// Folds `value` into a running hash with one multiplication.
[[nodiscard]] constexpr std::uint64_t fold(std::uint64_t hash, std::uint64_t value) noexcept {
    const Uint128 product = Uint128{hash ^ value} * golden_ratio;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// A hash for tables in memory. It may differ between processors, so no result or file depends on it.
[[nodiscard]] inline std::uint64_t hash_bytes(const void* data, std::size_t size) noexcept {
    const auto* bytes = static_cast<const unsigned char*>(data);
    std::uint64_t hash = (size + 1) * golden_ratio;
    std::uint64_t word = 0;
    if (size < sizeof word) {
        for (std::size_t i = 0; i < size; ++i) {
            word = (word << 8U) | bytes[i];
        }
        return fold(hash, word);
    }
    for (std::size_t at = 0; at + sizeof word < size; at += sizeof word) {
        std::memcpy(&word, bytes + at, sizeof word);
        hash = fold(hash, word);
    }
    std::memcpy(&word, bytes + size - sizeof word, sizeof word);
    return fold(hash, word);
}

/// Doubles a table that probes linearly. A slot is empty if it has the `code` of a new one.
template <class Slot, std::invocable<const Slot&> Home>
void double_table(std::vector<Slot>& slots, Home home) {
    const std::vector<Slot> old = std::exchange(slots, std::vector<Slot>(slots.size() * 2));
    for (const Slot& slot : old) {
        if (slot.code != Slot{}.code) {
            std::size_t at = home(slot);
            while (slots[at].code != Slot{}.code) {
                at = (at + 1) & (slots.size() - 1);
            }
            slots[at] = slot;
        }
    }
}

}  // namespace catmotif::detail
