#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <catmotif/stream/detail/line_vector.hpp>
#include <catmotif/stream/options.hpp>

namespace catmotif::detail {

/// A byte for each cell of the dense count table, which bounds the value's share of its cluster for some rows to come.
///
/// Once new rows make up a part g of a cluster, a value whose share was p has one of at most (1 − g)p + g. Its byte
/// holds (1 − g)p, rounded up, and the lane's byte in the second row holds the drift g. So a row that joins a cluster
/// changes no byte, and the next row's search need not wait for it.
class ShareBounds {
public:
    /// A share of 1. Four such add up within a byte.
    static constexpr unsigned whole = 63;
    static constexpr unsigned most_drift = 12;

    ShareBounds() = default;
    explicit ShareBounds(std::size_t stride) : bytes_(2 * stride), scales_(stride) {}

    /// A table of few lanes has none.
    [[nodiscard]] bool empty() const noexcept { return scales_.empty(); }
    [[nodiscard]] const std::uint8_t* bytes() const noexcept { return bytes_.data(); }

    void add_row() { bytes_.resize(bytes_.size() + scales_.size()); }

    /// Starts a lane's bounds anew, and returns for how many more rows they hold. The caller then sets each of its
    /// `entries`, so more of those earn more drift.
    Weight renew(std::size_t lane, Weight size, std::size_t entries) noexcept {
        const Weight wanted = std::min<Weight>(whole * entries / (2 * size + entries) + 1, most_drift);
        const Weight more = size * wanted / (whole - wanted);
        const Weight drift = more == 0 ? 0 : wanted;
        scales_[lane] = static_cast<double>(whole - drift) / static_cast<double>(size) * (1 - 1e-9);
        bytes_[scales_.size() + lane] = static_cast<std::uint8_t>(drift);
        return more;
    }

    void set(std::size_t offset, std::size_t lane, Weight count) noexcept {
        const auto steps = static_cast<unsigned>(to_double(count) * scales_[lane]);
        bytes_[offset + lane] = static_cast<std::uint8_t>(std::min(steps + (count != 0 ? 1 : 0), whole));
    }

private:
    LineVector<std::uint8_t> bytes_;
    std::vector<double> scales_;
};

}  // namespace catmotif::detail
