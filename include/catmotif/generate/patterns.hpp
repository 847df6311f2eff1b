#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/fraction.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

namespace catmotif {

/// Patterns whose columns are all equally likely.
struct UniformShape {
    /// The columns of each pattern.
    std::size_t width = 40;
    /// The columns that each pair of patterns shares, and no third has. Unset: 5, or as many as the width allows.
    std::optional<std::size_t> overlap{};
    /// The chance that a row keeps each column of its pattern.
    double keep = 0.9;
    /// The chance that a row gains each other column.
    double noise = 0.005;
};

/// Patterns that fade from a centre: a row has a column at distance d with chance exp(−d² / (2 spread²)).
struct GaussianShape {
    /// The columns from one centre to the next.
    std::size_t spacing = 32;
    double spread = 8;
    /// The chance that a row gains each column whatever its pattern.
    double noise = 0;
};

struct PatternOptions {
    std::size_t rows = 10'000;
    std::size_t patterns = 4;
    std::variant<UniformShape, GaussianShape> shape{};
    /// The patterns on each row: 1, or 2, which makes each pair of patterns a group.
    std::size_t per_row = 1;
    /// Numbers the columns at random, so that their order gives nothing away.
    bool shuffle_columns = false;
    std::uint64_t seed = default_seed;
    ProgressCallback progress{};
};

/// Rows in random order, and the truth about them.
struct PlantedPatterns {
    SparseMatrix<> matrix{};
    /// The group of each row: its pattern, or j(j − 1)/2 + i for the pair i < j.
    std::vector<Label> labels{};
    std::size_t groups = 0;
};

/// The most cells that the planted patterns may cover together.
inline constexpr std::size_t max_planted_cells = std::size_t{1} << 26U;

namespace detail {

/// The chance of each column in each pattern.
struct PatternPlan {
    struct Cell {
        std::uint32_t column = 0;
        double chance = 0;
    };

    std::vector<std::vector<Cell>> patterns{};
    std::size_t columns = 0;
    double noise = 0;
    /// Whether noise passes over the columns of a row's own patterns.
    bool noise_spares_pattern = false;
};

inline void check_planted_size(std::size_t patterns, double width) {
    if (static_cast<double>(patterns) * width > static_cast<double>(max_planted_cells)) {
        throw LimitError("the patterns would cover more than " + std::to_string(max_planted_cells) +
                         " cells; ask for fewer or narrower ones");
    }
}

[[nodiscard]] inline PatternPlan plan_patterns(std::size_t count, const UniformShape& shape) {
    static_cast<void>(Fraction(shape.keep, "keep"));
    check_planted_size(count, std::max(1.0, static_cast<double>(shape.width)));
    const std::size_t most = count > 1 ? shape.width / (count - 1) : shape.width;
    const std::size_t overlap = shape.overlap.value_or(std::min<std::size_t>(5, most));
    if (overlap > most) {
        throw ArgumentError("each pair of " + std::to_string(count) + " patterns of width " +
                            std::to_string(shape.width) + " can share at most " + std::to_string(most) +
                            " columns; lower the overlap or raise the width");
    }
    PatternPlan plan{.noise = shape.noise, .noise_spares_pattern = true};
    plan.patterns.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t own = overlap * (count - 1); own < shape.width; ++own) {
            plan.patterns[i].push_back({static_cast<std::uint32_t>(plan.columns++), shape.keep});
        }
        for (std::size_t shared = 0; shared < overlap * (count - 1 - i); ++shared) {
            plan.patterns[i].push_back({static_cast<std::uint32_t>(plan.columns++), shape.keep});
            plan.patterns[i + 1 + shared / overlap].push_back(plan.patterns[i].back());
        }
    }
    return plan;
}

