#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <catmotif/io/detail/open_text.hpp>

namespace catmotif::detail {

/// Files that are read as one: the first decides the plan, and the others must fit it.
class FileList {
public:
    /// Opens the first file. Throws as `open_text` does.
    FileList(std::vector<std::filesystem::path> paths, ReadOptions options, Purpose purpose)
        : paths_(std::move(paths)), options_(std::move(options)), purpose_(purpose) {
        if (paths_.empty()) {
            throw ArgumentError("the list of files is empty; give at least one");
        }
        for (const std::filesystem::path& path : paths_) {
            std::error_code error;
            if (path == "-" || std::filesystem::is_other(path, error)) {
                throw ArgumentError(source_name(path) + " cannot be read in parts; save it to a file, and give that");
            }
            sizes_.push_back(FileSource(path).size());
        }
        plan_ = open(0).plan;
        if (plan_.format == Format::matrix_market && paths_.size() > 1) {
            throw ArgumentError(plan_.source +
                                " is a whole Matrix Market matrix, which no file can follow; give it alone");
        }
    }

    [[nodiscard]] const ReadPlan& plan() const noexcept { return plan_; }
    [[nodiscard]] std::size_t count() const noexcept { return paths_.size(); }
    [[nodiscard]] std::string name(std::size_t file) const { return source_name(paths_[file]); }
    [[nodiscard]] std::uint64_t size(std::size_t file) const noexcept { return sizes_[file]; }

    [[nodiscard]] bool is_gzip(std::size_t file) const { return lines(file, 0, 2).peek(2).starts_with(gzip_mark); }

    /// A whole file, at its first record. Throws ParseError if it does not fit the first file.
    [[nodiscard]] OpenText open(std::size_t file) const {
        OpenText text = file == 0 ? open_text(std::make_unique<FileSource>(paths_[0]), name(0), options_, purpose_)
                                  : open_later(file);
        text.blocks.take_feed();
        return text;
    }

    /// The bytes from `begin` up to `end` of a file that is not gzip, in blocks of whole lines.
    [[nodiscard]] BlockReader lines(std::size_t file, std::uint64_t begin, std::uint64_t end,
                                    std::uint64_t line = 1) const {
        return {std::make_unique<FileSource>(paths_[file], begin, end), name(file), options_, block_bytes(purpose_),
                line};
    }

private:
    [[nodiscard]] OpenText open_later(std::size_t file) const {
        OpenText text{lines(file, 0, size(file)), plan_};
        text.plan.source = name(file);
        ReadOptions options = options_;
        open_encoding(text.blocks, options);
        text.plan.fenced = false;
        if (find_format(text.blocks, options, text.plan.fenced) != plan_.format && !text.blocks.held().empty()) {
            throw ParseError({name(file)}, "its format is not that of " + plan_.source + "; save all files one way");
        }
        if (text.blocks.held().empty() || (plan_.format == Format::delimited && plan_.options.header == false)) {
            take_remarks(text.blocks);
            text.blocks.honour_quotes(plan_.quote_separator());
            return text;
        }
        options.separator = plan_.options.separator;
        options.header = plan_.options.header;
        options.header_presumed = options.separator_presumed = false;
        options.layout = plan_.layout();
        OpenText own = open_text(std::make_unique<FileSource>(paths_[file]), name(file), options, purpose_);
        if (own.plan.header != plan_.header) {
            throw ParseError({name(file)}, "its columns are not named as those of " + plan_.source +
                                               " are; give every file the same header");
        }
        text.plan.omitted_values = std::move(own.plan.omitted_values);
        text.plan.item_names = std::move(own.plan.item_names);
        return {std::move(own.blocks), std::move(text.plan)};
    }

    std::vector<std::filesystem::path> paths_;
    ReadOptions options_;
    Purpose purpose_;
    std::vector<std::uint64_t> sizes_;
    ReadPlan plan_;
};

}  // namespace catmotif::detail
