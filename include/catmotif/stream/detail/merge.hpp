#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/stream/detail/snapshot.hpp>

namespace catmotif::detail {

/// Merges one snapshot into another.
class Merger {
public:
    /// Throws ArgumentError if the two do not fit together, or LimitError if they have too many rows.
    Merger(Snapshot& ours, Snapshot theirs) : ours_(ours), theirs_(std::move(theirs)), rule_(ours.options.epsilon) {
        check();
        ours_.attributes = std::max(ours_.attributes, theirs_.attributes);
        share_values();
        holders_.resize(ours_.values.size());
        places_.resize(ours_.values.size());
        visited_.resize(ours_.clusters.size(), unplaced);
        for (Label cluster = 0; cluster < ours_.clusters.size(); ++cluster) {
            for (const Entry& entry : ours_.clusters[cluster].entries) {
                holders_[entry.value].push_back(cluster);
            }
        }
    }

    /// Returns the new number of each of their clusters.
    std::vector<Label> merge() {
        std::vector<Label> labels(theirs_.clusters.size(), unplaced);
        join_pairs(labels);
        join_excess(labels);
        for (Label cluster = 0; cluster < labels.size(); ++cluster) {
            if (labels[cluster] == unplaced) {
                labels[cluster] = static_cast<Label>(ours_.clusters.size());
                ours_.clusters.push_back(std::move(theirs_.clusters[cluster]));
            } else {
                add(ours_.clusters[labels[cluster]], theirs_.clusters[cluster]);
            }
        }
        add(ours_.stream, theirs_.stream);
        return labels;
    }

private:
    using Histogram = Snapshot::Histogram;
    static constexpr Label unplaced = std::numeric_limits<Label>::max();

    struct Pair {
        double similarity = 0;
        Label ours = 0;
        Label theirs = 0;

        /// The most similar first, and then the oldest.
        bool operator<(const Pair& other) const noexcept {
            return std::tie(other.similarity, ours, theirs) < std::tie(similarity, other.ours, other.theirs);
        }
    };

    void check() const {
        const auto refuse = [](const char* what, const std::string& ours, const std::string& theirs) {
            throw ArgumentError(std::string("only clusterers with the same ") + what + " can merge, not " + ours +
                                " and " + theirs);
        };
        if (ours_.options.epsilon != theirs_.options.epsilon) {
            refuse("epsilon", to_text(ours_.options.epsilon), to_text(theirs_.options.epsilon));
        }
        if (ours_.similarity != theirs_.similarity || ours_.counts_stream != theirs_.counts_stream) {
            refuse("similarity", ours_.similarity, theirs_.similarity);
        }
        if (ours_.attributes != theirs_.attributes && ours_.attributes != 0 && theirs_.attributes != 0) {
            refuse("number of attributes", std::to_string(ours_.attributes), std::to_string(theirs_.attributes));
        }
        if (ours_.stream.rows + theirs_.stream.rows > max_stream_rows) {
            refuse_count("the number of rows", max_stream_rows);
        }
    }

    /// Makes their entries point into our values.
    void share_values() {
        Dictionary known;
        const auto find = [&](const Snapshot::Value& value) {
            return known.add(std::to_string(value.attribute) + '=' + value.name);
        };
        std::for_each(ours_.values.begin(), ours_.values.end(), find);
        std::vector<ValueId> ids;
        for (Snapshot::Value& value : theirs_.values) {
            ids.push_back(find(value));
            if (ids.back() == ours_.values.size()) {
                ours_.values.push_back(std::move(value));
            }
        }
        const auto rename = [&](Histogram& histogram) {
            for (Entry& entry : histogram.entries) {
                entry.value = ids[entry.value];
            }
        };
        std::for_each(theirs_.clusters.begin(), theirs_.clusters.end(), rename);
        rename(theirs_.stream);
    }

    /// Notes where each value stands in a histogram, from 1, or takes the notes away.
    void mark(const Histogram& histogram, bool present) {
        for (std::size_t i = 0; i < histogram.entries.size(); ++i) {
            places_[histogram.entries[i].value] = present ? i + 1 : 0;
        }
    }

    /// Σf₁f₂ / (n₁n₂), where `theirs` is marked.
    [[nodiscard]] double similarity(const Histogram& ours, const Histogram& theirs) const {
        Uint128 sum = 0;
        for (const Entry& entry : ours.entries) {
            if (const std::size_t place = places_[entry.value]; place != 0) {
                sum += Uint128{entry.count} * theirs.entries[place - 1].count;
            }
        }
        return static_cast<double>(sum) / static_cast<double>(Uint128{ours.rows} * theirs.rows);
    }

