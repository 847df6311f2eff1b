#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/hash.hpp>
#include <catmotif/decompose/column_tally.hpp>
#include <catmotif/decompose/metric.hpp>
#include <catmotif/decompose/pattern_index.hpp>

namespace catmotif::detail {

/// A row whose nearest pattern is wanted.
struct Query {
    std::span<const Id> ids{};                          ///< Sorted, in the index's column space.
    std::size_t size = 0;                               ///< The ones of the true row.
    std::size_t strangers = 0;                          ///< Its columns that the space lacks.
    double limit = std::numeric_limits<double>::max();  ///< The greatest distance allowed.
    std::size_t reach = no_id;                          ///< The most mismatches allowed.
    Id excluded = no_id;                                ///< The row's own pattern, which will not do.
    bool excluded_is_row = false;  ///< A capped search may then take one posting like the row's for it, unseen.
};

struct PatternMatch {
    Id pattern = no_id;
    Id mismatches = 0;
    double distance = 0;
};

/// The match of a query without limits. Throws ArgumentError if it has no pattern, as only a user's distance can cause.
[[nodiscard]] inline PatternMatch found(const PatternMatch& match) {
    if (match.pattern == no_id) {
        throw ArgumentError("the distance must be a finite number for every pair of rows");
    }
    return match;
}

enum class Effort : std::uint8_t {
    exact,   ///< The nearest pattern, and the lowest numbered of equally near ones.
    capped,  ///< The nearest that a bounded amount of work finds.
};

/// One worker's searches in an index.
class alignas(64) PatternSearch {
public:
    /// Passes over the patterns that `dropped` flags, if it is not empty.
    PatternSearch(const PatternIndex& index, const Metric& metric, Effort effort, InstructionSet set,
                  std::span<const std::uint8_t> dropped = {})
        : index_(&index), metric_(metric), effort_(effort), set_(set), dropped_(dropped) {}

    /// The match has no pattern if none is within the query's limits.
    [[nodiscard]] PatternMatch nearest(const Query& query) {
        if (visited_.empty() || ++visit_ == 0) {
            marks_.make_room(index_->last_column());
            visited_.assign(index_->patterns().rows() + 1, 0);
            sighted_.assign(effort_ == Effort::capped ? visited_.size() : 0, 0);
            reaches_.resize(metric_.xor_invariant() ? 512 : 4096);
            visit_ = 1;
        }
        query_ = query;
        best_ = {};
        marked_ = false;
        if (query.limit >= 0) {
            tighten(query.limit);
            dispatch(set_, [this](auto tag) CATMOTIF_KERNEL {
                const std::size_t worth = comparisons_worth_a_scan();
                const bool blind = effort_ == Effort::capped && index_->packs() && is_blind(query_.reach);
                const Id beside = blind && is_crowded() ? query_.excluded : no_id;
                const bool direct = blind && (beside != no_id || worth < comparisons_cap / 2);
                if (!direct) {
                    search_lists(effort_ == Effort::exact ? patience(worth) : comparisons_cap, tag);
                }
                if (direct || (effort_ == Effort::exact && comparisons_left_ == 0)) {
                    scan(beside, tag);
                }
            });
        }
        if (marked_) {
            marks_.set(query.ids, false);
        }
        return best_;
    }

    /// Calls `visit(at)` for each of `rows` of `list`, and meanwhile fetches what searches for the next will read.
    template <std::invocable<std::size_t> Visit>
    void ahead_of(const RowList& list, std::span<const Id> rows, std::size_t reach, Visit visit) const {
        const auto head = [&](std::size_t at) {
            const std::span<const Id> row = list.row(rows[at]);
            return row.first(std::min(row.size(), reach + 1));
        };
        for (std::size_t at = 0; at < rows.size(); ++at) {
            if (index_->is_large() && at + 2 < rows.size()) {
                list.prefetch(rows, at);
                index_->prefetch_starts(head(at + 2));
                index_->prefetch_lists(head(at + 1));
            }
            visit(at);
        }
    }

private:
    static constexpr std::size_t comparisons_cap = 64;

