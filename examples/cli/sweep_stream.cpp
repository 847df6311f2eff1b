#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "reading.hpp"
#include "stream.hpp"
#include "sweep.hpp"

namespace catmotif::cli {
namespace {

class SweepStream final : public Command {
    void declare(Options& options) override {
        sweep_.declare(options, "threshold");
        request_.declare_policies(options);
        options.reading(input_, true);
    }

    Summary run(Run& run) override {
        const AnyStreamClusterer like = request_.clusterer(run);
        static_cast<void>(thresholds(sweep_.to.value_or(sweep_.from.value_or(0))));
        // The threads do more good on the runs than on reading.
        const int threads = std::exchange(run.threads, 1);
        TableReader table = open_stream(run, input_);
        run.threads = threads;
        TableAdapter adapter(table);
        StreamStart start;
        std::optional<StreamSweep> runs;
        const auto take = [&](const std::optional<TableRows>& rows) {
            if (rows && !runs) {
                runs.emplace(thresholds(sweep_.to ? *sweep_.to : last_threshold(run, like, *rows)), like.options(),
                             like.similarity());
            }
            if (rows) {
                runs->add(*rows);
            }
        };
        read_rows(run, table, [&](const RowBatch& batch) { take(start.pass(adapter(batch))); });
        take(start.release());
        if (!runs) {
            throw DataError({table.plan().source}, "there are no rows to cluster; give a table with some");
        }
        std::vector<Summary> summaries;
        for (std::size_t i = 0; i < runs->models().size(); ++i) {
            summaries.push_back(summarize(runs->models()[i], runs->seconds()[i]));
        }
        return sweep_.finish(input_, summaries,
                             {{"threshold", "Threshold"},
                              {"clusters", "Clusters"},
                              {"entries", "Histogram entries"},
                              {"error", "Clustering error"}});
    }

    /// Unless it is given, the step is the power of two that makes 10 to 20 runs.
    [[nodiscard]] std::vector<double> thresholds(double to) const {
        const double span = to - sweep_.from.value_or(0);
        const bool whole = sweep_.from && sweep_.to && span >= 3;
        const double fitting = span > 0 ? std::exp2(std::ceil(std::log2(span / 20))) : 1;
        const double step = sweep_.step.value_or(whole ? std::max(1.0, fitting) : fitting);
        return sweep_range(sweep_.from.value_or(std::min(step, to)), to, step);
    }

    double last_threshold(Run& run, const AnyStreamClusterer& like, const TableRows& rows) const {
        const ThresholdChoice choice = suggest_threshold(rows.values, like.options(), like.similarity());
        const double last = std::max(choice.highest, sweep_.from.value_or(0));
        run.note("threshold " + brief(choice.threshold) + " suits the first rows, and above " + brief(choice.highest) +
                 " their clusters are tiny; --to sets another end");
        return last;
    }

    Input input_;
    StreamRequest request_;
    Sweep sweep_;
};

const Registration<SweepStream> sweep_stream_command(
    "sweep stream", "Cluster a table at each of a range of thresholds, reading it once",
    {"sweep stream table.csv --class kind --from 7 --to 16 --report sweep.html",
     "sweep stream log.csv --out runs.csv"});

}  // namespace
}  // namespace catmotif::cli
