#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <catmotif/core/byte_mask.hpp>
#include <catmotif/core/cpu.hpp>
#include <catmotif/stream/detail/count_table.hpp>

namespace catmotif::detail {

/// Bounds a row's similarity to each lane from above, in a byte, by the ShareBounds.
class LaneBounds {
public:
    explicit LaneBounds(std::size_t attributes) : weights_(attributes <= most_weight / 2 ? attributes : 0) {
        set_scale(1, weights_.size());
    }

    /// Makes room for a table's lanes. Returns false if it cannot bound them.
    [[nodiscard]] bool fit(const CountTable& counts) {
        if (counts.bounds().empty() || weights_.empty()) {
            return false;
        }
        if (bounds_.size() < counts.stride() + window_bytes) {
            bounds_.resize(counts.stride() + window_bytes);
        }
        return true;
    }

    /// A similarity, in the steps of a bound.
    [[nodiscard]] double steps(double similarity) const noexcept { return similarity * scale_; }
    [[nodiscard]] bool may_reach(std::size_t lane, double cut) const noexcept { return bounds_[lane] + 1 > cut; }
    [[nodiscard]] bool any_may_reach(double cut) const noexcept { return top_ + 1 > cut; }

    /// Sets weights other than 1. Returns false if they are too small to scale.
    bool weigh(std::span<const double> weights, double total) noexcept {
        if (total < 1e-9) {
            return false;
        }
        const double factor = static_cast<double>(most_weight - weights.size()) / total;
        std::size_t total_steps = 0;
        for (std::size_t a = 0; a < weights.size(); ++a) {
            weights_[a] = static_cast<std::uint16_t>(static_cast<int>(weights[a] * factor) + 1);
            total_steps += weights_[a];
        }
        set_scale(factor, total_steps);
        return true;
    }

    /// Bounds every lane by the row's dense values.
    template <bool Weighted, class Set>
    CATMOTIF_KERNEL void bound(std::span<const Handle> row, const CountTable& counts, std::size_t lanes, Set set) {
        constexpr std::size_t width = Set::vector_bytes;
        Lanes<std::uint8_t, Set> tops{};
        std::size_t first = 0;
        for (; first + width < lanes; first += 2 * width) {
            sum<Weighted, 2>(row, counts, first, tops, set);
        }
        if (first < lanes) {
            sum<Weighted, 1>(row, counts, first, tops, set);
        }
        top_ = highest(tops);
    }

    /// Adds to a lane's bound what the row's other values add to its similarity.
    void raise(Lane lane, double similarity) noexcept {
        bounds_[lane] = static_cast<std::uint8_t>(std::min(255.0, bounds_[lane] + steps(similarity) + 1.01));
        top_ = std::max(top_, bounds_[lane]);
    }

    /// A lane of the highest bound.
    template <class Set>
    [[nodiscard]] CATMOTIF_KERNEL Lane leader(std::size_t lanes, Set set) const noexcept {
        const char* bounds = reinterpret_cast<const char*>(bounds_.data());
        std::size_t leader = 0;
        for (std::size_t first = 0; first < lanes; first += window_bytes) {
            const std::uint64_t equal = equal_mask(set, bounds + first, static_cast<char>(top_));
            const std::size_t found = std::size_t{0} - (equal != 0 ? 1 : 0);  // A branch here would be unpredictable.
            leader = std::max(leader, (first + static_cast<std::size_t>(std::countr_zero(equal))) & found);
        }
        return static_cast<Lane>(leader);
    }

    /// Whether the leader surely is the most similar, and reaches `least`. Only for plain counts of dense values, whose
    /// bounds are too high by at most the drift and their rounding.
    template <class Set>
    [[nodiscard]] CATMOTIF_KERNEL bool stands_out(Lane leader, const CountTable& counts, std::size_t lanes,
                                                  double least, Set set) const noexcept {
        const int lowest = top_ - 1 - ((counts.bounds().bytes()[counts.stride() + leader] + 1) * total_ >> shift_);
        int rivals = 0;
        for (std::size_t first = 0; first < lanes; first += window_bytes) {
            rivals += std::popcount(at_least(first, static_cast<std::uint8_t>(lowest), set));
        }
        return rivals == 1 && lowest > steps(least) + 0.01;
    }

    /// A bit for each of the window's lanes whose bound reaches `cut`.
    template <class Set>
    [[nodiscard]] CATMOTIF_KERNEL std::uint64_t at_least(std::size_t first, std::uint8_t cut, Set set) const noexcept {
        std::array<Lanes<std::uint8_t, Set>, window_bytes / Set::vector_bytes> window;
        const auto cuts = Lanes<std::uint8_t, Set>{} + cut;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < window.size(); ++i) {
            std::memcpy(&window[i], &bounds_[first + i * Set::vector_bytes], Set::vector_bytes);
            const auto own = window[i];
            window[i] = own < cuts ? own : cuts;
        }
        return equal_mask(set, reinterpret_cast<const char*>(window.data()), static_cast<char>(cut));
    }

private:
    /// Whole weights that add up to this keep a sum, with its drift, within 16 bits.
    static constexpr std::size_t most_weight = 800;

