#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/decompose/cut.hpp>
#include <catmotif/decompose/engine.hpp>
#include <catmotif/mpi/detail/routing.hpp>
#include <catmotif/mpi/detail/shared_centres.hpp>
#include <catmotif/mpi/detail/shared_drops.hpp>

// In a shared Clustering, all ranks have the same patterns and groups, and each has the labels of its own rows.

namespace catmotif::detail {

/// The engine over the rows of all ranks. Each member is collective, and gives all ranks the same patterns.
class SharedEngine final : public Engine {
public:
    SharedEngine(Job given, mpi::Communicator& ranks) : Engine(std::move(given)), ranks_(&ranks) {}

    /// Each rank splits its own rows, and the patterns are pooled.
    [[nodiscard]] Clustering split(const PreparedRows& rows, double radius) const override {
        Clustering clustering = Engine::split(rows, radius);
        ReceivedRows all = gather_rows(*ranks_, clustering.patterns);
        for (Id& label : clustering.labels) {
            label += static_cast<Id>(all.starts[ranks_->rank()]);
        }
        clustering.patterns = std::move(all.list);
        clustering.sizes.resize(clustering.size());
        for (std::size_t pattern = 0; pattern < clustering.size(); ++pattern) {
            clustering.sizes[pattern] = rows.space.true_size(clustering.patterns.row(pattern));
        }
        join_trees(clustering);
        tidy(clustering, rows);
        return clustering;
    }

    [[nodiscard]] std::vector<Weight> weights(const Clustering& clustering, const PreparedRows& rows) const override {
        std::vector<Weight> sums = clustering.weights(rows);
        ranks_->sum(sums);
        return sums;
    }

    [[nodiscard]] std::uint64_t total(std::uint64_t own) const override { return ranks_->total(own); }

    [[nodiscard]] double spread(const Clustering& clustering, const PreparedRows& rows) const override {
        const double own = Engine::spread(clustering, rows);
        const std::vector<double> all = ranks_->gather<double>({&own, 1}).values;
        return *std::max_element(all.begin(), all.end());
    }

    /// Leaning a pattern needs its rows in one place, so this only tells whether the radius already holds.
    [[nodiscard]] bool narrow(Clustering& clustering, const PreparedRows& rows, double radius) const override {
        return spread(clustering, rows) <= radius;
    }

    /// Chooses the patterns that stay by their weights, and then gives each true row the nearest of those.
    void prune(Clustering& clustering, const PreparedRows& rows, std::size_t most) const override {
        const Runtime& runtime = job().runtime;
        const PreparedRows summary = as_rows(clustering, rows);
        clustering.labels = identity_order(clustering.size());
        clustering.mismatches.assign(clustering.size(), 0);
        Engine::prune(clustering, summary, most);

        PatternIndex index(clustering.patterns, clustering.sizes, rows.space.size(), no_id, runtime.workers);
        index.prepare_for_exact();
        std::vector<PatternSearch> searches(runtime.workers,
                                            PatternSearch(index, job().metric, Effort::exact, runtime.set));
        clustering.labels.resize(rows.rows());
        clustering.mismatches.resize(rows.rows());
        parallel_blocks(rows.rows(), 256, runtime.workers, [&](std::size_t row, std::size_t end, std::size_t worker) {
            for (; row < end; ++row) {
                const PatternMatch match =
                    found(searches[worker].nearest({.ids = rows.list.row(row), .size = rows.sizes[row]}));
                clustering.labels[row] = match.pattern;
                clustering.mismatches[row] = match.mismatches;
            }
        });
        tidy(clustering, rows);
    }

    /// Joined trees show a group that spans ranks once for each, which spoils a tree of few groups. Splitting the
    /// weighted patterns gives a better one, where that is quick. No row changes its pattern.
    void regrow_small_tree(Clustering& clustering, const PreparedRows& rows, double radius) const {
        constexpr std::size_t most_patterns = 10'000;
        if (clustering.size() > most_patterns) {
            return;
        }
        Clustering tree = Engine::split(as_rows(clustering, rows), radius);
        for (std::size_t pattern = 0; pattern < clustering.size(); ++pattern) {
            clustering.homes[pattern] = static_cast<Id>(tree.parents.size()) + tree.labels[pattern];
        }
        clustering.parents = std::move(tree.parents);
        clustering.parents.insert(clustering.parents.end(), tree.homes.begin(), tree.homes.end());
    }

