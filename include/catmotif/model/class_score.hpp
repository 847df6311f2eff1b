#pragma once

#include <string_view>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/class_counts.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/io/number_text.hpp>

namespace catmotif {

/// How well a model's classes predict those of new rows.
struct ClassScore {
    /// The weight of the rows that came with a class, and of those whose cluster predicts it. 0 if the model has none.
    Weight classed = 0;
    Weight correct = 0;

    /// Counts a row of the class `name` that fell in `cluster`. An empty name is unknown, and counts for nothing.
    /// Throws LimitError past 2⁶⁴ − 1 rows.
    void add(const ClassCounts& model, Label cluster, std::string_view name, Weight weight) {
        if (!name.empty() && !model.empty()) {
            classed = detail::checked_add(classed, weight, "the number of rows");
            correct += name == model.majority(cluster) ? weight : 0;
        }
    }

    [[nodiscard]] double accuracy() const noexcept { return detail::share_of(correct, classed); }
};

}  // namespace catmotif
