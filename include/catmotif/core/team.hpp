#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>

namespace catmotif::detail {

/// Threads that share a pass over memory, one stretch each. How many stretches there are depends on the threads at
/// hand, so no result may depend on it.
class Team {
public:
    /// A pass over fewer items is over before another thread has joined it.
    static constexpr std::size_t least_work = 32768;

    explicit Team(std::size_t workers = 1) noexcept : workers_(workers) {}
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    virtual ~Team() = default;

    /// The number of parts that `work` is worth, where each part also costs a table of `table` entries.
    [[nodiscard]] std::size_t parts(std::size_t work, std::size_t table = 0) const {
        return work / 2 < least_work + table ? 1 : std::min(available(), work / (least_work + table));
    }

    /// Calls `task(begin, end, part)` on each of `parts` stretches that cover [0, count) in order.
    template <std::invocable<std::size_t, std::size_t, std::size_t> Task>
    void in_parts(std::size_t count, std::size_t parts, const Task& task) const {
        const auto stretch = [&](std::size_t part) { task(count * part / parts, count * (part + 1) / parts, part); };
        if (parts == 1) {
            stretch(0);
        } else {
            run(parts, stretch);
        }
    }

    /// Calls `task(index)`, which is brief, for each index in [0, count).
    template <std::invocable<std::size_t> Task>
    void for_each(std::size_t count, const Task& task) const {
        in_parts(count, parts(count), [&](std::size_t begin, std::size_t end, std::size_t /*part*/) {
            for (std::size_t index = begin; index < end; ++index) {
                task(index);
            }
        });
    }

protected:
    [[nodiscard]] virtual std::size_t available() const { return workers_; }

    virtual void run(std::size_t parts, FunctionRef<void(std::size_t)> task) const {
        parallel_for(parts, workers_, [&](std::size_t part, std::size_t /*worker*/) { task(part); });
    }

private:
    std::size_t workers_;
};

/// Those of `workers` that a job is worth, if it reads about `work` items. A small job thus starts no thread.
[[nodiscard]] constexpr std::size_t workers_for(std::size_t work, std::size_t workers) noexcept {
    return work < Team::least_work ? 1 : workers;
}

}  // namespace catmotif::detail
