#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/io/byte_source.hpp>
#include <catmotif/io/detail/record_ends.hpp>
#include <catmotif/io/detail/text_block.hpp>
#include <catmotif/io/read_options.hpp>

namespace catmotif::detail {

[[noreturn, gnu::cold]] inline void refuse_open_quote(Location where) {
    throw ParseError(std::move(where),
                     "a quote opens here and is not closed; close it, and write a quote within "
                     "quotes twice");
}

/// Cuts a source into lines at its start, and from then on into blocks.
class BlockReader {
public:
    enum class Status : std::uint8_t { block, silent, end };

    BlockReader(std::unique_ptr<ByteSource> source, std::string name, const ReadOptions& options,
                std::size_t block_bytes, std::uint64_t line = 1)
        : source_(std::move(source)),
          name_(std::move(name)),
          progress_(options.progress),
          instruction_set_(resolve(options.instruction_set)),
          block_bytes_(block_bytes),
          buffer_(window_bytes),
          line_(line) {}

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// The number of the first line, and of the first byte, that is not yet taken.
    [[nodiscard]] std::uint64_t line() const noexcept { return line_; }
    [[nodiscard]] std::uint64_t offset() const noexcept { return offset_; }
    /// The bytes of text in all, or 0 if that is not yet known.
    [[nodiscard]] std::uint64_t size() const { return ended_ ? offset_ + held().size() : source_->size(); }
    [[nodiscard]] bool ended() const noexcept { return ended_; }
    [[nodiscard]] bool ready() const { return ended_ || source_->ready(); }
    /// What has been read and not taken. It lasts until the next call that reads.
    [[nodiscard]] std::string_view held() const noexcept { return {buffer_.data() + begin_, end_ - begin_}; }

    /// Waits until `count` bytes are held, or the source ends.
    std::string_view peek(std::size_t count) {
        while (held().size() < count && !ended_) {
            wait();
        }
        return held();
    }

    /// The line that starts at `at` in `held()`, without its end, and moves `at` past it. There is none at the end of
    /// the source, nor after a moment's silence unless `patient`.
    std::optional<std::string_view> peek_line(std::size_t& at, bool patient = true) {
        for (std::size_t end = at;;) {
            const std::string_view text = held();
            if (end == at && at < text.size() && text[at] == '\n' && (at == 0 ? after_return_ : text[at - 1] == '\r')) {
                end = ++at;
            }
            while (end < text.size() && !is_line_end(text[end])) {
                ++end;
            }
            if (end - at > max_line_bytes) {
                refuse_line(line_ + count_lines(text.substr(0, at), instruction_set_));
            }
            if (end < text.size()) {
                const std::size_t start = std::exchange(at, end + 1);
                return text.substr(start, end - start);
            }
            if (ended_ || (!wait() && !patient)) {
                return std::nullopt;
            }
        }
    }

    /// Takes the next line. It lasts until the next call that reads.
    std::optional<std::string_view> take_line() {
        std::size_t at = 0;
        const std::optional<std::string_view> text = peek_line(at);
        take(at);
        return text;
    }

    /// Takes the first `count` bytes held, and the LF after them if they end in CR.
    void take(std::size_t count) {
        const std::string_view text = held();
        if (count != 0) {
            line_ += count_lines(text.substr(0, count), instruction_set_) - (after_return_ && text[0] == '\n' ? 1 : 0);
            after_return_ = text[count - 1] == '\r';
        }
        if (after_return_ && count < text.size()) {
            count += text[count] == '\n' ? 1U : 0U;
            after_return_ = false;
        }
        begin_ += count;
        offset_ += count;
    }

    /// Waits for the byte after a CR that was taken, so that `offset()` is surely the start of a line.
    void take_feed() {
        peek(1);
        take(0);
    }

