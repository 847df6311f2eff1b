#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <tuple>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/decompose/distance.hpp>
#include <catmotif/matrix/column_codes.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>

// The order of rows and columns that shows the patterns. A picture has room for a few hundred bands, so the heaviest
// patterns get one each, like beside like, and every other pattern joins the band that it most resembles.

namespace catmotif::detail {

/// The heaviest patterns, indexed by column.
class BandPatterns {
public:
    explicit BandPatterns(const SparseMatrix<>& patterns)
        : patterns_(&patterns),
          // Comparing a pattern with the bands can cost its ones times their number.
          size_(std::min(patterns.rows(),
                         std::clamp<std::size_t>((std::size_t{1} << 26U) / (patterns.ones() + 1), 16, 256))),
          codes_(patterns.columns(), patterns.offsets()[size_]) {
        std::vector<Id> coded;
        std::vector<Id> owners;
        for (Id band = 0; band < size_; ++band) {
            for (const Id column : patterns.row(band)) {
                coded.push_back(codes_.add(column));
                owners.push_back(band);
            }
        }
        holders_ = positions_by_label(coded, coded.size());
        for (Id& holder : holders_.ids) {
            holder = owners[holder];
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// Of the bands that `allowed` passes, the nearest to `pattern` and its distance; `no_id` if none shares a column.
    template <std::predicate<Id> Allowed>
    [[nodiscard]] std::pair<double, Id> nearest(Id pattern, Allowed allowed) {
        const std::span<const Id> row = patterns_->row(pattern);
        for (const Id column : row) {
            if (const Id code = codes_.find(column); code != no_id) {
                for (const Id band : holders_.row(code)) {
                    if (overlaps_[band]++ == 0) {
                        met_.push_back(band);
                    }
                }
            }
        }
        std::pair<double, Id> best{1, no_id};
        for (const Id band : met_) {
            const std::size_t overlap = std::exchange(overlaps_[band], 0);
            if (allowed(band)) {
                best = std::min(best, {JaccardDistance{}(row.size(), patterns_->row(band).size(), overlap), band});
            }
        }
        met_.clear();
        return best;
    }

private:
    const SparseMatrix<>* patterns_;
    std::size_t size_;
    ColumnCodes<Id> codes_;
    RowList holders_;
    std::vector<Id> overlaps_ = std::vector<Id>(size_);
    std::vector<Id> met_;
};

/// The bands from the top. A chain starts at the heaviest one left, and grows at whichever end has the nearer
/// neighbour.
[[nodiscard]] inline std::vector<Id> chain_bands(BandPatterns& bands) {
    constexpr double unlike = 0.96;
    std::vector<Id> order;
    std::vector<bool> placed(bands.size());
    const auto is_free = [&](Id band) { return !placed[band]; };
    for (Id start = 0; start < bands.size(); ++start) {
        std::deque<Id> chain;
        std::pair<double, Id> front{1, no_id};
        std::pair<double, Id> back{placed[start] ? 1 : 0, start};
        while (std::min(front.first, back.first) < unlike) {
            placed[front.first < back.first ? chain.emplace_front(front.second) : chain.emplace_back(back.second)] =
                true;
            front = bands.nearest(chain.front(), is_free);
            back = bands.nearest(chain.back(), is_free);
        }
        order.insert(order.end(), chain.begin(), chain.end());
    }
    return order;
}

/// The band of each pattern, numbered from the top. Those that are like no band share a last one.
[[nodiscard]] inline std::vector<Id> pattern_bands(const SparseMatrix<>& patterns) {
    BandPatterns bands(patterns);
    std::vector<Id> places = inverse_order(chain_bands(bands));
    for (auto pattern = static_cast<Id>(bands.size()); pattern < patterns.rows(); ++pattern) {
        const Id band = bands.nearest(pattern, [](Id) { return true; }).second;
        places.push_back(band == no_id ? static_cast<Id>(bands.size()) : places[band]);
    }
    return places;
}

/// The columns from the left: by the band that each marks best, and then by the mean place of its ones.
/// `order` lists the rows band by band.
[[nodiscard]] inline std::vector<Id> order_columns(const WeightedRows& rows, std::span<const Id> order,
                                                   std::span<const Id> band_of_row) {
    struct Column {
        Uint128 moment = 0;
        Weight total = 0;
        Weight in_band = 0;
        double score = 0;
        Id band = 0;
    };
    std::vector<Column> columns(rows.columns);
    std::vector<Id> met;
    for (std::size_t at = 0; at < order.size();) {
        const Id band = band_of_row[order[at]];
        Weight weight = 0;
        for (; at < order.size() && band_of_row[order[at]] == band; ++at) {
            weight += rows.weights[order[at]];
            for (const Id column : rows.list.row(order[at])) {
                if (columns[column].in_band == 0) {
                    met.push_back(column);
                }
                columns[column].in_band += rows.weights[order[at]];
            }
        }
        for (const Id id : met) {
            Column& column = columns[id];
            const Weight count = std::exchange(column.in_band, 0);
            column.total += count;
            column.moment += Uint128{count} * band;
            const double score =
                static_cast<double>(count) * (static_cast<double>(count) / static_cast<double>(weight));
            if (score > column.score) {
                column.score = score;
                column.band = band;
            }
        }
        met.clear();
    }
    std::vector<std::uint64_t> keys;
    keys.reserve(columns.size());
    for (const Column& column : columns) {
        keys.push_back(std::uint64_t{column.band} << 24U |
                       static_cast<std::uint64_t>((column.moment << 14U) / column.total));
    }
    return order_by(keys, Direction::rising);
}

}  // namespace catmotif::detail
