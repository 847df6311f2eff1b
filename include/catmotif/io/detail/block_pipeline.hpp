#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/io/detail/block_reader.hpp>

namespace catmotif::detail {

/// Parses blocks on all workers, and delivers them in order on the calling thread, which parses when it has nothing
/// to deliver. A block and what is made of it stay in one of a few slots until then, so memory is bounded.
class BlockPipeline {
public:
    using Parse = FunctionRef<void(TextBlock& block, std::size_t slot, std::size_t worker)>;
    using Deliver = FunctionRef<void(std::size_t slot)>;

    BlockPipeline(BlockReader& reader, const ReadOptions& options, std::size_t most_workers)
        : reader_(&reader),
          meter_(options.progress, "reading", reader.size()),
          size_(reader.size()),
          bytes_(reader.offset()),
          workers_(std::min(worker_count(options.threads), reader.ended() ? 1 : most_workers)),
          slots_(workers_ == 1 ? 1 : 2 * workers_ + 2) {}

    [[nodiscard]] std::size_t workers() const noexcept { return workers_; }
    [[nodiscard]] std::size_t slots() const noexcept { return slots_.size(); }

    /// The share of the source that ends with the block being delivered, or 0 if its size is not known.
    [[nodiscard]] double share() const noexcept {
        return size_ == 0 ? 0 : static_cast<double>(std::min(bytes_, size_)) / static_cast<double>(size_);
    }

    /// If `parse` throws, what it made of its block so far is delivered, and then the error is thrown.
    void run(Parse parse, Deliver deliver) {
        parallel_for(workers_, workers_, [&](std::size_t /*index*/, std::size_t worker) {
            try {
                work(worker, parse, deliver);
            } catch (...) {
                const std::lock_guard lock(mutex_);
                ended_ = stopped_ = true;
                changed_.notify_all();
                throw;
            }
        });
        work(0, parse, deliver);  // The others may have read everything before this thread took a task.
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Slot {
        TextBlock block;
        std::exception_ptr failure;
        bool parsed = false;
        bool done = false;
    };

    void work(std::size_t worker, Parse parse, Deliver deliver) {
        constexpr std::chrono::milliseconds patience(50);
        const bool delivers = worker == 0;
        Lock lock(mutex_);
        while (!stopped_ && (!ended_ || (delivers && delivered_ < claimed_))) {
            bool idle = false;
            if (delivers && slots_[delivered_ % slots()].done) {
                deliver_next(lock, deliver);
            } else if (!ended_ && !reading_ && claimed_ - delivered_ < slots() &&
                       (!delivers || claimed_ == delivered_ || reader_->ready())) {
                idle = !read_and_parse(lock, worker, parse);
            } else {
                idle = changed_.wait_for(lock, patience) == std::cv_status::timeout;
            }
            if (idle && delivers) {
                lock.unlock();
                meter_.advance(0);
                lock.lock();
            }
        }
    }

    void deliver_next(Lock& lock, Deliver deliver) {
        const std::size_t index = delivered_ % slots();
        Slot& slot = slots_[index];
        lock.unlock();
        if (slot.parsed) {
            bytes_ += slot.block.size;
            deliver(index);
        }
        if (slot.failure) {
            std::rethrow_exception(slot.failure);
        }
        meter_.advance(slot.block.size);
        lock.lock();
        slot.done = false;
        ++delivered_;
        changed_.notify_all();
    }

    /// False if no block came.
    bool read_and_parse(Lock& lock, std::size_t worker, Parse parse) {
        const std::size_t index = claimed_ % slots();
        Slot& slot = slots_[index];
        const auto unlocked = [&](FunctionRef<void()> step) {
            lock.unlock();
            try {
                step();
            } catch (...) {
                slot.failure = std::current_exception();
            }
            lock.lock();
            changed_.notify_all();
        };
        reading_ = true;
        BlockReader::Status status = BlockReader::Status::end;
        unlocked([&] { status = reader_->next(slot.block); });
        reading_ = false;
        ended_ = ended_ || status == BlockReader::Status::end;
        slot.parsed = status == BlockReader::Status::block;
        if (!slot.parsed && !slot.failure) {
            return false;
        }
        ++claimed_;
        if (slot.parsed) {
            unlocked([&] { parse(slot.block, index, worker); });
        }
        return slot.done = true;
    }

    BlockReader* reader_;
    ProgressMeter meter_;
    std::uint64_t size_;
    std::uint64_t bytes_;
    std::size_t workers_;
    std::vector<Slot> slots_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t claimed_ = 0;
    std::uint64_t delivered_ = 0;
    bool reading_ = false;
    bool ended_ = false;
    bool stopped_ = false;
};

}  // namespace catmotif::detail
