#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/byte_masks.hpp>

namespace catmotif::detail {

/// Whole records, the last of which ends its line. A window of ordinary bytes follows them.
struct TextBlock {
    std::vector<char> bytes{};
    std::size_t size = 0;
    std::uint64_t line = 1;  ///< The number of its first line.

    /// Makes the first `count` bytes the block's text.
    void seal(std::size_t count) {
        size = count;
        bytes.resize(std::max(bytes.size(), size + window_bytes));
        std::fill_n(bytes.data() + size, window_bytes, '_');
    }

    /// Calls `visit(text, number)` for each line, without its end.
    template <class Visit>
    void for_each_line(Visit visit) const {
        std::uint64_t number = line;
        const char* start = bytes.data();
        for (std::size_t at = 0; at < size; at += window_bytes) {
            const char* window = bytes.data() + at;
            std::uint64_t ends = equal_mask(Portable{}, window, '\n') | equal_mask(Portable{}, window, '\r');
            for (ends &= first_bits(size - at); ends != 0; ends &= ends - 1) {
                const char* end = window + std::countr_zero(ends);
                if (end >= start) {
                    visit(std::string_view(start, end), number++);
                    start = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
                }
            }
        }
    }
};

}  // namespace catmotif::detail
