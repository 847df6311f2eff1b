#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include <catmotif/core/error.hpp>

namespace catmotif {

/// `objective(covered, rows, columns)` values a rank-one approximation from xᵀAy, |x| and |y|; more is better. Several
/// threads call it at once. To solve for one side, the engine sorts it by score, which is its overlap with the other
/// side, and takes the best prefix that keeps equal scores together, the shortest on a tie.
///
/// Where that prefix always ends at a known score, `least_score(size_of_other_side)` may say so, which is much faster.
/// It may return 0 for "not known".
template <class O>
concept Objective = requires(const O& objective, std::uint64_t count) {
    { objective(count, count, count) } -> std::convertible_to<double>;
};

/// Maximizes 2xᵀAy − |x||y|, which leaves the fewest mismatches in A − xyᵀ.
struct DiscreteObjective {
    [[nodiscard]] constexpr double operator()(std::uint64_t covered, std::uint64_t rows,
                                              std::uint64_t columns) const noexcept {
        return static_cast<double>(static_cast<std::int64_t>(2 * covered - rows * columns));
    }

    /// More than half; a tie stays out.
    [[nodiscard]] static constexpr std::uint64_t least_score(std::uint64_t other) noexcept { return other / 2 + 1; }
};

/// Maximizes (xᵀAy)² / (|x||y|), which favours larger and looser groups.
struct ContinuousObjective {
    [[nodiscard]] constexpr double operator()(std::uint64_t covered, std::uint64_t rows,
                                              std::uint64_t columns) const noexcept {
        return static_cast<double>(covered) * static_cast<double>(covered) / static_cast<double>(rows * columns);
    }
};

/// A built-in objective, chosen by name at run time.
class AnyObjective {
public:
    AnyObjective() = default;

    /// Throws ArgumentError unless `name` is "discrete" or "continuous".
    explicit AnyObjective(std::string_view name) : discrete_(name == "discrete") {
        if (name != this->name()) {
            throw ArgumentError("there is no objective '" + std::string(name) + "'; choose discrete or continuous");
        }
    }

    [[nodiscard]] std::string_view name() const noexcept { return discrete_ ? "discrete" : "continuous"; }

    [[nodiscard]] double operator()(std::uint64_t covered, std::uint64_t rows, std::uint64_t columns) const noexcept {
        return discrete_ ? DiscreteObjective{}(covered, rows, columns) : ContinuousObjective{}(covered, rows, columns);
    }

    [[nodiscard]] std::uint64_t least_score(std::uint64_t other) const noexcept {
        return discrete_ ? DiscreteObjective::least_score(other) : 0;
    }

private:
    bool discrete_ = true;
};

namespace detail {

/// A borrowed objective with its type erased.
class ObjectiveRef {
public:
    template <Objective O>
    explicit ObjectiveRef(const O& objective)
        : policy_(&objective),
          value_([](const void* policy, std::uint64_t covered, std::uint64_t rows, std::uint64_t columns) {
              return static_cast<double>((*static_cast<const O*>(policy))(covered, rows, columns));
          }),
          least_score_([]([[maybe_unused]] const void* policy, [[maybe_unused]] std::uint64_t other) -> std::uint64_t {
              if constexpr (requires(const O& declared) { declared.least_score(std::uint64_t{}); }) {
                  return static_cast<const O*>(policy)->least_score(other);
              } else {
                  return 0;
              }
          }) {}

    [[nodiscard]] double operator()(std::uint64_t covered, std::uint64_t rows, std::uint64_t columns) const {
        return value_(policy_, covered, rows, columns);
    }
    [[nodiscard]] std::uint64_t least_score(std::uint64_t other) const { return least_score_(policy_, other); }

private:
    const void* policy_;
    double (*value_)(const void*, std::uint64_t, std::uint64_t, std::uint64_t);
    std::uint64_t (*least_score_)(const void*, std::uint64_t);
};

}  // namespace detail
}  // namespace catmotif
