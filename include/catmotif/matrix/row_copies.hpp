#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/hash.hpp>
#include <catmotif/core/parallel.hpp>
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
        Id row = no_id;
    };

    explicit RowSet(RowBytes bytes_of) : bytes_of_(bytes_of) {}

    [[nodiscard]] std::span<const Member> members() const noexcept { return members_; }

    /// Frees the table, which the next `add` builds again.
    void forget_slots() noexcept { slots_ = std::vector<Member>(); }

    /// Writes the member number of each candidate to `numbers`, adding those that are new.
    void add(std::span<const Member> candidates, Id* numbers) {
        make_room(members_.size() + candidates.size());
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            __builtin_prefetch(&slots_[candidates[std::min(i + 8, candidates.size() - 1)].hash & mask]);
            const Member candidate = candidates[i];
            std::size_t at = candidate.hash & mask;
            while (slots_[at].row != no_id &&
                   (slots_[at].hash != candidate.hash || !equal(members_[slots_[at].row].row, candidate.row))) {
                at = (at + 1) & mask;
            }
            if (slots_[at].row == no_id) {
                slots_[at] = {candidate.hash, static_cast<Id>(members_.size())};
                members_.push_back(candidate);
            }
            numbers[i] = slots_[at].row;
        }
    }

private:
    [[nodiscard]] bool equal(Id a, Id b) const {
        const std::span<const std::byte> left = bytes_of_(a);
        const std::span<const std::byte> right = bytes_of_(b);
        return left.size() == right.size() &&
               (left.empty() || std::memcmp(left.data(), right.data(), left.size()) == 0);
    }

    void make_room(std::size_t members) {
        if (2 * members <= slots_.size()) {
            return;
        }
        forget_slots();
        slots_.resize(std::bit_ceil(2 * members));
        for (Id number = 0; number < members_.size(); ++number) {
            std::size_t at = members_[number].hash & (slots_.size() - 1);
            while (slots_[at].row != no_id) {
                at = (at + 1) & (slots_.size() - 1);
            }
            slots_[at] = {members_[number].hash, number};
        }
    }

    RowBytes bytes_of_;
    std::vector<Member> slots_;  ///< Here `row` is a member number.
    std::vector<Member> members_;
};

/// Finds the equal rows among `rows`, in O(bytes). Each worker takes a stretch, and the stretches then merge in order.
[[nodiscard]] inline RowCopies find_copies(std::size_t rows, RowBytes bytes_of, std::size_t workers) {
    constexpr std::size_t batch = 1024;
    RowCopies copies{std::vector<Id>(checked_cast<Id>(rows + 2, "the number of rows") - 2), {}};
    const std::size_t stretch = std::max(divide_up(rows, workers), batch);
    std::vector<RowSet> sets(std::max<std::size_t>(1, divide_up(rows, stretch)), RowSet(bytes_of));
    parallel_blocks(rows, stretch, workers, [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
        RowSet set(bytes_of);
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
        const RowSet later = std::move(sets[part]);
        std::vector<Id> numbers(later.members().size());
        sets.front().add(later.members(), numbers.data());
        for (std::size_t row = part * stretch; row < std::min(rows, (part + 1) * stretch); ++row) {
            copies.distinct_of[row] = numbers[copies.distinct_of[row]];
        }
    }
    sets.front().forget_slots();
    copies.first_of.reserve(sets.front().members().size());
    for (const RowSet::Member& member : sets.front().members()) {
        copies.first_of.push_back(member.row);
    }
    return copies;
}

}  // namespace catmotif::detail
