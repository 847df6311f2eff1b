#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <catmotif/stream/detail/histograms.hpp>
#include <catmotif/stream/detail/search.hpp>
#include <catmotif/stream/detail/snapshot.hpp>
#include <catmotif/stream/detail/stream_shares.hpp>
#include <catmotif/stream/detail/term_limits.hpp>
#include <catmotif/stream/growth.hpp>
#include <catmotif/stream/rows.hpp>

namespace catmotif::detail {

/// StreamCluCD on rows of a fixed number of attributes, compiled once for every similarity.
class StreamEngine {
public:
    StreamEngine(std::size_t attributes, const StreamOptions& options, AnySimilarity similarity)
        : options_(checked(options)),
          similarity_(std::move(similarity)),
          histograms_(attributes, options),
          limits_(similarity_),
          search_(new_search()),
          spare_row_(attributes) {}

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
        limits_.cover_all(histograms_);
        note_limits();
    }

    [[nodiscard]] const StreamOptions& options() const noexcept { return options_; }
    [[nodiscard]] const AnySimilarity& similarity() const noexcept { return similarity_; }
    [[nodiscard]] const Histograms& histograms() const noexcept { return histograms_; }
    [[nodiscard]] const GrowthLog& growth() const noexcept { return growth_; }
    [[nodiscard]] GrowthPoint size() const noexcept {
        return {rows_, histograms_.clusters(), histograms_.values().holds()};
    }

    /// Clusters rows in order. The usual row, which joins a cluster beyond doubt, never leaves the kernel.
    template <StreamCell Cell>
    void add(const Rows<Cell>& rows, Label* labels) {
        check_room(rows.size());
        dispatch(histograms_.lanes().instruction_set(), [&](auto set) CATMOTIF_KERNEL {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                search_.set_row(histograms_.values(), shares_, rows[i].data(), rows.keys(i));
                if (!is_plain()) {
                    labels[i] = count(choose(std::nullopt));
                } else if (search_.among_lanes().by_bounds().is_ready(histograms_.lanes().table())) {
                    i = add_plain<true>(rows, i, labels, set);
                } else {
                    i = add_plain<false>(rows, i, labels, set);
                }
            }
        });
    }

    /// Counts a row in `cluster`, which may be the next new one.
    template <StreamCell Cell>
    void add_to(Label cluster, const Cell* cells, const Dictionary::Key* keys) {
        check_room(1);
        search_.set_row(histograms_.values(), shares_, cells, keys);
        count(cluster);
    }

    /// A search among the clusters as they are now.
    [[nodiscard]] Search new_search() const {
        Search search(histograms_.attributes(), similarity_);
        search.row().set_bound(limits_.for_lanes());
        return search;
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
            saved.clusters.push_back({histograms_.size(cluster), numbered(histograms_.entries(cluster))});
        }
        saved.stream = {rows_, numbered(shares_.entries())};
        saved.growth = growth_.points();
        return saved;
    }

private:
    void check_room(Weight rows) const {
        if (rows > max_stream_rows - rows_) {
            refuse_count("the number of rows", max_stream_rows);
        }
    }

    /// The similarity at which a row joins.
    [[nodiscard]] double least() const noexcept { return full_ ? 0 : options_.threshold; }

    /// Whether the row can take the shortest path: plain support, with all counts in the dense table.
    [[nodiscard]] bool is_plain() noexcept {
        return search_.row().is_dense() && search_.row().is_support() && histograms_.lanes().is_plain() &&
               histograms_.parked().empty() && search_.among_lanes().fits(histograms_.lanes());
    }

    /// Clusters plain row `i`, which is looked up, and those after it while nothing but counts change. Returns the
    /// number of the last. The next row is looked up while the processor waits for this one's highest score.
    template <bool Bounded, StreamCell Cell, class Set>
    CATMOTIF_KERNEL std::size_t add_plain(const Rows<Cell> rows, std::size_t i, Label* labels, Set set) {
        LaneClusters& lanes = histograms_.lanes();
        LaneSearch& search = search_.among_lanes();
        Screening job = search.screening(lanes, search_.row());
        const std::int32_t* cells = lanes.table().narrow_cells();
        const std::int32_t sure = search.sure_score(least());
        const std::size_t length = rows.attributes();
        Handle* current = search_.row().handles().data();
        for (Handle* next = spare_row_.data();; std::swap(current, next), ++i) {
            job.row = {current, length};
            bool goes_on = false;
            const auto look_ahead = [&]() CATMOTIF_KERNEL {
                goes_on = i + 1 < rows.size() && histograms_.values().encode_dense(rows[i + 1].data(), rows.keys(i + 1),
                                                                                   {next, length}) == length;
            };
            Screened screened{sure};
            if constexpr (Bounded) {
                screened.lane = search.by_bounds().joined_lane(lanes, job.row, least(), look_ahead, set);
            } else {
                screened = screen_counts(job, cells, set);
                look_ahead();
            }
            if (__builtin_expect(!screened.alone() || screened.top < sure, 0)) {
                if (current == spare_row_.data()) {
                    search_.row().handles().swap(spare_row_);
                }
                labels[i] = count(choose(Bounded ? std::nullopt : std::optional(screened)));
                return i;
            }
            const bool steady = lanes.join_narrow(histograms_.values(), screened.lane, job.row,
                                                  std::conditional_t<Bounded, Singly, Set>{});
            labels[i] = lanes.label(screened.lane);
            note_row();
            if (__builtin_expect(!goes_on || !steady, 0)) {
                return i;
            }
        }
    }

    /// The cluster that the row joins, or the next new one.
    [[gnu::noinline]] Label choose(const std::optional<Screened>& screened) {
        if (histograms_.clusters() != 0) {
            const catmotif::Match found =
                screened ? search_.among_lanes().settle(histograms_.lanes(), search_.row(), *screened, least())
                         : search_.find(histograms_, least(), false);
            if (full_ || found.similarity >= options_.threshold) {
                return found.cluster;
            }
        }
        return histograms_.next_label();
    }

    [[gnu::noinline]] Label count(Label cluster) {
        if (similarity_.uses_share()) {
            shares_.add(histograms_, search_.row().handles());
        }
        if (cluster < histograms_.clusters()) {
            histograms_.join(cluster, search_.row().handles(), search_.lookup());
        } else {
            histograms_.start(search_.row().handles(), search_.lookup());
        }
        if (similarity_.uses_share()) {
            shares_.prune_if_due(histograms_);
        }
        note_row();
        limits_.note(histograms_, cluster, rows_);
        note_limits();
        return cluster;
    }

    void note_row() {
        if (++rows_ == growth_.due()) {
            record_growth();
        }
    }

    [[gnu::noinline]] void record_growth() { growth_.record(size()); }

    /// Parking pays only while there is a threshold to meet, and no attribute adds more than its support.
    void note_limits() {
        full_ = options_.max_clusters != 0 && histograms_.clusters() >= options_.max_clusters;
        if (full_ || search_.row().has_weight_over_one()) {
            histograms_.limit_parking(0);
        }
        if (!similarity_.is_weighted()) {
            histograms_.limit_parking(limits_.parked_members());
            search_.row().set_bound(limits_.for_lanes());
        }
    }

    StreamOptions options_;
    AnySimilarity similarity_;
    Histograms histograms_;
    StreamShares shares_;
    TermLimits limits_;
    Search search_;
    std::vector<Handle> spare_row_;  ///< Room for the row after the search's.
    GrowthLog growth_;
    Weight rows_ = 0;
    bool full_ = false;
};

}  // namespace catmotif::detail
