#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/io/detail/cell_splitter.hpp>

namespace catmotif::detail {

/// Takes the words of one line of ARFF. Quoted words are unescaped where they stand, so the line must be writable.
class ArffLine {
public:
    ArffLine(std::string_view text, const std::string& source, std::uint64_t line)
        : at_(const_cast<char*>(text.data())), end_(at_ + text.size()), source_(&source), line_(line) {
        if (text.find('\0') != std::string_view::npos) {
            refuse_binary({source, line});
        }
    }

    /// Whether only blanks or a comment are left.
    [[nodiscard]] bool ended() noexcept {
        while (at_ != end_ && is_blank(*at_)) {
            ++at_;
        }
        return at_ == end_ || *at_ == '%';
    }
    [[nodiscard]] bool is_at(char byte) noexcept { return !ended() && *at_ == byte; }
    bool skip(char byte) noexcept { return is_at(byte) && ++at_ != nullptr; }

    /// The next word, which may be empty. So is a bare `?`, the mark of a missing value.
    CATMOTIF_KERNEL std::string_view word() {
        if (!ended() && (*at_ == '\'' || *at_ == '"')) {
            return quoted_word();
        }
        const char* start = at_;
        char* at = at_;
        while (at != end_ && !is_blank(*at) && *at != ',' && *at != '{' && *at != '}' && *at != '%') {
            ++at;
        }
        at_ = at;
        return bare_word(start, at);
    }

    /// Takes words into `cells`, as far as they are bare and end in a comma, and returns how many. A window past the
    /// line's end must be readable.
    std::size_t plain_words(std::span<std::string_view> cells) noexcept {
        std::size_t count = 0;
        char* start = at_;
        std::uint64_t stops = 0;
        for (char* window = at_; stops == 0 && window < end_; window += window_bytes) {
            stops = ~first_bits(static_cast<std::size_t>(end_ - window));
#pragma GCC unroll 7
            for (const char byte : {' ', '\t', '\'', '"', '{', '}', '%'}) {
                stops |= equal_mask(Portable{}, window, byte);
            }
            for (std::uint64_t commas = equal_mask(Portable{}, window, ',') & below_lowest(stops);
                 commas != 0 && count < cells.size(); commas &= commas - 1) {
                char* const comma = window + std::countr_zero(commas);
                cells[count++] = bare_word(std::exchange(start, comma + 1), comma);
            }
        }
        at_ = start;
        return count;
    }

    [[noreturn]] void refuse(const std::string& cause) const { throw ParseError({*source_, line_}, cause); }

private:
    [[nodiscard]] static std::string_view bare_word(const char* start, const char* end) noexcept {
        return {start, *start == '?' && end - start == 1 ? start : end};
    }

    std::string_view quoted_word() {
        char* const start = at_;
        char* out = start;
        for (const char mark = *at_++; at_ == end_ || *at_ != mark; ++at_) {
            const bool escaped = at_ != end_ && *at_ == '\\';
            at_ += escaped ? 1 : 0;
            if (at_ == end_) {
                refuse("a quote is not closed on this line; close it, and put a backslash before a quote within it");
            }
            const std::size_t control = escaped ? std::string_view("nrt").find(*at_) : std::string_view::npos;
            *out++ = control == std::string_view::npos ? *at_ : "\n\r\t"[control];
        }
        ++at_;
        return trimmed({start, out});
    }

    char* at_;
    char* end_;
    const std::string* source_;
    std::uint64_t line_;
};

}  // namespace catmotif::detail
