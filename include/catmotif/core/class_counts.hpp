#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <catmotif/core/byte_coding.hpp>
#include <catmotif/core/checked.hpp>
#include <catmotif/core/dictionary.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif {

/// How many rows of each known class lie in each cluster: what classifies new rows, and measures a clustering.
class ClassCounts {
public:
    using Code = Dictionary::Code;

    struct Cell {
        Label cluster = 0;
        Code code = 0;  ///< The class, in `names()`.
        Weight rows = 0;
    };

    /// Counts `weight` rows, and returns their class's code. An empty name is an unknown class: it counts for nothing,
    /// and gives `Dictionary::absent`. Throws LimitError past 2⁶⁴ − 1 rows.
    Code add(Label cluster, std::string_view name, Weight weight = 1) {
        if (name.empty() || weight == 0) {
            return Dictionary::absent;
        }
        rows_ = detail::checked_add(rows_, weight, "the number of rows");
        const Code code = names_.add(name);
        class_rows_.resize(names_.size());
        class_rows_[code] += weight;
        if (cluster >= clusters_.size()) {
            clusters_.resize(std::size_t{cluster} + 1);
        }
        Tally& tally = clusters_[cluster];
        tally.rows += weight;
        const Weight count = cells_[key(cluster, code)] += weight;
        if (count > tally.most || (count == tally.most && code < tally.majority)) {
            agreeing_ += count - tally.most;
            tally.most = count;
            tally.majority = code;
        }
        return code;
    }

    /// Adds the counts of `other`, whose cluster i becomes `clusters[i]`.
    void merge(const ClassCounts& other, std::span<const Label> clusters) {
        if (clusters.size() < other.clusters_.size()) {
            throw ArgumentError("merging class counts needs a new number for each cluster");
        }
        for (const Cell& cell : other.cells()) {
            add(clusters[cell.cluster], other.names_[cell.code], cell.rows);
        }
    }

    [[nodiscard]] bool empty() const noexcept { return rows_ == 0; }
    /// One more than the highest cluster that has a count.
    [[nodiscard]] std::size_t cluster_limit() const noexcept { return clusters_.size(); }
    /// The classes, in order of first sight.
    [[nodiscard]] const Dictionary& names() const noexcept { return names_; }
    /// The rows of known class: in all, in a cluster, of a class, and in both.
    [[nodiscard]] Weight rows() const noexcept { return rows_; }
    [[nodiscard]] Weight cluster_rows(Label cluster) const noexcept { return tally(cluster).rows; }
    [[nodiscard]] Weight class_rows(Code code) const noexcept { return code < names_.size() ? class_rows_[code] : 0; }
    [[nodiscard]] Weight count(Label cluster, Code code) const {
        const auto found = cells_.find(key(cluster, code));
        return found == cells_.end() ? 0 : found->second;
    }

    /// The commonest class in a cluster, the first seen on a tie; empty if none of its rows has a class.
    [[nodiscard]] std::string_view majority(Label cluster) const noexcept {
        return tally(cluster).rows == 0 ? std::string_view() : names_[tally(cluster).majority];
    }

    /// The rows outside their cluster's majority class.
    [[nodiscard]] Weight misplaced() const noexcept { return rows_ - agreeing_; }
    /// The clustering error: those rows as a share of all. Purity is 1 less this.
    [[nodiscard]] double error() const noexcept {
        return empty() ? 0 : static_cast<double>(misplaced()) / static_cast<double>(rows_);
    }

    /// Every count above 0, by class and then by cluster.
    [[nodiscard]] std::vector<Cell> cells() const {
        std::vector<Cell> all;
        all.reserve(cells_.size());
        for (const auto& [pair, count] : cells_) {
            all.push_back({static_cast<Label>(pair), static_cast<Code>(pair >> 32U), count});
        }
        std::sort(all.begin(), all.end(), [](const Cell& a, const Cell& b) {
            return std::tie(a.code, a.cluster) < std::tie(b.code, b.cluster);
        });
        return all;
    }

    void write(detail::ByteWriter& out) const {
        out.texts(names_.names());
        out.number(cells_.size());
        for (const Cell& cell : cells()) {
            out.number(cell.cluster);
            out.number(cell.code);
            out.number(cell.rows);
        }
    }

    /// Reads a whole section, for a model of so many clusters. Throws ModelError.
    [[nodiscard]] static ClassCounts read(detail::ByteReader in, std::size_t clusters) {
        const Dictionary names = in.dictionary();
        ClassCounts counts;
        for (std::size_t left = in.count(3); left != 0; --left) {
            const auto cluster = static_cast<Label>(in.index(clusters));
            const auto code = static_cast<Code>(in.index(names.size()));
            counts.add(cluster, names[code], in.number(~counts.rows_));
        }
        in.finish();
        return counts;
    }

private:
    struct Tally {
        Weight rows = 0;
        Weight most = 0;
        Code majority = 0;
    };

    static std::uint64_t key(Label cluster, Code code) noexcept { return std::uint64_t{code} << 32U | cluster; }
    [[nodiscard]] Tally tally(Label cluster) const noexcept {
        return cluster < clusters_.size() ? clusters_[cluster] : Tally{};
    }

    Dictionary names_;
    std::vector<Weight> class_rows_;
    std::vector<Tally> clusters_;
    std::unordered_map<std::uint64_t, Weight> cells_;
    Weight rows_ = 0;
    Weight agreeing_ = 0;
};

}  // namespace catmotif