    struct KnownReach {
        std::uint64_t key = std::numeric_limits<std::uint64_t>::max();
        std::size_t reach = 0;
    };

    /// Whether the row is too long, and the reach too wide, for signatures to tell patterns apart.
    [[nodiscard]] bool is_blind(std::size_t reach) const noexcept { return std::min(reach, query_.ids.size()) >= 24; }

    /// Whether so many patterns have even the row's rarest column that the heads of its lists are a poor sample. Those
    /// that lie close to its own pattern in the tree are a better one.
    [[nodiscard]] bool is_crowded() const noexcept {
        const Id rarest = query_.ids.front();
        return 16 * (index_->end(rarest) - index_->begin(rarest)) > index_->size();
    }

    /// The comparisons that cost about half as much as a scan, or `no_id` if there can be no scan.
    [[nodiscard]] std::size_t comparisons_worth_a_scan() const noexcept {
        const std::size_t length = query_.ids.size();
        return index_->packs() ? 2 + PackedPatterns::cost(index_->size(), length) / (length + 32) : no_id;
    }

    /// After a row that needed a scan, the next is likely to. Every 16th gives the lists their full chance again.
    [[nodiscard]] std::size_t patience(std::size_t worth) const noexcept {
        return comparisons_left_ == 0 && visit_ % 16 != 1 ? worth / 32 + 1 : worth;
    }

    template <class Set>
    CATMOTIF_KERNEL void search_lists(std::size_t comparisons, Set set) {
        comparisons_left_ = comparisons;
        // At a wide reach most postings pass the screen. So look first at those that are plainly alike.
        std::size_t widest = query_.reach >= 16 ? std::min<std::size_t>(17, 2 * query_.ids.size() / 3) : no_id;
        do {
            search(widest, set);
        } while (std::exchange(widest, no_id) < query_.reach && comparisons_left_ != 0 &&
                 (effort_ == Effort::exact || best_.pattern == no_id));
    }

    template <class Set>
    CATMOTIF_KERNEL void scan(Id beside, Set set) {
        const auto reach = [this](std::span<const Id> sizes) {
            return metric_.xor_invariant()
                       ? query_.reach
                       : std::min(query_.reach, metric_.reach(query_.size, sizes, std::max(query_.limit, 0.0)));
        };
        index_->packed().scan(
            query_.ids, query_.strangers, beside, lines_, set, reach,
            [this](Id pattern, std::size_t mismatches) { return is_eligible(pattern) && offer(pattern, mismatches); });
    }

    /// The most postings to read for a row's column `at`. A near pattern nearly always has one of the first few.
    [[nodiscard]] std::size_t postings_cap(std::size_t at) const noexcept {
        return effort_ == Effort::exact ? no_id : std::size_t{256} >> std::min<std::size_t>(at, 3);
    }

