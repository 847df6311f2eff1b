#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>

namespace catmotif::detail {

/// Tasks that make more tasks.
template <std::movable Task>
class WorkQueue {
public:
    /// Any worker may push.
    void push(Task task) {
        {
            const std::lock_guard lock(mutex_);
            tasks_.push_back(std::move(task));
        }
        changed_.notify_one();
    }

    /// Calls `work(task, worker)`, newest task first, until none is left or one throws.
    void drain(std::size_t workers, FunctionRef<void(Task&, std::size_t)> work) {
        parallel_for(workers, workers, [&](std::size_t /*index*/, std::size_t worker) {
            while (std::optional<Task> task = take()) {
                try {
                    work(*task, worker);
                } catch (...) {
                    finish(true);
                    throw;
                }
                finish(false);
            }
        });
    }

private:
    [[nodiscard]] std::optional<Task> take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return failed_ || !tasks_.empty() || running_ == 0; });
        if (failed_ || tasks_.empty()) {
            return std::nullopt;
        }
        ++running_;
        std::optional<Task> task(std::move(tasks_.back()));
        tasks_.pop_back();
        return task;
    }

    void finish(bool failed) {
        const std::lock_guard lock(mutex_);
        failed_ |= failed;
        if (--running_ == 0 || failed) {
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Task> tasks_;
    std::size_t running_ = 0;
    bool failed_ = false;
};

}  // namespace catmotif::detail
