#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/model/training.hpp>
#include <catmotif/mpi/decompose.hpp>

namespace catmotif::mpi {

/// One machine's `choose_parameters`, for the rows of all ranks. Collective.
template <BinaryMatrix Matrix>
std::optional<std::string> choose_parameters(Communicator& ranks, const Matrix& share,
                                             DecompositionParameters& parameters, const RunOptions& run = {}) {
    return detail::choose_parameters_by(parameters, run, [&](const auto& partitioner, const DecomposeOptions& options) {
        return mpi::choose_radius(ranks, share, options, partitioner);
    });
}

/// As one machine's `train`, on the parts that `read_matrix_part` gave the ranks. Every rank gets the model, with the
/// class counts of all rows and the labels of its own. Collective.
[[nodiscard]] inline DecompositionModel train(Communicator& ranks, const Dataset& part,
                                              DecompositionParameters parameters = {}, const RunOptions& run = {}) {
    return ranks.together([&] {
        mpi::choose_parameters(ranks, part.matrix, parameters, run);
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
