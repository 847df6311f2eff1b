#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/projector.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// Takes a summary through each step of a search of the real rows, and keeps the search to what the summary finds too.
/// That verifies whole families and cubes at once, and never meets the supersets of a false itemset.
class SummaryFollower {
public:
    SummaryFollower(const Goal& goal, Weight min_count, InstructionSet resolved)
        : confidence_(goal.confidence), projector_(goal, min_count, resolved) {}

    /// Drops those of the items just `found` with `item` that are not frequent with it in the summary. Returns a
    /// measure of the work done.
    std::size_t tally(const Projection& summary, Id item, Extensions& found) {
        const std::size_t work = projector_.tally(summary, item, found_);
        count_ = summary.counts[item];
        Weight* const counts = room(counts_, summary.width);
        std::size_t kept = 0;
        for (std::size_t at = 0, next = 0; at < found.size && next < found_.size;) {
            const Id id = found.ids[at];
            const Id other = found_.ids[next];
            if (id == other) {
                counts[id] = found_.counts[next];
                found.ids[kept] = id;
                found.counts[kept++] = found.counts[at];
            }
            at += static_cast<std::size_t>(id <= other);
            next += static_cast<std::size_t>(other <= id);
        }
        found.size = kept;
        return work;
    }

    /// The summary's count of the itemset of the last tally.
    [[nodiscard]] Weight count() const noexcept { return count_; }
    /// Whether the summary has `item` wherever it has that itemset.
    [[nodiscard]] bool implies(Id item) const noexcept { return counts_[item] == count_; }

    /// The real `counts` of `heads`, with 0 for each whose rule misses the confidence in the summary.
    [[nodiscard]] std::span<const Weight> screen(std::span<const Id> heads, std::span<const Weight> counts) {
        screened_.resize(heads.size());
        std::transform(heads.begin(), heads.end(), counts.begin(), screened_.begin(), [&](Id head, Weight count) {
            return confidence_.reached_by(counts_[head], count_) ? count : 0;
        });
        return screened_;
    }

    /// Gives `to`, which has `items`, the summary's rows of the last tally.
    void narrow(const Projection& summary, Id item, std::span<const Id> items, Projection& to) {
        if (!to.summary) {
            to.summary = std::make_shared<Projection>();
        }
        Projection& below = *to.summary;
        std::copy_n(to.ranks.data(), to.width, room(below.ranks, to.width));
        std::transform(items.begin(), items.end(), room(below.counts, to.width), [&](Id id) { return counts_[id]; });
        below.width = to.width;
        below.open = to.open;
        projector_.narrow(summary, item, items, below);
    }

private:
    Fraction confidence_;
    Projector projector_;
    Extensions found_;
    Weight count_ = 0;
    std::vector<Weight> counts_;  // For each item that the last tally kept.
    std::vector<Weight> screened_;
};

}  // namespace catmotif::detail
