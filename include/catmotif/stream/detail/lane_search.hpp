#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/stream/detail/bound_search.hpp>
#include <catmotif/stream/detail/row_similarity.hpp>
#include <catmotif/stream/detail/screen_kernels.hpp>
#include <catmotif/stream/detail/term_sums.hpp>

namespace catmotif::detail {

/// Finds the lane most similar to a row. Bytes and floats only screen: whatever they leave in doubt is settled by the
/// definition.
class LaneSearch {
public:
    using Match = catmotif::Match;

    /// Each attribute may round the sum once, in each of the two scores that are compared.
    explicit LaneSearch(std::size_t attributes)
        : by_bounds_(attributes), tolerance_(static_cast<std::int32_t>(4 * attributes + 32)) {}

    /// The most similar lane's cluster, the oldest on a tie, if its similarity reaches `least`; otherwise some
    /// similarity below that. Unless `exact`, the similarity only tells which of the two it is.
    Match find(const LaneClusters& lanes, const RowSimilarity& row, double least, bool exact) {
        if (!row.can_screen()) {
            return terms_.best(lanes, row);
        }
        if (row.total_weight() * rounding_margin < row.least_score(least)) {
            return {};
        }
        return row.is_dense() ? among_all(lanes, row, least, exact) : with_postings(lanes, row, least, exact);
    }

    /// Whether there is room for the scores of all lanes, which `screening` needs.
    [[nodiscard]] bool fits(const LaneClusters& lanes) const noexcept {
        return scores_.size() >= lanes.table().stride();
    }

    [[nodiscard]] BoundSearch& by_bounds() noexcept { return by_bounds_; }

    /// The job of screening a row, for a caller that runs the kernel itself.
    [[nodiscard]] CATMOTIF_KERNEL Screening screening(const LaneClusters& lanes, const RowSimilarity& row) {
        return {row.handles(), lanes.count(), lanes.inverse_sizes(), nullptr, scores_.data(), tolerance_};
    }

    /// The bits of the least score whose similarity surely reaches `least`.
    [[nodiscard]] std::int32_t sure_score(double least) const noexcept {
        return std::bit_cast<std::int32_t>(static_cast<float>(std::clamp<double>(least, least_trusted, 1e30))) +
               tolerance_;
    }

    /// Finishes an exact `find` from a screening.
    [[gnu::noinline]] Match settle(const LaneClusters& lanes, const RowSimilarity& row, Screened screened,
                                   double least) {
        Match best;
        const float at_most = std::max(std::bit_cast<float>(screened.top + tolerance_), 2 * least_trusted);
        if (at_most < least || (screened.top == 0 && row.has_unit_weights())) {
            return best;
        }
        const bool trusted = row.has_unit_weights() || std::bit_cast<float>(screened.top) >= least_trusted;
        if (trusted && screened.alone()) {
            consider(lanes, row, screened.lane, best);
            return best;
        }
        const std::int32_t cut = trusted ? screened.top - tolerance_ : 0;
        for (Lane lane = 0; lane < lanes.count(); ++lane) {
            if (scores_[lane] >= cut) {
                consider(lanes, row, lane, best);
            }
        }
        return best;
    }

private:
    /// A weighted score below this may have lost its terms to underflow.
    static constexpr float least_trusted = 1e-12F;

    static void consider(const LaneClusters& lanes, const RowSimilarity& row, Lane lane, Match& best) {
        keep_better({lanes.label(lane), row.to_lane(lanes, lane)}, best);
    }

    /// At least the score that a lane has from its postings, and from dense counts of this sum.
    [[nodiscard]] float highest_score(const LaneClusters& lanes, Lane lane, std::int32_t dense_sum) const noexcept {
        const float score = (sparse_sums_[lane] + static_cast<float>(dense_sum)) * lanes.inverse_sizes()[lane];
        return std::bit_cast<float>(std::bit_cast<std::int32_t>(score) + tolerance_);
    }

    void fit(const LaneClusters& lanes) {
        if (!fits(lanes)) {
            scores_.resize(lanes.table().stride());
            sparse_sums_.resize(scores_.size());
        }
    }

    /// Returns false if the bounds gave up.
    bool within_bounds(const LaneClusters& lanes, const RowSimilarity& row, double least, Match& best) {
        LaneBounds& bounds = by_bounds_.bounds();
        if (!by_bounds_.is_ready(lanes.table()) ||
            !(row.has_unit_weights() || bounds.weigh(row.weights(), row.total_weight()))) {
            return false;
        }
        return dispatch(lanes.instruction_set(), [&](auto set) CATMOTIF_KERNEL {
            row.has_unit_weights() ? bounds.bound<false>(row.handles(), lanes.table(), lanes.count(), set)
                                   : bounds.bound<true>(row.handles(), lanes.table(), lanes.count(), set);
            for (const Lane lane : touched_) {
                bounds.raise(lane, sparse_sums_[lane] * lanes.inverse_sizes()[lane]);
            }
            double needed = row.least_score(least);
            const auto evaluate = [&](Lane lane) {
                // Terms cost far more than the score, which a byte may have overstated.
                if (row.policy().is_weighted() || lanes.table().is_wide() ||
                    highest_score(lanes, lane, sum_row(row.handles(), lanes.table().narrow_cells(), lane)) >= needed) {
                    consider(lanes, row, lane, best);
                    needed = std::max(needed, row.least_score(best.similarity));
                }
                return needed;
            };
            const Lane leader = bounds.leader(lanes.count(), set);
            return by_bounds_.visit(leader, lanes.count(), needed, evaluate, set);
        });
    }