    /// As `cut`. Returns whether the tree was deeper than `depth`.
    bool cut(Clustering& clustering, const PreparedRows& rows, std::size_t depth) const {
        const Hierarchy tree = build_hierarchy(clustering.homes, clustering.parents);
        if (depth >= tree.height()) {
            return false;
        }
        Clustering coarse{.labels = std::move(clustering.labels), .mismatches = std::move(clustering.mismatches)};
        std::vector<std::uint8_t> groups;
        for (const Id node : cut_tree(coarse, tree, depth)) {
            const std::span<const Id> start = tree.is_leaf(node) ? clustering.patterns.row(node) : rows.space.flipped();
            groups.push_back(tree.is_leaf(node) ? 0 : 1);
            coarse.patterns.add(start);
            coarse.sizes.push_back(rows.space.true_size(start));
        }
        SharedCentres centres(*ranks_, coarse, rows, job().runtime);
        centres.recount(groups);
        centres.run(groups, weights(coarse, rows), Ball(job().metric, any_radius));
        tidy(coarse, rows);
        clustering = std::move(coarse);
        return true;
    }

private:
    /// A group that lies on two ranks has a centre on each, and each saves a few errors. So that only one stays, a
    /// pattern costs at least a sixteenth of the mean weight of a pattern.
    [[nodiscard]] std::uint64_t pattern_cost(const Clustering& clustering, const PreparedRows& rows) const override {
        const Weight all = total(std::accumulate(rows.weights.begin(), rows.weights.end(), Weight{0}));
        return std::max(job().pattern_cost, all / (16 * clustering.size() + 1));
    }

    void drop(Reassignment& reassignment, std::span<const Weight> sums, Id pinned) const override {
        SharedDrops(*ranks_, reassignment).run(sums, pinned);
    }

    std::size_t recentre(Clustering& clustering, std::span<const std::uint8_t> stale, const PreparedRows& rows,
                         const Ball& ball) const override {
        return SharedCentres(*ranks_, clustering, rows, job().runtime).run(stale, weights(clustering, rows), ball);
    }

    /// Puts the heaviest first. A search that finds several equally near then takes the one least likely to go.
    void tidy(Clustering& clustering, const PreparedRows& rows) const override {
        const std::vector<Weight> sums = weights(clustering, rows);
        std::vector<Id> order = order_by(sums, Direction::falling);
        std::erase_if(order, [&](Id pattern) { return sums[pattern] == 0; });
        std::vector<Id> labels = std::exchange(clustering.labels, order);
        Engine::tidy(clustering, rows);
        std::vector<Id> numbers(sums.size());
        for (std::size_t at = 0; at < order.size(); ++at) {
            numbers[order[at]] = clustering.labels[at];
        }
        std::transform(labels.begin(), labels.end(), labels.begin(), [&](Id label) { return numbers[label]; });
        clustering.labels = std::move(labels);
    }

    /// Puts the groups below every rank's root under one root.
    void join_trees(Clustering& clustering) const {
        const std::vector<std::uint64_t> starts = ranks_->starts(clustering.parents.size());
        static_cast<void>(checked_cast<Id>(starts.back(), "the number of groups"));
        for (std::vector<Id>* groups : {&clustering.homes, &clustering.parents}) {
            for (Id& group : *groups) {
                group += group == 0 ? 0 : static_cast<Id>(starts[ranks_->rank()]);
            }
            *groups = ranks_->gather<Id>(*groups).values;
        }
    }

    /// The patterns as rows, each with the weight of its own.
    [[nodiscard]] PreparedRows as_rows(const Clustering& clustering, const PreparedRows& rows) const {
        return already_prepared(rows.space, clustering.patterns, weights(clustering, rows));
    }

    mpi::Communicator* ranks_;
};

}  // namespace catmotif::detail
