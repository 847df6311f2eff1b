#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <string>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/function_ref.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace catmotif {

/// The most threads that a call may ask for.
inline constexpr int max_threads = 1024;

/// The number of workers that a `threads` option gives: all cores for 0, and 1 without OpenMP.
/// Throws ArgumentError outside [0, max_threads].
[[nodiscard]] inline std::size_t worker_count(int threads) {
    if (threads < 0 || threads > max_threads) {
        throw ArgumentError("threads must be from 1 to " + std::to_string(max_threads) + ", or 0 for all cores, not " +
                            std::to_string(threads));
    }
#ifdef _OPENMP
    return static_cast<std::size_t>(threads == 0 ? omp_get_max_threads() : threads);
#else
    return 1;
#endif
}

namespace detail {

/// Calls `task(index, worker)` for each index in [0, count), handing indexes out in rising order. `worker` is below
/// `workers` and names scratch space; worker 0 is the calling thread. Fewer workers than asked may run, so a task may
/// wait only for tasks before it. If tasks throw, no more start, and the exception of the lowest index is rethrown.
inline void parallel_for(std::size_t count, std::size_t workers, FunctionRef<void(std::size_t, std::size_t)> task) {
#ifdef _OPENMP
    if (workers > 1 && count > 1) {
        std::atomic<std::size_t> next{0};
        std::size_t failed = count;
        std::exception_ptr failure;
#pragma omp parallel num_threads(static_cast <int>(workers))
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                task(index, static_cast<std::size_t>(omp_get_thread_num()));
            } catch (...) {
                next = count;
#pragma omp critical(catmotif_failure)
                if (index < failed) {
                    failed = index;
                    failure = std::current_exception();
                }
            }
        }
        if (failure) {
            std::rethrow_exception(failure);
        }
        return;
    }
#else
    static_cast<void>(workers);
#endif
    for (std::size_t index = 0; index < count; ++index) {
        task(index, 0);
    }
}

/// Calls `task(begin, end, worker)` on consecutive blocks of `block` indexes that cover [0, count).
template <std::invocable<std::size_t, std::size_t, std::size_t> Task>
void parallel_blocks(std::size_t count, std::size_t block, std::size_t workers, Task&& task) {
    parallel_for(divide_up(count, block), workers, [&](std::size_t index, std::size_t worker) {
        task(index * block, std::min(count, (index + 1) * block), worker);
    });
}

}  // namespace detail
}  // namespace catmotif
