#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/fraction.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/core/types.hpp>
#include <catmotif/stream/options.hpp>

namespace catmotif {

struct CategoricalOptions {
    std::size_t attributes = 20;
    /// Each attribute takes the codes from 0 to one less than this.
    std::uint32_t values = 10;
    /// The number of planted clusters, each with a random value for every attribute; 0 for uniform rows.
    std::uint32_t clusters = 0;
    /// The chance that a row draws an attribute's value at random, in place of its cluster's.
    double noise = 0.1;
    /// The chance that a value is `missing_code`.
    double missing = 0;
    std::uint64_t seed = default_seed;
};

/// An endless stream of rows of integer codes. A row depends only on the options and its number, so that any part of
/// the stream can be made alone.
class CategoricalGenerator {
public:
    /// Throws ArgumentError for an option out of range.
    explicit CategoricalGenerator(const CategoricalOptions& options = {})
        : options_(options), rows_(Random(options.seed).branch(0)), centres_(Random(options.seed).branch(1)) {
        if (options.attributes == 0 || options.attributes > max_stream_attributes) {
            throw ArgumentError("attributes must be from 1 to " + std::to_string(max_stream_attributes));
        }
        if (options.values == 0) {
            throw ArgumentError("values must be at least 1");
        }
        static_cast<void>(Fraction(options.noise, "noise"));
        static_cast<void>(Fraction(options.missing, "missing"));
    }

    [[nodiscard]] std::size_t attributes() const noexcept { return options_.attributes; }

    /// Fills `codes`, one for each attribute, with the row of this number, and returns its planted cluster.
    Label row(std::uint64_t number, std::span<std::uint32_t> codes) const {
        if (codes.size() != attributes()) {
            throw ArgumentError("a row needs room for " + std::to_string(attributes()) + " codes");
        }
        Random random = rows_.branch(number);
        const auto cluster = static_cast<Label>(random.below(options_.clusters));
        Random centre = centres_.branch(cluster);
        for (std::uint32_t& code : codes) {
            const std::uint64_t planted = centre.below(options_.values);
            const bool drawn = options_.clusters == 0 || random.chance(options_.noise);
            code = static_cast<std::uint32_t>(drawn ? random.below(options_.values) : planted);
            if (options_.missing != 0 && random.chance(options_.missing)) {
                code = missing_code;
            }
        }
        return cluster;
    }

private:
    CategoricalOptions options_;
    Random rows_;
    Random centres_;
};

/// Rows end to end, and the planted cluster of each.
struct CategoricalRows {
    std::vector<std::uint32_t> codes{};
    std::vector<Label> labels{};
};

/// The first `rows` rows of a CategoricalGenerator.
[[nodiscard]] inline CategoricalRows generate_categorical(std::size_t rows, const CategoricalOptions& options = {}) {
    const CategoricalGenerator generator(options);
    CategoricalRows made;
    made.codes.resize(detail::checked_multiply(rows, options.attributes, "the number of values"));
    made.labels.resize(rows);
    for (std::size_t i = 0; i < rows; ++i) {
        made.labels[i] = generator.row(i, std::span(made.codes).subspan(i * options.attributes, options.attributes));
    }
    return made;
}

}  // namespace catmotif
