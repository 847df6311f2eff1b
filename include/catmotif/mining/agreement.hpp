#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <vector>

#include <catmotif/mining/results.hpp>
#include <catmotif/mining/top.hpp>

namespace catmotif {

/// How well one list of results matches another that is taken as the truth.
struct Agreement {
    std::size_t found = 0;
    std::size_t expected = 0;
    std::size_t shared = 0;

    /// The share of the found results that are true; 1 if none were found.
    [[nodiscard]] double precision() const noexcept { return share_of(found); }
    /// The share of the true results that were found; 1 if there are none.
    [[nodiscard]] double recall() const noexcept { return share_of(expected); }

private:
    [[nodiscard]] double share_of(std::size_t whole) const noexcept {
        return whole == 0 ? 1 : static_cast<double>(shared) / static_cast<double>(whole);
    }
};

/// Matches itemsets by their items, and rules by body and head. Neither counts nor order matter. Costs a sort of each.
template <MiningResult Result>
[[nodiscard]] Agreement compare_results(const Results<Result>& found, const Results<Result>& truth) {
    const auto before = [](const Result& a, const Result& b) { return std::is_lt(detail::compare_items(a, b)); };
    const auto sorted = [&](const Results<Result>& results) {
        std::vector<Result> list(results.begin(), results.end());
        std::sort(list.begin(), list.end(), before);
        return list;
    };
    const std::vector<Result> expected = sorted(truth);
    Agreement agreement{found.size(), truth.size()};
    auto next = expected.begin();
    for (const Result& result : sorted(found)) {
        next = std::find_if_not(next, expected.end(), [&](const Result& other) { return before(other, result); });
        if (next != expected.end() && !before(result, *next)) {
            ++agreement.shared;
            ++next;
        }
    }
    return agreement;
}

}  // namespace catmotif
