#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ranges>
#include <string>
#include <string_view>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/fraction.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/types.hpp>

namespace catmotif {

/// The most attributes in a row, rows in a stream, and clusters in a clusterer.
inline constexpr std::size_t max_stream_attributes = 1'000'000;
inline constexpr Weight max_stream_rows = Weight{1} << 53U;
inline constexpr std::size_t max_stream_clusters = 100'000'000;

struct StreamOptions {
    /// The similarity, from 0 to the number of attributes, at which a row joins a cluster. A higher one gives more and
    /// purer clusters. It has no default; `suggest_threshold` picks one.
    double threshold = std::numeric_limits<double>::quiet_NaN();
    /// The share of a cluster's rows by which a count may fall short. A larger one needs less memory; 0 keeps all.
    double epsilon = 0.001;
    /// Only values held by at least `min_support - epsilon` of a cluster's rows count toward similarity.
    double min_support = 0;
    /// Once there are so many clusters, every row joins the most similar. 0 sets no limit.
    std::size_t max_clusters = 0;
    /// For predicting and scoring batches. Rows are clustered in order, by one thread.
    int threads = 0;
    InstructionSet instruction_set{};
};

/// The integer code of a missing value. Any negative code is missing too, as is an empty string.
inline constexpr std::uint32_t missing_code = std::numeric_limits<std::uint32_t>::max();

/// The value of one attribute: text, or an integer code, which is the same value as its decimal text.
template <class Cell>
concept StreamCell = std::integral<Cell> || std::convertible_to<const Cell&, std::string_view>;

/// The values of a row, or of many rows end to end: a vector, an array or a span.
template <class Cells>
concept StreamCells = std::ranges::contiguous_range<const Cells> && std::ranges::sized_range<const Cells> &&
    StreamCell<std::ranges::range_value_t<const Cells>> && !std::convertible_to<const Cells&, std::string_view>;

/// A cluster, and a row's similarity to it.
struct Match {
    Label cluster = 0;
    double similarity = 0;
};

namespace detail {

/// Covers the rounding of a bound that is summed in another order than the similarity.
inline constexpr double rounding_margin = 1 + 1e-9;

/// A count, which is at most `max_stream_rows`. Signed numbers convert in one instruction.
[[nodiscard]] constexpr double to_double(Weight count) noexcept {
    return static_cast<double>(static_cast<std::int64_t>(count));
}

/// Returns `options`, or throws ArgumentError.
inline const StreamOptions& checked(const StreamOptions& options) {
    if (std::isnan(options.threshold)) {
        throw ArgumentError("a clusterer needs a threshold; suggest_threshold picks one from a sample of rows");
    }
    if (options.threshold < 0 || std::isinf(options.threshold)) {
        throw ArgumentError("the threshold must be from 0 to the number of attributes, not " +
                            to_text(options.threshold));
    }
    if (options.max_clusters > max_stream_clusters) {
        throw ArgumentError("max_clusters must be at most " + std::to_string(max_stream_clusters));
    }
    static_cast<void>(Fraction(options.epsilon, "epsilon"));
    static_cast<void>(Fraction(options.min_support, "min_support"));
    static_cast<void>(worker_count(options.threads));
    return options;
}

}  // namespace detail
}  // namespace catmotif
