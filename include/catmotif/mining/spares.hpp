#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace catmotif::detail {

/// Buffers that carry batches from the workers to the calling thread, and are used again. A fresh one for each batch
/// would go back to the system each time, and cost more in page faults than the batch took to find.
template <class Buffer>
class Spares {
public:
    /// A copy of `value`, which must not outlive this. Any thread may call it.
    template <class Value>
    [[nodiscard]] std::shared_ptr<const Buffer> copy_of(const Value& value) {
        std::shared_ptr<Buffer> buffer(take(), [this](Buffer* used) {
            const std::lock_guard lock(mutex_);
            free_.push_back(used);
        });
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
