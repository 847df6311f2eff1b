#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/model/training.hpp>
#include <catmotif/mpi/decompose.hpp>

namespace catmotif::mpi {

/// If `parameters` leave the radius open, calls `choose` on every rank with the rows to choose it from. Collective.
template <std::invocable<const SparseMatrix<>&> Choose>
void with_radius_sample(Communicator& ranks, const SparseMatrix<>& share, const DecompositionParameters& parameters,
                        Choose choose) {
    if (parameters.radius || parameters.max_patterns != 0) {
        return;
    }
    if (ranks.size() == 1) {
        choose(share);
    } else {
        ranks.together([&] { choose(sample(ranks, share, radius_sample_rows, parameters.seed).rows); });
    }
}

/// As one machine's `train`, on the parts that `read_matrix_part` gave the ranks. Every rank gets the model, with the
/// class counts of all rows and the labels of its own. Collective.
[[nodiscard]] inline DecompositionModel train(Communicator& ranks, const Dataset& part,
                                              DecompositionParameters parameters = {}, const RunOptions& run = {}) {
    return ranks.together([&] {
        with_radius_sample(ranks, part.matrix, parameters,
                           [&](const SparseMatrix<>& rows) { choose_parameters(rows, parameters, run); });
        const auto decompose_part = [&](const auto& partitioner) {
            return mpi::decompose(ranks, part.matrix, decompose_options(parameters, run), partitioner,
                                  parameters.depth);
        };
        DecompositionModel model = make_model(part, with_partitioner(parameters, decompose_part), parameters);
        if (ranks.size() == 1) {
            return model;
        }

        const std::vector<Label> same = detail::identity_order(model.decomposition.size());
        const auto bytes = [&] {
            detail::ByteWriter out;
            model.classes.write(out);
            return out.take();
        };
        const auto parse = [&](std::span<const char> counts) {
            return ClassCounts::read(detail::ByteReader({counts.data(), counts.size()}), same.size());
        };
        detail::fold_ranks<char>(ranks, bytes, [&](std::size_t /*from*/, std::span<const char> counts) {
            model.classes.merge(parse(counts), same);
        });
        model.classes = parse(ranks.broadcast<char>(0, bytes()));
        return model;
    });
}

}  // namespace catmotif::mpi
