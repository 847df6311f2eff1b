#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <catmotif/core/buckets.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/decompose/kinship.hpp>
#include <catmotif/decompose/packed_patterns.hpp>
#include <catmotif/decompose/signature.hpp>
#include <catmotif/matrix/row_list.hpp>

namespace catmotif::detail {

/// For each column, the patterns that have it, ordered by how early they have it.
///
/// Let the first column that a sorted row and a sorted pattern share be the row's i-th and the pattern's j-th. They
/// then have i + j mismatches before it, and at least their signatures' difference after it. So a search reads only the
/// heads of a few lists, and compares few patterns in full. Every row and pattern is taken to end in one extra column,
/// in which those that share nothing meet.
class PatternIndex {
public:
    /// Borrows sorted `patterns` over columns below `columns`, and their true sizes. A search may then allow up to
    /// `reach` mismatches. Patterns that `left_out` flags are not indexed. With their `kinship`, a scan can keep to
    /// those that lie close to one in the tree.
    PatternIndex(const RowList& patterns, std::span<const Id> sizes, std::size_t columns, std::size_t reach,
                 std::size_t workers, std::span<const std::uint8_t> left_out = {}, Kinship kinship = {})
        : patterns_(&patterns),
          sizes_(sizes),
          left_out_(left_out),
          kinship_(kinship),
          packs_(PackedPatterns::suit(patterns, columns)) {
        post(columns, reach, Team(workers));
        parallel_blocks(columns + 1, columns / (16 * workers) + 1, workers_for(owners_.size(), workers),
                        [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) { order_lists(begin, end); });

        std::vector<bool> used(sizes.empty() ? 0 : std::size_t{*std::max_element(sizes.begin(), sizes.end())} + 1);
        for (const Id size : sizes) {
            if (!used[size]) {
                used[size] = true;
                distinct_sizes_.push_back(size);
            }
        }
    }

    /// Readies the index for exact searches that exclude no pattern.
    void prepare_for_exact() {
        // Of the patterns that a row shares nothing with, only the first of each length and size can be its nearest.
        std::vector<Id> seen_at(
            distinct_sizes_.empty()
                ? 0
                : std::size_t{*std::max_element(distinct_sizes_.begin(), distinct_sizes_.end())} + 1,
            no_id);
        std::size_t kept = begin(last_column());
        for (std::size_t at = kept; at < end(last_column()); ++at) {
            const Id pattern = owners_[at];
            const auto length = static_cast<Id>(patterns_->length(pattern));
            if (std::exchange(seen_at[sizes_[pattern]], length) != length) {
                postings_[kept] = postings_[at];
                owners_[kept++] = pattern;
            }
        }
        starts_.back() = kept;
        kinship_ = {};
    }

    /// The number of patterns that are not left out.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] const RowList& patterns() const noexcept { return *patterns_; }
    /// Whether the patterns can be had as bits too. Any thread may ask for those, and the first makes them.
    [[nodiscard]] bool packs() const noexcept { return packs_; }
    [[nodiscard]] const PackedPatterns& packed() const {
        std::call_once(packing_, [&] {
            const bool cut = !kinship_.homes.empty() && size_ > stretch;
            packed_ = PackedPatterns(*patterns_, sizes_,
                                     not_left_out(cut ? kinship_.order() : identity_order(patterns_->rows())),
                                     last_column(), cut ? stretch : std::size_t{no_id} + 1);
        });
        return packed_;
    }
    [[nodiscard]] Id size_of(Id pattern) const noexcept { return sizes_[pattern]; }
    [[nodiscard]] std::span<const Id> distinct_sizes() const noexcept { return distinct_sizes_; }
    [[nodiscard]] Id last_column() const noexcept { return static_cast<Id>(starts_.size() - 2); }

    /// A column's postings are those from `begin` up to `end`.
    [[nodiscard]] std::size_t begin(Id column) const noexcept { return starts_[column]; }
    [[nodiscard]] std::size_t end(Id column) const noexcept { return starts_[std::size_t{column} + 1]; }
    [[nodiscard]] const std::uint64_t* postings() const noexcept { return postings_.data(); }
    [[nodiscard]] Id owner(std::size_t posting) const noexcept { return owners_[posting]; }

