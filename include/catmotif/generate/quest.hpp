#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/core/fraction.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

namespace catmotif {

/// The settings of the basket generator of Agrawal and Srikant (1994), known as IBM Quest.
struct QuestOptions {
    /// How many baskets come out. Empty ones are dropped and do not count.
    std::uint64_t baskets = 100'000;
    /// The items that patterns draw from, each with an exponential weight. They cost no memory.
    std::uint32_t items = 10'000;
    /// The planted patterns, each with an exponential weight.
    std::uint32_t patterns = 100;
    /// The mean size that a basket is filled toward, from 1 to a million. Whole patterns overshoot it.
    double basket_length = 10;
    /// The mean length of a pattern, from 1 to a million.
    double pattern_length = 10;
    /// The mean share of a pattern's items that it takes from the pattern before it.
    double correlation = 0.1;
    /// A pattern loses one item after another on its way into a basket, and stops with this probability.
    double confidence = 0.9;
    /// The standard deviation of `confidence` among patterns.
    double confidence_deviation = 0.1;
    std::uint64_t seed = default_seed;
};

namespace detail {

/// Quest draws its numbers in fixed point, so that no processor's rounding or libm changes a basket.
inline constexpr std::uint64_t quest_one = std::uint64_t{1} << 24U;

[[nodiscard]] inline std::uint64_t to_quest_units(double value) noexcept {
    return static_cast<std::uint64_t>(value * static_cast<double>(quest_one));
}

/// An exponential number of mean `quest_one`, by von Neumann's method, which only compares uniform numbers.
[[nodiscard]] inline std::uint64_t quest_exponential(Random& random) noexcept {
    for (std::uint64_t whole = 0;; whole += quest_one) {
        const std::uint64_t first = random.bits();
        bool odd = true;
        for (std::uint64_t last = first, next = random.bits(); next < last; last = std::exchange(next, random.bits())) {
            odd = !odd;
        }
        if (odd) {
            return whole + (first >> 40U);
        }
    }
}

/// Draws positions in proportion to their weights.
class WeightedDraw {
public:
    void add(std::uint64_t weight) { ends_.push_back((ends_.empty() ? 0 : ends_.back()) + weight); }

    [[nodiscard]] std::size_t operator()(Random& random) const noexcept {
        const std::uint64_t point = random.below(ends_.back());
        return static_cast<std::size_t>(std::upper_bound(ends_.begin(), ends_.end(), point) - ends_.begin());
    }

private:
    std::vector<std::uint64_t> ends_;
};

/// Draws lengths that are 1 plus a Poisson number.
class QuestLength {
public:
    QuestLength(double mean, const char* what) {
        if (!(mean >= 1 && mean <= 1e6)) {
            throw ArgumentError(std::string(what) + " must be from 1 to 1000000, not " + to_text(mean));
        }
        // Each Poisson weight follows from its neighbour's, outward from the mode, until nothing is left.
        const std::uint64_t rate = to_quest_units(mean - 1);
        const std::uint64_t mode = rate / quest_one;
        std::vector<std::uint64_t> below{std::uint64_t{1} << 48U};
        for (least_ = mode; least_ > 0 && below.back() > 0; --least_) {
            below.push_back(static_cast<std::uint64_t>(Uint128{below.back()} * least_ * quest_one / rate));
        }
        std::for_each(below.rbegin(), below.rend(), [&](std::uint64_t weight) { draw_.add(weight); });
        for (std::uint64_t weight = below.front(), value = mode + 1; weight > 0; ++value) {
            weight = static_cast<std::uint64_t>(Uint128{weight} * rate / (Uint128{value} * quest_one));
            draw_.add(weight);
        }
    }

    [[nodiscard]] std::size_t operator()(Random& random) const noexcept { return 1 + least_ + draw_(random); }

private:
    WeightedDraw draw_;
    std::size_t least_ = 0;
};

}  // namespace detail

/// Makes Quest baskets one at a time, in memory that does not grow with their number. The same options give the
/// same baskets on every processor.
class QuestGenerator {
public:
    /// The most items that the planted patterns may hold together, on average.
    static constexpr double max_pattern_items = 1e8;

    /// Plants the patterns. Throws ArgumentError for a setting out of its range.
    explicit QuestGenerator(const QuestOptions& options = {})
        : random_(options.seed), basket_length_(options.basket_length, "the basket length"), left_(options.baskets) {
        const detail::QuestLength pattern_length(options.pattern_length, "the pattern length");
        check(options);
        const Random item_weights = random_.branch(0);
        for (std::uint32_t number = 0; number < options.patterns; ++number) {
            plant(std::min<std::size_t>(pattern_length(random_), options.items), options, item_weights);
        }
    }

