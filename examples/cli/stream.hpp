#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include <catmotif/model/stream_trainer.hpp>
#include <catmotif/model/table_adapter.hpp>

#include "command.hpp"

// The stages of `stream`, for every command that clusters a stream: the request, the pass, and the results.

namespace catmotif::cli {

/// The parameters of a clusterer, where the user gave them.
struct StreamRequest {
    std::optional<double> threshold{};
    std::optional<double> epsilon{};
    std::optional<double> min_support{};
    std::optional<std::size_t> max_clusters{};
    std::optional<std::string> similarity{};

    /// Binds --threshold.
    void declare_threshold(Options& options);
    /// Binds --epsilon, --min-support, --max-clusters and --similarity.
    void declare_policies(Options& options);

    /// A clusterer without rows, at threshold 0 if none was given. Throws ArgumentError, so call it before reading.
    [[nodiscard]] AnyStreamClusterer clusterer(const Run& run) const;
    /// Throws ArgumentError if a parameter was given that differs from a saved clusterer's.
    void check_same(const AnyStreamClusterer& saved) const;
};

/// Opens INPUT as a stream of rows to be clustered, which have no weights.
TableReader open_stream(Run& run, const Input& input);
/// Says which threshold was chosen, and why.
void note_threshold(Run& run, const ThresholdChoice& choice);
/// Warns, and returns true, if most rows have started a cluster.
bool warn_of_many_clusters(Run& run, const AnyStreamClusterer& clusterer);

/// The result files of `stream`.
class StreamOutputs {
public:
    Output labels{};
    Output clusters{};
    Output save{};
    Output report{};

    void declare(Options& options);

    /// Writes labels, if they were asked for, and hands them to the reader of a pipe at once.
    void write_labels(const TableRows& rows, std::span<const Label> found, Weight before);
    /// Replaces the file of --save now, if there is one. Standard output and pipes take only one model.
    void save_now(const StreamModel& model);
    /// Writes --clusters and --report. `Run::commit` is for the caller.
    void describe(const Input& input, const StreamModel& model);

private:
    bool released_ = false;
};

/// The fields and the first lines of a summary.
Summary summarize(const StreamModel& model, double seconds);
/// Adds a table of the largest clusters.
Summary& list_clusters(Summary& summary, const StreamModel& model);

/// One pass over INPUT, with all the options of `stream`.
class StreamPass {
public:
    /// Hears each run of rows and their clusters, once the model holds them.
    using Listener = std::function<void(const StreamModel&, const TableRows&, std::span<const Label>)>;

    struct Result {
        StreamModel model;
        Weight rows_before = 0;  ///< Those of a resumed model.
        /// What broke the stream off, with --save; the model and the files then hold the rows before it.
        std::exception_ptr failure{};
    };

    void declare(Options& options);

    /// Clusters the rows, and writes the results. The caller then rethrows any `failure`, after `Run::commit`.
    Result run(Run& run, const Listener& listener = {});

    [[nodiscard]] const Input& input() const noexcept { return input_; }

    /// All of the command `stream`: `run`, and then the summary or the failure.
    Summary run_and_summarize(Run& run);

protected:
    [[nodiscard]] StreamModel first_model(Run& run);
    /// Gives a new model the table's attributes. Throws DataError unless a resumed one has just those.
    [[nodiscard]] TableAdapter fit(StreamModel& model, const TableReader& table) const;
    void cluster(Run& run, TableReader& table, TableAdapter& adapter, Result& result, const Listener& listener);

    Input input_;
    StreamRequest request_;
    StreamOutputs outputs_;
    std::string resume_;
    Weight checkpoint_every_ = 0;
};

}  // namespace catmotif::cli
