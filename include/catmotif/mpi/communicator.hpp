#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <mpi.h>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/io/part.hpp>

namespace catmotif::mpi {

/// A value that travels as its bytes. All ranks must have the same byte order.
template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

/// What the ranks sent to one of them, end to end.
template <Plain T>
struct Received {
    std::vector<T> values{};
    std::vector<std::size_t> offsets{};  ///< Where each rank's values start, and then the end.

    [[nodiscard]] std::span<const T> from(std::size_t rank) const noexcept {
        return std::span(values).subspan(offsets[rank], offsets[rank + 1] - offsets[rank]);
    }
};

/// What one rank has handed to MPI. A sum counts as one message each way, however MPI routes it.
struct Traffic {
    std::uint64_t steps = 0;  ///< The times that it waited for all others.
    std::uint64_t messages = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
};

/// The ranks of a job. Making one, and every member that moves data, is collective: all ranks call it in the same
/// order, from the thread that started MPI. Sizes have 64 bits. A fault in MPI itself, such as a lost rank, ends the
/// job.
class Communicator {
public:
    static constexpr std::size_t most_piece_bytes = std::size_t{1} << 30U;

    /// Works on a duplicate of `ranks`, so its messages meet no others. Longer ones go in pieces of `piece_bytes`.
    /// Throws ArgumentError if MPI has not been started.
    explicit Communicator(MPI_Comm ranks, std::size_t piece_bytes = most_piece_bytes)
        : piece_bytes_(std::clamp(piece_bytes, sizeof(std::uint64_t), most_piece_bytes)) {
        if (ask(MPI_Initialized) == 0) {
            throw ArgumentError("MPI has not been started; call MPI_Init_thread with MPI_THREAD_FUNNELED first");
        }
        MPI_Comm_dup(ranks, &ranks_);
        MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);
        rank_ = ask([&](int* answer) { return MPI_Comm_rank(ranks_, answer); });
        size_ = ask([&](int* answer) { return MPI_Comm_size(ranks_, answer); });
        MPI_Comm machine{};
        MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        on_this_machine_ = ask([&](int* answer) { return MPI_Comm_size(machine, answer); });
        MPI_Comm_free(&machine);
    }
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    ~Communicator() {
        if (ask(MPI_Finalized) == 0) {
            MPI_Comm_free(&ranks_);
        }
    }

    [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    /// The ranks that share this machine's cores and memory.
    [[nodiscard]] std::size_t on_this_machine() const noexcept { return on_this_machine_; }
    [[nodiscard]] const Traffic& traffic() const noexcept { return traffic_; }

    /// Runs `work`, which may use this communicator. If it throws on any rank, the others stop at their next step, and
    /// all throw the error of the lowest rank that failed. Within `work`, catch only what all ranks are sure to throw.
    template <std::invocable Work>
    auto together(const Work& work) {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
            guard(work);
        } else {
            std::optional<std::invoke_result_t<Work>> result;
            guard([&] { result.emplace(work()); });
            return std::move(result).value();
        }
    }

    /// Sends `to_each[r]` to rank r. Throws ArgumentError unless there is one entry for each rank.
    template <Plain T>
    [[nodiscard]] Received<T> exchange(const std::vector<std::span<const T>>& to_each) {
        return together([&] { return transfer(to_each, true); });
    }

    /// Gives every rank the values of all.
    template <Plain T>
    [[nodiscard]] Received<T> gather(std::span<const T> own) {
        return exchange(std::vector(size_, own));
    }

    /// Gives rank `to` the values of all. Ranks may name different receivers.
    template <Plain T>
    [[nodiscard]] Received<T> send(std::size_t to, std::span<const T> own) {
        std::vector<std::span<const T>> to_each(size_);
        to_each.at(to) = own;
        return exchange(to_each);
    }

    /// Gives every rank the values of rank `from`.
    template <Plain T>
    [[nodiscard]] std::vector<T> broadcast(std::size_t from, std::span<const T> own) {
        return gather(rank_ == from ? own : std::span<const T>()).values;
    }

    /// Replaces each number by its sum over the ranks, modulo 2⁶⁴. All give equally many.
    void sum(std::span<std::uint64_t> numbers) {
        guard([&] {
            agree();
            in_pieces(numbers, [&](std::uint64_t* first, int count) {
                MPI_Allreduce(MPI_IN_PLACE, first, count, MPI_UINT64_T, MPI_SUM, ranks_);
                traffic_.messages += size_ > 1 ? 1U : 0U;
            });
            traffic_.bytes_sent += size_ > 1 ? numbers.size_bytes() : 0;
            traffic_.bytes_received += size_ > 1 ? numbers.size_bytes() : 0;
        });
    }
    [[nodiscard]] std::uint64_t total(std::uint64_t own) {
        sum({&own, 1});
        return own;
    }

    /// For each rank, the sum of `own` over those before it; and then the sum of all. Throws LimitError past 64 bits.
    [[nodiscard]] std::vector<std::uint64_t> starts(std::uint64_t own) {
        std::vector<std::uint64_t> sums(size_ + 1);
        sums[rank_ + 1] = own;
        sum(sums);
        std::partial_sum(sums.begin(), sums.end(), sums.begin(), [](std::uint64_t a, std::uint64_t b) {
            return detail::checked_add(a, b, "the sum over all ranks");
        });
        return sums;
    }

    /// Throws ArgumentError, naming `what`, unless all ranks give the same value.
    template <Plain T>
    requires std::equality_comparable<T>
    void require_same(const T& own, const std::string& what) {
        const std::vector<T> all = gather<T>({&own, 1}).values;
        if (std::adjacent_find(all.begin(), all.end(), std::not_equal_to<>()) != all.end()) {
            throw ArgumentError(what + " must be the same on all ranks");
        }
    }

