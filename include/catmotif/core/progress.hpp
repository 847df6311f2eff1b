#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include <catmotif/core/error.hpp>

namespace catmotif {

/// How far a stage of long work has come. `total` is 0 where it is not known.
struct Progress {
    std::string_view stage{};
    std::uint64_t done = 0;
    std::uint64_t total = 0;
};

/// Hears of progress, always on the thread that started the work. Returning false makes the work throw Cancelled.
using ProgressCallback = std::function<bool(const Progress&)>;

namespace detail {

/// Counts one stage's work from any worker. Only worker 0 calls back; the others learn of a cancellation here.
class ProgressMeter {
public:
    ProgressMeter(const ProgressCallback& callback, std::string_view stage, std::uint64_t total)
        : callback_(&callback), stage_(stage), total_(total) {
        advance(0);
    }

    /// Adds finished work. Throws Cancelled once the callback has returned false.
    void advance(std::uint64_t amount, std::size_t worker = 0) {
        if (!*callback_) {
            return;
        }
        const std::uint64_t done = done_.fetch_add(amount, std::memory_order_relaxed) + amount;
        if (worker == 0 && !cancelled_ && !(*callback_)({stage_, done, total_})) {
            cancelled_ = true;
        }
        if (cancelled_) {
            throw Cancelled();
        }
    }

private:
    const ProgressCallback* callback_;
    std::string_view stage_;
    std::uint64_t total_;
    std::atomic<std::uint64_t> done_{0};
    std::atomic<bool> cancelled_{false};
};

}  // namespace detail
}  // namespace catmotif
