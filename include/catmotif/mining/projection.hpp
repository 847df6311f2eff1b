#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/order.hpp>
#include <catmotif/mining/bitmap_table.hpp>
#include <catmotif/mining/cube.hpp>
#include <catmotif/mining/item_order.hpp>
#include <catmotif/mining/kernels.hpp>
#include <catmotif/mining/list_table.hpp>
#include <catmotif/mining/mask_table.hpp>
#include <catmotif/mining/tree_table.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// The rows that hold an itemset, over the items that are frequent with it, in whichever form suits their density.
/// Its items are numbered from 0: in the order of their ranks, wherever the order of results matters.
struct Projection {
    enum class Form : std::uint8_t { lists, bitmaps, masks, tree };

    std::vector<Id> ranks{};
    std::vector<Weight> counts{};
    std::size_t width = 0;
    /// The itemset may grow by the items below this. The others are there only to be counted.
    std::size_t open = 0;
    Form form = Form::masks;
    ListTable lists{};
    BitmapTable bitmaps{};
    MaskTable masks{};
    TreeTable tree{};
    /// `masks` has the rows over this many of the first open items: all in its own form, the common ones in a tree's.
    std::size_t masked = 0;
    /// The same itemset and items in a summary that is being verified. It lacks the last ones if it never has them.
    std::shared_ptr<Projection> summary{};

    [[nodiscard]] std::span<const Id> listed() const noexcept { return {ranks.data(), width}; }

    /// Rows that agree in this many of the first items may merge. Of a rarer item, a closed itemset needs to know only
    /// whether all its rows hold it.
    [[nodiscard]] std::size_t distinguishing(const Goal& goal) const noexcept {
        return goal.kind == ItemsetKind::closed ? open : width;
    }

    /// Whether `rows` rows that weigh `total` are searched faster as masks than as bitmaps, which count 64 rows at a
    /// time. They are if they are few or have merged; or, with many itemsets to count, if they will merge or fit a
    /// cube.
    [[nodiscard]] bool suits_masks(std::size_t rows, Weight total, double counted, const Goal& goal) const noexcept {
        if (width > MaskTable::max_width) {
            return false;
        }
        if (rows <= 1024 || total / 2 >= rows) {
            return true;
        }
        // Above the cubes, masks must merge several times, which costs more a row as they outgrow the cache.
        const std::size_t least_counted = open > Cube::max_width ? std::clamp<std::size_t>(rows / 4, 400, 6000) : 400;
        if (counted < static_cast<double>(least_counted)) {
            return false;
        }
        double agree = 1;  // The chance that two rows are equal, were the items independent.
        for (std::size_t item = 0; item < distinguishing(goal); ++item) {
            const double share = static_cast<double>(counts[item]) / static_cast<double>(total);
            agree *= share * share + (1 - share) * (1 - share);
        }
        return agree * static_cast<double>(rows) >= 2 || open <= (distinguishing(goal) > open ? 8 : Cube::max_width);
    }

    /// A guess at the number of itemsets that will be counted below here, as if the items were independent and alike.
    [[nodiscard]] double guess_counted(Weight total, Weight min_count, bool whole) const noexcept {
        const auto items = static_cast<double>(open);
        const auto rows = static_cast<double>(total);
        const double share =
            std::accumulate(counts.data(), counts.data() + open, 0.0,
                            [](double sum, Weight count) { return sum + static_cast<double>(count); }) /
            (items * rows);
        double counted = 0;
        double sets = items;
        double count = rows * share;
        for (std::size_t size = 1; size <= open && count >= static_cast<double>(min_count) && counted < 1e6; ++size) {
            const double longer = sets * static_cast<double>(open - size) / static_cast<double>(size + 1);
            counted += whole ? sets * static_cast<double>(width) : longer;
            sets = longer;
            count *= share;
        }
        return counted;
    }

    /// Takes the rows that are in `lists`, as they are or as bitmaps, whichever is cheaper to count pairs in. Lists
    /// that are not `whole` serve only goals that are not.
    void settle_lists(bool whole, std::size_t workers = 1) {
        const auto rows = static_cast<double>(lists.weights.size());
        const auto ones = static_cast<double>(lists.ones());
        const auto items = static_cast<double>(width);
        if (items * items * (rows / 64 + 4) < 6 * ones * ones / rows) {
            form = Form::bitmaps;
            bitmaps.assign(lists, width, workers);
        } else {
            form = Form::lists;
            lists.index(open, whole, workers);
        }
    }

    /// The greatest n for which the first n open items are frequent all together, or 1 if that is more. A tree
    /// looks only at the common items.
    [[nodiscard]] std::size_t frequent_run(Weight min_count) const {
        std::size_t run = 1;
        if (form == Form::tree) {
            return std::max(run, tree.frequent_run(listed().first(open)));
        }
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

/// The projection of the empty itemset: all rows, over all frequent items. It keeps `lists`, whatever its form.
[[nodiscard]] inline Projection project_all(const ItemOrder& order, ListTable lists, std::size_t workers) {
    const std::size_t width = order.size();
    Projection all{identity_order(width), order.counts(), width, width, Projection::Form::masks, std::move(lists)};
    const std::size_t rows = all.lists.weights.size();
    if (!all.suits_masks(rows, order.total(), all.guess_counted(order.total(), order.min_count(), false), {})) {
        all.settle_lists(true, workers);
        return all;
    }
    MaskTable::Row* const masks = all.masks.reset(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        masks[row] = {0, all.lists.weights[row]};
        for (const Id rank : all.lists.rows.row(row)) {
            masks[row].mask |= bit_at(rank);
        }
    }
    return all;
}

/// The same, from a tree, which it borrows.
[[nodiscard]] inline Projection project_all(const ItemsetTree& tree) {
    const std::size_t width = tree.order().size();
    Projection all{identity_order(width), tree.order().counts(), width, width, Projection::Form::tree};
    all.tree.assign(tree);
    return all;
}

}  // namespace catmotif::detail
