#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <catmotif/decompose/clustering.hpp>
#include <catmotif/decompose/metric.hpp>
#include <catmotif/decompose/prepared_rows.hpp>
#include <catmotif/decompose/refinement.hpp>
#include <catmotif/decompose/splitter.hpp>

namespace catmotif::detail {

/// A radius that everything is within.
inline constexpr double any_radius = std::numeric_limits<double>::max();

/// Everything about a decomposition but its rows and radius, with the policies' types erased.
struct Engine {
    StepPolicies policies;
    Metric metric;
    bool refines = true;
    std::uint64_t pattern_cost = 0;
    Runtime runtime{};

    [[nodiscard]] Clustering split(const PreparedRows& rows, double radius) const {
        return partition(rows, policies, Ball(metric, radius), runtime);
    }

    void polish(Clustering& clustering, const PreparedRows& rows, double radius) const {
        if (refines) {
            refine(clustering, rows, Ball(metric, radius), pattern_cost, runtime);
        }
    }

    [[nodiscard]] Clustering run(const PreparedRows& rows, double radius) const {
        Clustering clustering = split(rows, radius);
        polish(clustering, rows, radius);
        return clustering;
    }
};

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
