#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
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
        Weight summary_count = 0;
        std::size_t spare_length = 0;
    };

    CubeSearch(const Goal& goal, Thresholds least, InstructionSet resolved, Visitor& visitor)
        : goal_(goal),
          min_count_(least.count),
          summary_min_count_(least.summary_count),
          set_(resolved),
          visitor_(&visitor) {}

    /// Searches as many of the first items as a cube can take, unless all are before `first`, and merges the masks for
    /// the others. Returns the first item that is still to be searched, and adds to `work`.
    std::size_t settle(Projection& from, std::size_t first, const Stem& stem, std::size_t& work) {
        std::size_t width = fitting(from, stem);
        if (width < from.masked) {
            from.masks.merge(slots_, from.distinguishing(goal_));
            if (from.summary && from.summary->masked != 0) {
                from.summary->masks.merge(slots_, from.summary->distinguishing(goal_));
            }
            width = fitting(from, stem);
        }
        if (width <= first) {
            return first;
        }
        work += bit_at(width) / 8;
        fill(cube_, from, width, stem);
        if (from.summary) {
            fill(summary_cube_, *from.summary, width, stem);
        }
        const std::size_t core = stem.core->size();
        if (goal_.condensed()) {
            visit_condensed(from, width, stem);
        } else if (goal_.heads) {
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
        width = std::min({width, from.masked, from.summary ? from.summary->masked : width});
        return stem.spare_length > 2 ? width : 0;
    }

    /// Whether the visitor needs only the number of results here, of which none is too long.
    [[nodiscard]] bool only_counted(std::size_t length, const Stem& stem) const noexcept {
        return stem.count < visitor_->floor && length <= stem.spare_length;
    }

    void fill(Cube& cube, const Projection& from, std::size_t width, const Stem& stem) const {
        const Weight total = std::max(stem.count, stem.summary_count);
        if (goal_.kind == ItemsetKind::maximal || goal_.heads) {
            dispatch(set_, [&](auto set)
                               CATMOTIF_KERNEL { cube.fill_extensions(from.masks, width, from.width, total, set); });
        } else {
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { cube.fill(from.masks, width, total, set); });
        }
    }

    void visit_all(const Projection& from, std::size_t width, const Stem& stem) {
        const Cube::Blocks all{0, 1, bit_at(width)};
        if (from.summary) {
            const auto least = [&](const auto* /*cells*/, std::size_t /*block*/) { return summary_min_count_; };
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { cube_.keep_reaching(summary_cube_, all, least, set); });
        }
        if (only_counted(stem.implied.size() + width, stem)) {
            const auto least = [&](const auto* /*cells*/, std::size_t /*block*/) { return min_count_; };
            const std::size_t frequent =
                dispatch(set_, [&](auto set) CATMOTIF_KERNEL { return cube_.count_reaching(all, least, set); });
            visitor_->skip(frequent - 1, stem.implied.size(), 0);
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

    [[nodiscard]] std::span<const std::uint16_t> find_condensed(Cube& cube, const Projection& from, std::size_t width,
                                                                Weight min_count) const {
        if (goal_.kind == ItemsetKind::maximal) {
            return cube.find_maximal(width, from.width, min_count);
        }
        return dispatch(set_, [&](auto set) CATMOTIF_KERNEL {
            return cube.find_closed(from.masks, width, from.width, min_count, set);
        });
    }

    void visit_condensed(const Projection& from, std::size_t width, const Stem& stem) {
        std::span<const std::uint16_t> sets = find_condensed(cube_, from, width, min_count_);
        if (from.summary) {
            const std::span<const std::uint16_t> others =
                find_condensed(summary_cube_, *from.summary, width, summary_min_count_);
            in_both_.clear();
            std::set_intersection(sets.begin(), sets.end(), others.begin(), others.end(), std::back_inserter(in_both_));
            sets = in_both_;
        }
        if (only_counted(width, stem)) {
            visitor_->skip(sets.size(), 0, 0);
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
                cube_.read([&](const auto* cells) {
                    const bool closed = goal_.kind == ItemsetKind::closed;
                    visitor_->visit({core, stem.implied,
                                     closed ? cells[set] : Cube::count_of(cells, set, Cube::stride_for(from.width))});
                });
            }
        }
    }

    /// The least count of a rule whose body has `count`.
    [[nodiscard]] Weight least_rule(Weight count, Weight min_count) const noexcept {
        return goal_.confidence.reached_by(min_count, count) ? min_count : goal_.confidence.ceil_of(count);
    }

    void count_rules(Cube::Blocks bodies, const Stem& stem) {
        std::size_t frequent = 0;
        std::size_t own = 0;  // A body's own items reach the confidence too.
        const auto least = [&](const auto* cells, std::size_t body) CATMOTIF_KERNEL {
            const Weight count = Cube::count_of(cells, body, bodies.size);
            frequent += static_cast<std::size_t>(count >= min_count_);
            own += static_cast<std::size_t>(count >= min_count_) * ones_in(body);
            return least_rule(count, min_count_);
        };
        const std::size_t reaching =
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { return cube_.count_reaching(bodies, least, set); });
        visitor_->skip(frequent, stem.implied.size(), reaching - own);
    }

    void visit_with_heads(const Projection& from, std::size_t width, const Stem& stem) {
        const std::size_t stride = Cube::stride_for(from.width);
        const Cube::Blocks bodies{1, bit_at(width), stride};
        if (from.summary) {
            const auto least = [&](const auto* cells, std::size_t body) {
                return least_rule(Cube::count_of(cells, body, stride), summary_min_count_);
            };
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { cube_.keep_reaching(summary_cube_, bodies, least, set); });
        }
        if (only_counted(stem.implied.size() + width, stem)) {
            count_rules(bodies, stem);
            return;
        }
        const std::uint64_t all = ~std::uint64_t{0} >> (64 - from.width);
        std::array<Id, MaskTable::max_width> heads;
        std::array<Weight, MaskTable::max_width> counts;
        cube_.read([&](const auto* cells) {
            const auto count = [&](std::uint64_t set) { return Cube::count_of(cells, set, stride); };
            each_frequent(from, width, stem, count, [&](std::uint64_t set, std::span<const Id> core) {
                std::size_t size = 0;
                for (std::uint64_t rest = all & ~set; rest != 0; rest &= rest - 1) {
                    const auto head = static_cast<std::size_t>(std::countr_zero(rest));
                    heads[size] = from.ranks[head];
                    counts[size] = cells[set * stride + head];
                    size += static_cast<std::size_t>(counts[size] >= min_count_);
                }
                visitor_->visit({core, stem.implied, count(set), {heads.data(), size}, {counts.data(), size}});
            });
        });
    }

    /// Visits each frequent set that is not too long, with the core that it makes.
    template <class CountOf, class VisitSet>
    void each_frequent(const Projection& from, std::size_t width, const Stem& stem, CountOf count, VisitSet visit) {
        std::vector<Id>& core = *stem.core;
        const std::size_t start = core.size();
        core.resize(start + width);
        std::size_t size = 1;
        for (std::uint64_t set = 1; set < bit_at(width);) {
            // A set's higher items are in place from an earlier set. Those that are skipped are its supersets.
            int step = std::countr_zero(set);
            if (count(set) >= min_count_ && size <= stem.spare_length) {
                core[start + size - 1] = from.ranks[static_cast<std::size_t>(std::exchange(step, 0))];
                visit(set, std::span<const Id>(core.data(), start + size));
            }
            set += std::uint64_t{1} << step;
            size = size + 1 - static_cast<std::size_t>(std::countr_zero(set) - step);
        }
    }

    Cube cube_;
    Cube summary_cube_;
    Goal goal_;
    Weight min_count_;
    Weight summary_min_count_;
    InstructionSet set_;
    Visitor* visitor_;
    std::vector<Id> slots_;
    std::vector<std::uint16_t> in_both_;
};

}  // namespace catmotif::detail
