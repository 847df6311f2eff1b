#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// The rows of one group, over columns of its own. It keeps its memory from one group to the next.
class GroupRows {
public:
    /// Stands for all of `list`, over columns below `columns`, and copies nothing.
    void borrow(const RowList& list, std::size_t columns) noexcept {
        offsets_ = list.offsets;
        ids_ = list.ids.data();
        columns_ = columns;
        borrowed_ = true;
    }

    /// Copies the `members` of `list`, each XOR `base`, and numbers their columns from 0, the base's first.
    void copy(const RowList& list, std::size_t columns, std::span<const Id> members, std::span<const Id> base,
              const Team& team) {
        std::size_t most = base.size() * members.size() + 1;
        for (const Id member : members) {
            most += list.length(member);
        }
        grow(own_ids_, most, team);
        grow(own_offsets_, members.size() + 1, team);
        grow(local_of_, columns);
        grow(globals_, std::min(most + base.size(), columns + 1));
        last_with_.assign(base.size() + 1, no_id);
        columns_ = renumber(list, members, base);
        for (const Id column : std::span(globals_).first(columns_)) {
            local_of_[column] = 0;
        }
        offsets_ = std::span(own_offsets_).first(members.size() + 1);
        ids_ = own_ids_.data();
        borrowed_ = false;
    }

    [[nodiscard]] std::size_t rows() const noexcept { return offsets_.size() - 1; }
    [[nodiscard]] std::size_t columns() const noexcept { return columns_; }
    [[nodiscard]] bool is_wide() const noexcept { return columns_ > cached_columns; }
    [[nodiscard]] std::span<const Id> ids() const noexcept { return {ids_, offsets_.back()}; }
    /// The ids of the rows from `begin` up to `end`.
    [[nodiscard]] std::span<const Id> ids(std::size_t begin, std::size_t end) const noexcept {
        return {ids_ + offsets_[begin], ids_ + offsets_[end]};
    }
    [[nodiscard]] std::span<const Id> row(Id row) const noexcept {
        return {ids_ + offsets_[row], ids_ + offsets_[row + 1]};
    }
    [[gnu::always_inline]] void prefetch(std::span<const Id> rows, std::size_t at) const noexcept {
        prefetch_rows(offsets_.data(), ids_, rows, at);
    }
    /// Starts to fetch those of `rows` that come too early for `prefetch`.
    [[gnu::always_inline]] void prefetch_first(std::span<const Id> rows) const noexcept {
        for (const Id row : rows.first(std::min<std::size_t>(rows.size(), 12))) {
            __builtin_prefetch(ids_ + offsets_[row]);
            __builtin_prefetch(ids_ + offsets_[row + 1]);
        }
    }
    /// The number that a column has in the list.
    [[nodiscard]] Id global(Id column) const noexcept { return borrowed_ ? column : globals_[column]; }

private:
    /// Returns the number of columns. No branch depends on a column.
    Id renumber(const RowList& list, std::span<const Id> members, std::span<const Id> base) noexcept {
        Id* const local_of = local_of_.data();  // Numbers from 1, so that 0 is "not seen".
        Id* const globals = globals_.data();
        Id* const last_with = last_with_.data();
        Id known = 0;
        for (const Id column : base) {
            globals[known] = column;
            local_of[column] = ++known;
        }
        const Id based = known;
        Id* next = own_ids_.data();
        for (Id at = 0; at < members.size(); ++at) {
            list.prefetch(members, at);
            for (const Id column : list.row(members[at])) {
                const Id seen = local_of[column];
                const Id fresh = seen == 0 ? 1 : 0;
                globals[known] = column;
                known += fresh;
                const Id local = (seen | (known & (0 - fresh))) - 1;
                local_of[column] = local + 1;
                last_with[std::min(local, based)] = at;
                *next = local;
                next += local >= based ? 1 : 0;
            }
            for (Id local = 0; local < based; ++local) {
                *next = local;
                next += last_with[local] != at ? 1 : 0;
            }
            own_offsets_[at + 1] = static_cast<std::size_t>(next - own_ids_.data());
        }
        return known;
    }

    std::span<const std::size_t> offsets_;
    const Id* ids_ = nullptr;
    std::size_t columns_ = 0;
    bool borrowed_ = false;

    std::vector<std::size_t> own_offsets_;
    std::vector<Id> own_ids_;
    std::vector<Id> globals_;
    std::vector<Id> local_of_;
    std::vector<Id> last_with_;
};

}  // namespace catmotif::detail
