#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <catmotif/core/model_file.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/stream/detail/engine.hpp>
#include <catmotif/stream/detail/merge.hpp>
#include <catmotif/stream/rows.hpp>

namespace catmotif {

/// A value in a cluster's histograms. Its true count there is from `count` to `max_count`.
struct ValueCount {
    std::size_t attribute = 0;
    std::string value{};
    Weight count = 0;
    Weight max_count = 0;

    bool operator==(const ValueCount&) const = default;
};

/// Clusters a stream of categorical rows in one pass (StreamCluCD, and at epsilon 0 Squeezer; He, Xu and Deng), with a
/// similarity chosen at run time. Each row joins the most similar cluster, the oldest on a tie, if that similarity
/// reaches the threshold, and otherwise starts a cluster.
///
/// For each cluster of n rows and each attribute, with w = ⌈1/ε⌉: a count is at most εn short, and there are at most
/// w(1 + ln⌈n/w⌉) entries. The first row fixes the number of attributes; a row of another length gets an ArgumentError
/// and changes nothing. Const members are safe to call from many threads at once.
class AnyStreamClusterer {
public:
    /// Throws ArgumentError for an option out of range.
    explicit AnyStreamClusterer(const StreamOptions& options, AnySimilarity similarity = {})
        : engine_(0, options, std::move(similarity)) {}

    /// Clusters one row, and returns its cluster. Throws LimitError past `max_stream_rows` or `max_stream_clusters`.
    template <StreamCells Row = std::initializer_list<std::string_view>>
    Label add(const Row& row) {
        const auto rows = detail::one_row(row);
        adopt(rows.attributes());
        Label label = 0;
        engine_.add(rows, &label);
        return label;
    }

    /// Clusters rows in order, and returns their clusters.
    template <StreamCell Cell>
    std::vector<Label> add(const Rows<Cell>& rows) {
        adopt(rows.attributes());
        std::vector<Label> labels(rows.size());
        engine_.add(rows, labels.data());
        return labels;
    }

    /// The most similar cluster, whether or not it reaches the threshold. A value that was never seen matches nothing.
    /// Throws ArgumentError if there is no cluster yet.
    template <StreamCells Row = std::initializer_list<std::string_view>>
    [[nodiscard]] Match predict(const Row& row) const {
        return predict(detail::one_row(row))[0];
    }

    template <StreamCell Cell>
    [[nodiscard]] std::vector<Match> predict(const Rows<Cell>& rows) const {
        std::vector<Match> matches(rows.size());
        search_rows(rows, [&](std::size_t i, detail::Search& search) { matches[i] = nearest(search); });
        return matches;
    }

    /// A row's similarity to one cluster. Here and below, a cluster that does not exist gets an ArgumentError.
    template <StreamCells Row = std::initializer_list<std::string_view>>
    [[nodiscard]] double similarity(const Row& row, Label cluster) const {
        double value = 0;
        search_rows(detail::one_row(row),
                    [&](std::size_t, detail::Search& search) { value = compare(search, cluster); });
        return value;
    }

    /// Takes in the clusters of `other`, and returns the number that each of them now has; these clusters keep theirs.
    /// Pairs join, most similar first and each cluster at most once, where Σf₁f₂ / (n₁n₂) reaches this threshold.
    /// Throws ArgumentError, and changes nothing, unless epsilon, the similarity and the attributes are the same.
    std::vector<Label> merge(const AnyStreamClusterer& other) {
        detail::Snapshot merged = engine_.snapshot();
        std::vector<Label> labels = detail::Merger(merged, other.engine_.snapshot()).merge();
        engine_ = detail::StreamEngine(merged, similarity());
        return labels;
    }

    [[nodiscard]] const StreamOptions& options() const noexcept { return engine_.options(); }
    [[nodiscard]] const AnySimilarity& similarity() const noexcept { return engine_.similarity(); }
    /// 0 before the first row.
    [[nodiscard]] std::size_t attributes() const noexcept { return engine_.histograms().attributes(); }
    [[nodiscard]] Weight rows() const noexcept { return engine_.size().rows; }
    [[nodiscard]] std::size_t clusters() const noexcept { return engine_.size().clusters; }
    /// The number of histogram entries, which memory follows.
    [[nodiscard]] std::size_t entries() const noexcept { return engine_.size().entries; }
    /// The number of rows in a cluster.
    [[nodiscard]] Weight size(Label cluster) const { return engine_.histograms().size(checked(cluster)); }

    /// The largest clusters, up to `most` of them: largest first, and the oldest on a tie.
    [[nodiscard]] std::vector<Label> largest(std::size_t most = max_stream_clusters) const {
        std::vector<Weight> sizes(clusters());
        for (Label cluster = 0; cluster < sizes.size(); ++cluster) {
            sizes[cluster] = size(cluster);
        }
        std::vector<Label> labels = detail::order_by(sizes, detail::Direction::falling);
        labels.resize(std::min(most, labels.size()));
        return labels;
    }

    /// A cluster's entries, by attribute, and then commonest first.
    [[nodiscard]] std::vector<ValueCount> histogram(Label cluster) const {
        const detail::ValueTable& values = engine_.histograms().values();
        std::vector<ValueCount> all;
        for (const auto& [value, count, slack] : engine_.histograms().entries(checked(cluster))) {
            all.push_back({values.attribute(value), values.name(value), count, count + slack});
        }
        std::sort(all.begin(), all.end(), [](const ValueCount& a, const ValueCount& b) {
            return std::tie(a.attribute, b.count, a.value) < std::tie(b.attribute, a.count, b.value);
        });
        return all;
    }