[[nodiscard]] inline PatternPlan plan_patterns(std::size_t count, const GaussianShape& shape) {
    if (!(shape.spread > 0)) {
        throw ArgumentError("spread must be above 0, not " + to_text(shape.spread));
    }
    check_planted_size(count, std::max(12 * shape.spread + 3, static_cast<double>(shape.spacing)));
    // Past six spreads a column's chance is below 2 in 100 million.
    const auto reach = static_cast<std::size_t>(std::ceil(6 * shape.spread));
    const std::size_t margin = reach / 2;
    PatternPlan plan{.columns = (count - 1) * shape.spacing + 2 * margin + 1, .noise = shape.noise};
    plan.patterns.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t centre = margin + i * shape.spacing;
        for (std::size_t column = centre - std::min(centre, reach); column <= centre + reach && column < plan.columns;
             ++column) {
            const double steps = (static_cast<double>(column) - static_cast<double>(centre)) / shape.spread;
            plan.patterns[i].push_back({static_cast<std::uint32_t>(column), std::exp(-steps * steps / 2)});
        }
    }
    return plan;
}

/// Appends the columns of one row that has the patterns `chosen`. A column may come twice.
inline void draw_planted_row(const PatternPlan& plan, std::span<const std::size_t> chosen, Random& random,
                             std::vector<std::uint32_t>& row) {
    for (const std::size_t pattern : chosen) {
        for (const PatternPlan::Cell& cell : plan.patterns[pattern]) {
            if (random.chance(cell.chance)) {
                row.push_back(cell.column);
            }
        }
    }
    if (plan.noise == 0) {
        return;
    }
    // The gaps between noisy columns are geometric, so noise costs its ones and not the width of the matrix.
    const double scale = 1 / std::log1p(-plan.noise);
    const auto gap = [&] {
        return static_cast<std::size_t>(
            std::min(static_cast<double>(plan.columns), std::log1p(-random.uniform()) * scale));
    };
    for (std::size_t at = gap(); at < plan.columns; at += 1 + gap()) {
        const auto column = static_cast<std::uint32_t>(at);
        const auto has_column = [&](std::size_t pattern) {
            return std::ranges::binary_search(plan.patterns[pattern], column, {}, &PatternPlan::Cell::column);
        };
        if (!plan.noise_spares_pattern || std::none_of(chosen.begin(), chosen.end(), has_column)) {
            row.push_back(column);
        }
    }
}

}  // namespace detail

/// Rows drawn from planted patterns, each group equally likely. Throws ArgumentError for options that make no sense,
/// and LimitError past `max_planted_cells`.
[[nodiscard]] inline PlantedPatterns generate_patterns(const PatternOptions& options = {}) {
    const std::size_t count = options.patterns;
    if (options.per_row != 1 && options.per_row != 2) {
        throw ArgumentError("a row has 1 or 2 patterns, not " + std::to_string(options.per_row));
    }
    if (count < options.per_row) {
        throw ArgumentError("there must be at least as many patterns as each row has: " +
                            std::to_string(options.per_row));
    }
    const detail::PatternPlan plan =
        std::visit([&](const auto& shape) { return detail::plan_patterns(count, shape); }, options.shape);
    static_cast<void>(Fraction(plan.noise, "noise"));
    PlantedPatterns planted{.matrix = SparseMatrix<>(plan.columns)};
    planted.groups =
        detail::checked_cast<Label>(options.per_row == 1 ? count : count * (count - 1) / 2, "the number of groups");

    Random random(options.seed);
    std::vector<std::uint32_t> numbers(plan.columns);
    std::iota(numbers.begin(), numbers.end(), 0U);
    if (options.shuffle_columns) {
        random.branch(0).shuffle(std::span(numbers));
    }
    detail::ProgressMeter meter(options.progress, "generating", options.rows);
    std::vector<std::uint32_t> row;
    std::vector<std::size_t> chosen(options.per_row);
    for (std::size_t i = 0; i < options.rows; ++i) {
        std::size_t group = chosen[0] = random.below(count);
        if (options.per_row == 2) {
            chosen[1] = (chosen[0] + 1 + random.below(count - 1)) % count;
            const auto [low, high] = std::minmax(chosen[0], chosen[1]);
            group = high * (high - 1) / 2 + low;
        }
        row.clear();
        detail::draw_planted_row(plan, chosen, random, row);
        for (std::uint32_t& column : row) {
            column = numbers[column];
        }
        planted.matrix.add_row(row);
        planted.labels.push_back(static_cast<Label>(group));
        meter.advance(1);
    }
    return planted;
}

}  // namespace catmotif
