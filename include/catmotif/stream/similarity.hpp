#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/core/cpu.hpp>
#include <catmotif/stream/detail/term_kernel.hpp>

namespace catmotif {

/// A similarity whose term is `weight(attribute, share)` × count / size, where count is the value's in the cluster,
/// size is the cluster's, and share is the value's part of the stream so far. Weights are from 0 to 10¹².
/// This form runs in the vector kernels; the built-in similarities have it.
template <class Policy>
concept WeightedSimilarity = requires(const Policy& policy, std::size_t attribute, double share) {
    { policy.weight(attribute, share) } -> std::convertible_to<double>;
};

/// A similarity whose term is any finite `term(count, size, share)`, for any count from 1 to the size. A value that
/// the cluster lacks adds nothing. Clusters are screened by a TermBound, which is found by trial if the term uses no
/// share. If it does, and declares none, every cluster is evaluated for every row.
template <class Policy>
concept TermSimilarity = requires(const Policy& policy, double count, double size, double share) {
    { policy.term(count, size, share) } -> std::convertible_to<double>;
};

/// A promise that no term exceeds `most`, nor `most` × count / size + `excess`. The tighter it is, the fewer clusters
/// need their terms worked out.
struct TermBound {
    double most = 0;
    double excess = 0;
};

namespace detail {

/// Whether a term keeps to a bound, but for rounding, where `support` is count / size.
[[nodiscard]] inline bool allows(const TermBound& bound, double term, double support) noexcept {
    return term <= std::min(bound.most, bound.most * support + bound.excess) + 1e-10 * bound.most;
}

}  // namespace detail

/// A row's similarity to a cluster, as a sum of one term for each attribute. It may also declare:
/// - `name`, which a model stores and loading checks;
/// - `static constexpr bool uses_share = false`, which saves counting the stream; every share is then 0;
/// - `bound`, a TermBound for its `term`. A term that is seen to exceed it gets an ArgumentError.
template <class Policy>
concept Similarity = (WeightedSimilarity<Policy> || TermSimilarity<Policy>)&&std::move_constructible<Policy>;

/// The share of the cluster's rows that have the value (He, Xu and Deng).
struct SupportSimilarity {
    static constexpr std::string_view name = "support";
    static constexpr bool uses_share = false;
    [[nodiscard]] static double weight(std::size_t /*attribute*/, double /*share*/) noexcept { return 1; }
};

/// Support weighted by 1 − share², so that a value which nearly every row has says little.
struct RareValueSimilarity {
    static constexpr std::string_view name = "rare-value";
    [[nodiscard]] static double weight(std::size_t /*attribute*/, double share) noexcept {
        return (1 - share) * (1 + share);  // No processor fuses this form into a multiply-add.
    }
};

/// Any similarity, for a choice made at run time. Copies share the policy.
class AnySimilarity {
public:
    AnySimilarity() : AnySimilarity(SupportSimilarity{}) {}

    template <Similarity Policy>
    AnySimilarity(Policy policy) {
        if constexpr (requires { std::string(policy.name); }) {
            name_ = policy.name;
        }
        if constexpr (requires { Policy::uses_share; }) {
            uses_share_ = Policy::uses_share;
        }
        if constexpr (WeightedSimilarity<Policy>) {
            weigh_ = &weigh_with<Policy>;
        } else {
            term_ = &term_with<Policy>;
            add_narrow_ = &add_terms_with<Policy, std::int32_t>;
            add_wide_ = &add_terms_with<Policy, double>;
            if constexpr (requires { policy.bound; }) {
                bound_ = policy.bound;
            }
        }
        policy_ = std::make_shared<const Policy>(std::move(policy));
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool uses_share() const noexcept { return uses_share_; }
    [[nodiscard]] bool is_weighted() const noexcept { return weigh_ != nullptr; }
    [[nodiscard]] const std::optional<TermBound>& bound() const noexcept { return bound_; }

    /// For a weighted similarity: replaces each attribute's share with its weight.
    void weigh(std::span<double> shares) const { weigh_(policy_.get(), shares); }

    /// For any other: one term, and the terms of a value's counts in many clusters.
    [[nodiscard]] double one_term(double count, double size, double share) const {
        return term_(policy_.get(), count, size, share);
    }
    void add_terms(InstructionSet set, const detail::TermJob& job, const std::int32_t* counts) const {
        add_narrow_(policy_.get(), set, job, counts);
    }
    void add_terms(InstructionSet set, const detail::TermJob& job, const double* counts) const {
        add_wide_(policy_.get(), set, job, counts);
    }

private:
    template <class Policy>
    static void weigh_with(const void* policy, std::span<double> shares) {
        for (std::size_t attribute = 0; attribute < shares.size(); ++attribute) {
            shares[attribute] = static_cast<const Policy*>(policy)->weight(attribute, shares[attribute]);
        }
    }

    template <class Policy>
    static double term_with(const void* policy, double count, double size, double share) {
        return static_cast<const Policy*>(policy)->term(count, size, share);
    }

    template <class Policy, class Cell>
    static void add_terms_with(const void* policy, InstructionSet resolved, const detail::TermJob& job,
                               const Cell* counts) {
        detail::dispatch(resolved, [&](auto set) CATMOTIF_KERNEL {
            detail::add_terms(*static_cast<const Policy*>(policy), job, counts, set);
        });
    }

    std::shared_ptr<const void> policy_;
    std::string name_ = "custom";
    bool uses_share_ = true;
    void (*weigh_)(const void*, std::span<double>) = nullptr;
    double (*term_)(const void*, double, double, double) = nullptr;
    void (*add_narrow_)(const void*, InstructionSet, const detail::TermJob&, const std::int32_t*) = nullptr;
    void (*add_wide_)(const void*, InstructionSet, const detail::TermJob&, const double*) = nullptr;
    std::optional<TermBound> bound_;
};

/// The built-in similarity called `name`, if there is one.
[[nodiscard]] inline std::optional<AnySimilarity> built_in_similarity(std::string_view name) {
    if (name == SupportSimilarity::name) {
        return SupportSimilarity{};
    }
    return name == RareValueSimilarity::name ? std::optional<AnySimilarity>(RareValueSimilarity{}) : std::nullopt;
}

}  // namespace catmotif
