#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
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
        : goal_(goal), min_count_(min_count), projector_(goal, min_count, resolved) {}

    [[nodiscard]] bool is_frequent(const Projection& summary, Id item) const noexcept {
        return item < summary.width && summary.counts[item] >= min_count_;
    }

    /// Joins the items just `found` with `item` and those that the summary has with it. An item that is frequent on one
    /// side alone is dropped; or, as it may keep an itemset from being closed or maximal, has a count of 0 on the
    /// other. Returns a measure of the work done.
    std::size_t tally(const Projection& from, Id item, Extensions& found) {
        const std::size_t work = projector_.tally(*from.summary, item, found_);
        count_ = from.summary->counts[item];
        std::swap(found, real_);
        Id* const ids = room(found.ids, real_.size + found_.size);
        Weight* const real_counts = room(found.counts, real_.size + found_.size);
        Weight* const counts = room(counts_, from.width);
        std::size_t size = 0;
        for (std::size_t at = 0, next = 0; at < real_.size || next < found_.size;) {
            const Id real = at < real_.size ? real_.ids[at] : no_id;
            const Id other = next < found_.size ? found_.ids[next] : no_id;
            ids[size] = std::min(real, other);
            real_counts[size] = real <= other ? real_.counts[at++] : 0;
            counts[ids[size]] = other <= real ? found_.counts[next++] : 0;
            size += static_cast<std::size_t>(real == other || goal_.condensed());
        }
        found.size = size;
        return work;
    }

    /// The summary's count of the itemset of the last tally.
    [[nodiscard]] Weight count() const noexcept { return count_; }
    /// Its count with `item`.
    [[nodiscard]] Weight count_with(Id item) const noexcept { return counts_[item]; }

    /// The real `counts` of `heads`, with 0 for each whose rule misses the confidence in the summary.
    [[nodiscard]] std::span<const Weight> screen(std::span<const Id> heads, std::span<const Weight> counts) {
        screened_.resize(heads.size());
        std::transform(heads.begin(), heads.end(), counts.begin(), screened_.begin(), [&](Id head, Weight count) {
            return goal_.confidence.reached_by(counts_[head], count_) ? count : 0;
        });
        return screened_;
    }

    /// Gives `to`, which has `items`, the summary's rows of the last tally.
    void narrow(const Projection& summary, Id item, std::span<const Id> items, Projection& to) {
        if (!to.summary) {
            to.summary = std::make_shared<Projection>();
        }
        while (items.back() >= summary.width) {
            items = items.first(items.size() - 1);
        }
        Projection& below = *to.summary;
        std::copy_n(to.ranks.data(), items.size(), room(below.ranks, items.size()));
        std::transform(items.begin(), items.end(), room(below.counts, items.size()),
                       [&](Id id) { return counts_[id]; });
        below.width = items.size();
        below.open = to.open;
        projector_.narrow(summary, item, items, below);
    }

private:
    Goal goal_;
    Weight min_count_;
    Projector projector_;
    Extensions real_;
    Extensions found_;
    Weight count_ = 0;
    std::vector<Weight> counts_;  // For each item that the last tally kept.
    std::vector<Weight> screened_;
};

}  // namespace catmotif::detail
