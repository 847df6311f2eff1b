#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/stream/detail/histograms.hpp>
#include <catmotif/stream/detail/search.hpp>
#include <catmotif/stream/detail/snapshot.hpp>
#include <catmotif/stream/detail/stream_shares.hpp>
#include <catmotif/stream/growth.hpp>

namespace catmotif::detail {

/// StreamCluCD on rows of a fixed number of attributes, compiled once for every similarity.
class StreamEngine {
public:
    StreamEngine(std::size_t attributes, const StreamOptions& options, AnySimilarity similarity)
        : options_(checked(options)),
          similarity_(std::move(similarity)),
          histograms_(attributes, options, similarity_.is_weighted()),
          search_(attributes, similarity_) {}

    /// Values that no histogram holds are left out. Throws ModelError if one stands twice.
    StreamEngine(const Snapshot& snapshot, AnySimilarity similarity)
        : StreamEngine(snapshot.attributes, snapshot.options, std::move(similarity)) {
        rows_ = snapshot.stream.rows;
        growth_ = GrowthLog(snapshot.growth, rows_);
        ValueTable& values = histograms_.values();
        std::vector<ValueId> ids(snapshot.values.size());
        const auto known = [&](std::vector<Entry> entries) {
            for (Entry& entry : entries) {
                if (ids[entry.value] == 0) {
                    const auto& [attribute, name] = snapshot.values[entry.value];
                    const std::size_t fresh = values.id_limit();
                    ids[entry.value] = values.of_name(attribute, name, Dictionary::key(name)).value;
                    ByteReader::require(ids[entry.value] == fresh, "a value stands twice");
                }
                entry.value = ids[entry.value];
            }
            return entries;
        };
        for (const Snapshot::Histogram& cluster : snapshot.clusters) {
            histograms_.restore(cluster.rows, known(cluster.entries));
        }
        shares_.restore(histograms_, rows_, known(snapshot.stream.entries));
        note_if_full();
    }

    [[nodiscard]] const StreamOptions& options() const noexcept { return options_; }
    [[nodiscard]] const AnySimilarity& similarity() const noexcept { return similarity_; }
    [[nodiscard]] const Histograms& histograms() const noexcept { return histograms_; }
    [[nodiscard]] const GrowthLog& growth() const noexcept { return growth_; }
    [[nodiscard]] GrowthPoint size() const noexcept {
        return {rows_, histograms_.clusters(), histograms_.entry_count() + shares_.entry_count()};
    }

    /// Clusters a row; or, given a `cluster` up to the number of clusters, counts it there.
    template <StreamCell Cell>
    Label add(const Cell* cells, const Dictionary::Key* keys, std::optional<Label> cluster = {}) {
        if (rows_ == max_stream_rows) {
            refuse_count("the number of rows", max_stream_rows);
        }
        search_.set_row(histograms_.values(), shares_, cells, keys);
        if (cluster) {
            return count(*cluster < histograms_.clusters() ? std::optional(histograms_.place(*cluster)) : std::nullopt);
        }
        return count(choose());
    }

    /// Sets up `search` for a row, and changes nothing here.
    template <StreamCell Cell>
    void look_up(Search& search, const Cell* cells, const Dictionary::Key* keys) const {
        search.set_row(histograms_.values(), shares_, cells, keys);
    }

    /// Values are numbered as the histograms come to them, so equal states give equal snapshots.
    [[nodiscard]] Snapshot snapshot() const {
        Snapshot saved{options_, similarity_.name(), similarity_.uses_share(), histograms_.attributes()};
        const ValueTable& values = histograms_.values();
        std::vector<ValueId> places(values.id_limit());
        const auto numbered = [&](std::vector<Entry> entries) {
            for (Entry& entry : entries) {
                if (places[entry.value] == 0) {
                    saved.values.push_back({values.attribute(entry.value), values.name(entry.value)});
                    places[entry.value] = static_cast<ValueId>(saved.values.size());
                }
                entry.value = places[entry.value] - 1;
            }
            return entries;
        };
        saved.clusters.reserve(histograms_.clusters());
        for (Label cluster = 0; cluster < histograms_.clusters(); ++cluster) {
            const Histograms::Place at = histograms_.place(cluster);
            saved.clusters.push_back({histograms_.size(at), numbered(histograms_.entries(at))});
        }
        saved.stream = {rows_, numbered(shares_.entries())};
        saved.growth = growth_.points();
        return saved;
    }

private:
    /// The cluster that the row joins, or none if it starts one.
    std::optional<Histograms::Place> choose() {
        if (histograms_.clusters() == 0) {
            return std::nullopt;
        }
        const Search::Found found = search_.find(histograms_, full_ ? 0 : options_.threshold, false);
        return full_ || found.similarity >= options_.threshold ? std::optional(found.place) : std::nullopt;
    }

    Label count(std::optional<Histograms::Place> place) {
        const Label label = place ? histograms_.label(*place) : static_cast<Label>(histograms_.clusters());
        if (similarity_.uses_share()) {
            shares_.add(histograms_, search_.row());
        }
        if (place) {
            histograms_.join(*place, search_.row());
        } else {
            start_cluster();
        }
        if (similarity_.uses_share()) {
            shares_.prune_if_due(histograms_);
        }
        if (++rows_ == growth_.due()) {
            record_growth();
        }
        return label;
    }

    [[gnu::noinline]] void start_cluster() {
        histograms_.start(search_.row());
        note_if_full();
    }

    [[gnu::noinline]] void record_growth() { growth_.record(size()); }

    void note_if_full() {
        full_ = options_.max_clusters != 0 && histograms_.clusters() >= options_.max_clusters;
        if (full_) {
            histograms_.stop_parking();
        }
    }

    StreamOptions options_;
    AnySimilarity similarity_;
    Histograms histograms_;
    StreamShares shares_;
    Search search_;
    GrowthLog growth_;
    Weight rows_ = 0;
    bool full_ = false;
};

}  // namespace catmotif::detail
