#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/mining/projection.hpp>
#include <catmotif/mining/visitor.hpp>

namespace catmotif::detail {

/// A piece of the search: an itemset grown by each of the items [begin, end) of its projection, and all below them.
struct Branches {
    std::shared_ptr<const Projection> projection{};
    std::vector<Id> core{};
    std::vector<Id> implied{};
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Shares a search among workers, and delivers its results in order, on the calling thread. No worker blocks in
/// mid-search: when it has a batch of results, or another worker is idle, it hands back what it has not yet searched.
/// The earliest piece always goes out first, so few results wait, however uneven the tree is.
class BranchQueue {
public:
    struct Outcome {
        Delivery delivery{};
        std::size_t results = 0;
        std::vector<Branches> rest{};  ///< In order.
    };

    BranchQueue(Branches all, std::size_t workers) : workers_(workers) { pieces_.push_back({std::move(all)}); }

    /// Whether a worker should hand back its work soon.
    [[nodiscard]] bool wanted() const noexcept { return idle_.load(std::memory_order_relaxed) != 0; }

    void run(FunctionRef<Outcome(const Branches&, std::size_t)> search) {
        // A small search is over before a thread could start, so the first piece is tried alone.
        idle_ = 1;
        const Branches all = std::move(pieces_.front().branches);
        record(pieces_.begin(), search(all, 0));
        idle_ = 0;
        const std::size_t workers = pieces_.empty() || pieces_.back().state == State::done ? 1 : workers_;
        parallel_for(workers, workers, [&](std::size_t /*index*/, std::size_t worker) {
            try {
                work(search, worker);
            } catch (...) {
                const std::lock_guard lock(mutex_);
                failed_ = true;
                ++idle_;
                changed_.notify_all();
                throw;
            }
        });
    }

private:
    enum class State : std::uint8_t { waiting, running, done };
    struct Piece {
        Branches branches{};
        State state = State::waiting;
        Delivery delivery{};
        std::size_t results = 0;
    };
    using Place = std::list<Piece>::iterator;

    void work(FunctionRef<Outcome(const Branches&, std::size_t)> search, std::size_t worker) {
        std::unique_lock lock(mutex_);
        while (!failed_ && !pieces_.empty()) {
            if (worker == 0 && pieces_.front().state == State::done) {
                const Delivery delivery = std::move(pieces_.front().delivery);
                pieces_.pop_front();
                changed_.notify_all();
                lock.unlock();
                delivery();
                lock.lock();
            } else if (const auto piece = claim(); piece != pieces_.end()) {
                const Branches branches = std::move(piece->branches);
                lock.unlock();
                Outcome outcome = search(branches, worker);
                lock.lock();
                record(piece, std::move(outcome));
            } else {
                ++idle_;
                changed_.wait(lock);
                --idle_;
            }
        }
    }

    /// A share of the earliest waiting piece, unless too many results before it are still to be delivered.
    Place claim() {
        std::size_t held = 0;
        auto piece = pieces_.begin();
        for (; piece != pieces_.end() && piece->state != State::waiting; ++piece) {
            held += piece->results;
        }
        if (piece == pieces_.end() || held > 4 * workers_ * Visitor::batch) {
            return pieces_.end();
        }
        const std::size_t share = divide_up(piece->branches.end - piece->branches.begin, 2 * workers_ - 1);
        if (piece->branches.begin + share < piece->branches.end) {
            const auto rest = piece;
            piece = pieces_.insert(rest, *rest);
            piece->branches.end = rest->branches.begin += share;
        }
        piece->state = State::running;
        return piece;
    }

    void record(Place piece, Outcome outcome) {
        const auto next = std::next(piece);
        for (Branches& rest : outcome.rest) {
            pieces_.insert(next, {std::move(rest)});
        }
        if (outcome.delivery) {
            *piece = {{}, State::done, std::move(outcome.delivery), outcome.results};
        } else {
            pieces_.erase(piece);
        }
        changed_.notify_all();
    }

    alignas(64) std::atomic<std::size_t> idle_{0};
    alignas(64) std::mutex mutex_;
    std::condition_variable changed_;
    std::list<Piece> pieces_;
    std::size_t workers_;
    bool failed_ = false;
};

}  // namespace catmotif::detail
