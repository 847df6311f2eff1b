#include "run.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <unistd.h>

#include <catmotif/io/safe_text.hpp>

#include "summary.hpp"

namespace catmotif::cli {
namespace {

/// Whether writing to one path would replace the other. Devices and pipes can be shared.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (fs::exists(first, error)) {
        return fs::is_regular_file(first, error) && fs::equivalent(first, second, error);
    }
    const auto place = [&](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(detail::follow_links(path), error), error);
    };
    return !place(first).empty() && place(first) == place(second);
}

std::string path_or_stream(const std::string& path, const char* stream) { return path == "-" ? stream : path; }

}  // namespace

RecordWriter& Output::records(const std::vector<std::string>& fields) {
    if (!records_) {
        records_ = std::make_unique<RecordWriter>(*file_, fields);
    }
    return *records_;
}

void Output::release() {
    records_.reset();
    file_.reset();
}

void Run::print(std::string_view kind, std::string_view text) {
    if (team.leads()) {
        clear_progress();
        std::fputs((std::string(kind) + ": " + terminal_safe(text) + '\n').c_str(), stderr);
    }
}

void Run::note(std::string_view text) {
    if (!quiet) {
        print("note", text);
    }
}

void Run::warn(std::string_view text) { print("warning", text); }

void Run::print_error(std::string_view text) { print("error", text); }

ProgressCallback Run::progress() {
    // Results that go to the same terminal would be torn by it.
    if (quiet || !team.leads() || ::isatty(STDERR_FILENO) == 0 ||
        (uses_standard_output() && ::isatty(STDOUT_FILENO) != 0)) {
        return {};
    }
    return [this](const Progress& progress) {
        if (clock_.seconds() >= next_progress_) {
            next_progress_ = clock_.seconds() + 0.1;
            const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
            const std::string amount =
                progress.total == 0 ? grouped(progress.done) : decimal(100 * std::min(share, 1.0), 0) + '%';
            std::fputs(('\r' + std::string(progress.stage) + ": " + amount + "\x1b[K").c_str(), stderr);
            progress_shown_ = true;
        }
        return true;
    };
}

void Run::clear_progress() {
    if (std::exchange(progress_shown_, false)) {
        std::fputs("\r\x1b[K", stderr);
    }
}

OutputFile& Run::standard_output() {
    if (!standard_) {
        if (uses_standard_output()) {
            throw ArgumentError("this command's result goes to standard output, so no option may name -; give a file");
        }
        plan("standard output", "-", standard_);
        standard_.file_ = std::make_unique<OutputFile>("-");
    }
    return standard_.file();
}

void Run::protect(const std::string& path, const std::string& updated_by) { inputs_.push_back({path, updated_by}); }

void Run::plan(const std::string& option, const std::string& path, Output& output) {
    output.option_ = option;
    output.path_ = path;
    outputs_.push_back(&output);
}

void Run::open() {
    for (auto output = outputs_.begin(); output != outputs_.end(); ++output) {
        const std::string& option = (*output)->option_;
        const std::string path = path_or_stream((*output)->path(), "/dev/stdout");
        for (const Protected& input : inputs_) {
            if (input.updated_by != option && is_same_file(path_or_stream(input.path, "/dev/stdin"), path)) {
                throw ArgumentError(std::string(path).append(" is an input, and ").append(option) +
                                    " would overwrite it; give another name");
            }
        }
        for (auto earlier = outputs_.begin(); earlier != output; ++earlier) {
            const std::string other = path_or_stream((*earlier)->path(), "/dev/stdout");
            if ((path == "/dev/stdout" && other == path) || is_same_file(other, path)) {
                throw ArgumentError((*earlier)->option_ + " and " + option + " both name " + (*output)->path() +
                                    "; give each a file of its own");
            }
        }
    }
    for (Output* output : outputs_) {
        output->file_ = std::make_unique<OutputFile>(output->path());
    }
}

void Run::commit() {
    const auto each = [&](bool replaces, void (OutputFile::*step)()) {
        for (Output* output : outputs_) {
            if (output->file_ && output->file_->replaces() == replaces) {
                if (output->records_) {
                    output->records_->flush();
                }
                (*output->file_.*step)();
            }
        }
    };
    clear_progress();
    each(true, &OutputFile::sync);
    each(false, &OutputFile::sync);
    each(true, &OutputFile::commit);
}

bool Run::uses_standard_output() const {
    return std::any_of(outputs_.begin(), outputs_.end(), [](const Output* output) {
        return output->path() == "-" || (output->file_ && output->file_->is_standard_output());
    });
}

bool Run::has_uncommitted_files() const {
    return std::any_of(outputs_.begin(), outputs_.end(),
                       [](const Output* output) { return output->file_ && output->file_->replaces(); });
}

}  // namespace catmotif::cli
