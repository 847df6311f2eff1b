#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/core/error.hpp>

// Arithmetic coding over a 64-bit range, moved 32 bits at a time, most significant byte first. The encoder and the
// decoder have one interface: each call takes the value to write and returns the value, which the decoder reads
// instead. So a format is one function that runs both ways.

namespace catmotif::detail {

/// The largest total that one step can divide the range into.
inline constexpr std::uint64_t range_floor = std::uint64_t{1} << 32U;

[[noreturn, gnu::cold]] inline void refuse_packed_data() { throw ModelError("the model's packed rows are damaged"); }

class RangeEncoder {
public:
    static constexpr bool encoding = true;

    /// One bit, whose chance of being set is `chance` / 65536, neither 0 nor 1.
    bool bit(bool value, std::uint32_t chance) {
        const std::uint64_t bound = (range_ >> 16U) * chance;
        const std::uint64_t clear = std::uint64_t{value} - 1;
        narrow(bound & clear, bound + ((range_ - 2 * bound) & clear));
        return value;
    }

    /// One of `count` equally likely values, for a count from 1 to `range_floor`.
    std::uint64_t uniform(std::uint64_t value, std::uint64_t count) {
        narrow(range_ / count * value, range_ / count);
        return value;
    }

    /// One of several values, given the running sums of their frequencies from 0 up to at most `range_floor`.
    std::size_t choice(std::size_t value, std::span<const std::uint64_t> sums) {
        const std::uint64_t unit = range_ / sums.back();
        narrow(unit * sums[value], unit * (sums[value + 1] - sums[value]));
        return value;
    }

    [[nodiscard]] std::string finish() && {
        shift();
        shift();
        return std::move(bytes_);
    }

private:
    void narrow(std::uint64_t start, std::uint64_t size) {
        low_ += start;
        if (low_ < start) {
            carry();
        }
        range_ = size;
        if (range_ < range_floor) {
            shift();
            range_ <<= 32U;
        }
    }

    [[gnu::noinline]] void carry() {
        for (auto byte = bytes_.rbegin(); (*byte = static_cast<char>(static_cast<unsigned char>(*byte) + 1)) == 0;) {
            ++byte;
        }
    }

    [[gnu::noinline]] void shift() {
        for (int byte = 0; byte < 4; ++byte, low_ <<= 8U) {
            bytes_.push_back(static_cast<char>(low_ >> 56U));
        }
    }

    std::uint64_t low_ = 0;
    std::uint64_t range_ = std::numeric_limits<std::uint64_t>::max();
    std::string bytes_;
};

/// Throws ModelError for bytes that no encoder wrote, at the latest when they run out.
class RangeDecoder {
public:
    static constexpr bool encoding = false;

    explicit RangeDecoder(std::string_view bytes) : bytes_(bytes) {
        shift();
        shift();
    }

    bool bit(bool /*unused*/, std::uint32_t chance) {
        const std::uint64_t bound = (range_ >> 16U) * chance;
        const bool value = code_ < bound;
        const std::uint64_t clear = std::uint64_t{value} - 1;
        narrow(bound & clear, bound + ((range_ - 2 * bound) & clear));
        return value;
    }

    std::uint64_t uniform(std::uint64_t /*unused*/, std::uint64_t count) {
        const std::uint64_t unit = range_ / count;
        const std::uint64_t value = position(unit, count);
        narrow(unit * value, unit);
        return value;
    }

    std::size_t choice(std::size_t /*unused*/, std::span<const std::uint64_t> sums) {
        if (sums.back() == 0 || sums.back() > range_floor) {
            refuse_packed_data();
        }
        const std::uint64_t unit = range_ / sums.back();
        const auto above = std::upper_bound(sums.begin(), sums.end(), position(unit, sums.back()));
        narrow(unit * above[-1], unit * (above[0] - above[-1]));
        return static_cast<std::size_t>(above - sums.begin()) - 1;
    }

private:
    [[nodiscard]] std::uint64_t position(std::uint64_t unit, std::uint64_t total) const {
        if (code_ / unit >= total) {
            refuse_packed_data();
        }
        return code_ / unit;
    }

    void narrow(std::uint64_t start, std::uint64_t size) {
        code_ -= start;
        range_ = size;
        if (range_ < range_floor) {
            shift();
            range_ <<= 32U;
        }
    }

    [[gnu::noinline]] void shift() {
        if (bytes_.size() < 4) {
            refuse_packed_data();
        }
        for (std::size_t byte = 0; byte < 4; ++byte) {
            code_ = (code_ << 8U) | static_cast<unsigned char>(bytes_[byte]);
        }
        bytes_.remove_prefix(4);
    }

    std::uint64_t code_ = 0;
    std::uint64_t range_ = std::numeric_limits<std::uint64_t>::max();
    std::string_view bytes_;
};

template <class C>
concept RangeCoder = std::same_as<C, RangeEncoder> || std::same_as<C, RangeDecoder>;

}  // namespace catmotif::detail
