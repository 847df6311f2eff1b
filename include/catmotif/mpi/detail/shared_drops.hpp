#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/hash.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/decompose/reassignment.hpp>
#include <catmotif/mpi/communicator.hpp>

namespace catmotif::detail {

/// Drops patterns whose rows lie on several ranks. Each rank plans a wave of drops for its own true rows; a drop stands
/// only if it can be done on all, and all then carry out the same ones in the same order.
class SharedDrops {
public:
    SharedDrops(mpi::Communicator& ranks, Reassignment& reassignment) noexcept
        : ranks_(&ranks), reassignment_(&reassignment) {}

    /// `weights` are those of all ranks' rows.
    void run(std::span<const Weight> weights, Id pinned) {
        constexpr std::size_t waves = 16;
        constexpr int last_waves = 64;
        // Equally light patterns stand rank by rank, and one rank would have all the work of a wave.
        std::vector<Id> order = reassignment_->link_members(weights, pinned);
        radix_sort(order, [](Id pattern) { return scramble(pattern / 32) & 0xffffU; });
        radix_sort(order, [&](Id pattern) { return weights[pattern]; });
        dropped_.assign(weights.size(), false);

        const std::size_t size = order.size() / waves + 64;
        std::vector<Id> wave;
        for (std::size_t start = 0; start < order.size(); start += size) {
            wave.insert(wave.end(), order.data() + start, order.data() + std::min(order.size(), start + size));
            wave = carry_out(plan(wave));
        }
        for (int round = 0; round < last_waves && !wave.empty(); ++round) {
            wave = carry_out(plan(wave));
        }
    }

private:
    /// Returns the patterns whose drop can be done, and pays, over all ranks.
    [[nodiscard]] std::vector<Id> plan(std::span<const Id> wave) {
        std::vector<Id> own;
        std::copy_if(wave.begin(), wave.end(), std::back_inserter(own),
                     [&](Id pattern) { return reassignment_->has_rows(pattern); });
        const std::vector<Reassignment::Spare> planned = reassignment_->plan_drops(own);
        // For each pattern, the ranks that refuse and the errors that it adds, which may be negative.
        std::vector<std::uint64_t> sums(2 * wave.size());
        for (std::size_t at = 0, next = 0; next < own.size(); ++at) {
            if (wave[at] == own[next]) {
                const std::uint64_t allowance = reassignment_->allowance(wave[at]);
                const Reassignment::Spare spare = planned[next++];
                sums[2 * at] = spare ? 0 : 1;
                sums[2 * at + 1] = allowance - spare.value_or(allowance);
            }
        }
        ranks_->sum(sums);
        std::vector<Id> paying;
        for (std::size_t at = 0; at < wave.size(); ++at) {
            const auto added = static_cast<std::int64_t>(sums[2 * at + 1]);
            if (sums[2 * at] == 0 && std::cmp_less_equal(added, reassignment_->allowance(wave[at]))) {
                paying.push_back(wave[at]);
            }
        }
        return paying;
    }

    /// A plan is void once one of its refuges has gone, or the pattern has taken in rows. Returns those to plan again.
    [[nodiscard]] std::vector<Id> carry_out(const std::vector<Id>& paying) {
        struct Move {
            Id plan;
            Id refuge;
        };
        if (paying.empty()) {
            return {};
        }
        std::vector<Move> moves;
        std::vector<Id> refuges;
        for (Id at = 0; at < paying.size(); ++at) {
            refuges.clear();
            reassignment_->append_refuges(paying[at], refuges);
            std::sort(refuges.begin(), refuges.end());
            std::for_each(refuges.begin(), std::unique(refuges.begin(), refuges.end()), [&](Id refuge) {
                moves.push_back({at, refuge});
            });
        }
        moves = ranks_->gather<Move>(moves).values;
        radix_sort(moves, [](const Move& move) { return move.plan; });

        std::vector<bool> grown(dropped_.size());
        std::vector<Id> again;
        for (auto first = moves.begin(), last = first; first != moves.end(); first = last) {
            last = std::find_if(first, moves.end(), [&](const Move& move) { return move.plan != first->plan; });
            const Id pattern = paying[first->plan];
            if (grown[pattern] || std::any_of(first, last, [&](const Move& move) { return dropped_[move.refuge]; })) {
                again.push_back(pattern);
                continue;
            }
            std::for_each(first, last, [&](const Move& move) { grown[move.refuge] = true; });
            dropped_[pattern] = true;
            reassignment_->drop(pattern);
        }
        return again;
    }

    mpi::Communicator* ranks_;
    Reassignment* reassignment_;
    std::vector<bool> dropped_;
};

}  // namespace catmotif::detail
