#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/decompose/clustering.hpp>
#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/decompose/metric.hpp>

namespace catmotif::detail {

/// Whether the centre of rows of this `weight` lists a column that `count` of them list. A tie is a true 0.
[[nodiscard]] inline bool in_centre(const ColumnSpace& space, Id column, Weight count, Weight weight) noexcept {
    return 2 * count >= weight && (2 * count > weight || space.is_flipped(column));
}

/// One worker's means to find the centre of some rows, and to measure them against it.
class Centring {
public:
    Centring(const PreparedRows& rows, InstructionSet set) noexcept : rows_(&rows), set_(set) {}

    /// The columns that more than half of the rows' weight truly has, sorted.
    [[nodiscard]] std::span<const Id> centre(std::span<const Id> members) {
        tally_.make_room(rows_->space.size());
        tally_.clear();
        for (const Id row : members) {
            tally_.add(rows_->list.row(row), rows_->weights[row]);
        }
        centre_.clear();
        for (const Id column : tally_.columns()) {
            if (in_centre(rows_->space, column, tally_[column], tally_.weight())) {
                centre_.push_back(column);
            }
        }
        sort_row(centre_, set_);
        return centre_;
    }

    /// The mismatches of each row with a pattern.
    std::span<const Id> mismatches(std::span<const Id> members, std::span<const Id> pattern) {
        marks_.make_room(rows_->space.size());
        marks_.set(pattern, true);
        mismatches_.resize(members.size());
        std::transform(members.begin(), members.end(), mismatches_.begin(),
                       [&](Id row) { return marks_.mismatches(rows_->list.row(row), pattern.size()); });
        marks_.set(pattern, false);
        return mismatches_;
    }

    /// Writes the mismatches last counted, which were those of `members`.
    void record(std::span<const Id> members, Clustering& clustering) const noexcept {
        for (std::size_t at = 0; at < members.size(); ++at) {
            clustering.mismatches[members[at]] = mismatches_[at];
        }
    }

    /// Changes `pattern`, a column at a time, toward the farthest of its rows, where that adds the fewest errors.
    /// Returns whether a few such changes brought all the rows into the ball.
    bool lean(std::span<const Id> members, std::vector<Id>& pattern, const Ball& ball) {
        constexpr int most_changes = 8;
        for (int changes = 0; changes <= most_changes; ++changes) {
            const Id size = rows_->space.true_size(pattern);
            const std::span<const Id> counts = mismatches(members, pattern);
            std::pair<double, Id> farthest(ball.radius(), no_id);
            for (std::size_t at = 0; at < members.size(); ++at) {
                farthest =
                    std::max(farthest, {ball.metric()(rows_->sizes[members[at]], size, counts[at]), members[at]});
            }
            if (farthest.second == no_id) {
                return true;
            }
            if (changes == 0) {
                static_cast<void>(centre(members));
            }
            const std::span<const Id> row = rows_->list.row(farthest.second);
            centre_.clear();
            std::set_symmetric_difference(row.begin(), row.end(), pattern.begin(), pattern.end(),
                                          std::back_inserter(centre_));
            const auto margin = [&](Id column) { return std::max(tally_[column], tally_.weight() - tally_[column]); };
            const Id column =
                *std::min_element(centre_.begin(), centre_.end(), [&](Id a, Id b) { return margin(a) < margin(b); });
            if (std::erase(pattern, column) == 0) {
                pattern.insert(std::lower_bound(pattern.begin(), pattern.end(), column), column);
            }
        }
        return false;
    }

private:
    ColumnTally tally_;
    const PreparedRows* rows_;
    InstructionSet set_;
    ColumnMarks marks_;
    std::vector<Id> centre_;
    std::vector<Id> mismatches_;
};

/// Moves each pattern that `stale` flags to the centre of its rows, if they all stay in the ball. The centre is added
/// as a pattern, and the old one is left without rows. Returns how many moved.
inline std::size_t recentre(Clustering& clustering, std::span<const std::uint8_t> stale, const PreparedRows& rows,
                            const Ball& ball, const Runtime& runtime) {
    const std::size_t before = clustering.size();
    const RowList members_of = positions_by_label(clustering.labels, before, Team(runtime.workers));
    std::vector<Centring> workers(runtime.workers, Centring(rows, runtime.set));
    std::vector<std::uint8_t> moves(before);
    const RowList centres =
        build_rows(before, workers_for(4 * rows.list.ids.size(), runtime.workers),
                   [&](std::size_t pattern, std::vector<Id>& ids, std::size_t worker) {
                       const std::span<const Id> members = members_of.row(pattern);
                       if (stale[pattern] == 0 || members.empty() ||
                           (members.size() == 1 && clustering.mismatches[members[0]] == 0)) {
                           return;
                       }
                       for (std::size_t at = 0; at < std::min<std::size_t>(members.size(), 64); ++at) {
                           rows.list.prefetch(members_of.ids, members_of.offsets[pattern] + at);
                       }
                       const std::span<const Id> centre = workers[worker].centre(members);
                       const std::span<const Id> old = clustering.patterns.row(pattern);
                       if (std::equal(centre.begin(), centre.end(), old.begin(), old.end())) {
                           return;
                       }
                       const Id size = rows.space.true_size(centre);
                       const std::span<const Id> mismatches = workers[worker].mismatches(members, centre);
                       for (std::size_t at = 0; at < members.size(); ++at) {
                           if (!ball.holds(rows.sizes[members[at]], size, mismatches[at])) {
                               return;
                           }
                       }
                       workers[worker].record(members, clustering);
                       ids.insert(ids.end(), centre.begin(), centre.end());
                       moves[pattern] = 1;
                   });
    for (std::size_t pattern = 0; pattern < before; ++pattern) {
        if (moves[pattern] != 0) {
            for (const Id row : members_of.row(pattern)) {
                clustering.labels[row] = static_cast<Id>(clustering.size());
            }
            clustering.add(centres.row(pattern), rows.space.true_size(centres.row(pattern)), clustering.homes[pattern]);
        }
    }
    return clustering.size() - before;
}

/// Tries to bring the few rows that lie outside a ball into it, by leaning their patterns toward them.
inline bool narrow_to(const Ball& ball, Clustering& clustering, const PreparedRows& rows, const Runtime& runtime) {
    const RowList members_of = positions_by_label(clustering.labels, clustering.size());
    Centring centring(rows, runtime.set);
    RowList patterns;
    std::vector<Id> pattern;
    for (std::size_t at = 0; at < clustering.size(); ++at) {
        const std::span<const Id> members = members_of.row(at);
        pattern.assign(clustering.patterns.row(at).begin(), clustering.patterns.row(at).end());
        if (!centring.lean(members, pattern, ball)) {
            return false;
        }
        clustering.sizes[at] = rows.space.true_size(pattern);
        centring.record(members, clustering);
        patterns.add(pattern);
    }
    clustering.patterns = std::move(patterns);
    tidy(clustering, runtime.workers);
    return true;
}

}  // namespace catmotif::detail
