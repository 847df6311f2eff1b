#pragma once

#include <cstddef>

#include <catmotif/decompose/metric.hpp>

namespace catmotif::detail {

/// The radii that a search tries, numbered from 0 up to one that is at least `widest`: whole numbers for a whole
/// distance, and otherwise decimals of two digits.
class Rungs {
public:
    Rungs(const Metric& metric, double widest) {
        constexpr double most = 100;
        while (!metric.whole() && widest > 0 && widest * divisor_ * 10 <= most) {
            divisor_ *= 10;
        }
        while (widest / factor_ > (metric.whole() ? 1e15 : most)) {
            factor_ *= 10;
        }
        top_ = first_that(0, std::size_t{1} << 50U, [&](std::size_t rung) { return (*this)[rung] >= widest; });
    }

    [[nodiscard]] std::size_t top() const noexcept { return top_; }
    [[nodiscard]] double operator[](std::size_t rung) const noexcept {
        return static_cast<double>(rung) * factor_ / divisor_;
    }

private:
    double factor_ = 1;
    double divisor_ = 1;
    std::size_t top_ = 0;
};

}  // namespace catmotif::detail