    /// Scores every lane, in floats.
    Screened screen(const LaneClusters& lanes, const RowSimilarity& row) {
        const CountTable& table = lanes.table();
        return dispatch(lanes.instruction_set(), [&](auto set) CATMOTIF_KERNEL {
            Screening job = screening(lanes, row);
            job.sparse_sums = sparse_sums_.data();
            if (row.has_unit_weights() && lanes.is_plain()) {
                return screen_counts(job, table.narrow_cells(), set);
            }
            const auto weighted = [&](const auto* cells) CATMOTIF_KERNEL {
                return screen_weighted(job, cells, cells + table.stride(), row.screen_weights(), set);
            };
            return table.is_wide() ? weighted(table.wide_cells()) : weighted(table.narrow_cells());
        });
    }

    /// Evaluates the lanes whose scores leave their terms a chance. Returns false if they are too many.
    bool within_scores(const LaneClusters& lanes, const RowSimilarity& row, double least, Match& best) {
        const Screened screened = screen(lanes, row);
        const std::span<const std::int32_t> scores = std::span(scores_).first(lanes.count());
        const auto leader = screened.alone() ? screened.lane : std::ranges::find(scores, screened.top) - scores.begin();
        consider(lanes, row, static_cast<Lane>(leader), best);
        const auto needed = static_cast<float>(row.least_score(std::max(least, best.similarity)));
        const std::int32_t cut = std::bit_cast<std::int32_t>(needed) - tolerance_;
        std::size_t left = lanes.count() / 8;
        for (Lane lane = 0; lane < scores.size(); ++lane) {
            if (scores[lane] >= cut && lane != leader) {
                if (cut <= 0 || left-- == 0) {
                    return false;
                }
                consider(lanes, row, lane, best);
            }
        }
        return true;
    }

    [[gnu::noinline]] Match among_all(const LaneClusters& lanes, const RowSimilarity& row, double least, bool exact) {
        fit(lanes);
        Match best;
        const bool settled = within_bounds(lanes, row, least, best);
        if (!row.policy().is_weighted()) {
            // Terms may be negative, so a similarity of 0 may be one that no lane has.
            const bool found =
                (settled || within_scores(lanes, row, least, best)) && std::max(least, best.similarity) > 0;
            return found ? best : terms_.best(lanes, row);
        }
        if (settled) {
            return best;
        }
        const Screened screened = screen(lanes, row);
        if (!exact && screened.alone() && screened.top >= sure_score(least)) {
            return {lanes.label(screened.lane), least};
        }
        return settle(lanes, row, screened, least);
    }

    /// Searches for a row that has values without a dense row.
    [[gnu::noinline]] Match with_postings(const LaneClusters& lanes, const RowSimilarity& row, double least,
                                          bool exact) {
        double dense_most = 0;
        double sparse_most = 0;
        sparse_.clear();
        for (std::size_t a = 0; a < row.handles().size(); ++a) {
            if (row.handles()[a].offset != 0) {
                dense_most += row.weights()[a];
            } else if (!lanes.table().postings(row.handles()[a].value).empty()) {
                sparse_most += row.weights()[a];
                sparse_.push_back(a);
            }
        }
        Match best;
        const double needed = row.least_score(least);
        if ((dense_most + sparse_most) * rounding_margin < needed) {
            return best;
        }
        sum_postings(lanes, row);
        const auto may_reach = [&](Lane lane) {
            return (dense_most + highest_score(lanes, lane, 0)) * rounding_margin + least_trusted >= needed;
        };
        // Where a lane needs one of the rare values to reach the threshold, and few do, the others need no screening.
        if (dense_most * rounding_margin + 2 * least_trusted < needed &&
            std::cmp_less_equal(std::count_if(touched_.begin(), touched_.end(), may_reach), 1 + lanes.count() / 128)) {
            for (const Lane lane : touched_) {
                if (may_reach(lane)) {
                    consider(lanes, row, lane, best);
                }
            }
        } else {
            best = among_all(lanes, row, least, exact);
        }
        clear_postings();
        return best;
    }

    void sum_postings(const LaneClusters& lanes, const RowSimilarity& row) {
        fit(lanes);
        const CountTable& table = lanes.table();
        for (const std::size_t a : sparse_) {
            for (const auto& [lane, count] : table.postings(row.handles()[a].value)) {
                if (!lanes.has_floors() || count >= table.floor(lane)) {
                    if (sparse_sums_[lane] == 0) {
                        touched_.push_back(lane);
                    }
                    sparse_sums_[lane] += row.screen_weights()[a] * static_cast<float>(count);
                }
            }
        }
    }

    void clear_postings() noexcept {
        for (const Lane lane : touched_) {
            sparse_sums_[lane] = 0;
        }
        touched_.clear();
    }

    BoundSearch by_bounds_;
    std::int32_t tolerance_;
    LineVector<std::int32_t> scores_;
    LineVector<float> sparse_sums_;    ///< All 0 between searches.
    std::vector<std::size_t> sparse_;  ///< The attributes whose values have postings.
    std::vector<Lane> touched_;        ///< The lanes of those postings.
    TermSums terms_;
};

}  // namespace catmotif::detail
