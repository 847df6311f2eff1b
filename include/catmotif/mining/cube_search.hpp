#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/mining/cube.hpp>
#include <catmotif/mining/projection.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// The foot of the search. What grows from an itemset by the first few items of a projection is read off one cube,
/// in the order in which the search would have met it.
class CubeSearch {
public:
    /// The itemset whose rows the projection holds.
    struct Stem {
        std::vector<Id>* core = nullptr;  ///< It is left as it was.
        std::span<const Id> implied{};
        Weight count = 0;
        std::size_t spare_length = 0;
    };

    CubeSearch(const Goal& goal, Weight min_count, InstructionSet resolved, Visitor& visitor)
        : goal_(goal), min_count_(min_count), set_(resolved), visitor_(&visitor) {}

    /// Searches as many of the first items as a cube can take, unless all are before `first`, and merges the masks for
    /// the others. Returns the first item that is still to be searched, and adds to `work`.
    std::size_t settle(Projection& from, std::size_t first, const Stem& stem, std::size_t& work) {
        std::size_t width = fitting(from, stem);
        if (width < from.open) {
            from.masks.merge(slots_, from.distinguishing(goal_));
            width = fitting(from, stem);
        }
        if (width <= first) {
            return first;
        }
        work += bit_at(width) / 8;
        const std::size_t core = stem.core->size();
        if (goal_.kind == ItemsetKind::closed) {
            visit_closed(from, width, stem);
        } else if (goal_.whole()) {
            visit_with_heads(from, width, stem);
        } else {
            visit_all(from, width, stem);
        }
        stem.core->resize(core);
        return width;
    }

private:
    [[nodiscard]] std::size_t fitting(const Projection& from, const Stem& stem) const noexcept {
        std::size_t width = Cube::width_for(from.masks.rows().size());
        if (goal_.kind == ItemsetKind::closed) {
            --width;
        } else if (goal_.whole()) {
            width -= static_cast<std::size_t>(std::countr_zero(Cube::stride_for(from.width)));
        }
        return stem.spare_length > 2 ? std::min(from.open, width) : 0;
    }

    std::size_t fill(const Projection& from, std::size_t width, const Stem& stem) {
        return dispatch(
            set_, [&](auto set) CATMOTIF_KERNEL { return cube_.fill(from.masks, width, stem.count, min_count_, set); });
    }

    void visit_all(const Projection& from, std::size_t width, const Stem& stem) {
        const std::size_t frequent = fill(from, width, stem);
        if (stem.count < visitor_->floor && stem.implied.size() + width <= stem.spare_length) {
            visitor_->skip(frequent, stem.implied.size());
            return;
        }
        cube_.read([&](const auto* cells) {
            each_frequent(
                from, width, stem, [&](std::uint64_t set) { return Weight{cells[set]}; },
                [&](std::uint64_t set, std::span<const Id> core) {
                    visitor_->visit({core, stem.implied, cells[set]});
                });
        });
    }

    void visit_closed(const Projection& from, std::size_t width, const Stem& stem) {
        fill(from, width, stem);
        const std::span<const std::uint16_t> sets = dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
            return cube_.find_closed(from.masks, width, from.width, min_count_, set);
        });
        if (stem.count < visitor_->floor && width <= stem.spare_length) {
            visitor_->skip(sets.size(), 0);
            return;
        }
        std::vector<Id>& core = *stem.core;
        const std::size_t size = core.size();
        for (const std::uint16_t set : sets) {
            core.resize(size);
            for (unsigned rest = set; rest != 0; rest -= std::bit_floor(rest)) {
                core.push_back(from.ranks[static_cast<std::size_t>(std::bit_width(rest)) - 1]);
            }
            if (core.size() - size <= stem.spare_length) {
                cube_.read([&](const auto* cells) { visitor_->visit({core, stem.implied, cells[set]}); });
            }
        }
    }

    /// For rules, and for maximal itemsets, which are those with no head.
    void visit_with_heads(const Projection& from, std::size_t width, const Stem& stem) {
        dispatch(set_, [&](auto set)
                           CATMOTIF_KERNEL { cube_.fill_extensions(from.masks, width, from.width, stem.count, set); });
        const std::size_t stride = Cube::stride_for(from.width);
        const std::uint64_t all = ~std::uint64_t{0} >> (64 - from.width);
        const std::size_t most_heads = goal_.heads ? from.width : 0;
        std::array<Id, MaskTable::max_width> heads;
        std::array<Weight, MaskTable::max_width> counts;
        cube_.read([&](const auto* cells) {
            const auto count_of = [&](std::uint64_t set) {
                return Weight{cells[set * stride + static_cast<std::size_t>(std::countr_zero(set))]};
            };
            each_frequent(from, width, stem, count_of, [&](std::uint64_t set, std::span<const Id> core) {
                std::size_t size = 0;
                for (std::uint64_t rest = all & ~set; rest != 0 && size <= most_heads; rest &= rest - 1) {
                    const auto head = static_cast<std::size_t>(std::countr_zero(rest));
                    heads[size] = from.ranks[head];
                    counts[size] = cells[set * stride + head];
                    size += static_cast<std::size_t>(counts[size] >= min_count_);
                }
                if (size <= most_heads) {
                    visitor_->visit({core, stem.implied, count_of(set), {heads.data(), size}, {counts.data(), size}});
                }
            });
        });
    }

    /// Visits each frequent set that is not too long, with the core that it makes.
    template <class CountOf, class VisitSet>
    void each_frequent(const Projection& from, std::size_t width, const Stem& stem, CountOf count_of, VisitSet visit) {
        std::vector<Id>& core = *stem.core;
        const std::size_t start = core.size();
        core.resize(start + width);
        std::size_t size = 1;
        for (std::uint64_t set = 1; set < bit_at(width);) {
            // A set's higher items are in place from an earlier set. Those that are skipped are its supersets.
            int step = std::countr_zero(set);
            if (count_of(set) >= min_count_ && size <= stem.spare_length) {
                core[start + size - 1] = from.ranks[static_cast<std::size_t>(std::exchange(step, 0))];
                visit(set, std::span<const Id>(core.data(), start + size));
            }
            set += std::uint64_t{1} << step;
            size = size + 1 - static_cast<std::size_t>(std::countr_zero(set) - step);
        }
    }

    Cube cube_;
    Goal goal_;
    Weight min_count_;
    InstructionSet set_;
    Visitor* visitor_;
    std::vector<Id> slots_;
};

}  // namespace catmotif::detail
