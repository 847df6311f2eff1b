#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

#include <catmotif/stream/detail/histograms.hpp>
#include <catmotif/stream/similarity.hpp>

namespace catmotif::detail {

/// The TermBound of a TermSimilarity: the one that it declares, or else, if it uses no share, one that is raised to
/// cover the terms of each cluster as it changes. Where that would cost more than it saves, it lapses for a while.
class TermLimits {
public:
    /// Throws ArgumentError for a declared bound out of range.
    explicit TermLimits(AnySimilarity policy)
        : policy_(std::move(policy)),
          learns_(!policy_.is_weighted() && !policy_.bound() && !policy_.uses_share()),
          covers_lanes_(policy_.bound().has_value()),
          bound_(policy_.bound().value_or(TermBound{learns_ ? 0 : unbounded, 0})) {
        if (covers_lanes_ && !(bound_.most > 0 && bound_.excess >= 0 && std::isfinite(bound_.most + bound_.excess))) {
            throw ArgumentError("a similarity's bound needs a most above 0 and an excess of 0 or more, not " +
                                to_text(bound_.most) + " and " + to_text(bound_.excess));
        }
    }

    /// A bound that holds in every lane, if one is known.
    [[nodiscard]] std::optional<TermBound> for_lanes() const noexcept {
        return covers_lanes_ && bound_.most > 0 && bound_.most < unbounded ? std::optional(bound_) : std::nullopt;
    }

    /// How many members a parked cluster may have, if no similarity to it is to exceed the agreement with one of them.
    [[nodiscard]] std::size_t parked_members() const noexcept {
        if (bound_.most > 1) {
            return 0;
        }
        return bound_.excess > 0 ? 1 : ParkedClusters::most_members;
    }

    /// Call it once a cluster has gained the last of `rows` rows.
    void note(const Histograms& all, Label cluster, Weight rows) {
        if (!learns_ || all.lanes().table().bounds().empty()) {
            return;
        }
        const Histograms::Place at = all.place(cluster);
        const Weight size = all.size(cluster);
        // Clusters pass through the same sizes, so it pays to try every count of the small ones, once for all.
        if (size <= 64 * rows / size) {
            cover_sizes(size);
        }
        const std::size_t full_cost = 8 * entry_cost * all.values().holds();
        credit_ = std::min(credit_ + padded_for_terms(all.lanes().count()) * all.attributes(), 2 * full_cost);
        const std::size_t cost =
            at.parked || size <= covered_size_ ? 0 : entry_cost * all.lanes().entry_count(at.index);
        covers_lanes_ = covers_lanes_ && pays(cost);
        if (covers_lanes_ || at.parked) {
            cover(all, cluster);
        }
        if (!covers_lanes_ && pays(full_cost)) {
            cover_all(all);
        }
    }

    void cover_all(const Histograms& all) {
        if (learns_ && !all.lanes().table().bounds().empty()) {
            cover_sizes(1);
            for (Label cluster = 0; cluster < all.clusters(); ++cluster) {
                cover(all, cluster);
            }
            covers_lanes_ = true;
        }
    }

private:
    static constexpr double unbounded = std::numeric_limits<double>::infinity();
    /// Covering an entry counts as so many terms in the kernel: it takes five if they vectorize, and one if not.
    static constexpr std::size_t entry_cost = 2;

    bool pays(std::size_t cost) noexcept {
        const bool can = cost <= credit_;
        credit_ -= can ? cost : 0;
        return can;
    }

    void cover_sizes(Weight most) {
        for (; covered_size_ < most; ++covered_size_) {
            const double size = to_double(covered_size_ + 1);
            for (Weight count = covered_size_ + 1; count != 0; --count) {
                cover(count, size, 1 / size);
            }
        }
    }

    void cover(const Histograms& all, Label cluster) {
        if (all.size(cluster) <= covered_size_) {
            return;
        }
        const double size = to_double(all.size(cluster));
        all.for_entries(cluster, [&, inverse = 1 / size](const Entry& entry) { cover(entry.count, size, inverse); });
    }

    void cover(Weight count, double size, double inverse) {
        const double term = policy_.one_term(to_double(count), size, 0);
        const double support = to_double(count) * inverse;
        if (!std::isfinite(term)) {
            bound_.most = unbounded;
        } else if (!allows(bound_, term, support)) {
            bound_.most = std::max(bound_.most, term);
            bound_.excess = allows(bound_, term, support) ? bound_.excess : term - bound_.most * support;
        }
    }

    AnySimilarity policy_;
    bool learns_;
    bool covers_lanes_;  ///< Parked clusters are always covered.
    TermBound bound_;
    Weight covered_size_ = 0;  ///< The bound holds for every count of every size up to this.
    std::size_t credit_ = 0;   ///< The terms that screening would have saved, less those spent on the bound.
};

}  // namespace catmotif::detail
