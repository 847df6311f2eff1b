#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <catmotif/io/detail/block_reader.hpp>
#include <catmotif/io/read_plan.hpp>

namespace catmotif::detail {

/// Reads `%%MatrixMarket matrix coordinate real general`. Returns whether the matrix is skew-symmetric.
inline bool read_market_banner(std::string_view line, const Location& where, MarketShape& shape) {
    static_cast<void>(take_word(line));
    const auto next = [&](const char* what, std::initializer_list<std::string_view> words) {
        std::string word = lowered(take_word(line));
        if (std::find(words.begin(), words.end(), word) == words.end()) {
            std::string cause = std::string("the banner's ") + what + " is " + quote(word) + "; write one of:";
            for (const std::string_view known : words) {
                (cause += ' ') += known;
            }
            throw ParseError(where, cause);
        }
        return word;
    };
    next("object", {"matrix"});
    shape.array = next("format", {"coordinate", "array"}) == "array";
    const std::string field = next("field", {"real", "double", "integer", "unsigned-integer", "complex", "pattern"});
    shape.numbers = field == "pattern" ? 0 : (field == "complex" ? 2 : 1);
    if (shape.array && shape.numbers == 0) {
        throw ParseError(where, "an array cannot be a pattern; write coordinate, or integer");
    }
    const std::string symmetry = next("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
    shape.symmetric = symmetry != "general";
    return symmetry == "skew-symmetric";
}

/// Takes the banner, the comments and the line of sizes. Nothing is allocated on their word.
inline void read_market_header(BlockReader& reader, ReadPlan& plan) {
    if (!(plan.options.reused ? plan.options.demanded : given_columns(plan.options)).empty()) {
        throw ArgumentError(plan.source + ": a Matrix Market file has no columns of ids, items, classes or weights; " +
                            "leave out the options that name columns");
    }
    MarketShape& shape = plan.market;
    Location where{plan.source, reader.line()};
    shape.skew = read_market_banner(reader.take_line().value_or(""), where, shape);
    std::string_view line;
    while (line.empty() || line[0] == '%') {
        where.line = reader.line();
        const std::optional<std::string_view> text = reader.take_line();
        if (!text) {
            reader.check_source();
            throw ParseError(where, "the line of sizes is missing; write the rows, columns and entries here");
        }
        line = trimmed(*text);
    }
    const auto size = [&](bool last) {
        const std::string_view word = take_word(line);
        if (word.empty() || !std::all_of(word.begin(), word.end(), is_digit) || (last && !line.empty())) {
            throw ParseError(where, std::string("this is not a line of sizes; write the numbers of rows") +
                                        (shape.array ? " and columns" : ", columns and entries"));
        }
        return whole_number(word).value_or(std::numeric_limits<std::uint64_t>::max());
    };
    shape.rows = size(false);
    shape.columns = size(shape.array);
    if (std::max(shape.rows, shape.columns) > max_claimed_size) {
        throw LimitError(where, "this claims more than the limit of " + std::to_string(max_claimed_size) +
                                    " rows or columns; correct the sizes, or renumber the matrix");
    }
    if (shape.symmetric && shape.rows != shape.columns) {
        throw ParseError(where, "a symmetric matrix must be square; correct the sizes, or write general");
    }
    const std::uint64_t triangle = shape.rows * (shape.rows + 1) / 2 - (shape.skew ? shape.rows : 0);
    shape.entries = !shape.array ? size(true) : (shape.symmetric ? triangle : shape.rows * shape.columns);
    if (shape.rows > max_unused_size && (shape.rows - max_unused_size) / (shape.symmetric ? 2 : 1) > shape.entries) {
        throw LimitError(where, "this claims more than the limit of " + std::to_string(max_unused_size) +
                                    " empty rows; correct the sizes, or renumber the rows");
    }
}

}  // namespace catmotif::detail
