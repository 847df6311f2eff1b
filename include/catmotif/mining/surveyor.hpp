#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/mining/listing.hpp>
#include <catmotif/mining/top.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// The number of subsets of `size` things that have at most `most`; any number past 64 bits once it is that large.
[[nodiscard]] inline Uint128 count_subsets(std::size_t size, std::size_t most) noexcept {
    constexpr Uint128 too_many = Uint128{1} << 64U;
    if (most >= size) {
        return size < 64 ? Uint128{std::uint64_t{1} << size} : too_many;
    }
    Uint128 sum = 1;
    Uint128 ways = 1;
    for (std::size_t chosen = 1; chosen <= most && sum < too_many; ++chosen) {
        ways = ways * (size - chosen + 1) / chosen;
        sum += ways;
    }
    return std::min(sum, too_many);
}

/// Counts results, a whole family at a time, and keeps the best few. Throws TooManyResults past `limit`.
template <MiningResult Result>
class Surveyor final : public Visitor {
public:
    Surveyor(const Reporting& reporting, std::size_t top, std::uint64_t limit)
        : reporting_(reporting), spell_(*reporting.order), top_(top), limit_(limit) {
        floor = top_.floor();
    }

    void visit(const Visit& visit) override {
        const std::size_t spare = reporting_.goal.max_length - visit.core.size();
        if constexpr (std::same_as<Result, Itemset>) {
            const bool family = reporting_.goal.kind == ItemsetKind::all;
            add(family ? count_subsets(visit.implied.size(), spare) : 1);
            if (visit.count >= floor) {
                const Itemset itemset{{}, visit.count, reporting_.order->total()};
                if (family) {
                    offer_family(itemset, visit, no_id);
                } else {
                    top_.offer({spell_(visit.core, visit.implied), itemset.count, itemset.total});
                }
                floor = top_.floor();
            }
        } else {
            const auto offer = [&](Id head, Weight count) {
                if (top_.may_take({.count = count, .body_count = visit.count})) {
                    offer_family(reporting_.rule(visit.count, head, count), visit, head);
                    floor = top_.floor();
                }
            };
            std::size_t heads = 0;
            for (std::size_t at = 0; at < visit.heads.size(); ++at) {
                if (reporting_.goal.confidence.reached_by(visit.head_counts[at], visit.count)) {
                    ++heads;
                    offer(visit.heads[at], visit.head_counts[at]);
                }
            }
            add_rules(1, visit.implied.size(), heads, spare);
            for (const Id head : visit.implied) {
                offer(head, visit.count);
            }
        }
    }

    void skip(std::size_t families, std::size_t implied, std::size_t heads) override {
        if constexpr (std::same_as<Result, Itemset>) {
            add(families * count_subsets(implied, implied));
        } else {
            add_rules(families, implied, heads, implied);
        }
    }

    /// Takes in results that were listed.
    void take(const Results<Result>& results) {
        add(results.size());
        for (const Result& result : results) {
            if (result.count >= floor && top_.offer(result)) {
                floor = top_.floor();
            }
        }
    }

    /// What the surveyors of one walk found together.
    [[nodiscard]] static Survey<Result> join(std::vector<Surveyor> parts) {
        Surveyor& all = parts.front();
        for (const Surveyor& part : std::span(parts).subspan(1)) {
            all.add(part.count_);
            all.top_.offer_all(part.top_);
        }
        return {all.count_, std::move(all.top_).sorted()};
    }

private:
    void add(Uint128 more) {
        if (more > limit_ - count_) [[unlikely]] {
            refuse();
        }
        count_ += static_cast<std::uint64_t>(more);
    }

    /// A body may take up to `spare` of the implied items, and each one that it leaves is a head too.
    void add_rules(std::size_t families, std::size_t implied, std::size_t heads, std::size_t spare) {
        add(heads * count_subsets(implied, spare));
        if (implied != 0) {
            add(Uint128{families} * implied * count_subsets(implied - 1, spare));
        }
    }

    [[noreturn]] void refuse() const {
        const std::string noun = std::same_as<Result, Rule> ? " rules" : " itemsets";
        if (limit_ == MiningOptions::unlimited) {
            throw TooManyResults(ResultLimit::bits, "there are more" + noun + " than 64 bits can count");
        }
        throw TooManyResults(ResultLimit::max_results,
                             "there are more than the limit of " + std::to_string(limit_) + noun);
    }

    /// Offers the family's members that lack `head`, from the best down, until one is turned away.
    void offer_family(Result result, const Visit& visit, Id head) {
        const auto offer = [&](std::span<const Id> more) {
            listed_items(result) = spell_(visit.core, more);
            return top_.offer(result);
        };
        if (!offer({})) {
            return;
        }
        std::vector<Id> implied(visit.implied.begin(), visit.implied.end());
        std::erase(implied, head);
        radix_sort(implied, [&](Id rank) { return reporting_.order->item(rank); });
        const std::size_t most = std::min(implied.size(), reporting_.goal.max_length - visit.core.size());
        for (std::size_t size = 1; size <= most; ++size) {
            std::vector<Id> chosen = identity_order(size);
            std::vector<Id> more(size);
            for (std::size_t moved = size; moved > 0;) {
                std::transform(chosen.begin(), chosen.end(), more.begin(), [&](Id at) { return implied[at]; });
                if (!offer(more)) {
                    return;
                }
                // The next combination: the last choice that has room moves on, and those after it follow closely.
                for (moved = size; moved > 0 && chosen[moved - 1] + size - moved + 1 == implied.size();) {
                    --moved;
                }
                if (moved > 0) {
                    std::iota(chosen.data() + moved - 1, chosen.data() + size, chosen[moved - 1] + 1);
                }
            }
        }
    }

    Reporting reporting_;
    ItemSpeller spell_;
    Top<Result> top_;
    std::uint64_t limit_;
    std::uint64_t count_ = 0;
};

}  // namespace catmotif::detail
