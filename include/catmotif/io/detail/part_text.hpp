#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/io/detail/file_list.hpp>
#include <catmotif/io/part.hpp>

namespace catmotif::detail {

/// One part's run of the records of some files, about as many bytes as any other part's.
///
/// A byte in the middle of a file shows neither its line's number nor whether it lies in quotes. So each part first
/// skims its own bytes, both ways, and the parts tell each other what they found.
class PartText {
public:
    /// All parts must call this together. `files` must outlive it.
    PartText(const FileList& files, const Part& part) : files_(&files) {
        std::vector<std::uint64_t> mine;
        part.together([&] {
            begin_ = line_start(part, part.index);
            end_ = line_start(part, part.index + 1);
            mine = skim();
        });
        const std::vector<std::uint64_t> all = part.gather(mine);
        std::array<bool, 2> quoted{};
        for (std::size_t k = 0; k <= part.index; ++k) {
            const std::uint64_t* const found = &all[k * mine.size()];
            begin_.line = std::exchange(end_.line, found[1] + (found[0] != 0 ? 0 : end_.line));
            quoted = {quoted[1], found[found[0] == 0 && quoted[1] ? 3 : 2] != 0};
        }
        part.together([&] {
            begin_ = quoted[0] ? past_quote(begin_) : begin_;
            end_ = quoted[1] ? past_quote(end_) : end_;
        });
    }

    /// Calls `visit` with each file, or piece of one, in order.
    void for_each(FunctionRef<void(OpenText&)> visit) const {
        for (std::size_t file = begin_.file; file < end_.file + (end_.offset != 0 ? 1 : 0); ++file) {
            OpenText text = files_->open(file);
            const Cut begin = file == begin_.file && begin_.offset != 0
                                  ? begin_
                                  : Cut{file, text.blocks.offset(), text.blocks.line()};
            if (begin.offset != text.blocks.offset() || file == end_.file) {
                const std::uint64_t end = file == end_.file ? end_.offset : files_->size(file);
                text.blocks = files_->lines(file, begin.offset, std::max(begin.offset, end), begin.line);
                text.blocks.honour_quotes(text.plan.quote_separator());
            }
            visit(text);
        }
    }

private:
    /// The start of a line among the records, or with offset 0 that of a file.
    struct Cut {
        std::size_t file = 0;
        std::uint64_t offset = 0;
        std::uint64_t line = 0;
    };

    /// Where part `k` would start if no line end lay in quotes. A gzip file goes whole to one part.
    [[nodiscard]] Cut line_start(const Part& part, std::size_t k) const {
        std::uint64_t total = 0;
        for (std::size_t file = 0; file < files_->count(); ++file) {
            total += files_->size(file);
        }
        Cut cut{0, part.start(k, total)};
        while (k != 0 && cut.file < files_->count() && cut.offset >= files_->size(cut.file)) {
            cut.offset -= files_->size(cut.file++);
        }
        if (cut.offset == 0) {
            return cut;
        }
        if (files_->is_gzip(cut.file)) {
            return {cut.file + (2 * cut.offset > files_->size(cut.file) ? 1 : 0)};
        }
        if (cut.offset <= files_->open(cut.file).blocks.offset()) {
            return {cut.file};
        }
        --cut.offset;
        return past_line(cut, [](std::string_view /*line*/) { return true; });
    }

    /// The end of the record that has a quote open at `cut`.
    [[nodiscard]] Cut past_quote(Cut cut) const {
        return past_line(cut, [&](std::string_view line) { return !ends_quoted(line, true); });
    }

    /// Just past the first line from `cut` on that `stops`. If none does within the limit of a line, it is the end of
    /// the file, and the part before reports the fault.
    [[nodiscard]] Cut past_line(Cut cut, FunctionRef<bool(std::string_view)> stops) const {
        BlockReader reader = files_->lines(cut.file, cut.offset, files_->size(cut.file), cut.line);
        try {
            while (const std::optional<std::string_view> line = reader.take_line()) {
                if (stops(*line)) {
                    reader.take_feed();
                    cut = {cut.file, cut.offset + reader.offset(), reader.line()};
                    return cut.offset < files_->size(cut.file) ? cut : Cut{cut.file + 1};
                }
                if (reader.offset() > 2 * max_line_bytes) {
                    break;
                }
            }
        } catch (const LimitError&) {
            return {cut.file + 1};
        }
        reader.check_source();
        return {cut.file + 1};
    }

    /// For a text that starts a line. A window past its end must be readable.
    [[nodiscard]] bool ends_quoted(std::string_view text, bool starts_quoted) const {
        const ReadPlan& plan = files_->plan();
        RecordEnds ends{plan.quote_separator(), starts_quoted};
        if (ends.separator != 0 && text.find('"') != std::string_view::npos) {
            ends.scan(text, resolve(plan.options.instruction_set));
        }
        return ends.quoted;
    }

    /// Skims what this part has of the file in which it ends, and returns four numbers: whether that starts the file;
    /// the lines it moves on; and whether it ends in quotes, if it starts outside them, and if within.
    [[nodiscard]] std::vector<std::uint64_t> skim() const {
        if (end_.offset == 0) {
            return {1, 0, 0, 0};
        }
        const bool starts_file = begin_.file != end_.file || begin_.offset == 0;
        Cut from{begin_.file, begin_.offset};
        if (starts_file) {
            const OpenText text = files_->open(end_.file);
            from = {end_.file, text.blocks.offset(), text.blocks.line()};
        }
        BlockReader reader = files_->lines(from.file, from.offset, end_.offset, from.line);
        std::array<bool, 2> quoted{false, !starts_file};
        try {
            for (TextBlock block; reader.next(block) != BlockReader::Status::end;) {
                const std::string_view text(block.bytes.data(), block.size);
                const bool first = ends_quoted(text, quoted[0]);
                quoted = {first, quoted[1] == quoted[0] ? first : ends_quoted(text, quoted[1])};
            }
        } catch (const LimitError&) {
            quoted = {};  // The line is met again when its number is known.
        }
        return {starts_file ? 1U : 0U, reader.line(), quoted[0] ? 1U : 0U, quoted[1] ? 1U : 0U};
    }

    const FileList* files_;
    Cut begin_;
    Cut end_;
};

}  // namespace catmotif::detail
