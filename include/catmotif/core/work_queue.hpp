#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/team.hpp>

namespace catmotif::detail {

/// Tasks that make more tasks. To a task it is also a team: the task's own worker, and those that have nothing to do.
template <std::movable Task>
class WorkQueue final : public Team {
public:
    explicit WorkQueue(std::size_t workers) noexcept : Team(workers) {}

    /// Any worker may push.
    void push(Task task) {
        {
            const std::lock_guard lock(mutex_);
            tasks_.push_back(std::move(task));
        }
        changed_.notify_one();
    }

    /// Calls `work(task, worker)`, newest task first, until none is left or one throws.
    void drain(FunctionRef<void(Task&, std::size_t)> work) {
        parallel_for(Team::available(), Team::available(), [&](std::size_t /*index*/, std::size_t worker) {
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
    /// A task's loop, in which others may help.
    struct Loop {
        FunctionRef<void(std::size_t)> task;
        std::size_t parts = 0;
        std::size_t taken = 0;
        std::size_t done = 0;
        std::exception_ptr failure{};
    };

    [[nodiscard]] std::size_t available() const override {
        const std::lock_guard lock(mutex_);
        const std::size_t busy = running_ + tasks_.size();
        return busy < Team::available() ? Team::available() - busy + 1 : 1;
    }

    void run(std::size_t parts, FunctionRef<void(std::size_t)> task) const override {
        Loop loop{task, parts};
        std::unique_lock lock(mutex_);
        loops_.push_back(&loop);
        changed_.notify_all();
        while (loop.taken != parts) {
            do_part(loop, lock);
        }
        helped_.wait(lock, [&] { return loop.done == parts; });
        if (loop.failure) {
            std::rethrow_exception(loop.failure);
        }
    }

    void do_part(Loop& loop, std::unique_lock<std::mutex>& lock) const {
        const std::size_t part = loop.taken++;
        if (loop.taken == loop.parts) {
            std::erase(loops_, &loop);
        }
        lock.unlock();
        try {
            loop.task(part);
            lock.lock();
        } catch (...) {
            lock.lock();
            loop.failure = std::current_exception();
        }
        if (++loop.done == loop.parts) {
            helped_.notify_all();
        }
    }

    [[nodiscard]] std::optional<Task> take() {
        std::unique_lock lock(mutex_);
        while (!failed_ && tasks_.empty() && running_ != 0) {
            if (loops_.empty()) {
                changed_.wait(lock);
            } else {
                do_part(*loops_.back(), lock);
            }
        }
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

    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    mutable std::condition_variable helped_;
    mutable std::vector<Loop*> loops_;  ///< Those with parts that nobody has taken.
    std::vector<Task> tasks_;
    std::size_t running_ = 0;
    bool failed_ = false;
};

}  // namespace catmotif::detail
