#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <catmotif/core/types.hpp>

namespace catmotif {

/// The size of a clusterer after so many rows. Its memory follows the number of histogram entries.
struct GrowthPoint {
    Weight rows = 0;
    std::uint64_t clusters = 0;
    std::uint64_t entries = 0;

    bool operator==(const GrowthPoint&) const = default;
};

namespace detail {

/// Evenly spaced points over a stream of any length: when there are too many, every other one goes.
class GrowthLog {
public:
    static constexpr std::size_t most_points = 200;

    GrowthLog() = default;
    /// Goes on from earlier points, after `rows` rows.
    GrowthLog(std::vector<GrowthPoint> points, Weight rows) : points_(std::move(points)) { plan(rows); }

    [[nodiscard]] const std::vector<GrowthPoint>& points() const noexcept { return points_; }
    /// The row count at which to `record` next.
    [[nodiscard]] Weight due() const noexcept { return due_; }

    void record(const GrowthPoint& point) {
        points_.push_back(point);
        plan(point.rows);
    }

private:
    /// Steps are 1, 3, 7, 15 rows: even ones would keep pace with pruning, and show only its troughs.
    void plan(Weight rows) {
        while (rows / step_ >= most_points) {
            step_ = 2 * step_ + 1;
            Weight last = ~Weight{0};
            std::erase_if(points_, [&](const GrowthPoint& point) {
                return std::exchange(last, point.rows / step_) == point.rows / step_;
            });
        }
        due_ = (rows / step_ + 1) * step_;
    }

    std::vector<GrowthPoint> points_;
    Weight step_ = 1;
    Weight due_ = 1;
};

}  // namespace detail
}  // namespace catmotif
