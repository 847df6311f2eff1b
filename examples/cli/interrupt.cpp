#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace catmotif::cli {
namespace {

std::atomic<int> deferred_signal{0};
std::atomic<std::int64_t> deferred_at_ms{0};

/// Ending by the signal, and not by a status, tells a shell to stop its script too.
void end_by_signal(int number) {
    if (number != 0) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

/// `timeout` signals a program and then its group, so a quick repeat is the same request.
void defer_signal(int number) {
    timespec now;  // Zeroing it needs an aligned stack, which QEMU 7 does not give a signal handler.
    ::clock_gettime(CLOCK_MONOTONIC, &now);
    const std::int64_t ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
    if (std::int64_t first = 0; !deferred_at_ms.compare_exchange_strong(first, ms) && ms - first > 1000) {
        end_by_signal(number);
    }
    deferred_signal = number;
}

}  // namespace

void defer_interrupts() {
    std::signal(SIGINT, defer_signal);
    std::signal(SIGTERM, defer_signal);
    if (std::signal(SIGHUP, defer_signal) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);  // As nohup asked.
    }
    std::atexit([] { end_by_signal(deferred_signal); });
}

bool interrupted() noexcept { return deferred_signal != 0; }

}  // namespace catmotif::cli