    /// Reads the source, of which nothing has been taken, through a decompressor.
    void decompress(Decompressor decompressor) {
        source_ = decompressor(std::move(source_), held().substr(0, held().size() - (added_end_ ? 1 : 0)), name_);
        end_ = 0;
        ended_ = added_end_ = false;
    }

    /// From now on quoted cells, between these separators, may hold line ends.
    void honour_quotes(char separator) noexcept { ends_.separator = separator; }

    /// Throws the error that ended the source early, if one did.
    void check_source() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

    /// Fills `block` with the records that have arrived, up to about the block size. Waits only for a moment.
    Status next(TextBlock& block) {
        for (bool silent = false;; silent = !read_more()) {
            take(0);
            ends_.scan(held(), instruction_set_);
            if (ends_.last != 0 && (ended_ || silent || held().size() >= block_bytes_ / 2 || !source_->ready())) {
                hand_over(block, ends_.last);
                return Status::block;
            }
            if (ended_) {
                check_source();
                if (held().empty()) {
                    return Status::end;
                }
                hand_over(block, held().size());  // A quote is open, and the splitter knows on which line.
                return Status::block;
            }
            if (held().size() > max_line_bytes) {
                ends_.quoted ? refuse_open_quote({name_, line_}) : refuse_line(line_);
            }
            if (silent) {
                return Status::silent;
            }
        }
    }

private:
    [[noreturn]] void refuse_line(std::uint64_t line) const {
        throw LimitError({name_, line}, "this line is longer than the limit of " +
                                            std::to_string(max_line_bytes >> 20U) +
                                            " MiB; check that the file is text with one row on each line");
    }

    bool wait() {
        const bool arrived = read_more();
        if (!arrived && progress_ && !progress_({"reading", offset_, 0})) {
            throw Cancelled();
        }
        return arrived;
    }

    void move_to_front() {
        if (begin_ != 0) {
            std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
            end_ -= std::exchange(begin_, 0);
        }
    }

    /// False if the source was silent. A failure is kept until the records before it have been handed over.
    bool read_more() {
        move_to_front();
        // Small reads come first, so that a small file does not pay for a large buffer.
        constexpr std::size_t first_read = 2048;
        const std::size_t room = std::min<std::uint64_t>(block_bytes_, first_read + 4 * (offset_ + end_));
        buffer_.resize(std::max(buffer_.size(), end_ + room + window_bytes));
        try {
            const std::optional<std::size_t> count = source_->read({buffer_.data() + end_, room});
            end_ += count.value_or(0);
            if (count == 0U) {
                end_source();
            }
            return count.has_value();
        } catch (const DataError&) {
            failure_ = std::current_exception();
            return ended_ = true;
        }
    }

    void end_source() {
        constexpr char dos_end_mark = '\x1a';
        ended_ = true;
        added_end_ = end_ != 0 && !is_line_end(buffer_[end_ - 1]);
        if (added_end_) {
            char& last = buffer_[end_ - 1];
            last = last == dos_end_mark ? ' ' : last;
            buffer_[end_++] = '\n';
        }
    }

    void hand_over(TextBlock& block, std::size_t count) {
        move_to_front();
        block.line = line_;
        take(count);
        const std::string_view rest = held();
        buffer_.swap(block.bytes);
        buffer_.resize(std::max(buffer_.size(), rest.size() + window_bytes));
        begin_ = 0;
        end_ = rest.copy(buffer_.data(), rest.size());
        block.seal(count);
        ends_ = {ends_.separator};
    }

    std::unique_ptr<ByteSource> source_;
    std::string name_;
    ProgressCallback progress_;
    InstructionSet instruction_set_;
    std::size_t block_bytes_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::uint64_t line_;
    std::uint64_t offset_ = 0;
    RecordEnds ends_;
    std::exception_ptr failure_;
    bool after_return_ = false;  // The last byte taken was CR, and the next had not arrived.
    bool ended_ = false;
    bool added_end_ = false;  // The last line had no end of its own.
};

}  // namespace catmotif::detail
