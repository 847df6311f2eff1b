#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <catmotif/core/types.hpp>
#include <catmotif/stream/detail/line_vector.hpp>
#include <catmotif/stream/detail/share_bounds.hpp>
#include <catmotif/stream/detail/value_table.hpp>

namespace catmotif::detail {

/// A cluster's place in each row of the count table.
using Lane = std::uint32_t;

/// The count of each value in each lane. A value that many lanes hold has a dense row, so that a row's similarities to
/// all clusters are one vector addition for each attribute. Any other has postings, which keeps memory linear.
/// Dense cells are 32-bit integers until `widen` makes them doubles; both are exact.
class CountTable {
public:
    struct Posting {
        Lane lane = 0;
        Weight count = 0;
    };

    /// Rows are a multiple of this long.
    static constexpr std::size_t line = 16;

    /// The length of a dense row. The first row is all zeros, and the second holds each lane's floor.
    [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
    [[nodiscard]] bool is_wide() const noexcept { return !wide_.empty(); }
    [[nodiscard]] const std::int32_t* narrow_cells() const noexcept { return narrow_.data(); }
    [[nodiscard]] const double* wide_cells() const noexcept { return wide_.data(); }
    [[nodiscard]] std::int32_t* narrow_cells() noexcept { return narrow_.data(); }
    /// The caller renews a lane's bounds once it is filled, whenever they run out, and after `grow`.
    [[nodiscard]] const ShareBounds& bounds() const noexcept { return bounds_; }
    [[nodiscard]] ShareBounds& bounds() noexcept { return bounds_; }

    /// The lanes that hold a value without a dense row, in order.
    [[nodiscard]] std::span<const Posting> postings(ValueId value) const noexcept {
        return value < columns_.size() ? std::span(columns_[value].postings) : std::span<const Posting>();
    }

    [[nodiscard]] Weight count(Handle handle, Lane lane) const noexcept {
        if (handle.offset != 0) {
            return cell(std::size_t{handle.offset} + lane);
        }
        const std::span<const Posting> held = postings(handle.value);
        const auto found = place(held, lane);
        return found != held.end() && found->lane == lane ? found->count : 0;
    }

    /// The least count that adds to a lane's similarity.
    [[nodiscard]] Weight floor(Lane lane) const noexcept { return cell(stride_ + lane); }
    void set_floor(Lane lane, Weight least) noexcept { set_cell(stride_ + lane, least); }

    /// Adds to a count, and returns whether it was 0.
    bool add(ValueTable& values, ValueId value, Lane lane, Weight amount) {
        if (value >= columns_.size()) {
            columns_.resize(values.id_limit());
        }
        Column& column = columns_[value];
        if (const std::size_t offset = values.offset(value); offset != 0) {
            const Weight before = cell(offset + lane);
            set_cell(offset + lane, before + amount);
            column.holders += before == 0 ? 1 : 0;
            return before == 0;
        }
        const auto found = place(column.postings, lane);
        const bool is_new = found == column.postings.end() || found->lane != lane;
        if (is_new) {
            column.postings.insert(found, {lane, amount});
            ++column.holders;
        } else {
            found->count += amount;
        }
        if ((column.holders > 1 || !is_new) && earns_row(column)) {
            make_dense(values, value);
        }
        return is_new;
    }

    /// Notes that a kernel raised a dense count from 0.
    void add_holder(ValueId value) noexcept { ++columns_[value].holders; }

    /// Deletes a count above 0.
    void erase(ValueTable& values, ValueId value, Lane lane) {
        Column& column = columns_[value];
        --column.holders;
        const std::uint32_t offset = values.offset(value);
        if (offset == 0) {
            column.postings.erase(place(column.postings, lane));
            return;
        }
        set_count(offset, lane, 0);
        if (column.holders == 0) {
            free_rows_.push_back(offset);
            values.set_offset(value, 0);
        }
    }

    /// Makes room for more lanes. Every handle's offset changes.
    void grow(ValueTable& values) {
        CountTable grown;
        // Bounds are read 32 at a time. An odd multiple of that spreads a lane's cells over the cache's sets.
        grown.stride_ = stride_ < 64 ? 2 * stride_ : (stride_ * 3 / 2 / 32 | 1U) * 32;
        grown.bounds_ = ShareBounds(grown.stride_);
        grown.narrow_.resize(2 * grown.stride_);
        if (is_wide()) {
            grown.widen();
        }
        for (Lane lane = 0; lane < stride_; ++lane) {
            grown.set_floor(lane, floor(lane));
        }
        grown.columns_ = std::move(columns_);
        for (ValueId value = 0; value < grown.columns_.size(); ++value) {
            if (const std::size_t offset = values.offset(value); offset != 0) {
                for (Lane lane = 0; lane < stride_; ++lane) {
                    if (const Weight count = cell(offset + lane); count != 0) {
                        grown.columns_[value].postings.push_back({lane, count});
                    }
                }
                values.set_offset(value, 0);
                if (grown.earns_row(grown.columns_[value])) {
                    grown.make_dense(values, value);
                }
            }
        }
        *this = std::move(grown);
    }

    void widen() {
        wide_.assign(narrow_.begin(), narrow_.end());
        narrow_ = LineVector<std::int32_t>();
    }

private:
    /// Up to so many cells, any value that is seen twice gets a row.
    static constexpr std::size_t free_cells = std::size_t{1} << 18U;

    struct Column {
        std::vector<Posting> postings;
        std::uint32_t holders = 0;
    };

    template <class Postings>
    static auto place(Postings& postings, Lane lane) noexcept -> decltype(postings.begin()) {
        return std::partition_point(postings.begin(), postings.end(), [&](const Posting& p) { return p.lane < lane; });
    }

    [[nodiscard]] std::size_t cells() const noexcept { return narrow_.size() + wide_.size(); }
    [[nodiscard]] Weight cell(std::size_t at) const noexcept {
        return static_cast<Weight>(is_wide() ? static_cast<std::int64_t>(wide_[at]) : narrow_[at]);
    }
    void set_cell(std::size_t at, Weight count) noexcept {
        if (is_wide()) {
            wide_[at] = to_double(count);
        } else {
            narrow_[at] = static_cast<std::int32_t>(count);
        }
    }

    void set_count(std::size_t offset, Lane lane, Weight count) noexcept {
        set_cell(offset + lane, count);
        if (!bounds_.empty()) {
            bounds_.set(offset, lane, count);
        }
    }

    [[nodiscard]] bool earns_row(const Column& column) const noexcept {
        const std::size_t used = cells() + stride_ - free_rows_.size() * stride_;
        return used <= free_cells ||
               (column.holders * line >= stride_ && used <= std::numeric_limits<std::uint32_t>::max());
    }

    void make_dense(ValueTable& values, ValueId value) {
        if (free_rows_.empty()) {
            const std::size_t end = cells();
            is_wide() ? wide_.resize(end + stride_) : narrow_.resize(end + stride_);
            bounds_.add_row();
            free_rows_.push_back(static_cast<std::uint32_t>(end));
        }
        const std::uint32_t offset = free_rows_.back();
        free_rows_.pop_back();
        for (const Posting& posting : std::exchange(columns_[value].postings, {})) {
            set_count(offset, posting.lane, posting.count);
        }
        values.set_offset(value, offset);
    }

    std::size_t stride_ = line;
    LineVector<std::int32_t> narrow_ = LineVector<std::int32_t>(2 * line);
    LineVector<double> wide_;
    ShareBounds bounds_;
    std::vector<std::uint32_t> free_rows_;
    std::vector<Column> columns_;
};

}  // namespace catmotif::detail
