#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/mining/bitmap_table.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/mask_table.hpp>

namespace catmotif::detail {

/// The rows that hold an itemset, over the items that are frequent with it, in whichever form suits their density.
/// Its items are numbered from 0 in the order of their ranks.
struct Projection {
    enum class Form : std::uint8_t { lists, bitmaps, masks };

    std::vector<Id> ranks{};
    std::vector<Weight> counts{};
    std::size_t width = 0;
    /// The itemset may grow by the items below this. The others are there only to be counted.
    std::size_t open = 0;
    Form form = Form::masks;
    ListTable lists{};
    BitmapTable bitmaps{};
    MaskTable masks{};

    /// Whether a row, of those that weigh `total`, holds most of the items. Such rows soon become equal, so that masks
    /// merge and cubes are full. Of other rows that are many and distinct, a bitmap counts 64 at a time.
    [[nodiscard]] bool is_dense(Weight total) const noexcept {
        double ones = 0;
        for (std::size_t item = 0; item < width; ++item) {
            ones += static_cast<double>(counts[item]);
        }
        return ones >= 0.58 * static_cast<double>(total) * static_cast<double>(width);
    }

    /// Takes the rows that are in `lists`, as they are or as bitmaps, whichever is cheaper to count pairs in.
    void settle_lists() {
        const auto rows = static_cast<double>(lists.weights.size());
        const auto ones = static_cast<double>(lists.ones());
        const auto items = static_cast<double>(width);
        if (items * items * (rows / 64 + 4) < ones * (6 * ones / rows + 40)) {
            form = Form::bitmaps;
            bitmaps.assign(lists, width);
        } else {
            form = Form::lists;
            lists.index(open);
        }
    }

    /// The greatest n for which the first n open items are frequent all together, or 1 if that is more.
    [[nodiscard]] std::size_t frequent_run(Weight min_count) const {
        std::size_t run = 1;
        if (form == Form::bitmaps) {
            std::vector<std::uint64_t> rows(bitmaps.bitmap(0), bitmaps.bitmap(1));
            for (; run < open && bitmaps.weigh(rows.data(), bitmaps.bitmap(run)) >= min_count; ++run) {
                std::transform(rows.begin(), rows.end(), bitmaps.bitmap(run), rows.begin(), std::bit_and<>());
            }
            return run;
        }
        std::vector<Weight> by_run(open + 1);
        if (form == Form::masks) {
            for (const MaskTable::Row& row : masks.rows()) {
                by_run[std::min(open, static_cast<std::size_t>(std::countr_one(row.mask)))] += row.weight;
            }
        } else {
            for (const ListTable::Occurrence& first : lists.occurrences_of(0)) {
                const std::span<const Id> row = lists.rows.row(first.row);
                for (run = 1; run < std::min(open, row.size()) && row[run] == run;) {
                    ++run;
                }
                by_run[run] += lists.weights[first.row];
            }
        }
        for (run = open; run > 1 && by_run[run] < min_count; --run) {
            by_run[run - 1] += by_run[run];
        }
        return run;
    }
};

/// Writes the rows, which have at most 64 frequent items, as merged masks.
inline void fill_masks(const RankedRows& ranked, std::size_t workers, MaskTable& masks) {
    std::vector<std::uint64_t> bits;
    for (const Id rank : ranked.ranks) {
        bits.push_back(rank == no_id ? 0 : bit_at(rank));
    }
    const std::size_t size = ranked.rows.list.rows();
    MaskTable::Row* const rows = masks.reset(size);
    parallel_blocks(size, 4096, workers, [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
        for (std::size_t row = begin; row < end; ++row) {
            std::uint64_t mask = 0;
            for (const Id column : ranked.rows.list.row(row)) {
                mask |= bits[column];
            }
            rows[row] = {mask, ranked.rows.weights[row]};
        }
    });
    std::vector<Id> slots;
    masks.merge(slots, MaskTable::max_width);
}

/// The projection of the empty itemset: all rows, over all frequent items.
[[nodiscard]] inline Projection project_all(const RankedRows& ranked, std::size_t workers, InstructionSet resolved) {
    const std::size_t width = ranked.order.size();
    Projection all{identity_order(width), ranked.order.counts(), width, width};
    if (width <= MaskTable::max_width) {
        fill_masks(ranked, workers, all.masks);
        const std::size_t rows = all.masks.rows().size();
        if (rows < 1024 || 2 * rows < ranked.order.total() || all.is_dense(ranked.order.total())) {
            return all;
        }
    }
    all.lists = {ranked.sorted(workers, resolved), ranked.rows.weights};
    all.settle_lists();
    return all;
}

/// Derives one projection from another in two steps, between which the caller chooses the items to keep.
class Projector {
public:
    explicit Projector(InstructionSet resolved) : set_(resolved) {}

    /// Finds the items that are frequent in the rows that hold `item`: among all if `whole`, else among those before
    /// it. Returns a measure of the work done.
    std::size_t tally(const Projection& from, Id item, bool whole, Weight min_count, Extensions& out) {
        limit_ = whole ? from.width : item;
        if (from.form == Projection::Form::lists) {
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { lists_.select(from.lists, item, whole, set); });
            lists_.tally(limit_, item, min_count, out, set_);
            return lists_.ones();
        }
        if (from.form == Projection::Form::bitmaps) {
            dispatch(set_, [&](auto /*set*/) CATMOTIF_KERNEL { from.bitmaps.tally(limit_, item, min_count, out); });
            return limit_ * from.bitmaps.words();
        }
        masks_.select(from.masks, item);
        dispatch(set_,
                 [&](auto set) CATMOTIF_KERNEL { masks_.tally(limit_, item, from.counts[item], min_count, out, set); });
        return from.masks.rows().size();
    }

    /// Gives `to` the rows of the last tally, over `items`. Equal masks are not yet merged.
    void narrow(const Projection& from, Id item, std::span<const Id> items, Projection& to) {
        to.form = Projection::Form::masks;
        if (from.form == Projection::Form::masks) {
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { to.masks.narrow(masks_, items, set); });
        } else if (from.form == Projection::Form::bitmaps) {
            dispatch(set_, [&](auto set) CATMOTIF_KERNEL { to.bitmaps.narrow(from.bitmaps, item, items, set); });
            if (items.size() <= 24 && (to.bitmaps.words() <= 2 || to.is_dense(from.counts[item]))) {
                to.bitmaps.transpose(to.masks);
            } else {
                to.form = Projection::Form::bitmaps;
            }
        } else if (items.size() <= MaskTable::max_width) {
            lists_.narrow(items, limit_, to.masks);
        } else {
            lists_.narrow(items, limit_, to.lists);
            to.settle_lists();
        }
    }

private:
    InstructionSet set_;
    ListSelection lists_;
    MaskTable masks_;
    std::size_t limit_ = 0;
};

}  // namespace catmotif::detail
