#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/mining/branch_queue.hpp>
#include <catmotif/mining/cube_search.hpp>
#include <catmotif/mining/projector.hpp>
#include <catmotif/mining/summary_follower.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// One worker's depth-first search. An itemset grows only by items commoner than its last, so each is met once.
/// For closed and maximal itemsets and for rules, the rarer items stay in the projections to be counted: whatever
/// needs to be known of an itemset is then known where it is met, and no earlier result is kept.
class Searcher {
public:
    Searcher(const Goal& goal, Thresholds least, InstructionSet resolved, Visitor& visitor)
        : cubes_(goal, least, resolved, visitor),
          goal_(goal),
          min_count_(least.count),
          visitor_(&visitor),
          projector_(goal, least.count, resolved),
          follower_(goal, least.summary_count, resolved) {}

    /// The first item of `projection` that can lead to a result. No maximal itemset stops short in a frequent run.
    [[nodiscard]] static std::size_t first_branch(const Projection& projection, const Goal& goal, Weight min_count) {
        return goal.kind == ItemsetKind::maximal && projection.open > 1 ? projection.frequent_run(min_count) - 1 : 0;
    }

    /// Searches `branches` until it is time to hand the rest back to `queue`.
    [[nodiscard]] BranchQueue::Outcome search(const Branches& branches, const BranchQueue& queue) {
        constexpr std::size_t least_work = 1U << 13U;
        constexpr std::size_t most_work = 1U << 25U;  // Progress is told, and cancelling heard, between pieces.
        core_ = branches.core;
        implied_ = branches.implied;
        work_ = 0;
        push(*branches.projection, branches.begin, branches.end);
        while (!frames_.empty() && visitor_->pending < Visitor::batch &&
               work_ < (queue.wanted() ? least_work : most_work)) {
            Frame& frame = frames_.back();
            if (frame.next == frame.end) {
                frames_.pop_back();
            } else if (const auto item = static_cast<Id>(frame.next++); frame.twins.empty() || !frame.twins[item]) {
                core_.resize(frame.core);
                implied_.resize(frame.implied);
                grow(*frame.projection, item);
            }
        }
        std::vector<Branches> rest;
        for (; !frames_.empty(); frames_.pop_back()) {
            if (const Frame& frame = frames_.back(); frame.next < frame.end) {
                core_.resize(frame.core);
                implied_.resize(frame.implied);
                rest.push_back({frames_.size() == 1 ? branches.projection : std::move(spare_[frames_.size() - 1]),
                                core_, implied_, frame.next, frame.end});
            }
        }
        const std::size_t results = visitor_->pending;
        return {visitor_->finish(), results, std::move(rest)};
    }

    /// The number of itemsets grown since the last call.
    [[nodiscard]] std::uint64_t take_steps() noexcept { return std::exchange(steps_, 0); }

private:
    struct Frame {
        const Projection* projection = nullptr;
        std::size_t next = 0;
        std::size_t end = 0;
        std::size_t core = 0;
        std::size_t implied = 0;
        std::vector<bool> twins{};  // Items in the very same rows as a later one, which makes nothing of theirs closed.
    };

    /// Where a goal that is condensed may find a closed itemset: in the one at hand, only below it, or in neither.
    enum class Closure : std::uint8_t { here, below, never };

    struct Ranked {
        Weight count = 0;
        Id rank = 0;
        Id id = 0;
    };

    [[nodiscard]] std::size_t length() const noexcept {
        return core_.size() + (goal_.condensed() ? implied_.size() : 0);
    }

    void push(const Projection& projection, std::size_t begin, std::size_t end) {
        if (begin < end) {
            frames_.push_back({&projection, begin, end, core_.size(), implied_.size()});
        }
    }

