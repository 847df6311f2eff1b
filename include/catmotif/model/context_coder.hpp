#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/model/range_coder.hpp>

// Every constant here is part of the model file's format. All arithmetic is in integers, so every processor agrees.

namespace catmotif::detail {

/// Conversions between chances and their log-odds, which are in 256ths from −8 to 8.
struct OddsTables {
    static constexpr int most = 2047;

    std::array<std::uint16_t, 2 * most + 1> chance{};  ///< In 65536ths, by log-odds + `most`.
    std::array<std::int16_t, 4096> odds{};             ///< By chance in 4096ths.
    std::array<std::uint16_t, 256> rate{};             ///< 1 / (n + 1.5) in 65536ths, after n sightings.
    std::array<std::uint8_t, 256> trust{};             ///< From 0 to 3, after n sightings.

    constexpr OddsTables() {
        constexpr std::uint64_t one = std::uint64_t{1} << 32U;
        constexpr std::uint64_t step = 4278222805;  // exp(−1/256)
        std::uint64_t power = one;
        for (std::size_t x = 0; x <= most; ++x, power = (power * step) >> 32U) {
            chance[most + x] = static_cast<std::uint16_t>((one << 16U) / (one + power));
            chance[most - x] = static_cast<std::uint16_t>(65536 - chance[most + x]);
        }
        for (std::size_t share = 0, at = 0; share < odds.size(); ++share) {
            while (at + 1 < chance.size() && chance[at] < 16 * share + 8) {
                ++at;
            }
            odds[share] = static_cast<std::int16_t>(static_cast<int>(at) - most);
        }
        for (std::size_t n = 0; n < rate.size(); ++n) {
            rate[n] = static_cast<std::uint16_t>(131072 / (2 * n + 3));
            trust[n] = static_cast<std::uint8_t>(int{n > 1} + int{n > 5} + int{n > 31});
        }
    }
};

inline constexpr OddsTables odds_tables;

/// Folds numbers into one context.
template <std::integral... Parts>
[[nodiscard]] constexpr std::uint64_t context_of(Parts... parts) noexcept {
    std::uint64_t hash = 0;
    ((hash = (std::rotl(hash, 29) + static_cast<std::uint64_t>(parts) + 1) * 0xd1342543de82ef95U), ...);
    return hash;
}

/// What is being coded. Each learns apart from the others.
enum class Topic : std::uint8_t { size, step, repeat, fresh, copies, kept, more, gap, value };

/// Codes bits and numbers at the chances that it learns for them. Each comes with three contexts, from the narrowest
/// to the widest; each context predicts from its own past, and a learned sum of their log-odds decides.
template <RangeCoder Coder>
class ContextCoder {
public:
    using Contexts = std::array<std::uint64_t, 3>;

    /// `expected` is about the number of calls to come. It sizes the table of contexts, and is coded first. The format
    /// allows 16 MiB, but past 2 MiB a table saves a few bytes in a hundred at best, and takes 60% longer.
    ContextCoder(Coder& coder, std::uint64_t expected)
        : coder_(&coder),
          line_bits_(10 + static_cast<unsigned>(
                              coder.uniform(std::min<std::uint64_t>(std::bit_width(expected >> 10U), 5), 9))),
          lines_(std::size_t{1} << line_bits_) {}

    [[nodiscard]] Coder& plain() const noexcept { return *coder_; }

    bool bit(bool value, Topic topic, const Contexts& contexts) {
        Cells cells{};
#pragma GCC unroll 3
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::uint64_t hash = context_of(contexts[i], i, static_cast<int>(topic));
            cells[i] = &lines_[hash >> (64 - line_bits_)].cells[(hash >> 32U) & 15U];
        }
        return mix(value, cells, 0, static_cast<std::size_t>(topic) * stages);
    }

