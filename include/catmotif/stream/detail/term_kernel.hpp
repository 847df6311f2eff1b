#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/cpu.hpp>

namespace catmotif::detail {

/// Terms are worked out for so many clusters at a time.
inline constexpr std::size_t term_block = 8;

[[nodiscard]] constexpr std::size_t padded_for_terms(std::size_t clusters) noexcept {
    return divide_up(clusters, term_block) * term_block;
}

/// One value in some clusters, a multiple of `term_block`.
struct TermJob {
    std::size_t clusters = 0;
    const double* sizes = nullptr;
    const double* floors = nullptr;  ///< The least count that has a term, which is at least 1.
    double share = 0;
    double* sums = nullptr;  ///< Each cluster's term is added here.
};

/// The policy's term has a loop to itself, of fixed length and over local arrays, which compilers vectorize at -O2.
template <class Policy, class Cell, class Set>
CATMOTIF_KERNEL inline void add_terms(const Policy& policy, const TermJob job, const Cell* cells, Set /*set*/) {
    constexpr std::size_t width = Set::vector_bytes / sizeof(double);
    using Doubles = Lanes<double, Set>;
    for (std::size_t first = 0; first < job.clusters; first += term_block) {
        std::array<double, term_block> terms;
        for (std::size_t i = 0; i < term_block; ++i) {
            terms[i] = cells[first + i];
        }
        std::array<decltype(Doubles{} < Doubles{}), term_block / width> counted;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < term_block; i += width) {
            Doubles counts;
            Doubles floors;
            std::memcpy(&counts, &terms[i], sizeof counts);
            std::memcpy(&floors, job.floors + first + i, sizeof floors);
            counted[i / width] = counts >= floors;
            const Doubles asked = counts > floors ? counts : floors;
            std::memcpy(&terms[i], &asked, sizeof asked);
        }
        for (std::size_t i = 0; i < term_block; ++i) {
            terms[i] = policy.term(terms[i], job.sizes[first + i], job.share);
        }
#pragma GCC unroll 4
        for (std::size_t i = 0; i < term_block; i += width) {
            typename decltype(counted)::value_type bits;
            Doubles sums;
            std::memcpy(&bits, &terms[i], sizeof bits);
            std::memcpy(&sums, job.sums + first + i, sizeof sums);
            sums += reinterpret_cast<Doubles>(bits & counted[i / width]);
            std::memcpy(job.sums + first + i, &sums, sizeof sums);
        }
    }
}

}  // namespace catmotif::detail
