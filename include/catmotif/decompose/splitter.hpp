#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/random.hpp>
#include <catmotif/decompose/alternation.hpp>
#include <catmotif/decompose/split_job.hpp>

namespace catmotif::detail {

/// One worker's part of the recursion.
class Splitter {
public:
    explicit Splitter(SplitJob& job) : job_(&job), view_(group_), step_(group_) {}
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;
    ~Splitter() = default;

    /// Splits these groups, and those below them that are not handed over.
    void run(PendingGroups& groups, std::size_t worker) {
        worker_ = worker;
        while (!groups.heads.empty()) {
            for (std::size_t at = 0; at < groups.heads.size(); ++at) {
                head_ = groups.heads[at];
                base_.assign(groups.bases.row(at).begin(), groups.bases.row(at).end());
                load(groups.members.row(at));
                run_chain();
                release_if_large();
            }
            groups = std::exchange(pending_, {});
        }
    }

    /// What this worker has found so far.
    [[nodiscard]] const Findings& findings() const noexcept { return found_; }

private:
    /// Peels A₁ after A₁ off the group.
    void run_chain() {
        static constexpr DiscreteObjective discrete;
        static constexpr SeparatorInit separator;
        stalled_ = false;
        bool crawling = false;
        for (std::uint64_t link = 0; group_.left() != 0; ++link) {
            if (group_.left() == 1) {
                add_lone_leaf(group_.member(group_.first_row()), head_.node);
                return;
            }
            Random random = head_.random.branch(link);
            // Peeling a few rows at a time off a large group is quadratic. The separator takes large bites.
            crawling = crawling || group_.crawls();
            const ObjectiveRef goal = stalled_ ? ObjectiveRef(discrete) : job_->policies.goal;
            step_.run(view_, crawling ? Start(separator) : job_->policies.start, random, goal);
            const std::span<const Id> present = step_.presence();
            const std::size_t size = step_.pattern().size();
            propose(step_.pattern());
            measure(present, step_.overlaps(), size);
            if (near_.size() == present.size()) {
                add_leaf(head_.node);
            } else if (present.size() == group_.left()) {
                split_by_distance(head_.node, random);
            } else if (job_->policies.central && !stalled_ && goal.least_score(size) == discrete.least_score(size)) {
                // Any two rows of A₁ share a column of y, their centre. So a step on A₁ would end where this one did.
                split_by_distance(add_node(), random);
            } else {
                add_group(present, base_, add_node(), random);
            }
            if (++steps_ % 64 == 0 || found_.placed.size() - reported_ > 4096) {
                job_->meter.advance(found_.placed.size() - std::exchange(reported_, found_.placed.size()), worker_);
            }
        }
    }

    /// The rows present are all of the group `node`, and some are too far.
    void split_by_distance(Id node, const Random& random) {
        const std::span<const Id> rows = step_.presence();
        next_base_ = proposed_;
        if (near_.empty()) {
            propose_nearest_row(rows);
        }
        add_leaf(node);
        far_.clear();
        std::size_t saved = 0;
        for (std::size_t at = 0; at < rows.size() && group_.left() != 0; ++at) {
            if (group_.is_left(rows[at])) {
                far_.push_back(rows[at]);
                saved += 2 * std::size_t{step_.overlaps()[at]};
            }
        }
        // Going on as rows XOR y must save a one for each row, or such steps could repeat for ever less gain. The
        // discrete objective always saves that much, so it takes over a chain in which another has stalled.
        if (saved < far_.size() * (step_.pattern().size() + 1)) {
            stalled_ = true;
        } else if (!far_.empty()) {
            add_group(far_, next_base_, node, random);
        }
    }

    void propose_nearest_row(std::span<const Id> rows) {
        std::pair<double, Id> nearest{0, no_id};
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const std::pair here(job_->ball.metric()(true_size(rows[at]), proposed_size_, mismatches_[at]), rows[at]);
            nearest = at == 0 ? here : std::min(nearest, here);
        }
        const std::span<const Id> centre = group_.row(nearest.second);
        group_.marks().set(centre, true);
        overlaps_.resize(rows.size());
        std::transform(rows.begin(), rows.end(), overlaps_.begin(),
                       [&](Id row) { return group_.marks().overlap(group_.row(row)); });
        group_.marks().set(centre, false);
        propose(centre);
        measure(rows, overlaps_, centre.size());
    }

