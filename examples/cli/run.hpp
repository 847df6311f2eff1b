#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/progress.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/io/output_file.hpp>
#include <catmotif/io/part.hpp>
#include <catmotif/io/read_options.hpp>
#include <catmotif/io/record_writer.hpp>

namespace catmotif::cli {

/// INPUT and the reading options, as the user gave them. reading.hpp reads it.
struct Input {
    std::string path{};
    ReadOptions options{};
    std::vector<std::string> more{};  ///< Files that follow `path`.

    /// For the title of a report.
    [[nodiscard]] std::string subject() const {
        return path == "-" ? "standard input" : std::filesystem::path(path).filename().string();
    }
};

/// A file that the user may have asked for. It is open while the command runs, and committed after.
class Output {
public:
    /// Whether it was asked for.
    explicit operator bool() const noexcept { return !path_.empty(); }
    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] OutputFile& file() const noexcept { return *file_; }

    /// The first call starts the file as CSV or JSON Lines. The writer lasts as long as the file, and needs no flushing
    /// at the end.
    RecordWriter& records(const std::vector<std::string>& fields);

    /// Closes the file unwritten, for a command that saves to `path()` itself, perhaps many times.
    void release();

private:
    friend class Run;
    std::string option_;
    std::string path_;
    std::unique_ptr<OutputFile> file_;
    std::unique_ptr<RecordWriter> records_;
};

/// The records of --labels, which must have been given.
inline RecordWriter& label_records(Output& labels) { return labels.records({"row", "cluster"}); }

/// Starts a record with its `row` field: the id of row `i`, or without ids its number from 1 after `before` other rows.
template <std::ranges::sized_range Ids>
RecordBuffer& start_row(RecordBuffer& records, const Ids& ids, std::size_t i, std::uint64_t before = 0) {
    return ids.empty() ? records.integer(before + i + 1) : records.text(ids[i]);
}

/// Measures the seconds since it was made.
class Stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// The processes that run a command together. By default there is one.
struct Team {
    Part part{};
    /// Runs the work so that, if it throws on any process, it does on all.
    std::function<void(const std::function<void()>&)> together = [](const std::function<void()>& work) { work(); };

    /// Only the first process prints, and has the outputs open.
    [[nodiscard]] bool leads() const noexcept { return part.index == 0; }
};

/// One run of a command: the options that all share, its files, and its messages.
class Run {
public:
    int threads = 0;
    std::uint64_t seed = default_seed;
    bool json = false;
    bool quiet = false;
    Team team{};

    /// These print to standard error, without control characters. --quiet drops notes.
    void note(std::string_view text);
    void warn(std::string_view text);
    void print_error(std::string_view text);

    /// Shows progress on a terminal; empty elsewhere, and under --quiet.
    [[nodiscard]] ProgressCallback progress();
    void clear_progress();

    /// Standard output, for a command whose result goes there in place of the summary.
    OutputFile& standard_output();

    /// Commits all outputs, none before every one is on the disk. It happens by itself when a command returns; call
    /// it to keep what was written before throwing.
    void commit();

    /// Notes a file that is read, so that no output but the option `updated_by` may name it.
    void protect(const std::string& path, const std::string& updated_by);
    /// Notes an output, for `open` to open.
    void plan(const std::string& option, const std::string& path, Output& output);
    /// Opens all outputs. Throws ArgumentError if one is also an input or another output.
    void open();

    [[nodiscard]] bool uses_standard_output() const;
    /// Whether ending now would lose a file.
    [[nodiscard]] bool has_uncommitted_files() const;

private:
    struct Protected {
        std::string path;
        std::string updated_by;
    };

    void print(std::string_view kind, std::string_view text);

    std::vector<Protected> inputs_;
    std::vector<Output*> outputs_;
    Output standard_;
    Stopwatch clock_;
    double next_progress_ = 0.3;  // Short runs show none.
    bool progress_shown_ = false;
};

}  // namespace catmotif::cli
