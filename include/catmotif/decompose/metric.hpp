#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include <catmotif/core/error.hpp>
#include <catmotif/core/fraction.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/decompose/distance.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// A borrowed distance with its type erased, so that built-in and users' distances share one compiled engine.
/// The engine counts mismatches, which XOR leaves alone, and asks here what they mean.
class Metric {
public:
    template <Distance D>
    explicit Metric(const D& distance)
        : policy_(&distance),
          distance_([](const void* policy, std::size_t a, std::size_t b, std::size_t overlap) {
              return static_cast<double>((*static_cast<const D*>(policy))(a, b, overlap));
          }),
          whole_(std::integral<decltype(distance(std::size_t{}, std::size_t{}, std::size_t{}))>) {
        if constexpr (requires { distance.least_overlap(std::size_t{}, std::size_t{}, 0.0); }) {
            least_overlap_ = [](const void* policy, std::size_t a, std::size_t b, double radius) -> std::size_t {
                return static_cast<const D*>(policy)->least_overlap(a, b, radius);
            };
        }
        if constexpr (requires { D::xor_invariant; }) {
            xor_invariant_ = D::xor_invariant;
        }
        if constexpr (requires { D::max_radius; }) {
            max_radius_ = D::max_radius;
        }
    }

    [[nodiscard]] bool whole() const noexcept { return whole_; }
    [[nodiscard]] bool xor_invariant() const noexcept { return xor_invariant_; }

    /// The distance of a row of size `a` from a pattern of size `b`. A count that such sizes cannot give is rounded up.
    [[nodiscard]] double operator()(std::size_t a, std::size_t b, std::size_t mismatches) const {
        return distance_(policy_, a, b, std::min({a, b, (a + b - std::min(a + b, mismatches)) / 2}));
    }

    /// The largest distance that is less than `distance`.
    [[nodiscard]] double below(double distance) const noexcept {
        return whole_ ? distance - 1 : std::nextafter(distance, -1.0);
    }

    /// No row of size `a` that is within `limit` of a pattern of one of these sizes has more mismatches.
    [[nodiscard]] std::size_t reach(std::size_t a, std::span<const Id> sizes, double limit) const {
        if (xor_invariant_) {
            return first_that(1, no_id, [&](std::size_t count) { return !((*this)(count, 0, count) <= limit); }) - 1;
        }
        std::size_t most = 0;
        for (const std::size_t b : sizes) {
            if (const std::size_t overlap = least_overlap(a, b, limit); overlap <= std::min(a, b)) {
                most = std::max(most, a + b - 2 * overlap);
            }
        }
        return most;
    }

    /// Throws ArgumentError unless this distance can have such a radius.
    void check(double radius) const {
        if (!(radius >= 0) || !std::isfinite(radius)) {
            throw ArgumentError("the radius must be a finite number that is not negative");
        }
        if (radius > max_radius_) {
            throw ArgumentError("this distance is never above " + to_text(max_radius_) + ", so its radius cannot be " +
                                to_text(radius));
        }
        if (whole_ && radius != std::floor(radius)) {
            throw ArgumentError("this distance is a whole number, so its radius cannot be " + to_text(radius) +
                                "; a fraction suits the Jaccard distance");
        }
    }

private:
    [[nodiscard]] std::size_t least_overlap(std::size_t a, std::size_t b, double limit) const {
        if (least_overlap_ != nullptr) {
            return least_overlap_(policy_, a, b, limit);
        }
        return first_that(0, std::min(a, b) + 1, [&](std::size_t n) { return distance_(policy_, a, b, n) <= limit; });
    }

    const void* policy_;
    double (*distance_)(const void*, std::size_t, std::size_t, std::size_t);
    std::size_t (*least_overlap_)(const void*, std::size_t, std::size_t, double) = nullptr;
    bool whole_;
    bool xor_invariant_ = false;
    double max_radius_ = std::numeric_limits<double>::infinity();
};

/// A distance and a radius.
class Ball {
public:
    Ball(const Metric& metric, double radius)
        : metric_(metric), radius_(radius), reach_(metric.xor_invariant() ? metric.reach(0, {}, radius) : no_id) {}

    [[nodiscard]] const Metric& metric() const noexcept { return metric_; }
    [[nodiscard]] double radius() const noexcept { return radius_; }
    /// No row in the ball has more mismatches.
    [[nodiscard]] std::size_t reach() const noexcept { return reach_; }

    [[nodiscard]] bool holds(std::size_t row_size, std::size_t pattern_size, std::size_t mismatches) const {
        return metric_.xor_invariant() ? mismatches <= reach_
                                       : mismatches == 0 || metric_(row_size, pattern_size, mismatches) <= radius_;
    }

private:
    Metric metric_;
    double radius_;
    std::size_t reach_;
};

}  // namespace catmotif::detail
