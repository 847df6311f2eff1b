#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/model/stream_model.hpp>
#include <catmotif/mpi/communicator.hpp>
#include <catmotif/mpi/detail/row_transfer.hpp>
#include <catmotif/stream/threshold.hpp>

namespace catmotif::mpi {

/// Merges the ranks' models, each of its own share of a stream, in pairs along a binary tree. Afterwards every rank's
/// `model` is the merged one, in which rank 0's clusters have kept their numbers. Returns the merged number of each
/// cluster that this rank's model had. Collective; all throw what `StreamModel::merge` would, and may then have merged
/// in part.
[[nodiscard]] inline std::vector<Label> merge(Communicator& ranks, StreamModel& model) {
    const std::size_t own = model.clusterer.clusters();
    const auto parse = [&](std::span<const char> bytes) {
        return parse_stream_model({bytes.data(), bytes.size()}, model.clusterer.similarity(),
                                  model.clusterer.options());
    };
    if (ranks.size() == 1) {
        return detail::identity_order(own);
    }
    return ranks.together([&] {
        std::vector<std::vector<Label>> taken(ranks.size());
        detail::fold_ranks<char>(
            ranks, [&] { return model_bytes(model); },
            [&](std::size_t from, std::span<const char> bytes) { taken[from] = model.merge(parse(bytes)); });

        // Back down the tree: a rank that knows its clusters' last numbers tells those that it took in.
        std::vector<Label> numbers = detail::identity_order(model.clusterer.clusters());
        for (std::size_t step = std::bit_ceil(ranks.size()) / 2; step != 0; step /= 2) {
            const std::size_t to = (ranks.rank() + step) % ranks.size();
            for (Label& label : taken[to]) {
                label = numbers[label];
            }
            Received<Label> got = ranks.send<Label>(to, std::exchange(taken[to], {}));
            if (ranks.rank() % (2 * step) == step) {
                numbers = std::move(got.values);
            }
        }
        const std::vector<char> merged = ranks.broadcast<char>(0, ranks.rank() == 0 ? model_bytes(model) : "");
        if (ranks.rank() != 0) {
            model = parse(merged);
        }
        numbers.resize(own);
        return numbers;
    });
}

/// Clusters this rank's `share` into `model`, merges the models as `merge` does, and returns the merged cluster of each
/// row. Collective.
[[nodiscard]] inline std::vector<Label> cluster(Communicator& ranks, StreamModel& model, const TableRows& share) {
    return ranks.together([&] {
        std::vector<Label> labels = model.add(share);
        const std::vector<Label> numbers = merge(ranks, model);
        std::transform(labels.begin(), labels.end(), labels.begin(), [&](Label label) { return numbers[label]; });
        return labels;
    });
}

/// What one machine's `suggest_threshold` gives for the shares in rank order. Each rank gives the `first` rows of its
/// own, of which `threshold_sample_rows` are enough. Collective.
[[nodiscard]] inline ThresholdChoice suggest_threshold(Communicator& ranks, const Rows<std::string_view>& first,
                                                       const StreamOptions& options = {},
                                                       const AnySimilarity& similarity = {}) {
    return ranks.together([&] {
        ranks.require_same(first.attributes(), "the number of attributes");
        const std::uint64_t wanted = threshold_sample_rows(first.attributes());
        const std::uint64_t before = std::min(wanted, ranks.starts(first.size())[ranks.rank()]);
        detail::PackedRows packed;
        packed.append({first.slice(0, std::min<std::uint64_t>(first.size(), wanted - before))});
        const std::vector<char> all = ranks.gather<char>(packed.bytes()).values;
        return catmotif::suggest_threshold(packed.unpack({all.data(), all.size()}).values, options, similarity);
    });
}

}  // namespace catmotif::mpi
