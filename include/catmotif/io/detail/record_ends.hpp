#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <catmotif/core/cpu.hpp>
#include <catmotif/io/detail/byte_masks.hpp>
#include <catmotif/io/detail/cell_text.hpp>

namespace catmotif::detail {

/// Whether `byte` separates cells. A space stands for a tab too.
[[nodiscard]] constexpr bool separates(char byte, char separator) noexcept {
    return byte == separator || (separator == ' ' && byte == '\t');
}

/// Whether only blanks lie between the start of its cell and the quote at `at`. Any other quote is an ordinary byte.
[[nodiscard]] inline bool starts_cell(const char* text, const char* at, char separator) noexcept {
    while (at != text && !separates(at[-1], separator) && is_blank(at[-1])) {
        --at;
    }
    return at == text || separates(at[-1], separator) || is_line_end(at[-1]);
}

/// The number of line ends in `text`, of which CR LF is one. A window past its end must be readable.
[[nodiscard]] inline std::uint64_t count_lines(std::string_view text, InstructionSet instruction_set) {
    return dispatch(instruction_set, [text](auto isa) CATMOTIF_KERNEL {
        std::uint64_t lines = 0;
        std::uint64_t carry = 0;
        for (std::size_t at = 0; at < text.size(); at += window_bytes) {
            const std::uint64_t returns = equal_mask(isa, text.data() + at, '\r');
            const std::uint64_t feeds = equal_mask(isa, text.data() + at, '\n') & ~(returns << 1U | carry);
            lines += static_cast<std::uint64_t>(std::popcount((returns | feeds) & first_bits(text.size() - at)));
            carry = returns >> 63U;
        }
        return lines;
    });
}

/// Finds the line ends that lie outside quotes, in a text that starts a line and may grow between scans.
struct RecordEnds {
    char separator = 0;   ///< 0 where quotes do not hold line ends.
    bool quoted = false;  ///< Whether the text so far ends inside quotes.
    std::size_t scanned = 0;
    std::size_t last = 0;     ///< Just past the last such line end, or 0.
    std::size_t reopens = 0;  ///< Just past the last closing quote, where another quote is the second of a pair.

    /// A window past the end of `text` must be readable.
    void scan(std::string_view text, InstructionSet instruction_set) {
        *this = dispatch(instruction_set, [text, state = *this](auto isa) CATMOTIF_KERNEL {
            RecordEnds now = state;
            for (std::size_t at = now.scanned; at < text.size(); at += window_bytes) {
                const char* window = text.data() + at;
                const std::uint64_t valid = first_bits(text.size() - at);
                std::uint64_t ends = (equal_mask(isa, window, '\n') | equal_mask(isa, window, '\r')) & valid;
                const std::uint64_t quotes = now.separator == 0 ? 0 : equal_mask(isa, window, '"') & valid;
                if (quotes != 0 || now.quoted) {
                    ends &= ~now.inside(text.data(), at, quotes, ends | equal_mask(isa, window, now.separator));
                }
                now.last = ends == 0 ? now.last : at + static_cast<std::size_t>(std::bit_width(ends));
            }
            return now;
        });
        scanned = text.size();
    }

private:
    /// The bytes of the window at `at` that lie in quotes. `borders` marks bytes after which a cell surely starts.
    CATMOTIF_KERNEL std::uint64_t inside(const char* text, std::size_t at, std::uint64_t quotes,
                                         std::uint64_t borders) {
        // If every quote toggles, a running parity gives the answer; it is right if each that opens may do so.
        std::uint64_t parity = quotes;
#pragma GCC unroll 6
        for (unsigned shift = 1; shift < window_bytes; shift *= 2) {
            parity ^= parity << shift;
        }
        parity ^= quoted ? ~std::uint64_t{0} : 0;
        for (std::uint64_t doubtful = quotes; (doubtful &= parity & ~((borders | (quotes & ~parity)) << 1U)) != 0;) {
            const std::size_t quote = at + static_cast<std::size_t>(std::countr_zero(doubtful));
            const std::uint64_t before = below_lowest(doubtful);
            if (quote != reopens && !starts_cell(text, text + quote, separator)) {
                parity ^= ~before;
                quotes &= ~(before + 1);
            }
            doubtful = quotes & ~(before << 1U | 1U);
        }
        if (const std::uint64_t closing = quotes & ~parity; closing != 0) {
            reopens = at + static_cast<std::size_t>(std::bit_width(closing));
        }
        quoted = parity >> 63U != 0;
        return parity;
    }
};

}  // namespace catmotif::detail
