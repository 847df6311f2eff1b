#pragma once

#include <catmotif/io/dataset.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/model/assign.hpp>
#include <catmotif/model/decomposition_model.hpp>

namespace catmotif {

/// A model's weighted patterns, for a Miner that verifies on `data.matrix`. Columns match as in `assign`, and the
/// items that `data` lacks come after its own. Throws DataError if a name stands for two columns.
[[nodiscard]] inline SparseMatrix<> summary_rows(const DecompositionModel& model, const Dataset& data) {
    Assignment unseen;
    SparseMatrix<> patterns = detail::patterns_over(model, data, unseen);
    const auto weights = model.decomposition.patterns().weights();
    patterns.set_weights({weights.begin(), weights.end()});
    return patterns;
}

}  // namespace catmotif
