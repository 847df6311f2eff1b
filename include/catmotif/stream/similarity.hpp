#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/core/cpu.hpp>

namespace catmotif {

/// A similarity whose term is `weight(attribute, share)` × count / size, where count is the value's in the cluster,
/// size is the cluster's, and share is the value's part of the stream so far. Weights are from 0 to 10¹².
/// This form runs in the vector kernels; the built-in similarities have it.
template <class Policy>
concept WeightedSimilarity = requires(const Policy& policy, std::size_t attribute, double share) {
    { policy.weight(attribute, share) } -> std::convertible_to<double>;
};

/// A similarity whose term is any finite `term(count, size, share)`, for a count of at least 1. A value that the
/// cluster lacks adds nothing. Every cluster is evaluated for every row.
template <class Policy>
concept TermSimilarity = requires(const Policy& policy, double count, double size, double share) {
    { policy.term(count, size, share) } -> std::convertible_to<double>;
};

/// A row's similarity to a cluster, as a sum of one term for each attribute. It may also declare:
/// - `name`, which a model stores and loading checks;
/// - `static constexpr bool uses_share = false`, which saves counting the stream; every share is then 0.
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
    /// Terms are worked out for so many clusters at a time.
    static constexpr std::size_t block = 16;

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
            add_terms_ = &add_terms_with<Policy>;
        }
        policy_ = std::make_shared<const Policy>(std::move(policy));
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool uses_share() const noexcept { return uses_share_; }
    [[nodiscard]] bool is_weighted() const noexcept { return weigh_ != nullptr; }

    /// For a weighted similarity: replaces each attribute's share with its weight.
    void weigh(std::span<double> shares) const { weigh_(policy_.get(), shares); }

    /// One attribute's counts in some clusters, a multiple of `block`, and those clusters' sizes.
    struct Terms {
        std::span<const double> counts{};
        const double* sizes = nullptr;
        double share = 0;
    };

    /// For any other: adds each cluster's term to its sum.
    void add_terms(InstructionSet set, const Terms& terms, double* sums) const {
        add_terms_(policy_.get(), set, terms, sums);
    }

private:
    template <class Policy>
    static void weigh_with(const void* policy, std::span<double> shares) {
        for (std::size_t attribute = 0; attribute < shares.size(); ++attribute) {
            shares[attribute] = static_cast<const Policy*>(policy)->weight(attribute, shares[attribute]);
        }
    }

    /// Loops of fixed length over local arrays are those that compilers vectorize at -O2.
    template <class Policy>
    static void add_terms_with(const void* erased, InstructionSet set, const Terms& terms, double* sums) {
        const auto& policy = *static_cast<const Policy*>(erased);
        detail::dispatch(set, [&](auto /*set*/) CATMOTIF_KERNEL {
            for (std::size_t first = 0; first < terms.counts.size(); first += block) {
                const double* counts = &terms.counts[first];
                std::array<double, block> values;
                for (std::size_t i = 0; i < block; ++i) {
                    values[i] = counts[i] == 0 ? 1 : counts[i];
                }
                for (std::size_t i = 0; i < block; ++i) {
                    values[i] = policy.term(values[i], terms.sizes[first + i], terms.share);
                }
                for (std::size_t i = 0; i < block; ++i) {
                    const double value = values[i];
                    values[i] = counts[i] == 0 ? 0 : value;
                }
                for (std::size_t i = 0; i < block; ++i) {
                    sums[first + i] += values[i];
                }
            }
        });
    }

    std::shared_ptr<const void> policy_;
    std::string name_ = "custom";
    bool uses_share_ = true;
    void (*weigh_)(const void*, std::span<double>) = nullptr;
    void (*add_terms_)(const void*, InstructionSet, const Terms&, double*) = nullptr;
};

/// The built-in similarity called `name`, if there is one.
[[nodiscard]] inline std::optional<AnySimilarity> built_in_similarity(std::string_view name) {
    if (name == SupportSimilarity::name) {
        return SupportSimilarity{};
    }
    return name == RareValueSimilarity::name ? std::optional<AnySimilarity>(RareValueSimilarity{}) : std::nullopt;
}

}  // namespace catmotif
