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
#include <catmotif/stream/growth.hpp>
#include <catmotif/stream/rows.hpp>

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

    /// Clusters rows in order. The usual row, which joins a cluster beyond doubt, never leaves the kernel.
    template <StreamCell Cell>
    void add(const Rows<Cell>& rows, Label* labels) {
        check_room(rows.size());
        dispatch(histograms_.instruction_set(), [&](auto set) CATMOTIF_KERNEL {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                search_.set_row(histograms_.values(), shares_, rows[i].data(), rows.keys(i));
                if (!search_.is_plain(histograms_)) {
                    labels[i] = count(choose(std::nullopt));
                } else if (search_.uses_bounds(histograms_)) {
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
    void check_room(Weight rows) const {
        if (rows > max_stream_rows - rows_) {
            refuse_count("the number of rows", max_stream_rows);
        }
    }

    /// The similarity at which a row joins.
    [[nodiscard]] double least() const noexcept { return full_ ? 0 : options_.threshold; }

    /// Clusters plain row `i`, which is looked up, and those after it while nothing but counts change. Returns the
    /// number of the last. The next row is looked up while the processor waits for this one's highest score.
    template <bool Bounded, StreamCell Cell, class Set>
    CATMOTIF_KERNEL std::size_t add_plain(const Rows<Cell> rows, std::size_t i, Label* labels, Set set) {
        Screening job = search_.screening(histograms_);
        const std::int32_t* cells = histograms_.counts().narrow_cells();
        const std::int32_t sure = search_.sure_score(least());
        const std::size_t length = rows.attributes();
        Handle* current = search_.row().data();
        for (Handle* next = search_.spare_row().data();; std::swap(current, next), ++i) {
            job.row = {current, length};
            bool goes_on = false;
            const auto look_ahead = [&]() CATMOTIF_KERNEL {
                goes_on = i + 1 < rows.size() && histograms_.values().encode_dense(rows[i + 1].data(), rows.keys(i + 1),
                                                                                   {next, length}) == length;
            };
            Screened screened{sure};
            if constexpr (Bounded) {
                screened.lane = search_.bounded_lane(histograms_, job.row, least(), look_ahead, set);
            } else {
                screened = screen_counts(job, cells, set);
                look_ahead();
            }
            if (__builtin_expect(!screened.alone() || screened.top < sure, 0)) {
                search_.keep_row(job.row);
                labels[i] = count(choose(Bounded ? std::nullopt : std::optional(screened)));
                return i;
            }
            const bool steady =
                histograms_.join_narrow(screened.lane, job.row, std::conditional_t<Bounded, Singly, Set>{});
            labels[i] = histograms_.label({screened.lane, false});
            note_row();
            if (__builtin_expect(!goes_on || !steady, 0)) {
                return i;
            }
        }
    }

    /// The cluster that the row joins, or the next new one.
    [[gnu::noinline]] Label choose(const std::optional<Screened>& screened) {
        if (histograms_.clusters() != 0) {
            const Search::Found found =
                screened ? search_.settle(histograms_, *screened, least()) : search_.find(histograms_, least(), false);
            if (full_ || found.similarity >= options_.threshold) {
                return histograms_.label(found.place);
            }
        }
        return histograms_.next_label();
    }

    [[gnu::noinline]] Label count(Label cluster) {
        if (similarity_.uses_share()) {
            shares_.add(histograms_, search_.row());
        }
        if (cluster < histograms_.clusters()) {
            dispatch(histograms_.instruction_set(), [&](auto set) CATMOTIF_KERNEL {
                histograms_.join(histograms_.place(cluster), search_.row(), set);
            });
        } else {
            histograms_.start(search_.row());
            note_if_full();
        }
        if (similarity_.uses_share()) {
            shares_.prune_if_due(histograms_);
        }
        note_row();
        return cluster;
    }

    void note_row() {
        if (++rows_ == growth_.due()) {
            record_growth();
        }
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
