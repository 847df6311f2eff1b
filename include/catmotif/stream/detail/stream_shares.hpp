#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <catmotif/stream/detail/histograms.hpp>

namespace catmotif::detail {

/// The lossy-counted histograms of the whole stream, for similarities that ask how common a value is.
class StreamShares {
public:
    /// The value's count as a share of the rows so far.
    [[nodiscard]] double share(ValueId value) const noexcept {
        return value < counts_.size() ? counts_[value] / to_double(rows_) : 0;
    }

    /// The entries, oldest first.
    [[nodiscard]] std::vector<Entry> entries() const {
        std::vector<Entry> all = held_;
        for (Entry& entry : all) {
            entry.count = static_cast<Weight>(counts_[entry.value]);
        }
        return all;
    }

    void add(Histograms& owner, std::span<const Handle> row) {
        counts_.resize(owner.values().id_limit());
        for (const Handle handle : row) {
            if (handle.value != 0 && ++counts_[handle.value] == 1) {
                enter(owner, {handle.value, 1, owner.rule().slack(rows_)});
            }
        }
        ++rows_;
    }

    /// Call it once the row is in its cluster, since it may free the row's values.
    void prune_if_due(Histograms& owner) {
        if (rows_ < next_pruning_) {
            return;
        }
        next_pruning_ = owner.rule().next_pruning(rows_);
        if (rows_ % owner.rule().width() != 0) {
            return;
        }
        const Weight limit = owner.rule().slack(rows_);
        std::erase_if(held_, [&](const Entry& entry) {
            if (!LossyRule::prunes(static_cast<Weight>(counts_[entry.value]), entry.slack, limit)) {
                return false;
            }
            counts_[entry.value] = 0;
            owner.values().release(entry.value);
            return true;
        });
    }

    void restore(Histograms& owner, Weight rows, std::span<const Entry> entries) {
        rows_ = rows;
        counts_.resize(rows == 0 ? 0 : owner.values().id_limit());
        for (const Entry& entry : entries) {
            enter(owner, entry);
        }
    }

private:
    void enter(Histograms& owner, const Entry& entry) {
        held_.push_back(entry);
        counts_[entry.value] = static_cast<double>(entry.count);
        owner.values().hold(entry.value);
    }

    Weight rows_ = 0;
    Weight next_pruning_ = 0;
    std::vector<double> counts_;  ///< By value. They are exact, since a stream has at most 2⁵³ rows.
    std::vector<Entry> held_;
};

}  // namespace catmotif::detail
