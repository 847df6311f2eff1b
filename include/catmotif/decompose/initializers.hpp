#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/decompose/row_group.hpp>
#include <catmotif/matrix/row_sort.hpp>

namespace catmotif {

/// Columns of a RowGroup, in any order.
using GroupPattern = std::vector<RowGroup::Id>;

/// `initializer(group, random, pattern)` fills the empty `pattern` with the columns from which a rank-one step starts.
/// Several threads call it at once, each on a group of its own. Results repeat if it draws only on `random`.
///
/// It may declare `bool central() const`: true if it starts from the centre of all rows whenever every two of them
/// share a column. The engine then knows the first step on each A₁ without taking it, which saves a third of the
/// splitting.
template <class I>
concept Initializer = std::invocable<const I&, RowGroup&, Random&, GroupPattern&>;

namespace detail {

/// A borrowed initializer.
using Start = FunctionRef<void(RowGroup&, Random&, GroupPattern&)>;

/// The most rows that a built-in initializer reads, which keeps a long chain of steps linear.
inline constexpr std::size_t initializer_sample = 64;

/// The rows that share a column with `row`, or a sample in which each column has a share by its count. Rising.
[[nodiscard]] inline std::vector<Id>& neighbours(RowGroup& group, Id row) {
    std::vector<Id>& found = group.scratch();
    Weight all = 0;
    for (const Id column : group.row(row)) {
        all += group.count(column);
    }
    found.push_back(row);
    for (const Id column : group.row(row)) {
        const auto share = static_cast<std::size_t>(Uint128{group.count(column)} * initializer_sample / all);
        if (group.size() <= initializer_sample || share != 0) {
            group.sample_rows_with(column, group.size() <= initializer_sample ? group.size() : share, found);
        }
    }
    sort_distinct(found);
    return found;
}

}  // namespace detail

/// Starts from the centre of all rows.
struct CenterInit {
    [[nodiscard]] static constexpr bool central() noexcept { return true; }

    void operator()(RowGroup& group, Random& random, GroupPattern& pattern) const {
        for (const RowGroup::Id column : group.common_columns()) {
            if (group.count(column) > group.weight() / 2) {
                pattern.push_back(column);
            }
        }
        if (!pattern.empty()) {
            return;
        }
        if (group.size() <= detail::initializer_sample) {
            group.centre(group.rows(), pattern);
            return;
        }
        std::vector<RowGroup::Id>& sample = group.scratch();
        while (sample.size() < detail::initializer_sample / 4) {
            sample.push_back(group.random_row(random));
        }
        group.centre(sample, pattern);
    }
};

/// Starts from the centre of the rows that have the column nearest to half full.
struct SeparatorInit {
    void operator()(RowGroup& group, Random& /*random*/, GroupPattern& pattern) const {
        const auto imbalance = [&](RowGroup::Id column) {
            const Weight twice = 2 * group.count(column);
            return std::pair(std::max(twice, group.weight()) - std::min(twice, group.weight()), column);
        };
        const std::span<const RowGroup::Id> common = group.common_columns();
        const RowGroup::Id separator = *std::min_element(
            common.begin(), common.end(), [&](RowGroup::Id a, RowGroup::Id b) { return imbalance(a) < imbalance(b); });
        std::vector<RowGroup::Id>& rows = group.scratch();
        group.sample_rows_with(separator, detail::initializer_sample, rows);
        group.centre(rows, pattern);
        if (pattern.empty()) {
            pattern.push_back(separator);
        }
    }
};

/// Grows a group from a random row, adding the rows that overlap it most, up to half the weight; starts from its
/// centre. The group doubles between one ranking of the candidates and the next.
struct GraphGrowingInit {
    void operator()(RowGroup& group, Random& random, GroupPattern& pattern) const {
        const RowGroup::Id seed = group.random_row(random);
        std::vector<RowGroup::Id>& rows = detail::neighbours(group, seed);
        std::swap(rows.front(), *std::find(rows.begin(), rows.end(), seed));
        std::size_t grown = 1;
        Weight weight = group.weight(seed);
        const auto has_room = [&] {
            return grown < std::min(rows.size(), detail::initializer_sample / 2) &&
                   weight + group.weight(rows[grown]) <= group.weight() / 2;
        };
        std::vector<std::pair<Weight, RowGroup::Id>> ranked;
        for (std::size_t target = 2; grown == target / 2 && grown < rows.size(); target *= 2) {
            const detail::ColumnTally& tally = group.tally(std::span(rows).first(grown));
            ranked.clear();
            for (const RowGroup::Id row : std::span(rows).subspan(grown)) {
                ranked.emplace_back(0, row);
                for (const RowGroup::Id column : group.row(row)) {
                    ranked.back().first += tally[column];
                }
            }
            std::sort(ranked.begin(), ranked.end(), std::greater<>());
            for (std::size_t at = 0; at < ranked.size(); ++at) {
                rows[grown + at] = ranked[at].second;
            }
            while (grown < target && has_room()) {
                weight += group.weight(rows[grown++]);
            }
        }
        group.centre(std::span(rows).first(grown), pattern);
    }
};

/// Starts from the centre of the rows that share a column with a random row.
struct NeighborhoodInit {
    [[nodiscard]] static constexpr bool central() noexcept { return true; }

    void operator()(RowGroup& group, Random& random, GroupPattern& pattern) const {
        group.centre(detail::neighbours(group, group.random_row(random)), pattern);
    }
};

/// Starts from the heaviest row.
struct RowInit {
    void operator()(RowGroup& group, Random& /*random*/, GroupPattern& pattern) const {
        const std::span<const RowGroup::Id> row = group.row(group.heaviest_row());
        pattern.assign(row.begin(), row.end());
    }
};

/// The one that gives the fewest patterns on the benchmark inputs.
using DefaultInit = NeighborhoodInit;

/// A built-in initializer, chosen by name at run time.
class AnyInitializer {
public:
    /// The default comes first.
    static constexpr std::array<std::string_view, 5> names{"neighborhood", "center", "graph-growing", "separator",
                                                           "row"};

    AnyInitializer() = default;

    /// Throws ArgumentError unless `name` is one of `names`.
    explicit AnyInitializer(std::string_view name)
        : which_(static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin())) {
        if (which_ == names.size()) {
            throw ArgumentError("there is no initializer '" + std::string(name) +
                                "'; choose center, separator, graph-growing, neighborhood or row");
        }
    }

    [[nodiscard]] std::string_view name() const noexcept { return names[which_]; }
    [[nodiscard]] bool central() const noexcept { return which_ < 2; }

    void operator()(RowGroup& group, Random& random, GroupPattern& pattern) const {
        switch (which_) {
            case 0:
                return NeighborhoodInit{}(group, random, pattern);
            case 1:
                return CenterInit{}(group, random, pattern);
            case 2:
                return GraphGrowingInit{}(group, random, pattern);
            case 3:
                return SeparatorInit{}(group, random, pattern);
            default:
                return RowInit{}(group, random, pattern);
        }
    }

private:
    std::size_t which_ = 0;
};

}  // namespace catmotif
