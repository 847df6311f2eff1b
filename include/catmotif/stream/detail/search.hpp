#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/stream/detail/bound_search.hpp>
#include <catmotif/stream/detail/histograms.hpp>
#include <catmotif/stream/detail/kernels.hpp>
#include <catmotif/stream/detail/stream_shares.hpp>
#include <catmotif/stream/detail/term_sums.hpp>
#include <catmotif/stream/similarity.hpp>

namespace catmotif::detail {

/// One row, and the search for the cluster most similar to it. Bytes and floats only screen: whatever they leave in
/// doubt is settled by the definition, in doubles. Each thread needs its own.
class Search {
public:
    struct Found {
        Histograms::Place place{};
        double similarity = 0;
    };

    Search(std::size_t attributes, const AnySimilarity& similarity)
        : similarity_(similarity),
          row_(attributes),
          spare_(attributes),
          weights_(attributes),
          screen_weights_(attributes),
          bounds_(attributes) {
        if (similarity.is_weighted() && !similarity.uses_share()) {
            weigh();
            unit_weights_ = std::all_of(weights_.begin(), weights_.end(), [](double weight) { return weight == 1; });
        }
        // Each attribute may round the sum once, in each of the two scores that are compared.
        tolerance_ = static_cast<std::int32_t>(4 * attributes + 32);
    }

    [[nodiscard]] std::span<const Handle> row() const noexcept { return row_; }

    /// Sets the row, by `ValueTable::encode`. Throws ArgumentError for a weight out of range.
    template <class Table, StreamCell Cell>
    CATMOTIF_KERNEL void set_row(Table& values, const StreamShares& shares, const Cell* cells,
                                 const Dictionary::Key* keys) {
        dense_ = ValueTable::encode(values, cells, keys, row_);
        if (similarity_.uses_share()) {
            set_shares(shares);
        }
    }

    /// The similarity to one cluster, by the definition.
    [[nodiscard]] double similarity(const Histograms& all, Histograms::Place at) {
        if (!similarity_.is_weighted()) {
            return terms_.of_lane(all, similarity_, row_, weights_, at.index);
        }
        const auto size = static_cast<double>(all.size(at));
        double sum = 0;
        if (at.parked) {
            const std::span<const ValueId> theirs = all.pure().row(at.index);
            if (unit_weights_) {
                return static_cast<double>(all.pure().agreement(at.index, row_));
            }
            for (std::size_t a = 0; a < row_.size(); ++a) {
                sum += term(a, row_[a].value == theirs[a] && theirs[a] != 0 ? size : 0);
            }
        } else if (dense_ && has_plain_counts(all)) {
            sum = sum_row(row_, all.counts().narrow_cells(), at.index);
        } else {
            const Weight floor = all.counts().floor(at.index);
            for (std::size_t a = 0; a < row_.size(); ++a) {
                const Weight count = all.counts().count(row_[a], at.index);
                sum += term(a, static_cast<double>(static_cast<std::int64_t>(count >= floor ? count : 0)));
            }
        }
        return sum / size;
    }

    /// The most similar cluster, the oldest on a tie, if its similarity reaches `least`; otherwise some similarity
    /// below that. `least` is 0 or the threshold. Unless `exact`, the similarity only tells which of the two it is.
    [[gnu::noinline]] Found find(const Histograms& all, double least, bool exact) {
        if (similarity_.is_weighted() && total_weight_ * margin < least) {
            return {all.place(0), 0};
        }
        if (dense_ && all.pure().limit() == 0 && similarity_.is_weighted()) {
            return among_lanes(all, least, exact);
        }
        return find_slowly(all, least, exact);
    }

    /// Whether the row can take the shortest path: plain counts, all in the dense table.
    [[nodiscard]] bool is_plain(const Histograms& all) const noexcept {
        return dense_ && has_plain_counts(all) && all.pure().limit() == 0 && scores_.size() >= all.counts().stride();
    }

    /// Whether `bounded_lane` may be called, until it finds none or the lanes change.
    [[nodiscard]] bool uses_bounds(const Histograms& all) { return bounds_.is_ready(all.counts()); }

    /// The lane that a plain row joins, or `Screened::tie` if `find` must decide. It calls `meanwhile` once, when
    /// the processor would otherwise wait for the highest bound.
    template <std::invocable Meanwhile, class Set>
    CATMOTIF_KERNEL Lane bounded_lane(const Histograms& all, std::span<const Handle> row, double least,
                                      Meanwhile meanwhile, Set set) {
        const std::size_t lanes = all.lanes();
        bounds_.bound<false>(row, all.counts(), lanes, set);
        const Lane leader = bounds_.leader(lanes, set);
        meanwhile();
        if (bounds_.stands_out(leader, all.counts(), lanes, least, set)) {
            return leader;
        }
        Found best{{Screened::tie, false}, -1};
        const auto evaluate = [&](Lane lane) CATMOTIF_KERNEL {
            const double sum = sum_row(row, all.counts().narrow_cells(), lane);
            keep_better(all, {{lane, false}, sum / static_cast<std::int32_t>(all.size({lane, false}))}, best);
            return best.similarity;
        };
        const bool settled = bounds_.visit(leader, lanes, least, evaluate, set);
        return settled && best.similarity >= least ? best.place.index : Screened::tie;
    }

