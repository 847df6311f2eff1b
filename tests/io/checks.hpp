#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/readings.hpp"
#include "support/catch.hpp"

namespace catmotif::test {

/// The rows of a text, or its error. They must be the same in tiny blocks on several threads.
inline std::string rows(std::string_view text, ReadOptions options = {}) {
    std::string whole = outcome_of([&] { return rows_of(parse_matrix(text, options)); });
    options.threads = 3;
    options.instruction_set = InstructionSet::portable;
    CHECK(outcome_of([&] { return rows_of(parse_in_blocks(text, options, 8 + text.size() / 50)); }) == whole);
    return whole;
}

inline std::string warnings(std::string_view text, const ReadOptions& options = {}) {
    std::string all;
    for (const std::string& warning : parse_matrix(text, options).warnings) {
        all += warning + '\n';
    }
    return all;
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- != 0) {
        all += text;
    }
    return all;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

}  // namespace catmotif::test
