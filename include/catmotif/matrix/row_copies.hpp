#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/hash.hpp>
#include <catmotif/core/pages.hpp>
#include <catmotif/core/team.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// Which rows are equal. Distinct rows are numbered in order of first sight.
struct RowCopies {
    std::vector<Id> distinct_of{};  ///< For each row, its distinct row.
    std::vector<Id> first_of{};     ///< For each distinct row, the first row that equals it.
};

using RowBytes = FunctionRef<std::span<const std::byte>(std::size_t)>;

/// A hash set of rows, which it knows by number.
class RowSet {
public:
    struct Member {
        Id hash = 0;
        Id row = 0;
    };

    /// For up to `most` members.
    RowSet(RowBytes bytes_of, std::size_t most) : bytes_of_(bytes_of) { members_.reserve(most); }

    [[nodiscard]] std::span<const Member> members() const noexcept { return members_; }

    /// Writes the member number of each candidate to `numbers`, adding those that are new.
    void add(std::span<const Member> candidates, Id* numbers) {
        make_room(members_.size() + candidates.size());
        probe(candidates, [&](std::size_t i, std::size_t at) {
            if (slots_[at] == 0) {
                slots_[at] = make_slot(candidates[i].hash, members_.size());
                members_.push_back(candidates[i]);
            }
            numbers[i] = number_in(slots_[at]);
        });
        listed_ = members_.size();
    }

    /// The same for all members of another set. No two of those are equal, so a team can look them up at once.
    [[nodiscard]] std::vector<Id> merge(const RowSet& other, const Team& team) {
        make_room(members_.size());
        const std::span<const Member> candidates = other.members_;
        std::vector<Id> numbers = large_vector<Id>(candidates.size(), team);
        team.in_parts(candidates.size(), team.parts(4 * candidates.size()),
                      [&](std::size_t begin, std::size_t end, std::size_t /*part*/) {
                          probe(candidates.subspan(begin, end - begin),
                                [&](std::size_t i, std::size_t at) { numbers[begin + i] = number_in(slots_[at]); });
                      });
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            if (numbers[i] == no_id) {
                numbers[i] = static_cast<Id>(members_.size());
                members_.push_back(candidates[i]);
            }
        }
        return numbers;
    }

    /// Frees the table, which is built again if it is needed.
    void forget_slots() noexcept {
        slots_ = std::vector<std::uint64_t>();
        listed_ = 0;
    }

private:
    /// A slot holds a hash and a member number from 1, so that an empty one is 0, and its number `no_id`.
    [[nodiscard]] static std::uint64_t make_slot(std::uint64_t hash, std::size_t number) noexcept {
        return hash << 32U | (number + 1);
    }
    [[nodiscard]] static Id number_in(std::uint64_t slot) noexcept { return static_cast<Id>(slot) - 1; }

    /// Calls `visit(i, slot)` with the slot that each candidate is in, or would go in.
    template <std::invocable<std::size_t, std::size_t> Visit>
    void probe(std::span<const Member> candidates, const Visit& visit) const {
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            __builtin_prefetch(&slots_[candidates[std::min(i + 8, candidates.size() - 1)].hash & mask]);
            const Member candidate = candidates[i];
            std::size_t at = candidate.hash & mask;
            while (slots_[at] != 0 && (slots_[at] >> 32U != candidate.hash ||
                                       !equal(members_[number_in(slots_[at])].row, candidate.row))) {
                at = (at + 1) & mask;
            }
            visit(i, at);
        }
    }

    [[nodiscard]] bool equal(Id a, Id b) const {
        const std::span<const std::byte> left = bytes_of_(a);
        const std::span<const std::byte> right = bytes_of_(b);
        return left.size() == right.size() &&
               (left.empty() || std::memcmp(left.data(), right.data(), left.size()) == 0);
    }

    /// Sizes the table for so many members, and lists those that it lacks.
    void make_room(std::size_t members) {
        if (2 * members > slots_.size()) {
            forget_slots();
            resize_large(slots_, std::bit_ceil(2 * members), Team());
        }
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t number = listed_; number < members_.size(); ++number) {
            __builtin_prefetch(&slots_[members_[std::min(number + 16, members_.size() - 1)].hash & mask]);
            std::size_t at = members_[number].hash & mask;
            while (slots_[at] != 0) {
                at = (at + 1) & mask;
            }
            slots_[at] = make_slot(members_[number].hash, number);
        }
        listed_ = members_.size();
    }

    RowBytes bytes_of_;
    std::vector<std::uint64_t> slots_;
    std::vector<Member> members_;
    std::size_t listed_ = 0;  ///< The members that are in the table.
};

/// Finds the equal rows among `rows`, in O(bytes). Each worker takes a stretch, and the stretches then merge in order.
[[nodiscard]] inline RowCopies find_copies(std::size_t rows, RowBytes bytes_of, std::size_t workers) {
    constexpr std::size_t batch = 1024;
    const Team team(workers);
    RowCopies copies{large_vector<Id>(checked_cast<Id>(rows + 2, "the number of rows") - 2, team), {}};
    const std::size_t stretch = std::max(divide_up(rows, workers), batch);
    std::vector<RowSet> sets(std::max<std::size_t>(1, divide_up(rows, stretch)), RowSet(bytes_of, 0));
    parallel_blocks(rows, stretch, workers, [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
        RowSet set(bytes_of, begin == 0 ? rows : end - begin);
        std::vector<RowSet::Member> candidates;
        for (std::size_t start = begin; start < end; start += batch) {
            candidates.resize(std::min(batch, end - start));
            for (std::size_t i = 0; i < candidates.size(); ++i) {
                const std::span<const std::byte> bytes = bytes_of(start + i);
                candidates[i] = {static_cast<Id>(hash_bytes(bytes.data(), bytes.size())), static_cast<Id>(start + i)};
            }
            set.add(candidates, &copies.distinct_of[start]);
        }
        if (begin != 0) {
            set.forget_slots();
        }
        sets[begin / stretch] = std::move(set);
    });
    for (std::size_t part = 1; part < sets.size(); ++part) {
        const std::vector<Id> numbers = sets.front().merge(RowSet(std::move(sets[part])), team);
        Id* const distinct_of = &copies.distinct_of[part * stretch];
        team.for_each(std::min(stretch, rows - part * stretch),
                      [&](std::size_t row) { distinct_of[row] = numbers[distinct_of[row]]; });
    }
    sets.front().forget_slots();
    const std::span<const RowSet::Member> members = sets.front().members();
    resize_large(copies.first_of, members.size(), team);
    team.for_each(members.size(), [&](std::size_t number) { copies.first_of[number] = members[number].row; });
    return copies;
}

/// The same for a RowList, or a matrix whose rows are spans.
template <class Rows>
requires requires(const Rows& rows) { std::as_bytes(rows.row(rows.rows())); }
[[nodiscard]] RowCopies find_copies(const Rows& rows, std::size_t workers) {
    return find_copies(
        rows.rows(), [&](std::size_t row) { return std::as_bytes(rows.row(row)); }, workers);
}

}  // namespace catmotif::detail
