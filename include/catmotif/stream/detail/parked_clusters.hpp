#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/stream/detail/row_index.hpp>

namespace catmotif::detail {

/// Clusters of a few rows, or of equal rows, which a high threshold makes by the million. Each is stored as those rows,
/// its members, and goes by the index of the first.
///
/// A row's support in a cluster is the mean of its agreements with the cluster's rows. So to reach the threshold it
/// must be near some member, which a RowIndex finds.
class ParkedClusters {
public:
    using Index = RowIndex::Index;
    static constexpr std::size_t most_members = 8;

    ParkedClusters(std::size_t attributes, double threshold)
        : rows_(attributes, static_cast<std::size_t>(std::clamp(std::ceil(threshold / rounding_margin), 1.0,
                                                                static_cast<double>(attributes + 1)))) {}

    [[nodiscard]] bool empty() const noexcept { return clusters_ == 0; }
    [[nodiscard]] const RowIndex& rows() const noexcept { return rows_; }
    /// Whether a row is still a member of a parked cluster.
    [[nodiscard]] bool has(Index member) const noexcept { return members_[member].copies != 0; }
    [[nodiscard]] Label label(Index member) const noexcept { return members_[member].label; }

    [[nodiscard]] std::size_t members(Index first) const noexcept {
        return sum(first, [](Index) { return Weight{1}; });
    }
    [[nodiscard]] Weight size(Index first) const noexcept {
        return sum(first, [&](Index member) { return members_[member].copies; });
    }
    [[nodiscard]] Weight count(Index first, std::size_t attribute, ValueId value) const noexcept {
        return sum(first, [&](Index member) {
            return value != 0 && rows_.row(member)[attribute] == value ? members_[member].copies : 0;
        });
    }

    /// Visits a cluster's entries, oldest first.
    template <std::invocable<const Entry&> Visit>
    void for_entries(Index first, Visit visit) const {
        for (Index member = first; member != none; member = members_[member].next) {
            const std::span<const ValueId> row = rows_.row(member);
            for (std::size_t a = 0; a < row.size(); ++a) {
                const Weight from_here = count(member, a, row[a]);
                if (from_here != 0 && from_here == count(first, a, row[a])) {
                    visit({row[a], from_here, 0});
                }
            }
        }
    }

    /// Here and below, `lookup` is the row's, and is finished.
    Index start(ValueTable& values, std::span<const Handle> row, const RowIndex::Lookup& lookup, Label label,
                Weight copies) {
        ++clusters_;
        return add(values, row, lookup, {copies, label}, none);
    }

    void extend(ValueTable& values, Index first, std::span<const Handle> row, const RowIndex::Lookup& lookup) {
        Index last = first;
        while (members_[last].next != none) {
            last = members_[last].next;
        }
        const Index added = add(values, row, lookup, {1, label(first)}, first);
        members_[last].next = added;
    }

    /// Counts a row if all of the cluster's rows equal it, and returns whether they do.
    bool repeat(Index first, std::span<const Handle> row) noexcept {
        const auto same = [](Handle handle, ValueId value) { return handle.value == value; };
        if (members_[first].next != none || !std::equal(row.begin(), row.end(), rows_.row(first).begin(), same)) {
            return false;
        }
        ++members_[first].copies;
        return true;
    }

    void erase(ValueTable& values, Index first) {
        for_entries(first, [&](const Entry& entry) { values.release(entry.value); });
        for (Index member = first; member != none; member = members_[member].next) {
            members_[member].copies = 0;
            rows_.erase(member);
        }
        --clusters_;
    }

private:
    static constexpr Index none = ~Index{0};

    struct Member {
        Weight copies = 0;
        Label label = 0;
        Index next = none;
    };

    template <class Of>
    [[nodiscard]] Weight sum(Index first, Of of) const noexcept {
        Weight total = 0;
        for (Index member = first; member != none; member = members_[member].next) {
            total += of(member);
        }
        return total;
    }

    Index add(ValueTable& values, std::span<const Handle> row, const RowIndex::Lookup& lookup, const Member& member,
              Index first) {
        for (std::size_t a = 0; a < row.size(); ++a) {
            if (row[a].value != 0 && count(first, a, row[a].value) == 0) {
                values.hold(row[a].value);
            }
        }
        members_.push_back(member);
        return rows_.add(row, lookup);
    }

    RowIndex rows_;
    std::vector<Member> members_;
    std::size_t clusters_ = 0;
};

/// `count` rows, end to end, that give these entries in this order, if each is counted `copies` times. Empty if no rows
/// do.
[[nodiscard]] inline std::vector<Handle> rows_of_entries(const ValueTable& values, std::span<const Entry> entries,
                                                         std::size_t count, Weight copies) {
    const std::size_t length = values.attributes();
    std::vector<Handle> rows(count * length);
    // Each value first stands as early as the order allows, which leaves the most room for its repeats.
    std::vector<std::size_t> firsts;
    for (const Entry& entry : entries) {
        const std::size_t from = firsts.empty() ? 0 : firsts.back() + 1;
        firsts.push_back(from + (values.attribute(entry.value) + length - from % length) % length);
        if (firsts.back() >= rows.size() || entry.count % copies != 0) {
            return {};
        }
        rows[firsts.back()] = {0, entry.value};
    }
    for (std::size_t i = entries.size(); i-- != 0;) {
        Weight repeats = entries[i].count / copies - 1;
        for (std::size_t cell = firsts[i]; cell < rows.size() && repeats != 0; cell += length) {
            if (rows[cell].value == 0) {
                rows[cell] = {0, entries[i].value};
                --repeats;
            }
        }
        if (repeats != 0) {
            return {};
        }
    }
    return rows;
}

}  // namespace catmotif::detail