    /// A cluster's commonest value of each attribute for which it holds any.
    [[nodiscard]] std::vector<ValueCount> modes(Label cluster) const {
        std::vector<ValueCount> all = histogram(cluster);
        const auto same = [](const ValueCount& a, const ValueCount& b) { return a.attribute == b.attribute; };
        all.erase(std::unique(all.begin(), all.end(), same), all.end());
        return all;
    }

    /// Clusters and entries against rows seen: a few hundred points at most, of which the last is now.
    [[nodiscard]] std::vector<GrowthPoint> growth() const {
        std::vector<GrowthPoint> points = engine_.growth().points();
        if (points.empty() || points.back().rows != rows()) {
            points.push_back(engine_.size());
        }
        return points;
    }

    /// The clusterer as the bytes of a model file.
    [[nodiscard]] std::string to_bytes() const {
        detail::ModelWriter model(ModelKind::stream);
        write(model);
        return model.finish();
    }

    /// A clusterer that goes on exactly as the saved one would. A similarity that is not built in must be given; of
    /// `local`, only the threads and the instruction set are used. Throws ModelError.
    [[nodiscard]] static AnyStreamClusterer from_bytes(std::string_view bytes,
                                                       const std::optional<AnySimilarity>& similarity = {},
                                                       const StreamOptions& local = {}) {
        detail::ModelReader model(bytes, ModelKind::stream);
        AnyStreamClusterer clusterer = read(model, similarity, local);
        static_cast<void>(model.find("READ"));  // A StreamModel's way of reading files.
        model.finish();
        return clusterer;
    }

    /// The clusterer's sections, for a model that has others too.
    void write(detail::ModelWriter& model) const { detail::write_snapshot(model, engine_.snapshot()); }

    [[nodiscard]] static AnyStreamClusterer read(detail::ModelReader& model, std::optional<AnySimilarity> similarity,
                                                 const StreamOptions& local) {
        detail::Snapshot saved = detail::SnapshotReader::read(model);
        if (!similarity) {
            similarity = built_in_similarity(saved.similarity);
        }
        if (!similarity || similarity->name() != saved.similarity || similarity->uses_share() != saved.counts_stream) {
            throw ModelError("the model was made with the similarity \"" + saved.similarity.substr(0, 64) +
                             "\"; load it through the library, with that similarity");
        }
        saved.options.threads = local.threads;
        saved.options.instruction_set = local.instruction_set;
        return AnyStreamClusterer(detail::StreamEngine(saved, std::move(*similarity)));
    }

private:
    friend class OutlierScorer;
    friend class SemanticScorer;

    explicit AnyStreamClusterer(detail::StreamEngine engine) : engine_(std::move(engine)) {}

    void adopt(std::size_t length) {
        if (length != attributes()) {
            adopt_other(length);
        }
    }

    [[gnu::cold]] void adopt_other(std::size_t length) {
        if (attributes() == 0) {
            engine_ = detail::StreamEngine(length, options(), similarity());
        }
        check_length(length);
    }

    void check_length(std::size_t length) const {
        if (length != attributes()) {
            throw ArgumentError("a row has " + std::to_string(length) + " values, but the rows before it have " +
                                std::to_string(attributes()));
        }
    }

    [[nodiscard]] Label checked(Label cluster) const {
        if (cluster >= clusters()) {
            throw ArgumentError("there is no cluster " + std::to_string(cluster) + " among " +
                                std::to_string(clusters()));
        }
        return cluster;
    }

    [[nodiscard]] Match nearest(detail::Search& search) const {
        return search.nearest(engine_.histograms(), options().threshold);
    }

    [[nodiscard]] double compare(detail::Search& search, Label cluster) const {
        return search.row().to_cluster(engine_.histograms(), checked(cluster));
    }

    /// Calls `use(i, search)` for each row, on many threads, with `search` set to that row.
    template <StreamCell Cell, std::invocable<std::size_t, detail::Search&> Use>
    void search_rows(const Rows<Cell>& rows, Use use) const {
        if (clusters() == 0) {
            throw ArgumentError("there are no clusters yet to compare a row with; add rows first");
        }
        check_length(rows.attributes());
        constexpr std::size_t block = 512;
        const auto search_block = [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
            detail::Search search = engine_.new_search();
            for (std::size_t i = begin; i < end; ++i) {
                engine_.look_up(search, rows[i].data(), rows.keys(i));
                use(i, search);
            }
        };
        detail::parallel_blocks(rows.size(), block, worker_count(options().threads), search_block);
    }

    detail::StreamEngine engine_;
};

/// A clusterer whose similarity is a policy:
///
///     catmotif::StreamClusterer<> clusterer({.threshold = 14});
///     const catmotif::Label cluster = clusterer.add(row);
template <Similarity Policy = SupportSimilarity>
class StreamClusterer : public AnyStreamClusterer {
public:
    explicit StreamClusterer(const StreamOptions& options, Policy policy = {})
        : AnyStreamClusterer(options, std::move(policy)) {}

    /// Throws ModelError if `bytes` are damaged, or were saved with another similarity.
    [[nodiscard]] static StreamClusterer from_bytes(std::string_view bytes, Policy policy = {},
                                                    const StreamOptions& local = {}) {
        return StreamClusterer(Loaded{}, AnyStreamClusterer::from_bytes(bytes, std::move(policy), local));
    }

private:
    struct Loaded {};
    StreamClusterer(Loaded /*tag*/, AnyStreamClusterer loaded) : AnyStreamClusterer(std::move(loaded)) {}
};

}  // namespace catmotif