    /// For whole weights that are at least `factor` times the true ones, and add up to `total`.
    void set_scale(double factor, std::size_t total) noexcept {
        shift_ = static_cast<int>(std::bit_width((ShareBounds::whole + ShareBounds::most_drift) * total / 255));
        total_ = static_cast<std::uint16_t>(total);
        // A little too small, so that no rounding puts a similarity above its bound.
        scale_ = factor * ShareBounds::whole / (1U << static_cast<unsigned>(shift_)) * (1 - 1e-6);
    }

    /// Bounds `Vectors` vectors of lanes. A 16-bit word holds two lanes: `odd` sums its high bytes, and `both` the
    /// whole words, from which the low bytes' sum follows.
    template <bool Weighted, std::size_t Vectors, class Set>
    CATMOTIF_KERNEL void sum(std::span<const Handle> row, const CountTable& counts, std::size_t first,
                             Lanes<std::uint8_t, Set>& tops, Set /*set*/) noexcept {
        using Words = Lanes<std::uint16_t, Set>;
        using Block = std::array<Words, Vectors>;
        const std::uint8_t* start = pinned(counts.bounds().bytes() + first);
        Block both{};
        Block odd{};
        const auto add = [&](std::size_t offset, Block& part) CATMOTIF_KERNEL {
#pragma GCC unroll 2
            for (std::size_t i = 0; i < Vectors; ++i) {
                Words words;
                std::memcpy(&words, start + offset + i * sizeof words, sizeof words);
                part[i] += words;
            }
        };
        const auto widen = [&](const Block& part, std::uint16_t weight) CATMOTIF_KERNEL {
#pragma GCC unroll 2
            for (std::size_t i = 0; i < Vectors; ++i) {
                both[i] += part[i] * weight;
                odd[i] += (part[i] >> 8) * weight;
            }
        };
        Block part{};
        add(counts.stride(), part);
        widen(part, total_);
        constexpr std::size_t group = Weighted ? 1 : 4;
        std::size_t a = 0;
        for (; a + group <= row.size(); a += group) {
            part = {};
#pragma GCC unroll 4
            for (std::size_t member = 0; member < group; ++member) {
                add(row[a + member].offset, part);
            }
            widen(part, Weighted ? weights_[a] : 1);
        }
        for (part = {}; a < row.size(); ++a) {
            add(row[a].offset, part);
        }
        widen(part, 1);

        const int shift = shift_;
#pragma GCC unroll 2
        for (std::size_t i = 0; i < Vectors; ++i) {
            const Words even = both[i] - (odd[i] << 8);
            const auto bytes = reinterpret_cast<Lanes<std::uint8_t, Set>>(even >> shift | odd[i] >> shift << 8);
            std::memcpy(&bounds_[first + i * sizeof bytes], &bytes, sizeof bytes);
            tops = bytes > tops ? bytes : tops;
        }
    }

    template <class Bytes>
    [[nodiscard]] CATMOTIF_KERNEL static std::uint8_t highest(const Bytes& all) noexcept {
        using Half = typename LanesOf<std::uint8_t, 16>::Type;
        using Pair = typename LanesOf<std::uint64_t, 16>::Type;
        std::array<Half, sizeof(Bytes) / 16> halves;
        std::memcpy(halves.data(), &all, sizeof all);
        Half top = halves.front();
        const auto take = [&](const auto& other) CATMOTIF_KERNEL {
            const auto bytes = reinterpret_cast<Half>(other);
            top = bytes > top ? bytes : top;
        };
        take(halves.back());
        take(__builtin_shufflevector(reinterpret_cast<Pair>(top), reinterpret_cast<Pair>(top), 1, 0));
        take(reinterpret_cast<Pair>(top) >> 32);
        take(reinterpret_cast<Pair>(top) >> 16);
        take(reinterpret_cast<Pair>(top) >> 8);
        return top[0];
    }

    std::vector<std::uint16_t> weights_;  ///< Empty if there are too many attributes.
    LineVector<std::uint8_t> bounds_;     ///< Rounded down to whole steps; 0 past the last lane.
    double scale_ = 0;                    ///< The steps of a bound in a similarity of 1.
    int shift_ = 0;
    std::uint16_t total_ = 0;
    std::uint8_t top_ = 0;
};

}  // namespace catmotif::detail
