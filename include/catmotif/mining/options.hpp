#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/fraction.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif {

/// Which frequent itemsets are reported, or give rules.
enum class ItemsetKind : std::uint8_t {
    all,
    closed,   ///< Those with no superset of the same count. All other counts follow from theirs.
    maximal,  ///< Those with no frequent superset.
};

/// Both give the same results in the same order.
enum class MiningAlgorithm : std::uint8_t {
    eclat,    ///< Depth first, in memory that does not grow with the results.
    apriori,  ///< Level by level, holding a tree of all frequent itemsets. A baseline.
};

struct MiningOptions {
    static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

    /// The least share of the rows, in (0, 1], met exactly as typed. Give this or `min_count`.
    std::optional<double> support{};
    /// The least weighted number of rows.
    std::optional<Weight> min_count{};
    /// The least confidence of a rule, met exactly as typed.
    double confidence = 0.8;
    ItemsetKind kind = ItemsetKind::all;
    /// The most items in an itemset, or in a rule's body and head together. It only leaves results out: a longer
    /// superset still keeps an itemset from being closed or maximal.
    std::size_t max_length = unlimited;
    MiningAlgorithm algorithm = MiningAlgorithm::eclat;
    /// Listing more results than this throws TooManyResults before the first is handed over. The check is a pass
    /// that counts, which `unlimited` saves. Counting itself has no limit.
    std::uint64_t max_results = 1'000'000'000;
    int threads = 0;
    InstructionSet instruction_set = InstructionSet::best;
    ProgressCallback progress{};

    /// Throws ArgumentError for a setting out of its range.
    void check() const {
        if (support.has_value() == min_count.has_value()) {
            throw ArgumentError("give either a support, such as 0.02, or a minimum count of rows");
        }
        if (support && !(*support > 0 && *support <= 1)) {
            throw ArgumentError("the support must be above 0 and at most 1, not " + detail::to_text(*support) +
                                "; write 0.02 for 2% of the rows, or give a number of rows as the minimum count");
        }
        if (min_count == Weight{0} || max_length == 0) {
            throw ArgumentError(std::string(max_length == 0 ? "the maximum length" : "the minimum count") +
                                " must be at least 1");
        }
        static_cast<void>(Fraction(confidence, "the confidence"));
    }

    /// The count that makes an itemset frequent among rows that weigh `total`. Throws as `check` does.
    [[nodiscard]] Weight least_count(Weight total) const {
        check();
        return support ? std::max<Weight>(1, Fraction(*support).ceil_of(total)) : *min_count;
    }

    /// The length up to which all frequent itemsets must be known for the results to follow from them.
    [[nodiscard]] std::size_t deciding_length() const noexcept {
        return kind == ItemsetKind::all || max_length == unlimited ? max_length : max_length + 1;
    }
};

/// What limits the number of results.
enum class ResultLimit : std::uint8_t { max_results, bits, apriori };

/// There are more results than may be listed or held, or than 64 bits can count.
class TooManyResults : public LimitError {
public:
    TooManyResults(ResultLimit limit, const std::string& excess)
        : LimitError(excess + "; ask for closed or maximal itemsets, a maximum length or a higher support"),
          excess_(excess),
          limit_(limit) {}

    [[nodiscard]] ResultLimit limit() const noexcept { return limit_; }
    /// The message without its advice.
    [[nodiscard]] const std::string& excess() const noexcept { return excess_; }

private:
    std::string excess_;
    ResultLimit limit_;
};

}  // namespace catmotif