    /// This rank, for `read_matrix_part` and `open_table_part`. It borrows the communicator.
    [[nodiscard]] Part part() { return make_part(true); }

private:
    /// Unwinds the ranks that learn of another's failure. Nothing that catches errors takes it for one.
    struct Stopped {};

    template <std::invocable<int*> Question>
    static std::size_t ask(Question question) noexcept {
        int answer = 0;
        question(&answer);
        return static_cast<std::size_t>(answer);
    }

    /// Every step starts with this, and a rank that has failed comes here from wherever it was. So none waits for ever.
    bool any_failed(bool failed) noexcept {
        int flag = failed ? 1 : 0;
        MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_MAX, ranks_);
        ++traffic_.steps;
        return flag != 0;
    }

    void agree() {
        if (any_failed(false)) {
            throw Stopped{};
        }
    }

    void guard(detail::FunctionRef<void()> work) {
        if (std::exchange(guarded_, true)) {
            work();
            return;
        }
        std::exception_ptr failure;
        bool stopped = false;
        try {
            work();
        } catch (const Stopped&) {
            stopped = true;
        } catch (...) {
            failure = std::current_exception();
        }
        guarded_ = false;
        if (stopped || any_failed(failure != nullptr)) {
            raise_first(failure);
        }
    }

    /// A rank whose own error is the first, or reads the same, throws that one, whatever its type.
    void raise_first(const std::exception_ptr& failure) {
        std::string own;
        try {
            make_part(false).together([&] {
                try {
                    if (failure) {
                        std::rethrow_exception(failure);
                    }
                } catch (const std::exception& error) {
                    own = error.what();
                    throw;
                } catch (...) {
                    throw Error(own = "a rank threw an exception of an unknown type");
                }
            });
        } catch (const std::exception& first) {
            if (failure && own == first.what()) {
                std::rethrow_exception(failure);
            }
            throw;
        }
    }

    [[nodiscard]] Part make_part(bool checked) {
        return {rank_, size_, [this, checked](const std::string& own) {
                    const std::vector to_each(size_, std::span<const char>(own));
                    const Received<char> all = checked ? exchange(to_each) : transfer(to_each, false);
                    std::vector<std::string> texts;
                    for (std::size_t rank = 0; rank < size_; ++rank) {
                        texts.emplace_back(all.from(rank).begin(), all.from(rank).end());
                    }
                    return texts;
                }};
    }

    template <class T, std::invocable<T*, int> Visit>
    void in_pieces(std::span<T> values, Visit visit) const {
        const std::size_t most = piece_bytes_ / sizeof(T);
        for (std::size_t at = 0; at < values.size(); at += most) {
            visit(values.data() + at, static_cast<int>(std::min(most, values.size() - at)));
        }
    }

    /// Tells each rank how many bytes to expect, lets it find the memory, and then sends them.
    template <Plain T>
    [[nodiscard]] Received<T> transfer(const std::vector<std::span<const T>>& to_each, bool checked) {
        if (to_each.size() != size_) {
            throw ArgumentError("an exchange needs one list for each rank");
        }
        std::vector<std::uint64_t> counts(size_);
        std::transform(to_each.begin(), to_each.end(), counts.begin(), [](auto values) { return values.size(); });
        Received<T> all{{}, std::vector<std::size_t>(size_ + 1)};
        if (checked) {
            agree();
        }
        MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, counts.data(), 1, MPI_UINT64_T, ranks_);
        ++traffic_.steps;
        std::partial_sum(counts.begin(), counts.end(), all.offsets.begin() + 1);
        all.values.resize(all.offsets.back());
        std::size_t pieces = 2 * size_ + all.values.size() * sizeof(T) / piece_bytes_;
        for (const std::span<const T> values : to_each) {
            pieces += values.size_bytes() / piece_bytes_;
        }
        std::vector<MPI_Request> requests;
        requests.reserve(pieces);
        if (checked) {
            agree();
        }
        for (std::size_t step = 1; step < size_; ++step) {
            const std::size_t from = (rank_ + size_ - step) % size_;
            const std::size_t to = (rank_ + step) % size_;
            post(std::as_bytes(to_each[to]), to,
                 std::as_writable_bytes(std::span(all.values).subspan(all.offsets[from], counts[from])), from,
                 requests);
        }
        std::copy(to_each[rank_].begin(), to_each[rank_].end(), all.values.data() + all.offsets[rank_]);
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        return all;
    }

    void post(std::span<const std::byte> out, std::size_t to, std::span<std::byte> in, std::size_t from,
              std::vector<MPI_Request>& requests) {
        in_pieces(in, [&](std::byte* first, int count) {
            MPI_Irecv(first, count, MPI_BYTE, static_cast<int>(from), 0, ranks_, &requests.emplace_back());
        });
        in_pieces(out, [&](const std::byte* first, int count) {
            MPI_Isend(first, count, MPI_BYTE, static_cast<int>(to), 0, ranks_, &requests.emplace_back());
            ++traffic_.messages;
        });
        traffic_.bytes_sent += out.size();
        traffic_.bytes_received += in.size();
    }

    MPI_Comm ranks_{};
    std::size_t rank_ = 0;
    std::size_t size_ = 1;
    std::size_t on_this_machine_ = 1;
    std::size_t piece_bytes_;
    bool guarded_ = false;
    Traffic traffic_;
};

}  // namespace catmotif::mpi
