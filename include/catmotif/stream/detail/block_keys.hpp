#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/hash.hpp>
#include <catmotif/stream/detail/value_table.hpp>

namespace catmotif::detail {

/// Gives rows keys, such that two which differ in at most d attributes share one. Of d + k blocks of attributes they
/// agree wholly in some k, so each group of k blocks has a key. A higher k gives more keys, which fewer rows share.
class BlockKeys {
public:
    struct Key {
        std::uint64_t hash = 0;
        /// Eight digits of four bits. Each attribute outside the group has a part in one of them.
        std::uint32_t digits = 0;
    };

    /// The keys of one row, and the room to work them out.
    class Keys {
    public:
        [[nodiscard]] std::span<const Key> all() const noexcept { return keys_; }

    private:
        friend BlockKeys;

        struct Block {
            std::uint64_t hash = 0;
            std::uint32_t digits = 0;
            std::uint8_t digit_bits = 0;
            bool has_missing = false;
        };

        std::vector<Block> blocks_;
        std::vector<Key> keys_;
    };

    BlockKeys() = default;

    /// Shares out the attributes so that the blocks tell `rows`, which lie end to end, about equally well apart.
    BlockKeys(std::span<const ValueId> rows, std::size_t attributes, std::size_t differing, std::size_t chosen)
        : differing_(differing), chosen_(chosen), blocks_(differing + chosen) {
        using Ranked = std::priority_queue<std::pair<double, std::size_t>>;
        Ranked telling;
        Ranked lightest;
        for (std::size_t a = 0; a < attributes; ++a) {
            telling.emplace(bits(rows, attributes, a), a);
        }
        for (std::size_t block = 0; block < blocks_.size(); ++block) {
            lightest.emplace(0, block);
        }
        for (; !telling.empty(); telling.pop()) {
            const auto [lightness, block] = lightest.top();
            lightest.pop();
            lightest.emplace(lightness - telling.top().first, block);
            blocks_[block].push_back(telling.top().second);
        }
        list_groups();
    }

    /// A group in which the row lacks a value agrees with nothing, and gives no key.
    template <std::invocable<std::size_t> ValueOf>
    void find(ValueOf value_of, Keys& found) const {
        found.blocks_.resize(blocks_.size());
        for (std::size_t i = 0; i < blocks_.size(); ++i) {
            Keys::Block block;
            for (const std::size_t attribute : blocks_[i]) {
                const ValueId value = value_of(attribute);
                const std::uint64_t hash = scramble(value);
                block.hash += hash;
                block.digits = std::rotl(block.digits, 4) ^ static_cast<std::uint32_t>(hash >> 60U);
                block.has_missing |= value == 0;
            }
            block.digit_bits = static_cast<std::uint8_t>(4 * blocks_[i].size());
            found.blocks_[i] = block;
        }
        found.keys_.clear();
        for (std::size_t first = 0; first < groups_.size(); first += chosen_ + outside()) {
            Key key;
            bool has_missing = false;
            for (const std::size_t block : std::span(groups_).subspan(first, chosen_)) {
                key.hash += found.blocks_[block].hash;
                has_missing |= found.blocks_[block].has_missing;
            }
            for (const std::size_t block : std::span(groups_).subspan(first + chosen_, outside())) {
                key.digits = std::rotl(key.digits, found.blocks_[block].digit_bits) ^ found.blocks_[block].digits;
            }
            if (!has_missing) {
                found.keys_.emplace_back() = key;
            }
        }
    }

    /// Turns the XOR of two keys' digits into the number that differ, in each element of a vector.
    template <class Words>
    static void count_differing(Words& digits) noexcept {
        digits |= digits >> 2U;
        digits = (digits | digits >> 1U) & 0x11111111U;
        digits += digits >> 16U;
        digits += digits >> 8U;
        digits = (digits + (digits >> 4U)) & 15U;
    }

private:
    /// The blocks that make a key's digits: none, if all eight may differ.
    [[nodiscard]] std::size_t outside() const noexcept { return differing_ < 8 ? differing_ : 0; }

    /// How well an attribute tells rows apart, by a sample of pairs. It is above 0.
    [[nodiscard]] static double bits(std::span<const ValueId> rows, std::size_t length, std::size_t attribute) {
        const std::size_t half = rows.size() / length / 2;
        double pairs = 1;
        double equal = 0.5;
        for (std::size_t row = 0; row < half; row += half / 1024 + 1, ++pairs) {
            const ValueId value = rows[row * length + attribute];
            equal += value != 0 && value == rows[(half + row) * length + attribute] ? 1 : 0;
        }
        return std::log2(pairs / equal);
    }

    void list_groups() {
        std::vector<std::size_t> group(chosen_);
        std::iota(group.begin(), group.end(), std::size_t{0});
        for (std::size_t movable = chosen_; movable != 0;) {
            groups_.insert(groups_.end(), group.begin(), group.end());
            for (std::size_t block = 0; outside() != 0 && block < blocks_.size(); ++block) {
                if (!std::binary_search(group.begin(), group.end(), block)) {
                    groups_.push_back(block);
                }
            }
            movable = chosen_;
            while (movable != 0 && group[movable - 1] == differing_ + movable - 1) {
                --movable;
            }
            if (movable != 0) {
                const std::span<std::size_t> moved = std::span(group).subspan(movable - 1);
                std::iota(moved.begin(), moved.end(), moved.front() + 1);
            }
        }
    }

    std::size_t differing_ = 0;
    std::size_t chosen_ = 0;
    std::vector<std::vector<std::size_t>> blocks_;  ///< The attributes of each.
    std::vector<std::size_t> groups_;               ///< For each group, its blocks, and then those outside it.
};

}  // namespace catmotif::detail
