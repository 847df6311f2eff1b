#pragma once

#include <cstddef>
#include <span>

#include <catmotif/core/cpu.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/projection.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// Derives one projection from another in two steps, between which the caller chooses the items to keep.
class Projector {
public:
    Projector(const Goal& goal, Weight min_count, InstructionSet resolved)
        : goal_(goal), min_count_(min_count), set_(resolved) {}

    /// Finds the items that are frequent in the rows that hold `item`: among all if the goal is whole, else among
    /// those before it. Returns a measure of the work done.
    std::size_t tally(const Projection& from, Id item, Extensions& out) {
        const bool whole = goal_.whole();
        limit_ = whole ? from.width : item;
        if (from.form == Projection::Form::lists) {
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { lists_.select(from.lists, item, whole, set); });
            lists_.tally(limit_, item, min_count_, out, set_);
            return lists_.ones();
        }
        if (from.form == Projection::Form::bitmaps) {
            dispatch(set_, [&](auto /*set*/) CATMOTIF_KERNEL { from.bitmaps.tally(limit_, item, min_count_, out); });
            return limit_ * from.bitmaps.words();
        }
        if (from.form == Projection::Form::tree) {
            from.tree.tally(from.listed(), limit_, item, out);
            return 4 * out.size;
        }
        masks_.select(from.masks, item);
        dispatch(set_, [&](auto set)
                           CATMOTIF_KERNEL { masks_.tally(limit_, item, from.counts[item], min_count_, out, set); });
        return from.masks.rows().size();
    }

    /// Whether `narrow` takes `width` items of `from`, and of its summary, in any order. If not, they must be rising.
    [[nodiscard]] static bool takes_any_order(const Projection& from, std::size_t width) noexcept {
        const auto takes = [&](Projection::Form form) {
            return form == Projection::Form::bitmaps ||
                   (form == Projection::Form::lists && width <= MaskTable::max_width);
        };
        return takes(from.form) && (!from.summary || takes(from.summary->form));
    }

    /// Gives `to` the rows of the last tally, over `items`. Equal masks are not yet merged.
    void narrow(const Projection& from, Id item, std::span<const Id> items, Projection& to) {
        if (from.form == Projection::Form::tree) {
            narrow_tree(from, item, items, to);
            return;
        }
        to.form = Projection::Form::masks;
        if (from.form == Projection::Form::masks) {
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { to.masks.narrow(masks_, items, set); });
        } else if (from.form == Projection::Form::bitmaps) {
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { narrow_bitmaps(from, item, items, to, set); });
        } else if (items.size() <= MaskTable::max_width) {
            lists_.narrow(items, limit_, to.masks);
        } else {
            lists_.narrow(items, limit_, to.lists);
            to.settle_lists(goal_.whole());
        }
        to.masked = to.form == Projection::Form::masks ? to.open : 0;
    }

private:
    /// Rules and maximal itemsets need counts that the classes do not give, so they take no cube from a tree.
    void narrow_tree(const Projection& from, Id item, std::span<const Id> items, Projection& to) const {
        to.form = Projection::Form::tree;
        to.tree.narrow(from.tree, from.listed(), item, items);
        const bool closed = goal_.kind == ItemsetKind::closed && to.width <= MaskTable::max_width;
        to.masked = closed || !goal_.whole() ? to.tree.count_common(to.listed().first(to.open)) : 0;
        if (to.masked != 0) {
            to.tree.write_classes(to.listed().first(closed ? to.width : to.masked), to.masks);
        }
    }

    template <class Set>
    CATMOTIF_KERNEL void narrow_bitmaps(const Projection& from, Id item, std::span<const Id> items, Projection& to,
                                        Set set) const {
        const std::size_t rows = from.bitmaps.rows_with(item);
        const double counted = to.guess_counted(from.counts[item], min_count_, goal_.whole());
        const bool masks = to.suits_masks(rows, from.counts[item], counted, goal_);
        to.form = masks ? Projection::Form::masks : Projection::Form::bitmaps;
        // Squeezing a word of a bitmap costs about as much as counting three.
        const double saved = 1 - static_cast<double>(rows) / static_cast<double>(64 * from.bitmaps.words());
        if (!masks && saved * counted < 3 * static_cast<double>(items.size() + 4)) {
            to.bitmaps.blank(from.bitmaps, item, items, set);
            return;
        }
        to.bitmaps.narrow(from.bitmaps, item, rows, items, set);
        if (masks) {
            to.bitmaps.transpose(to.masks, set);
        }
    }

    Goal goal_;
    Weight min_count_;
    InstructionSet set_;
    ListSelection lists_;
    MaskTable masks_;
    std::size_t limit_ = 0;
};

}  // namespace catmotif::detail