    /// Start to fetch what a search for `row` will read: first where its lists begin, and some time later the lists.
    [[gnu::always_inline]] void prefetch_starts(std::span<const Id> row) const noexcept {
        for (const Id column : row) {
            __builtin_prefetch(&starts_[column]);
        }
    }
    [[gnu::always_inline]] void prefetch_lists(std::span<const Id> row) const noexcept {
        for (const Id column : row) {
            __builtin_prefetch(postings_.data() + starts_[column]);
            __builtin_prefetch(postings_.data() + starts_[column] + screen_width - 1);
        }
    }
    /// Whether the index is too large for the cache.
    [[nodiscard]] bool is_large() const noexcept { return owners_.size() > 100'000; }

private:
    /// More would find nearer patterns, but scans would then take most of a decomposition's time.
    static constexpr std::size_t stretch = 4096;

    [[nodiscard]] std::vector<Id> not_left_out(std::vector<Id> kept) const {
        std::erase_if(kept, [&](Id pattern) { return !left_out_.empty() && left_out_[pattern] != 0; });
        return kept;
    }

    /// Posts each pattern under its first `reach` + 1 columns.
    void post(std::size_t columns, std::size_t reach, const Team& team) {
        const std::vector<Id> indexed = not_left_out(identity_order(patterns_->rows()));
        size_ = indexed.size();
        const auto head = [&](std::size_t at) {
            const std::span<const Id> ids = patterns_->row(indexed[at]);
            return ids.first(std::min(ids.size(), reach + 1));
        };
        const auto count = [&](std::size_t at, std::size_t end, std::size_t* counts) {
            for (; at < end; ++at) {
                for (const Id column : head(at)) {
                    ++counts[column];
                }
                counts[columns] += patterns_->length(indexed[at]) <= reach ? 1U : 0U;
            }
        };
        const auto make_room = [&](std::size_t entries) {
            resize_large(postings_, entries + screen_width, team);
            resize_large(owners_, entries, team);
        };
        const auto place = [&](std::size_t begin, std::size_t end, std::size_t* ends) {
            for (std::size_t at = end; at-- > begin;) {
                if (is_large() && at >= begin + 4) {
                    prefetch_buckets(head(at - 4), head(at - 2), ends, postings_.data());
                    prefetch_buckets({}, head(at - 2), ends, owners_.data());
                }
                const std::span<const Id> ids = patterns_->row(indexed[at]);
                std::uint64_t signature = 0;
                for (std::size_t position = ids.size() + 1; position-- > 0;) {
                    const std::size_t column = position < ids.size() ? ids[position] : columns;
                    if (position <= reach) {
                        const std::size_t posting = --ends[column];
                        postings_[posting] = make_posting(signature, position);
                        owners_[posting] = indexed[at];
                    }
                    signature ^= position < ids.size() ? signature_of(ids[position]) : 0;
                }
            }
        };
        fill_buckets({indexed.size(), patterns_->ids.size(), columns + 1}, starts_, team, count, make_room, place);
    }

    /// Orders the postings of these columns by position, and then by pattern.
    void order_lists(std::size_t first, std::size_t last) {
        std::vector<std::pair<std::uint64_t, Id>> list;
        for (auto column = static_cast<Id>(first); column < last; ++column) {
            const std::size_t start = begin(column);
            if (end(column) - start > 1) {
                list.resize(end(column) - start);
                for (std::size_t at = 0; at < list.size(); ++at) {
                    list[at] = {postings_[start + at], owners_[start + at]};
                }
                radix_sort(list, [](const auto& entry) { return position_of(entry.first); });
                for (std::size_t at = 0; at < list.size(); ++at) {
                    std::tie(postings_[start + at], owners_[start + at]) = list[at];
                }
            }
        }
    }

    const RowList* patterns_;
    std::span<const Id> sizes_;
    std::span<const std::uint8_t> left_out_;
    Kinship kinship_;
    std::size_t size_ = 0;
    bool packs_;
    mutable std::once_flag packing_;
    mutable PackedPatterns packed_;
    std::vector<Id> distinct_sizes_;
    std::vector<std::size_t> starts_;
    std::vector<std::uint64_t> postings_;
    std::vector<Id> owners_;
};

}  // namespace catmotif::detail