    /// Any number; small ones and ones seen in their contexts cost least. The steps are whether it is 0, its bit
    /// width, the bits below its top one that are worth predicting, and the rest.
    std::uint64_t number(std::uint64_t value, Topic topic, const Contexts& contexts = {}) {
        const std::size_t mixer = static_cast<std::size_t>(topic) * stages;
        const Cells first = lines_of(topic, contexts, 0);
        if (mix(value == 0, first, 0, mixer)) {
            return 0;
        }
        const std::uint64_t low_bits = value == 0 ? 0 : std::bit_width(value) - 1;
        std::uint64_t left = nibble(std::min<std::uint64_t>(low_bits, 15), 4, first, mixer + 1);
        if (left == 15) {
            left += coder_->uniform(low_bits - 15, 49);
        }
        std::uint64_t known = 1;
        for (std::size_t stage = 2; left > 0; ++stage) {
            const std::uint64_t bits = std::min<std::uint64_t>(left, stage < stages ? 4 : 16);
            const std::uint64_t part = (value >> (left - bits)) & ((std::uint64_t{1} << bits) - 1);
            known = known << bits |
                    (stage < stages ? nibble(part, bits, lines_of(topic, contexts, known << 6U | left), mixer + stage)
                                    : coder_->uniform(part, std::uint64_t{1} << bits));
            left -= bits;
        }
        return known;
    }

private:
    static constexpr std::size_t stages = 4;
    static constexpr std::size_t topics = static_cast<std::size_t>(Topic::value) + 1;

    /// One context's cells share a cache line. A cell holds a chance, less a half, in its top 24 bits, and a count.
    struct alignas(64) Line {
        std::array<std::int32_t, 16> cells{};
    };
    using Cells = std::array<std::int32_t*, 3>;
    struct Weights {
        std::array<std::int32_t, 3> of{22000, 22000, 30000};
    };

    [[nodiscard]] Cells lines_of(Topic topic, const Contexts& contexts, std::uint64_t prefix) noexcept {
        Cells cells{};
#pragma GCC unroll 3
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::uint64_t hash = context_of(contexts[i], prefix << 8U | static_cast<unsigned>(topic) << 2U | i);
            cells[i] = lines_[hash >> (64 - line_bits_)].cells.data();
        }
        return cells;
    }

    std::uint64_t nibble(std::uint64_t value, std::uint64_t bits, const Cells cells, std::size_t mixer) {
        std::size_t node = 1;
        for (std::uint64_t left = bits; left-- > 0;) {
            node = 2 * node + static_cast<std::size_t>(mix(((value >> left) & 1U) != 0, cells, node, mixer));
        }
        return node - (std::size_t{1} << bits);
    }

    CATMOTIF_KERNEL bool mix(bool value, const Cells& cells, std::size_t node, std::size_t mixer) {
        const auto trust = [&](std::size_t i) {
            return std::size_t{odds_tables.trust[static_cast<std::uint8_t>(cells[i][node])]};
        };
        auto& weights = weights_[mixer * 16 + trust(0) * 4 + trust(1)].of;
        std::array<std::int32_t, 3> odds{};
        std::int64_t sum = 0;
#pragma GCC unroll 3
        for (std::size_t i = 0; i < 3; ++i) {
            const std::int32_t share = (cells[i][node] >> 20) + 2048;
            odds[i] = odds_tables.odds[static_cast<std::size_t>(share)];
            sum += std::int64_t{weights[i]} * odds[i];
        }
        const std::int64_t at = std::clamp<std::int64_t>(sum >> 16, -OddsTables::most, OddsTables::most);
        const std::uint16_t chance = odds_tables.chance[static_cast<std::size_t>(at + OddsTables::most)];
        value = coder_->bit(value, chance);

        // No branch takes the bit, which is as hard for the processor to predict as for the coder.
        const std::int32_t error = (std::int32_t{value} << 16) - chance;
        const std::int64_t target = -std::int64_t{value} ^ -(1 << 23);
#pragma GCC unroll 3
        for (std::size_t i = 0; i < 3; ++i) {
            // Wraps rather than overflows, whatever a damaged file drives it to.
            weights[i] = static_cast<std::int32_t>(std::int64_t{weights[i]} + ((error * odds[i] + 32768) >> 16));
            std::int32_t& cell = cells[i][node];
            const std::int32_t count = cell & 255;
            const std::int64_t moved =
                ((target - (cell >> 8)) * odds_tables.rate[static_cast<std::size_t>(count)]) >> 16;
            cell += static_cast<std::int32_t>(moved * 256 + std::int64_t{count < 255});
        }
        return value;
    }

    Coder* coder_;
    unsigned line_bits_;
    std::vector<Line> lines_;
    std::vector<Weights> weights_ = std::vector<Weights>(topics * stages * 16);
};

}  // namespace catmotif::detail
