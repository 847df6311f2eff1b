#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/decompose/hierarchy.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/matrix/to_eigen.hpp>

namespace catmotif {

/// How closely the patterns fit the rows.
struct Fit {
    /// No row is farther than this from its pattern.
    double radius = 0;
    /// The cells in which a row differs from its pattern, each counted by the row's weight.
    std::uint64_t errors = 0;

    bool operator==(const Fit&) const = default;
};

/// A ≈ XYᵀ: each row of A belongs to exactly one pattern. Patterns are distinct, and numbered from the heaviest down.
template <IndexType Index = std::uint32_t>
class Decomposition {
public:
    Decomposition() = default;

    /// From its parts. Throws ArgumentError if they disagree on the number of patterns.
    Decomposition(SparseMatrix<Index> patterns, std::vector<Label> labels, Hierarchy hierarchy, Fit fit)
        : patterns_(std::move(patterns)), labels_(std::move(labels)), hierarchy_(std::move(hierarchy)), fit_(fit) {
        bool agree = hierarchy_.leaves() == size();
        for (const Label label : labels_) {
            agree &= label < size();
        }
        if (!agree) {
            throw ArgumentError("the labels and the hierarchy of a decomposition must number its patterns");
        }
    }

    /// The number of patterns.
    [[nodiscard]] std::size_t size() const noexcept { return patterns_.rows(); }
    /// Yᵀ: one row for each pattern, over the columns of A, weighted by the rows that it stands for.
    [[nodiscard]] const SparseMatrix<Index>& patterns() const noexcept { return patterns_; }
    /// The pattern of each row of A.
    [[nodiscard]] std::span<const Label> labels() const noexcept { return labels_; }
    [[nodiscard]] const Hierarchy& hierarchy() const noexcept { return hierarchy_; }
    [[nodiscard]] double radius() const noexcept { return fit_.radius; }
    [[nodiscard]] std::uint64_t errors() const noexcept { return fit_.errors; }
    /// Ones in the patterns plus errors: the measure of quality beside the number of patterns.
    [[nodiscard]] std::uint64_t stored_size() const noexcept { return patterns_.ones() + fit_.errors; }

    /// X, rows by patterns, with a single 1 in each row.
    template <EigenScalar Scalar>
    [[nodiscard]] EigenColumns<Scalar> presence() const {
        std::vector<std::size_t> offsets(labels_.size() + 1);
        std::iota(offsets.begin(), offsets.end(), std::size_t{0});
        return to_eigen<Scalar>(SparseView<Label>(size(), offsets, labels_));
    }

    /// Y, columns by patterns.
    template <EigenScalar Scalar>
    [[nodiscard]] EigenColumns<Scalar> pattern_matrix() const {
        return to_eigen<Scalar>(patterns_).transpose();
    }

    bool operator==(const Decomposition&) const = default;

private:
    SparseMatrix<Index> patterns_;
    std::vector<Label> labels_;
    Hierarchy hierarchy_;
    Fit fit_;
};

}  // namespace catmotif
