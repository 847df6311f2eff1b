#pragma once

#include <cstdint>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/fraction.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif::detail {

/// The arithmetic of lossy counting (Manku and Motwani). An entry has a count f and a slack Δ, the most by which f may
/// fall short. Buckets are ⌈1/ε⌉ items wide, for ε as typed in decimals.
class LossyRule {
public:
    /// Throws ArgumentError unless `epsilon` is in [0, 1].
    explicit LossyRule(double epsilon)
        : epsilon_(epsilon, "epsilon"),
          width_(epsilon == 0 ? ~Weight{0} : divide_up(Fraction::denominator, epsilon_.numerator())) {}

    [[nodiscard]] Weight width() const noexcept { return width_; }

    /// The most that a key without an entry can have been seen among `total` items: the slack that it enters with.
    [[nodiscard]] Weight slack(Weight total) const noexcept { return epsilon_.numerator() == 0 ? 0 : total / width_; }

    /// The next total above `total` at which entries are pruned.
    [[nodiscard]] Weight next_pruning(Weight total) const noexcept { return (slack(total) + 1) * width_; }

    /// Whether pruning deletes an entry, where `limit` is `slack(total)`.
    [[nodiscard]] static bool prunes(Weight count, Weight slack, Weight limit) noexcept {
        return count + slack <= limit;
    }

    /// Whether counting `total` items can leave this entry.
    [[nodiscard]] bool allows(Weight count, Weight entry_slack, Weight total) const noexcept {
        return count != 0 && count <= total && entry_slack <= slack(total) && entry_slack <= total - count;
    }

    /// The share of all items that a count must reach to answer a query at `support`.
    [[nodiscard]] Fraction reported_share(Fraction support) const noexcept { return support.less(epsilon_); }

private:
    Fraction epsilon_;
    Weight width_;
};

}  // namespace catmotif::detail
