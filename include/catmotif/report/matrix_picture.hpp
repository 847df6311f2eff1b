#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/matrix/distinct_rows.hpp>
#include <catmotif/model/decomposition_model.hpp>
#include <catmotif/report/matrix_order.hpp>
#include <catmotif/report/picture.hpp>

namespace catmotif {

struct PictureOptions {
    /// The pixels of each of the two pictures.
    std::size_t width = 520;
    std::size_t height = 520;
    int threads = 0;
    /// If false, a matrix with fewer rows or columns than that gets a smaller picture, of one pixel for each.
    bool enlarge = true;
};

/// A matrix before and after, on one scale of shades. A pixel is darker the more of its cells are ones, a row is as
/// tall as its weight, and columns without a one are left out.
struct MatrixPictures {
    Picture given{};
    /// Rows and columns are ordered to show the patterns.
    Picture ordered{};

    /// Both in one picture, each in a frame.
    [[nodiscard]] Picture side_by_side(std::size_t gap = 24) const {
        constexpr std::uint8_t frame = 5;
        Picture both{given.width + ordered.width + gap + 4, std::max(given.height, ordered.height) + 2};
        detail::check_picture_size(both.width, both.height);
        both.shades.resize(both.width * both.height);
        for (const Picture* part : {&given, &ordered}) {
            const std::size_t left = part == &given ? 0 : given.width + gap + 2;
            for (std::size_t y = 0; y < part->height + 2; ++y) {
                std::uint8_t* line = &both.shades[y * both.width + left];
                std::fill_n(line, part->width + 2, frame);
                if (y > 0 && y <= part->height) {
                    std::copy_n(part->shades.data() + (y - 1) * part->width, part->width, line + 1);
                }
            }
        }
        return both;
    }
};

namespace detail {

/// The share of ones in each cell of a grid that is no finer than the matrix.
struct Densities {
    std::size_t width = 1;
    std::size_t height = 1;
    std::vector<double> cells{};
};

/// `order` lists the distinct rows from the top, and `weights` gives the height of each entry, or is empty for ones.
[[nodiscard]] inline Densities measure_densities(const WeightedRows& rows, std::span<const Id> order,
                                                 std::span<const Weight> weights, std::span<const Id> column_order,
                                                 const PictureOptions& options) {
    const Weight total = std::accumulate(rows.weights.begin(), rows.weights.end(), Weight{0});
    Densities grid{std::clamp<std::size_t>(rows.columns, 1, options.width),
                   std::clamp<Weight>(total, 1, options.height)};
    grid.cells.resize(grid.width * grid.height);
    std::vector<Id> places(rows.columns);
    std::vector<double> widths(grid.width);
    for (std::size_t at = 0; at < rows.columns; ++at) {
        ++widths[places[column_order[at]] = static_cast<Id>(at * grid.width / rows.columns)];
    }
    const auto top_of = [&](std::size_t y) { return static_cast<Weight>(Uint128{total} * y / grid.height); };
    std::size_t next = 0;
    Weight left = 0;
    for (std::size_t y = 0; y < grid.height && rows.columns != 0; ++y) {
        double* line = &grid.cells[y * grid.width];
        const Weight height = top_of(y + 1) - top_of(y);
        for (Weight room = height; room != 0;) {
            if (left == 0) {
                left = weights.empty() ? 1 : weights[next];
                ++next;
            }
            const Weight part = std::min(left, room);
            for (const Id column : rows.list.row(order[next - 1])) {
                line[places[column]] += static_cast<double>(part);
            }
            left -= part;
            room -= part;
        }
        for (std::size_t x = 0; x < grid.width; ++x) {
            line[x] /= widths[x] * static_cast<double>(height);
        }
    }
    return grid;
}

/// The density that is drawn darkest: a sparse matrix would be blank if that were 1.
[[nodiscard]] inline double darkest_density(std::vector<double> cells) {
    std::erase(cells, 0.0);
    if (cells.empty()) {
        return 1;
    }
    const auto chosen = cells.end() - 1 - static_cast<std::ptrdiff_t>(cells.size() / 50);
    std::nth_element(cells.begin(), chosen, cells.end());
    return *chosen;
}

[[nodiscard]] inline Picture shade(const Densities& grid, double darkest, const PictureOptions& options) {
    std::vector<std::uint8_t> shades(grid.cells.size());
    std::ranges::transform(grid.cells, shades.begin(), [&](double density) {
        return static_cast<std::uint8_t>(
            density == 0 ? 0 : std::lround(std::sqrt(std::min(1.0, density / darkest)) * Picture::darkest));
    });
    if (!options.enlarge) {
        return {grid.width, grid.height, std::move(shades)};
    }
    std::vector<std::size_t> cell_of(options.width);
    for (std::size_t x = 0; x < options.width; ++x) {
        cell_of[x] = x * grid.width / options.width;
    }
    Picture picture{options.width, options.height, std::vector<std::uint8_t>(options.width * options.height)};
    for (std::size_t y = 0; y < options.height; ++y) {
        const std::uint8_t* line = &shades[y * grid.height / options.height * grid.width];
        std::ranges::transform(cell_of, &picture.shades[y * options.width],
                               [&](std::size_t cell) { return line[cell]; });
    }
    return picture;
}

[[nodiscard]] inline MatrixPictures draw_distinct(const WeightedRows& rows, std::span<const Id> distinct_of,
                                                  std::span<const Weight> weights, const Decomposition<>& result,
                                                  const PictureOptions& options) {
    std::array<Densities, 2> grids;
    parallel_for(
        2, workers_for(rows.list.ids.size(), worker_count(options.threads)), [&](std::size_t side, std::size_t) {
            if (side == 0) {
                grids[0] = measure_densities(rows, distinct_of, weights, identity_order(rows.columns), options);
                return;
            }
            const std::vector<Id> bands = pattern_bands(result.patterns());
            std::vector<Id> band_of_row(rows.list.rows());
            std::vector<std::uint64_t> keys(rows.list.rows());
            for (std::size_t row = 0; row < distinct_of.size(); ++row) {
                const Label label = result.labels()[row];
                band_of_row[distinct_of[row]] = bands[label];
                keys[distinct_of[row]] = std::uint64_t{bands[label]} << 32U | label;
            }
            const std::vector<Id> order = order_by(keys, Direction::rising);
            const std::vector<Weight> heights = select<Weight>(rows.weights, order, Team());
            grids[1] = measure_densities(rows, order, heights, order_columns(rows, order, band_of_row), options);
        });
    const double darkest = darkest_density(grids[1].cells);
    return {shade(grids[0], darkest, options), shade(grids[1], darkest, options)};
}

}  // namespace detail

/// Draws the matrix that `result` was made from, in O(ones + pixels). Throws ArgumentError for another matrix's shape.
template <BinaryMatrix Matrix>
[[nodiscard]] MatrixPictures draw_matrix(const Matrix& matrix, const Decomposition<>& result,
                                         const PictureOptions& options = {}) {
    detail::check_picture_size(options.width, options.height);
    detail::check_decomposed(result, matrix);
    const auto distinct = detail::distinct_rows(matrix, worker_count(options.threads));
    return detail::draw_distinct(distinct.rows, distinct.distinct_of, matrix.weights(), result, options);
}

}  // namespace catmotif
