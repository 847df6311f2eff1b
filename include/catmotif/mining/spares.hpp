#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace catmotif::detail {

/// Buffers that are used again, by any thread. A fresh one for each batch of results would go back to the system each
/// time, and cost more in page faults than the batch took to find.
template <class Buffer>
class Spares {
public:
    /// A buffer as it was last left. It must not outlive this.
    [[nodiscard]] std::shared_ptr<Buffer> borrow() {
        return {take(), [this](Buffer* used) {
                    const std::lock_guard lock(mutex_);
                    free_.push_back(used);
                }};
    }

    /// A buffer that holds a copy of `value`.
    template <class Value>
    [[nodiscard]] std::shared_ptr<const Buffer> copy_of(const Value& value) {
        const std::shared_ptr<Buffer> buffer = borrow();
        *buffer = value;
        return buffer;
    }

private:
    Buffer* take() {
        const std::lock_guard lock(mutex_);
        if (free_.empty()) {
            free_.reserve(all_.size() + 1);
            return all_.emplace_back(std::make_unique<Buffer>()).get();
        }
        Buffer* const buffer = free_.back();
        free_.pop_back();
        return buffer;
    }

    std::mutex mutex_;
    std::vector<std::unique_ptr<Buffer>> all_;
    std::vector<Buffer*> free_;
};

}  // namespace catmotif::detail