    /// Writes a pattern of the group in the rows' column space. The base has the group's first columns.
    void propose(std::span<const Id> pattern) {
        proposed_.clear();
        for (const Id column : pattern) {
            if (column >= base_.size()) {
                proposed_.push_back(group_.global(column));
            }
        }
        if (!base_.empty()) {
            group_.marks().set(pattern, true);
            for (Id column = 0; column < base_.size(); ++column) {
                if (!group_.marks().has(column)) {
                    proposed_.push_back(base_[column]);
                }
            }
            group_.marks().set(pattern, false);
        }
        proposed_size_ = job_->rows.space.true_size(proposed_);
    }

    /// Finds which of `rows` are within the radius of the proposed pattern.
    void measure(std::span<const Id> rows, std::span<const Id> overlaps, std::size_t pattern_size) {
        mismatches_.resize(rows.size());
        near_.resize(rows.size());
        near_mismatches_.resize(rows.size());
        std::size_t count = 0;
        for (std::size_t at = 0; at < rows.size(); ++at) {
            mismatches_[at] =
                static_cast<Id>(group_.row(rows[at]).size() + pattern_size - 2 * std::size_t{overlaps[at]});
            near_[count] = rows[at];
            near_mismatches_[count] = mismatches_[at];
            count += job_->ball.holds(true_size(rows[at]), proposed_size_, mismatches_[at]) ? 1U : 0U;
        }
        near_.resize(count);
    }

    void add_leaf(Id home) {
        for (std::size_t at = 0; at < near_.size(); ++at) {
            found_.placed.emplace_back(group_.member(near_[at]), static_cast<Id>(found_.leaves.size()));
            job_->result.mismatches[group_.member(near_[at])] = near_mismatches_[at];
        }
        sort_row(proposed_, job_->set);
        found_.leaves.add(proposed_, proposed_size_, home);
        group_.remove(near_);
    }

    void add_lone_leaf(Id member, Id home) {
        found_.placed.emplace_back(member, static_cast<Id>(found_.leaves.size()));
        found_.leaves.add(job_->rows.list.row(member), job_->rows.sizes[member], home);
    }

    [[nodiscard]] Id add_node() { return found_.edges.emplace_back(job_->nodes++, head_.node).first; }

    /// Sends rows on, XOR `base`, as the group `node`.
    void add_group(std::span<const Id> rows, std::span<const Id> base, Id node, const Random& random) {
        constexpr std::size_t task_rows = 256;
        group_.remove(rows);
        if (rows.size() == 1) {
            add_lone_leaf(group_.member(rows[0]), node);
            return;
        }
        // A large share of a large group waits for the chain to end, so that the two are never in memory together.
        PendingGroups& groups = is_large() && 6 * rows.size() > group_.loaded() ? held_ : pending_;
        groups.heads.push_back({node, random.branch(0)});
        for (const Id row : rows) {
            groups.members.ids.push_back(group_.member(row));
        }
        groups.members.close();
        sort_row(groups.members.writable(groups.heads.size() - 1), job_->set);
        groups.bases.add(base);
        if (pending_.members.ids.size() >= task_rows) {
            job_->queue.push(std::exchange(pending_, {}));
        }
    }

    void load(std::span<const Id> members) {
        group_.load(job_->rows.list, job_->rows.weights, job_->rows.space.size(), members, base_, job_->queue);
        view_.reset();
        group_.remove(head_.placed);
    }

    [[nodiscard]] bool is_large() const noexcept { return group_.ones() > (1U << 21U); }

    void release_if_large() {
        if (is_large()) {
            group_ = {};
            view_ = RowGroup(group_);
            step_ = Alternation(group_);
            job_->queue.push(std::exchange(held_, {}));
        }
    }

    [[nodiscard]] Id true_size(Id row) const noexcept { return job_->rows.sizes[group_.member(row)]; }

    SplitJob* job_;
    std::size_t worker_ = 0;
    GroupMatrix group_;
    RowGroup view_;
    Alternation step_;
    PendingGroups::Head head_;
    std::vector<Id> base_;
    bool stalled_ = false;

    std::vector<Id> proposed_;
    Id proposed_size_ = 0;
    std::vector<Id> mismatches_;
    std::vector<Id> near_;
    std::vector<Id> near_mismatches_;
    std::vector<Id> overlaps_;
    std::vector<Id> far_;
    std::vector<Id> next_base_;

    PendingGroups pending_;
    PendingGroups held_;
    Findings found_;
    std::size_t steps_ = 0;
    std::size_t reported_ = 0;
};

}  // namespace catmotif::detail
