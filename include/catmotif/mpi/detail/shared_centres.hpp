#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/decompose/recentre.hpp>
#include <catmotif/mpi/communicator.hpp>

namespace catmotif::detail {

/// `recentre` for patterns whose rows lie on several ranks. The centre of all its rows differs from a pattern only in
/// columns where the centre of some rank's rows does, so only those are counted across ranks.
class SharedCentres {
public:
    SharedCentres(mpi::Communicator& ranks, Clustering& clustering, const PreparedRows& rows, const Runtime& runtime)
        : ranks_(&ranks),
          clustering_(&clustering),
          rows_(&rows),
          members_(positions_by_label(clustering.labels, clustering.size())),
          workers_(runtime.workers, Centring(rows, runtime.set)) {}

    /// Counts the mismatches of the rows of the patterns that `stale` flags.
    void recount(std::span<const std::uint8_t> stale) {
        each(stale.size(), [&](std::size_t pattern, Centring& worker) {
            if (stale[pattern] != 0) {
                worker.mismatches(members_.row(pattern), clustering_->patterns.row(pattern));
                worker.record(members_.row(pattern), *clustering_);
            }
        });
    }

    /// Returns how many patterns moved. `weights` are those of all ranks' rows.
    std::size_t run(std::span<const std::uint8_t> stale, std::span<const Weight> weights, const Ball& ball) {
        std::vector<Id> moving;
        const RowList centres = apply(outvoted(propose(stale), weights), moving);
        std::vector<std::uint64_t> refusals(moving.size());
        each(moving.size(), [&](std::size_t at, Centring& worker) {
            const std::span<const Id> members = members_.row(moving[at]);
            const Id size = rows_->space.true_size(centres.row(at));
            const std::span<const Id> mismatches = worker.mismatches(members, centres.row(at));
            for (std::size_t i = 0; i < members.size() && refusals[at] == 0; ++i) {
                refusals[at] = ball.holds(rows_->sizes[members[i]], size, mismatches[i]) ? 0 : 1;
            }
        });
        ranks_->sum(refusals);

        const std::size_t before = clustering_->size();
        for (std::size_t at = 0; at < moving.size(); ++at) {
            if (refusals[at] == 0) {
                const std::span<const Id> members = members_.row(moving[at]);
                workers_[0].mismatches(members, centres.row(at));
                workers_[0].record(members, *clustering_);
                for (const Id row : members) {
                    clustering_->labels[row] = static_cast<Id>(clustering_->size());
                }
                clustering_->add(centres.row(at), rows_->space.true_size(centres.row(at)),
                                 clustering_->homes[moving[at]]);
            }
        }
        return clustering_->size() - before;
    }

private:
    /// A pattern, and below it a column that it might gain or lose.
    using Change = std::uint64_t;
    static Id pattern_of(Change change) noexcept { return static_cast<Id>(change >> 32U); }
    static Id column_of(Change change) noexcept { return static_cast<Id>(change); }

    void each(std::size_t count, FunctionRef<void(std::size_t, Centring&)> visit) {
        parallel_blocks(count, 64, workers_.size(), [&](std::size_t at, std::size_t end, std::size_t worker) {
            for (; at < end; ++at) {
                visit(at, workers_[worker]);
            }
        });
    }

    /// The changes that any rank's rows ask for, rising.
    [[nodiscard]] std::vector<Change> propose(std::span<const std::uint8_t> stale) {
        const RowList own = build_rows(
            stale.size(), workers_for(4 * rows_->list.ids.size(), workers_.size()),
            [&](std::size_t pattern, std::vector<Id>& ids, std::size_t worker) {
                const std::span<const Id> members = members_.row(pattern);
                if (stale[pattern] != 0 && std::any_of(members.begin(), members.end(),
                                                       [&](Id row) { return clustering_->mismatches[row] != 0; })) {
                    const std::span<const Id> centre = workers_[worker].centre(members);
                    const std::span<const Id> old = clustering_->patterns.row(pattern);
                    std::set_symmetric_difference(centre.begin(), centre.end(), old.begin(), old.end(),
                                                  std::back_inserter(ids));
                }
            });
        std::vector<Change> changes;
        for (std::size_t pattern = 0; pattern < own.rows(); ++pattern) {
            for (const Id column : own.row(pattern)) {
                changes.push_back(Change{pattern} << 32U | column);
            }
        }
        changes = ranks_->gather<Change>(changes).values;
        radix_sort(changes, [](Change change) { return change; });
        changes.erase(std::unique(changes.begin(), changes.end()), changes.end());
        return changes;
    }

    /// Those changes that the rows of all ranks ask for.
    [[nodiscard]] std::vector<Change> outvoted(const std::vector<Change>& changes, std::span<const Weight> weights) {
        std::vector<Weight> counts(changes.size());
        ColumnTally tally;
        tally.make_room(rows_->space.size());
        for (std::size_t at = 0; at < changes.size(); ++at) {
            if (at == 0 || pattern_of(changes[at]) != pattern_of(changes[at - 1])) {
                tally.clear();
                for (const Id row : members_.row(pattern_of(changes[at]))) {
                    tally.add(rows_->list.row(row), rows_->weights[row]);
                }
            }
            counts[at] = tally[column_of(changes[at])];
        }
        ranks_->sum(counts);
        std::vector<Change> kept;
        for (std::size_t at = 0; at < changes.size(); ++at) {
            const Id column = column_of(changes[at]);
            const std::span<const Id> old = clustering_->patterns.row(pattern_of(changes[at]));
            if (in_centre(rows_->space, column, counts[at], weights[pattern_of(changes[at])]) !=
                std::binary_search(old.begin(), old.end(), column)) {
                kept.push_back(changes[at]);
            }
        }
        return kept;
    }

    /// The patterns with their changes made. Appends their numbers to `moving`.
    [[nodiscard]] RowList apply(const std::vector<Change>& changes, std::vector<Id>& moving) const {
        RowList centres;
        std::vector<Id> columns;
        for (std::size_t at = 0; at < changes.size(); ++at) {
            columns.push_back(column_of(changes[at]));
            if (at + 1 == changes.size() || pattern_of(changes[at + 1]) != pattern_of(changes[at])) {
                const std::span<const Id> old = clustering_->patterns.row(moving.emplace_back(pattern_of(changes[at])));
                std::set_symmetric_difference(columns.begin(), columns.end(), old.begin(), old.end(),
                                              std::back_inserter(centres.ids));
                centres.close();
                columns.clear();
            }
        }
        return centres;
    }

    mpi::Communicator* ranks_;
    Clustering* clustering_;
    const PreparedRows* rows_;
    RowList members_;
    std::vector<Centring> workers_;
};

}  // namespace catmotif::detail
