#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include <catmotif/stream/detail/histograms.hpp>
#include <catmotif/stream/detail/stream_shares.hpp>
#include <catmotif/stream/similarity.hpp>

namespace catmotif::detail {

/// Keeps the more similar cluster, and the older on a tie.
CATMOTIF_KERNEL inline void keep_better(const catmotif::Match& other, catmotif::Match& best) noexcept {
    if (other.similarity > best.similarity || (other.similarity == best.similarity && other.cluster < best.cluster)) {
        best = other;
    }
}

[[noreturn, gnu::cold]] inline void refuse_infinite_term() {
    throw ArgumentError("a similarity's terms must be finite");
}

/// Returns a sum of terms, or throws ArgumentError.
inline double finite_similarity(double sum) {
    if (!std::isfinite(sum)) {
        refuse_infinite_term();
    }
    return sum;
}

/// One row, and its similarity to a cluster by the definition, in doubles.
///
/// Screens go by a cluster's score: the sum of weight × count / size. For a WeightedSimilarity that is the similarity.
/// For a TermSimilarity every weight is 1, and a TermBound ties the similarity to the score.
class RowSimilarity {
public:
    RowSimilarity(std::size_t attributes, const AnySimilarity& policy)
        : policy_(policy),
          handles_(attributes),
          shares_(policy.is_weighted() ? 0 : attributes),
          weights_(attributes, policy.is_weighted() ? 0 : 1),
          screen_weights_(attributes, 1),
          total_weight_(static_cast<double>(attributes)) {
        if (policy.is_weighted() && !policy.uses_share()) {
            weigh();
        }
        unit_weights_ = std::all_of(weights_.begin(), weights_.end(), [](double weight) { return weight == 1; });
        is_support_ = unit_weights_ && policy.is_weighted();
    }

    [[nodiscard]] const AnySimilarity& policy() const noexcept { return policy_; }
    [[nodiscard]] std::span<const Handle> handles() const noexcept { return handles_; }
    /// For a caller that looks up dense rows itself.
    [[nodiscard]] std::vector<Handle>& handles() noexcept { return handles_; }
    /// Whether every value is in the dense table.
    [[nodiscard]] bool is_dense() const noexcept { return dense_; }
    /// Only for a TermSimilarity.
    [[nodiscard]] std::span<const double> shares() const noexcept { return shares_; }
    [[nodiscard]] std::span<const double> weights() const noexcept { return weights_; }
    [[nodiscard]] const float* screen_weights() const noexcept { return screen_weights_.data(); }
    [[nodiscard]] double total_weight() const noexcept { return total_weight_; }
    [[nodiscard]] bool has_unit_weights() const noexcept { return unit_weights_; }
    [[nodiscard]] bool has_weight_over_one() const noexcept { return over_one_; }
    /// Whether the similarity is the sum of count / size.
    [[nodiscard]] bool is_support() const noexcept { return is_support_; }
    /// Whether scores say anything about the similarity to a lane.
    [[nodiscard]] bool can_screen() const noexcept { return policy_.is_weighted() || bound_; }

    /// Sets the row, by `ValueTable::encode`. Throws ArgumentError for a weight out of range.
    template <class Table, StreamCell Cell>
    CATMOTIF_KERNEL void set(Table& values, const StreamShares& shares, const Cell* cells,
                             const Dictionary::Key* keys) {
        dense_ = ValueTable::encode(values, cells, keys, handles_);
        if (policy_.uses_share()) {
            set_shares(shares);
        }
    }

    void set_bound(const std::optional<TermBound>& bound) noexcept { bound_ = bound; }

    /// The least score of a lane that is so similar.
    [[nodiscard]] double least_score(double similarity) const noexcept {
        if (!bound_) {
            return similarity;
        }
        const double excess = (bound_->excess + (rounding_margin - 1) * bound_->most) * total_weight_;
        return std::max(0.0, (similarity / rounding_margin - excess) / bound_->most);
    }

    [[nodiscard]] double to_lane(const LaneClusters& lanes, Lane lane) const {
        const CountTable& table = lanes.table();
        if (dense_ && is_support_ && lanes.is_plain()) {
            return sum_row(handles_, table.narrow_cells(), lane) / to_double(lanes.size(lane));
        }
        return sum([&](std::size_t a) { return table.count(handles_[a], lane); }, table.floor(lane), lanes.size(lane));
    }

    [[nodiscard]] double to_cluster(const Histograms& all, Label cluster) const {
        const Histograms::Place at = all.place(cluster);
        if (!at.parked) {
            return to_lane(all.lanes(), at.index);
        }
        const Weight size = all.size(cluster);
        return sum([&](std::size_t a) { return all.parked().count(at.index, a, handles_[a].value); },
                   all.lanes().floor_of(size), size);
    }

private:
    static constexpr double most_weight = 1e12;

    template <class CountOf>
    [[nodiscard]] double sum(CountOf count_of, Weight floor, Weight size) const {
        double total = 0;
        for (std::size_t a = 0; a < handles_.size(); ++a) {
            const Weight held = count_of(a);
            const double count = to_double(held >= floor ? held : 0);
            total += policy_.is_weighted() ? weighted(a, count) : term(a, count, to_double(size));
        }
        return policy_.is_weighted() ? total / to_double(size) : finite_similarity(total);
    }

    /// The store keeps a processor from fusing the product with the sum that follows.
    [[nodiscard]] double weighted(std::size_t attribute, double count) const noexcept {
        const volatile double product = weights_[attribute] * count;
        return product;
    }

    [[nodiscard]] double term(std::size_t attribute, double count, double size) const {
        const double value = count == 0 ? 0 : policy_.one_term(count, size, shares_[attribute]);
        if (policy_.bound() && !allows(*policy_.bound(), value, count / size)) {
            refuse_term(value, count, size);
        }
        return value;
    }

    [[noreturn, gnu::cold]] static void refuse_term(double term, double count, double size) {
        throw ArgumentError("a similarity's term for a count of " + to_text(count) + " in " + to_text(size) + " is " +
                            to_text(term) + ", which its declared bound does not allow");
    }

    [[gnu::noinline]] void set_shares(const StreamShares& stream) {
        std::vector<double>& shares = policy_.is_weighted() ? weights_ : shares_;
        for (std::size_t a = 0; a < handles_.size(); ++a) {
            shares[a] = stream.share(handles_[a].value);
        }
        if (policy_.is_weighted()) {
            weigh();
        }
    }

    void weigh() {
        policy_.weigh(weights_);
        double largest = 0;
        for (std::size_t a = 0; a < weights_.size(); ++a) {
            if (!(weights_[a] >= 0 && weights_[a] <= most_weight)) {
                throw ArgumentError("a similarity's weight must be from 0 to 1e12, not " + to_text(weights_[a]));
            }
            screen_weights_[a] = static_cast<float>(weights_[a]);
            largest = std::max(largest, weights_[a]);
        }
        total_weight_ = std::reduce(weights_.begin(), weights_.end());
        over_one_ = largest > 1;
    }

    AnySimilarity policy_;
    std::vector<Handle> handles_;
    std::vector<double> shares_;
    std::vector<double> weights_;
    std::vector<float> screen_weights_;
    double total_weight_;
    std::optional<TermBound> bound_;
    bool unit_weights_ = false;
    bool over_one_ = false;
    bool is_support_ = false;
    bool dense_ = false;
};

}  // namespace catmotif::detail