    /// The job of screening this row, for a caller that runs the kernel itself.
    [[nodiscard]] CATMOTIF_KERNEL Screening screening(const Histograms& all, const float* sparse_sums = nullptr) {
        return {row_, all.lanes(), all.inverse_sizes(), sparse_sums, scores_.data(), tolerance_};
    }

    /// The bits of the least score whose similarity surely reaches `least`.
    [[nodiscard]] std::int32_t sure_score(double least) const noexcept {
        return std::bit_cast<std::int32_t>(static_cast<float>(std::clamp<double>(least, least_trusted, 1e30))) +
               tolerance_;
    }

    /// Room for a second row, and the way to make that row the one that is searched for.
    [[nodiscard]] std::span<Handle> spare_row() noexcept { return spare_; }
    [[nodiscard]] std::span<Handle> row() noexcept { return row_; }
    void keep_row(std::span<const Handle> row) noexcept {
        if (row.data() != row_.data()) {
            row_.swap(spare_);
        }
    }

    /// Finishes an exact `find` from a screening.
    [[gnu::noinline]] Found settle(const Histograms& all, Screened screened, double least) {
        Found best{all.place(0), 0};
        const float at_most = std::max(std::bit_cast<float>(screened.top + tolerance_), 2 * least_trusted);
        if (at_most < least || (screened.top == 0 && unit_weights_)) {
            return best;
        }
        const bool trusted = unit_weights_ || std::bit_cast<float>(screened.top) >= least_trusted;
        if (trusted && screened.alone()) {
            consider(all, {screened.lane, false}, best);
            return best;
        }
        const std::int32_t cut = trusted ? screened.top - tolerance_ : 0;
        for (Lane lane = 0; lane < all.lanes(); ++lane) {
            if (scores_[lane] >= cut) {
                consider(all, {lane, false}, best);
            }
        }
        return best;
    }

    /// The most similar cluster, whether or not it reaches the threshold.
    Found nearest(const Histograms& all, double threshold) {
        if (all.lanes() >= many_lanes && similarity_.is_weighted()) {
            if (const Found found = find(all, threshold, true); found.similarity >= threshold) {
                return found;
            }
        }
        return find(all, 0, true);
    }

private:
    static constexpr std::size_t many_lanes = 256;
    static constexpr double most_weight = 1e12;
    /// A weighted score below this may have lost its terms to underflow.
    static constexpr float least_trusted = 1e-12F;
    /// Covers the rounding of a bound that is summed in another order than the similarity.
    static constexpr double margin = 1 + 1e-9;

    /// The store keeps a processor from fusing the product with the sum that follows.
    [[nodiscard]] double term(std::size_t attribute, double count) const noexcept {
        if (unit_weights_) {
            return count;
        }
        const volatile double product = weights_[attribute] * count;
        return product;
    }

    [[gnu::noinline]] void set_shares(const StreamShares& shares) {
        for (std::size_t a = 0; a < row_.size(); ++a) {
            weights_[a] = shares.share(row_[a].value);
        }
        if (similarity_.is_weighted()) {
            weigh();
        }
    }

    void weigh() {
        similarity_.weigh(weights_);
        for (std::size_t a = 0; a < weights_.size(); ++a) {
            if (!(weights_[a] >= 0 && weights_[a] <= most_weight)) {
                throw ArgumentError("a similarity's weight must be from 0 to 1e12, not " + to_text(weights_[a]));
            }
            screen_weights_[a] = static_cast<float>(weights_[a]);
        }
        total_weight_ = std::reduce(weights_.begin(), weights_.end());
    }

    CATMOTIF_KERNEL static void keep_better(const Histograms& all, const Found& other, Found& best) noexcept {
        if (other.similarity > best.similarity ||
            (other.similarity == best.similarity && all.label(other.place) < all.label(best.place))) {
            best = other;
        }
    }

    void consider(const Histograms& all, Histograms::Place at, Found& best) {
        keep_better(all, {at, similarity(all, at)}, best);
    }

    void fit(const Histograms& all) {
        if (scores_.size() < all.counts().stride()) {
            scores_.resize(all.counts().stride());
            sparse_sums_.resize(scores_.size());
        }
    }

    [[nodiscard]] bool has_plain_counts(const Histograms& all) const noexcept {
        return unit_weights_ && !all.has_floors() && !all.counts().is_wide();
    }

    /// Returns false if the bounds gave up.
    bool within_bounds(const Histograms& all, double least, Found& best) {
        return dispatch(all.instruction_set(), [&](auto set) CATMOTIF_KERNEL {
            unit_weights_ ? bounds_.bound<false>(row_, all.counts(), all.lanes(), set)
                          : bounds_.bound<true>(row_, all.counts(), all.lanes(), set);
            for (const Lane lane : touched_) {
                bounds_.raise(lane, sparse_sums_[lane] * all.inverse_sizes()[lane]);
            }
            const auto evaluate = [&](Lane lane) {
                consider(all, {lane, false}, best);
                return best.similarity;
            };
            return bounds_.visit(bounds_.leader(all.lanes(), set), all.lanes(), least, evaluate, set);
        });
    }

