#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <new>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/byte_coding.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/function_ref.hpp>

namespace catmotif {

namespace detail {

/// Carries an exception to another process, as the first of `Types` that it is.
template <class... Types>
struct FailureCodec {
    [[nodiscard]] static std::string encode(const std::exception& error) {
        const std::vector<bool> kinds{dynamic_cast<const Types*>(&error) != nullptr...};
        const auto* const located = dynamic_cast<const DataError*>(&error);
        ByteWriter out;
        out.number(static_cast<std::size_t>(std::find(kinds.begin(), kinds.end(), true) - kinds.begin()));
        out.text(located != nullptr ? located->source() : "");
        out.number(located != nullptr ? located->line() : 0);
        out.text(located != nullptr ? located->cause() : error.what());
        return out.take();
    }

    [[noreturn]] static void raise(const std::string& bytes) {
        ByteReader in(bytes);
        std::uint64_t kind = in.number();
        const Location where{std::string(in.text()), in.number()};
        const std::string cause(in.text());
        ((kind-- == 0 ? raise_as<Types>(where, cause) : void()), ...);
        throw Error(cause);
    }

private:
    template <class Type>
    static void raise_as(const Location& where, const std::string& cause) {
        if constexpr (std::derived_from<Type, DataError>) {
            throw Type(where, cause);
        } else if constexpr (std::default_initializable<Type>) {
            throw Type();
        } else {
            throw Type(cause);
        }
    }
};

}  // namespace detail

/// One of several processes, or threads, that share a job. By default it is the only one.
/// Each must make the same calls in the same order.
struct Part {
    std::size_t index = 0;
    std::size_t count = 1;
    /// Gives this part's bytes to all, and returns those of every part by index, as `MPI_Allgatherv` does.
    std::function<std::vector<std::string>(std::string)> exchange = [](std::string mine) {
        return std::vector{std::move(mine)};
    };

    /// Runs `step`, which makes no exchange. If it throws on any part, all throw what it threw on the first such.
    void together(detail::FunctionRef<void()> step) const {
        using Codec = detail::FailureCodec<IoError, ParseError, RangeError, LimitError, ModelError, DataError,
                                           ArgumentError, Cancelled, std::bad_alloc>;
        std::string failure;
        try {
            step();
        } catch (const std::exception& error) {
            failure = Codec::encode(error);
        }
        for (const std::string& first : exchange(failure)) {
            if (!first.empty()) {
                Codec::raise(first);
            }
        }
    }

    /// The `numbers` of all parts, one list after another.
    template <std::unsigned_integral Number>
    [[nodiscard]] std::vector<Number> gather(const std::vector<Number>& numbers) const {
        detail::ByteWriter out;
        for (const Number number : numbers) {
            out.number(number);
        }
        std::vector<Number> all;
        for (const std::string& bytes : exchange(out.take())) {
            for (detail::ByteReader in(bytes); in.left() != 0;) {
                all.push_back(static_cast<Number>(in.number()));
            }
        }
        return all;
    }

    /// The sum of `number` over all parts, or over the first `parts`.
    [[nodiscard]] std::uint64_t sum(std::uint64_t number, std::size_t parts = ~std::size_t{0}) const {
        const std::vector<std::uint64_t> all = gather(std::vector{number});
        return std::accumulate(all.data(), all.data() + std::min(parts, all.size()), std::uint64_t{0});
    }

    /// Where the share of part `k` starts, if `total` things are dealt out evenly and in order.
    [[nodiscard]] std::uint64_t start(std::size_t k, std::uint64_t total) const noexcept {
        return total / count * k + std::min<std::uint64_t>(total % count, k);
    }
};

}  // namespace catmotif
