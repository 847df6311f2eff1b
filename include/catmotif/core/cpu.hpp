#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

/// Marks a kernel, and whatever it calls in its hot loop, to be compiled into each instruction set's copy.
/// What is not marked stays one portable copy, which keeps cold paths out of the build time.
#define CATMOTIF_KERNEL __attribute__((always_inline))

#ifdef __x86_64__
/// Marks a primitive that uses AVX2 intrinsics. It takes and returns no vector by value, since its caller is
/// portable until inlined.
#define CATMOTIF_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

namespace catmotif {

/// Which copy of the vector kernels runs. No result depends on it.
enum class InstructionSet : std::uint8_t {
    best,      ///< The fastest that this processor has.
    portable,  ///< What the compiler's flags allow: SSE2 or NEON in a plain build.
    avx2,      ///< AVX2, BMI2 and POPCNT; portable on a processor without them.
};

/// The instruction set that `wanted` gives on this processor: never `best`.
[[nodiscard]] inline InstructionSet resolve([[maybe_unused]] InstructionSet wanted = InstructionSet::best) noexcept {
#ifdef __x86_64__
    if (wanted != InstructionSet::portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        return InstructionSet::avx2;
    }
#endif
    return InstructionSet::portable;
}

namespace detail {

/// Tags that tell a kernel which copy it is, for overloading primitives and sizing vectors.
struct Portable {
    static constexpr int vector_bytes = 16;
};
struct Avx2 {
    static constexpr int vector_bytes = 32;
};

template <class Lane, int Bytes>
struct LanesOf {
    using Type [[gnu::vector_size(Bytes)]] = Lane;
};

/// The widest vector of `Lane` in an instruction set.
template <class Lane, class Set>
using Lanes = typename LanesOf<Lane, Set::vector_bytes>::Type;

template <std::invocable<Portable> Kernel>
[[gnu::noinline]] std::invoke_result_t<Kernel&, Portable> run_portable(Kernel& kernel) {
    return kernel(Portable{});
}

#ifdef __x86_64__
template <std::invocable<Avx2> Kernel>
[[gnu::noinline]] CATMOTIF_AVX2 std::invoke_result_t<Kernel&, Avx2> run_avx2(Kernel& kernel) {
    return kernel(Avx2{});
}
#endif

/// Runs `kernel(tag)`, a lambda marked CATMOTIF_KERNEL, as compiled for a resolved instruction set.
template <std::invocable<Portable> Kernel>
std::invoke_result_t<Kernel&, Portable> dispatch([[maybe_unused]] InstructionSet resolved, Kernel&& kernel) {
#ifdef __x86_64__
    if (resolved == InstructionSet::avx2) {
        return run_avx2(kernel);
    }
#endif
    return run_portable(kernel);
}

}  // namespace detail
}  // namespace catmotif