    /// Considers the patterns that may be within the reach, and seem to be within `widest`.
    template <class Set>
    CATMOTIF_KERNEL void search(std::size_t widest, Set set) {
        const std::span<const Id> ids = query_.ids;
        const std::uint64_t* const postings = index_->postings();
        std::uint64_t signature = 0;
        for (const Id column : ids) {
            signature ^= signature_of(column);
        }
        // Where signatures fail, a near pattern is still in many of the row's lists, and others in one.
        const bool second_sight = effort_ == Effort::capped && is_blind(std::min(widest, query_.reach));
        const auto reach = [&] { return std::min(widest, query_.reach); };
        for (std::size_t at = 0, before = query_.strangers; at <= ids.size() && before <= reach(); ++at, ++before) {
            const Id column = at < ids.size() ? ids[at] : index_->last_column();
            signature ^= at < ids.size() ? signature_of(column) : 0;
            const std::size_t end = std::min(index_->end(column), index_->begin(column) + postings_cap(at));
            bool own_unmet = query_.excluded_is_row && at < ids.size();  // In the last column, lengths alone differ.
            for (std::size_t block = index_->begin(column); block < end; block += screen_width) {
                unsigned passed = screen_until_pass(postings, block, end, signature, reach() - before, set);
                if (passed == 0) {
                    break;
                }
                for (; passed != 0; passed &= passed - 1) {
                    const std::size_t posting = block + static_cast<std::size_t>(std::countr_zero(passed));
                    if (posting >= end) {
                        break;
                    }
                    if (postings[posting] == make_posting(signature, at) && std::exchange(own_unmet, false)) {
                        continue;
                    }
                    if (second_sight && at < ids.size() &&
                        std::exchange(sighted_[index_->owner(posting)], visit_) != visit_) {
                        continue;
                    }
                    if (!consider(index_->owner(posting), before + least_mismatches(postings[posting], signature))) {
                        return;
                    }
                    if (before > reach()) {
                        return;
                    }
                }
            }
        }
    }

    /// Compares a pattern that has at least `least` mismatches. Returns whether to go on.
    bool consider(Id pattern, std::size_t least) {
        if (least > query_.reach || visited_[pattern] == visit_ || !is_eligible(pattern)) {
            return true;
        }
        visited_[pattern] = visit_;
        const Id size = index_->size_of(pattern);
        if (!beats(metric_(query_.size, size, least), pattern)) {
            return true;
        }
        if (!std::exchange(marked_, true)) {
            marks_.set(query_.ids, true);
        }
        offer(pattern, marks_.mismatches(index_->patterns().row(pattern), query_.ids.size() + query_.strangers));
        return --comparisons_left_ != 0 && query_.limit >= 0;
    }

    [[nodiscard]] bool is_eligible(Id pattern) const noexcept {
        return pattern != query_.excluded && (dropped_.empty() || dropped_[pattern] == 0);
    }

    /// Returns whether the pattern is the best so far.
    bool offer(Id pattern, std::size_t mismatches) {
        const double distance = metric_(query_.size, index_->size_of(pattern), mismatches);
        if (mismatches > query_.reach || !beats(distance, pattern)) {
            return false;
        }
        best_ = {pattern, static_cast<Id>(mismatches), distance};
        tighten(effort_ == Effort::exact ? distance : metric_.below(distance));
        return true;
    }

    [[nodiscard]] bool beats(double distance, Id pattern) const noexcept {
        return distance <= query_.limit && (distance < best_.distance || pattern < best_.pattern);
    }

    /// Lowers the limit, and the reach with it. Reaches are remembered for limits rounded up to six bits.
    void tighten(double limit) {
        constexpr unsigned dropped_bits = 47;
        query_.limit = limit;
        const std::uint64_t level =
            divide_up(std::bit_cast<std::uint64_t>(std::clamp(limit, 1e-300, 1e300)), std::uint64_t{1} << dropped_bits);
        const std::uint64_t key = level | (metric_.xor_invariant() ? 0 : query_.size << (64 - dropped_bits));
        KnownReach& known = reaches_[(key * golden_ratio >> 52U) & (reaches_.size() - 1)];
        if (known.key != key) {
            known = {key, metric_.reach(query_.size, index_->distinct_sizes(),
                                        std::bit_cast<double>(level << dropped_bits))};
        }
        query_.reach = std::min(query_.reach, known.reach);
    }

    const PatternIndex* index_;
    Metric metric_;
    Effort effort_;
    InstructionSet set_;
    bool marked_ = false;
    Id visit_ = 0;
    std::span<const std::uint8_t> dropped_;

    Query query_;
    PatternMatch best_;
    std::size_t comparisons_left_ = 0;
    ColumnMarks marks_;
    std::vector<const std::uint64_t*> lines_;
    std::vector<Id> visited_;
    std::vector<Id> sighted_;
    std::vector<KnownReach> reaches_;
};

}  // namespace catmotif::detail
