#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "io/readings.hpp"

namespace catmotif::test {

inline void expect_same(const std::string& expected, const std::string& found) {
    if (expected != found) {
        std::fprintf(stderr, "expected %s\n   found %s\n", terminal_safe(expected).c_str(),
                     terminal_safe(found).c_str());
        std::abort();
    }
}

/// The reading options that a fuzzer's first three bytes pick. `000` picks none.
inline ReadOptions take_options(std::string_view& bytes) {
    const auto take = [&] {
        const unsigned byte = bytes.empty() ? 0 : static_cast<unsigned char>(bytes[0]) ^ unsigned { '0' };
        bytes.remove_prefix(bytes.empty() ? 0 : 1);
        return byte;
    };
    const std::array<unsigned, 3> bits{take(), take(), take()};
    const auto column = [](unsigned two_bits) { return std::array<std::string, 4>{"", "1", "2", "a"}[two_bits % 4]; };
    const auto columns = [&](unsigned two_bits) {
        return std::vector<std::string>(two_bits % 4 != 0, column(two_bits));
    };
    return {.layout = static_cast<Layout>(bits[0] % 8 % 5),
            .separator = "\0, \t"[bits[0] / 8 % 4],
            .header = std::array<std::optional<bool>, 4>{{{}, true, false, {}}}[bits[0] / 32 % 4],
            .id = bits[0] >= 128 ? std::vector<std::string>{"1", "3"} : columns(bits[1]),
            .item = column(bits[1] / 4),
            .split = "\0,| "[bits[1] / 16 % 4],
            .class_column = column(bits[1] / 64),
            .weight = column(bits[2]),
            .ignore = columns(bits[2] / 4),
            .missing = (bits[2] & 16U) != 0 ? std::vector<std::string>{"?", ""} : std::vector<std::string>{},
            .ignore_case = (bits[2] & 32U) != 0,
            .reused = (bits[2] & 64U) != 0,
            .width = (bits[2] & 128U) != 0 ? 3U : 0U,
            .gzip = gunzip,
            .threads = 1};
}

/// Reading gives a valid matrix or a typed error, and the same in tiny blocks with the portable kernels.
inline void check_matrix(std::string_view text, ReadOptions options) {
    const auto checked = [](const Dataset& data) {
        const SparseMatrix<>& matrix = data.matrix;
        expect_same("valid", outcome_of([&] {
                        const SparseView<> view(data.items.size(), matrix.offsets(), matrix.indices(),
                                                matrix.weights());
                        return std::string("valid");
                    }));
        constexpr std::size_t most_shown = 10'000;  // A header may claim millions of empty rows.
        return matrix.rows() > most_shown ? data.note : rows_of(data);
    };
    const std::string whole = outcome_of([&] { return checked(parse_matrix(text, options)); });
    if (!text.starts_with(detail::gzip_mark)) {
        options.instruction_set = InstructionSet::portable;
        expect_same(whole, outcome_of([&] { return checked(parse_in_blocks(text, options, 24)); }));
    }
}

/// The same rows come from a file and from a pipe.
inline void check_stream(std::string_view text, const ReadOptions& options) {
    const auto read = [&](std::unique_ptr<ByteSource> source) {
        std::string rows;
        const std::string end = outcome_of([&] {
            TableReader table(std::move(source), "text", options);
            read_rows_into(table, rows);
            return table.note();
        });
        return rows + end;
    };
    const std::string whole = read(std::make_unique<MemorySource>(text));
    // Binary data is told by the first bytes that arrive, however few.
    if (!whole.starts_with("error: text: this is ")) {
        expect_same(whole, read(std::make_unique<Trickle>(text, text.size(), 40)));
    }
}

}  // namespace catmotif::test