    /// The next basket's items, rising, valid until the next call; empty once all baskets are made.
    [[nodiscard]] std::span<const std::uint32_t> next() {
        basket_.clear();
        if (left_ == 0) {
            return {};
        }
        --left_;
        while (basket_.empty()) {
            fill(basket_length_(random_));
        }
        return basket_;
    }

private:
    struct Pattern {
        std::vector<std::uint32_t> items{};
        std::uint64_t confidence = 0;
    };

    static void check(const QuestOptions& options) {
        static_cast<void>(Fraction(options.correlation, "the correlation"));
        static_cast<void>(Fraction(options.confidence, "the confidence"));
        static_cast<void>(Fraction(options.confidence_deviation, "the deviation of the confidence"));
        if (options.items == 0 || options.patterns == 0) {
            throw ArgumentError("Quest baskets need at least one item and one pattern");
        }
        if (options.patterns * options.pattern_length > max_pattern_items) {
            throw ArgumentError("the patterns may hold 100000000 items together; ask for fewer or shorter ones");
        }
    }

    void plant(std::size_t length, const QuestOptions& options, const Random& item_weights) {
        using detail::quest_one;
        std::vector<std::uint32_t> items;
        if (!patterns_.empty()) {
            const std::uint64_t share =
                detail::to_quest_units(options.correlation) * detail::quest_exponential(random_) / quest_one;
            items = patterns_.back().items;
            random_.shuffle(std::span(items));
            items.resize(std::min<std::size_t>({(length * share + quest_one / 2) / quest_one, length, items.size()}));
        }
        // An item's weight follows from its number, and it is accepted in proportion. Repeats lower the bar, so that
        // a pattern of nearly all items does not wait for the lightest.
        std::unordered_set<std::uint32_t> taken(items.begin(), items.end());
        for (std::size_t repeats = 0; items.size() < length;) {
            const auto item = static_cast<std::uint32_t>(random_.below(options.items));
            Random own = item_weights.branch(item);
            if (repeats < 64 && random_.below(12 * quest_one) > detail::quest_exponential(own) + quest_one / 1024) {
                continue;
            }
            if (taken.insert(item).second) {
                items.push_back(item);
            } else {
                ++repeats;
            }
        }
        std::sort(items.begin(), items.end());

        // Twelve uniform numbers add up to a nearly normal one, of mean 6 and deviation 1.
        const std::uint64_t deviation = detail::to_quest_units(options.confidence_deviation);
        std::uint64_t raised = detail::to_quest_units(options.confidence);
        for (int term = 0; term < 12; ++term) {
            raised += random_.below(deviation);
        }
        patterns_.push_back({std::move(items), std::max(raised, 6 * deviation + quest_one / 100) - 6 * deviation});
        pick_.add(detail::quest_exponential(random_) + 1);
    }

    void fill(std::size_t target) {
        bool sorted = true;
        while (basket_.size() < target) {
            const std::size_t number = postponed_ < patterns_.size() ? std::exchange(postponed_, none) : pick_(random_);
            const Pattern& pattern = patterns_[number];
            std::size_t length = pattern.items.size();
            while (length > 0 && random_.below(detail::quest_one) >= pattern.confidence) {
                --length;
            }
            // A pattern that does not fit goes in anyway half of the time, and otherwise opens the next basket.
            if (basket_.size() + length > target && random_.chance(0.5)) {
                postponed_ = number;
                break;
            }
            sorted = basket_.empty();
            basket_.insert(basket_.end(), pattern.items.begin(), pattern.items.end());
            for (std::size_t held = pattern.items.size(); held > length; --held) {
                basket_.erase(basket_.end() - 1 - static_cast<std::ptrdiff_t>(random_.below(held)));
            }
        }
        if (!sorted) {
            std::sort(basket_.begin(), basket_.end());
            basket_.erase(std::unique(basket_.begin(), basket_.end()), basket_.end());
        }
    }

    static constexpr std::size_t none = SIZE_MAX;

    Random random_;
    detail::QuestLength basket_length_;
    detail::WeightedDraw pick_;
    std::vector<Pattern> patterns_;
    std::vector<std::uint32_t> basket_;
    std::size_t postponed_ = none;
    std::uint64_t left_;
};

/// All the baskets of a QuestGenerator, as a matrix of `options.items` columns.
[[nodiscard]] inline SparseMatrix<> generate_quest(const QuestOptions& options = {}) {
    QuestGenerator generator(options);
    SparseMatrix<> baskets(options.items);
    for (std::span<const std::uint32_t> basket = generator.next(); !basket.empty(); basket = generator.next()) {
        baskets.add_row(basket);
    }
    return baskets;
}

}  // namespace catmotif