    Found among_lanes(const Histograms& all, double least, bool exact) {
        fit(all);
        if (Found best{all.place(0), 0}; uses_bounds(all) &&
                                         (unit_weights_ || bounds_.weigh(weights_, total_weight_)) &&
                                         within_bounds(all, least, best)) {
            return best;
        }
        const CountTable& counts = all.counts();
        const Screened screened = dispatch(all.instruction_set(), [&](auto set) CATMOTIF_KERNEL {
            const Screening job = screening(all, sparse_sums_.data());
            if (has_plain_counts(all)) {
                return screen_counts(job, counts.narrow_cells(), set);
            }
            const auto weighted = [&](const auto* cells) CATMOTIF_KERNEL {
                return screen_weighted(job, cells, cells + counts.stride(), screen_weights_.data(), set);
            };
            return counts.is_wide() ? weighted(counts.wide_cells()) : weighted(counts.narrow_cells());
        });
        if (!exact && screened.alone() && screened.top >= sure_score(least)) {
            return {{screened.lane, false}, least};
        }
        return settle(all, screened, least);
    }

    [[gnu::noinline]] Found find_slowly(const Histograms& all, double least, bool exact) {
        if (!similarity_.is_weighted()) {
            const catmotif::Match best = terms_.best(all, similarity_, row_, weights_);
            return {all.place(best.cluster), best.similarity};
        }
        if (all.pure().limit() == 0) {
            return with_postings(all, least, exact);
        }
        Found best = with_postings(all, least, true);
        const PureClusters& pure = all.pure();
        const auto visit = [&](PureClusters::Index index) {
            // Most are far off, which their values show without a look at their size.
            if ((!unit_weights_ || pure.agreement(index, row_) >= least) && pure.size(index) != 0) {
                consider(all, {index, true}, best);
            }
        };
        // The index counts agreeing attributes, so it serves only where none adds more than 1.
        if (least > 0 && *std::max_element(weights_.begin(), weights_.end()) <= 1) {
            pure.for_candidates(row_, ~std::size_t{0}, visit);
        } else {
            for (PureClusters::Index index = 0; index < pure.limit(); ++index) {
                visit(index);
            }
        }
        return best;
    }

    /// Searches the lanes for a row that has values without a dense row.
    Found with_postings(const Histograms& all, double least, bool exact) {
        const CountTable& counts = all.counts();
        double dense_most = 0;
        double sparse_most = 0;
        sparse_.clear();
        for (std::size_t a = 0; a < row_.size(); ++a) {
            if (row_[a].offset != 0) {
                dense_most += weights_[a];
            } else if (!counts.postings(row_[a].value).empty()) {
                sparse_most += weights_[a];
                sparse_.push_back(a);
            }
        }
        Found best{all.place(0), 0};
        if ((dense_most + sparse_most) * margin < least) {
            return best;
        }
        fit(all);
        for (const std::size_t a : sparse_) {
            for (const CountTable::Posting& posting : counts.postings(row_[a].value)) {
                if (!all.has_floors() || posting.count >= counts.floor(posting.lane)) {
                    if (sparse_sums_[posting.lane] == 0) {
                        touched_.push_back(posting.lane);
                    }
                    sparse_sums_[posting.lane] += screen_weights_[a] * static_cast<float>(posting.count);
                }
            }
        }
        if (dense_most * margin + 2 * least_trusted < least && touched_.size() * 8 < all.lanes()) {
            // Only a lane that holds one of the rare values can reach the threshold.
            for (const Lane lane : touched_) {
                const float sparse = sparse_sums_[lane] * all.inverse_sizes()[lane];
                const auto at_most = std::bit_cast<float>(std::bit_cast<std::int32_t>(sparse) + tolerance_);
                if ((dense_most + at_most) * margin + least_trusted >= least) {
                    consider(all, {lane, false}, best);
                }
            }
        } else {
            best = among_lanes(all, least, exact);
        }
        for (const Lane lane : touched_) {
            sparse_sums_[lane] = 0;
        }
        touched_.clear();
        return best;
    }

    AnySimilarity similarity_;
    std::vector<Handle> row_;
    std::vector<Handle> spare_;
    std::vector<double> weights_;  ///< For a similarity that is not weighted, the shares.
    std::vector<float> screen_weights_;
    BoundSearch bounds_;
    double total_weight_ = 0;
    bool unit_weights_ = false;
    bool dense_ = false;
    std::int32_t tolerance_ = 0;
    LineVector<std::int32_t> scores_;
    LineVector<float> sparse_sums_;  ///< All 0 between searches.
    std::vector<std::size_t> sparse_;
    std::vector<Lane> touched_;  ///< The lanes of those sums.
    TermSums terms_;
};

}  // namespace catmotif::detail