    /// Our clusters that may reach the threshold with one of theirs. A value adds at most its share of their cluster,
    /// so the commonest values, which together cannot reach it, need not be followed.
    [[nodiscard]] std::vector<Label> candidates(Label cluster) {
        if (ours_.options.threshold == 0) {
            return identity_order(visited_.size());
        }
        std::vector<Label> found;
        std::vector<Entry> entries = theirs_.clusters[cluster].entries;
        std::sort(entries.begin(), entries.end(),
                  [&](const Entry& a, const Entry& b) { return holders_[a.value].size() > holders_[b.value].size(); });
        double needed = ours_.options.threshold * static_cast<double>(theirs_.clusters[cluster].rows) * (1 - 1e-9);
        for (const Entry& entry : entries) {
            if ((needed -= static_cast<double>(entry.count)) <= 0) {
                for (const Label holder : holders_[entry.value]) {
                    if (std::exchange(visited_[holder], cluster) != cluster) {
                        found.push_back(holder);
                    }
                }
            }
        }
        return found;
    }

    /// Pairs the clusters that reach the threshold, each at most once.
    void join_pairs(std::vector<Label>& labels) {
        std::vector<Pair> pairs;
        for (Label theirs = 0; theirs < labels.size(); ++theirs) {
            mark(theirs_.clusters[theirs], true);
            for (const Label ours : candidates(theirs)) {
                const double value = similarity(ours_.clusters[ours], theirs_.clusters[theirs]);
                if (value >= ours_.options.threshold) {
                    pairs.push_back({value, ours, theirs});
                }
            }
            mark(theirs_.clusters[theirs], false);
        }
        std::sort(pairs.begin(), pairs.end());
        std::vector<bool> taken(ours_.clusters.size());
        for (const Pair& pair : pairs) {
            if (labels[pair.theirs] == unplaced && !taken[pair.ours]) {
                labels[pair.theirs] = pair.ours;
                taken[pair.ours] = true;
            }
        }
    }

    /// Past `max_clusters`, those of their clusters that are most like one of ours join it regardless.
    void join_excess(std::vector<Label>& labels) {
        const std::size_t most = ours_.options.max_clusters == 0 ? max_stream_clusters : ours_.options.max_clusters;
        const auto left = static_cast<std::size_t>(std::count(labels.begin(), labels.end(), unplaced));
        if (ours_.clusters.size() + left <= most) {
            return;
        }
        if (ours_.clusters.empty()) {
            throw ArgumentError("an empty clusterer cannot take in more clusters than its max_clusters");
        }
        std::vector<Pair> pairs;
        for (Label theirs = 0; theirs < labels.size(); ++theirs) {
            if (labels[theirs] == unplaced) {
                mark(theirs_.clusters[theirs], true);
                Pair best{0, 0, theirs};
                for (Label ours = 0; ours < ours_.clusters.size(); ++ours) {
                    best =
                        std::min(best, Pair{similarity(ours_.clusters[ours], theirs_.clusters[theirs]), ours, theirs});
                }
                pairs.push_back(best);
                mark(theirs_.clusters[theirs], false);
            }
        }
        std::sort(pairs.begin(), pairs.end());
        pairs.resize(ours_.clusters.size() + left - most);
        for (const Pair& pair : pairs) {
            labels[pair.theirs] = pair.ours;
        }
    }

    /// A side that lacks a value may have seen it as often as its slack.
    void add(Histogram& ours, const Histogram& theirs) {
        const Weight our_slack = rule_.slack(ours.rows);
        const Weight their_slack = rule_.slack(theirs.rows);
        mark(theirs, true);
        for (Entry& entry : ours.entries) {
            const std::size_t place = std::exchange(places_[entry.value], 0);
            entry.count += place == 0 ? 0 : theirs.entries[place - 1].count;
            entry.slack += place == 0 ? their_slack : theirs.entries[place - 1].slack;
        }
        for (const Entry& entry : theirs.entries) {
            if (std::exchange(places_[entry.value], 0) != 0) {
                ours.entries.push_back({entry.value, entry.count, entry.slack + our_slack});
            }
        }
        ours.rows += theirs.rows;
        const Weight limit = rule_.slack(ours.rows);
        std::erase_if(ours.entries, [&](const Entry& e) { return LossyRule::prunes(e.count, e.slack, limit); });
    }

    Snapshot& ours_;
    Snapshot theirs_;
    LossyRule rule_;
    std::vector<std::vector<Label>> holders_;  ///< Our clusters, by value.
    std::vector<std::size_t> places_;
    std::vector<Label> visited_;
};

}  // namespace catmotif::detail