    /// Adds `item` to the itemset, visits that, and lines up what grows from it.
    void grow(const Projection& from, Id item) {
        const Weight count = from.counts[item];
        if (from.summary && (count < min_count_ || !follower_.is_frequent(*from.summary, item))) {
            return;
        }
        core_.push_back(from.ranks[item]);
        ++steps_;
        work_ += 16;
        if (!goal_.whole() && (item == 0 || length() == goal_.max_length)) {
            visitor_->visit({core_, implied_, count});
            return;
        }
        work_ += projector_.tally(from, item, found_);
        work_ += from.summary ? follower_.tally(from, item, found_) : 0;
        Projection& to = spare();
        const Closure closure = sort_out(from, item, to);
        if (closure == Closure::never || length() > goal_.max_length) {
            return;
        }
        const std::span<const Id> items(found_.ids.data(), to.width);
        if (goal_.kind == ItemsetKind::maximal ? to.width == 0 : closure == Closure::here) {
            const std::span<const Weight> counts(to.counts.data(), to.width);
            visitor_->visit({core_, implied_, count, to.listed(),
                             from.summary && goal_.heads ? follower_.screen(items, counts) : counts});
        }
        if (to.open == 0 || length() == goal_.max_length) {
            return;
        }
        if (!goal_.whole() && (to.open == 1 || length() + 1 == goal_.max_length)) {
            push(to, 0, to.open);  // Their counts are known, and no row will be read.
            return;
        }
        if (goal_.families && Projector::takes_any_order(from, to.width)) {
            reorder(to);
        }
        projector_.narrow(from, item, items, to);
        if (from.summary) {
            follower_.narrow(*from.summary, item, items, to);
        }
        std::size_t first = first_branch(to, goal_, min_count_);
        if (to.masked != 0) {
            const CubeSearch::Stem stem{&core_, implied_, count, follower_.count(), goal_.max_length - length()};
            first = cubes_.settle(to, first, stem, work_);
        }
        push(to, first, to.open);
    }

    /// Puts the open items in the order of their counts here, commonest first, which keeps the projections below small.
    void reorder(Projection& to) {
        order_.resize(to.open);
        for (std::size_t at = 0; at < to.open; ++at) {
            order_[at] = {to.counts[at], to.ranks[at], found_.ids[at]};
        }
        std::sort(order_.begin(), order_.end(), [](const Ranked& a, const Ranked& b) { return a.count > b.count; });
        for (std::size_t at = 0; at < to.open; ++at) {
            to.counts[at] = order_[at].count;
            to.ranks[at] = order_[at].rank;
            found_.ids[at] = order_[at].id;
        }
    }

    /// Parts the items just tallied into the implied ones and those of `to`. Under a summary, an item must be implied
    /// on both sides. Nothing below here is closed if either side implies one that cannot be added.
    Closure sort_out(const Projection& from, Id item, Projection& to) {
        const Weight count = from.counts[item];
        const bool implies = goal_.condensed() || goal_.families;
        Id* const ranks = room(to.ranks, found_.size);
        Weight* const counts = room(to.counts, found_.size);
        std::size_t width = 0;
        std::size_t open = 0;
        Closure closure = Closure::here;
        for (std::size_t at = 0; at < found_.size; ++at) {
            const Id other = found_.ids[at];
            const bool in_all = found_.counts[at] == count;
            const bool in_summary = from.summary ? follower_.count_with(other) == follower_.count() : in_all;
            if (implies && (in_all || in_summary)) {
                if (in_all && in_summary && other < item) {
                    implied_.push_back(from.ranks[other]);
                    continue;
                }
                if (goal_.condensed() && (other > item || found_.counts[at] == 0 || follower_.count_with(other) == 0)) {
                    mark_twins(from, count, at);
                    return Closure::never;
                }
                closure = goal_.condensed() ? Closure::below : closure;
            }
            found_.ids[width] = other;
            ranks[width] = from.ranks[other];
            counts[width++] = found_.counts[at];
            open += static_cast<std::size_t>(other < item);
        }
        to.width = width;
        to.open = open;
        return closure;
    }

    /// Without this, a row of n items that no other row has would be tallied n times.
    void mark_twins(const Projection& from, Weight count, std::size_t first) {
        if (from.form == Projection::Form::masks) {
            return;
        }
        Id last = no_id;
        for (std::size_t at = first; at < found_.size; ++at) {
            if (found_.counts[at] == count) {
                if (last != no_id && from.counts[last] == count) {
                    frames_.back().twins.resize(from.width);
                    frames_.back().twins[last] = true;
                }
                last = found_.ids[at];
            }
        }
    }

    /// The projection for the next frame. Each depth reuses its memory, unless that was handed to the queue.
    Projection& spare() {
        std::shared_ptr<Projection>& projection = room(spare_, frames_.size() + 1)[frames_.size()];
        if (!projection) {
            projection = std::make_shared<Projection>();
        }
        return *projection;
    }

    CubeSearch cubes_;
    Goal goal_;
    Weight min_count_;
    Visitor* visitor_;
    Projector projector_;
    SummaryFollower follower_;
    Extensions found_;
    std::vector<Ranked> order_;
    std::vector<Id> core_;
    std::vector<Id> implied_;
    std::vector<Frame> frames_;
    std::vector<std::shared_ptr<Projection>> spare_;
    std::size_t work_ = 0;
    std::uint64_t steps_ = 0;
};

}  // namespace catmotif::detail
