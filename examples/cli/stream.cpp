#include "stream.hpp"

#include <limits>
#include <string>
#include <utility>

#include "interrupt.hpp"
#include "reading.hpp"

namespace catmotif::cli {
namespace {

/// Early rows start clusters at any threshold, so a live stream is judged only from here.
constexpr Weight rows_before_warning = 20'000;

/// Throws DataError unless the table has just the attributes of the model that it continues.
void check_continues(const TableAdapter& adapter, const TableReader& table) {
    if (!adapter.lacking().empty()) {
        throw DataError({table.plan().source}, "the model's attribute " + detail::quote(adapter.lacking()[0]) +
                                                   " has no column here; add one, with empty cells if need be");
    }
    if (!adapter.extra().empty()) {
        throw DataError({table.plan().source}, "the model has no attribute " + detail::quote(adapter.extra()[0]) +
                                                   "; leave that column out with --ignore");
    }
}

}  // namespace

void StreamPass::declare(Options& options) {
    request_.declare_threshold(options);
    request_.declare_policies(options);
    outputs_.declare(options);
    const auto set_every = [this](const std::string& text) {
        checkpoint_every_ = parse_count("--checkpoint-every", text, std::numeric_limits<Weight>::max());
        if (checkpoint_every_ == 0) {
            throw ArgumentError("--checkpoint-every takes 1 or more, not 0");
        }
    };
    options.custom("--checkpoint-every", "ROWS", set_every, "Also save the model after every so many rows")
        .needs("--save");
    options.input("--resume", "MODEL", resume_, "Take INPUT as the next rows of a saved model's stream", "--save");
    options.reading(input_, true);
}

StreamModel StreamPass::first_model(Run& run) {
    if (checkpoint_every_ != 0 && !outputs_.save.file().replaces()) {
        throw ArgumentError("--checkpoint-every replaces the model each time, so --save must name a plain file");
    }
    if (resume_.empty()) {
        return {request_.clusterer(run)};
    }
    if (resume_ == "-" && input_.path == "-") {
        throw ArgumentError("--resume and INPUT cannot both be standard input; give a file for one");
    }
    StreamModel model = load_stream_model(resume_, {}, {.threads = run.threads});
    request_.check_same(model.clusterer);
    input_.options = reuse_options(model.reading, input_.options);
    run.note("resuming " + source_name(resume_) + ", which holds " + counted(model.clusterer.rows(), "row") + " in " +
             counted(model.clusterer.clusters(), "cluster"));
    return model;
}

TableAdapter StreamPass::fit(StreamModel& model, const TableReader& table) const {
    if (resume_.empty() || (model.attributes.empty() && model.clusterer.rows() == 0)) {
        model = make_model(table, std::move(model.clusterer));
    }
    TableAdapter adapter(table, model);
    check_continues(adapter, table);
    return adapter;
}

StreamPass::Result StreamPass::run(Run& run, const Listener& listener) {
    Result result{first_model(run)};
    StreamModel& model = result.model;
    result.rows_before = model.clusterer.rows();
    // Until the first lines are in, an interrupt has nothing to save, and ends the program as usual.
    input_.options.progress = [shown = run.progress()](const Progress& progress) {
        return !interrupted() && (!shown || shown(progress));
    };
    TableReader table = open_stream(run, input_);
    TableAdapter adapter = fit(model, table);
    if (outputs_.save) {
        defer_interrupts();
    }
    cluster(run, table, adapter, result, listener);
    outputs_.save_now(model);
    if (result.failure || interrupted()) {
        run.note(std::string(result.failure ? "stopped" : "interrupted") + "; saved " +
                 counted(model.clusterer.rows(), "row") + " in " + outputs_.save.path() + ", for --resume");
    }
    outputs_.describe(input_, model);
    return result;
}

void StreamPass::cluster(Run& run, TableReader& table, TableAdapter& adapter, Result& result,
                         const Listener& listener) {
    StreamModel& model = result.model;
    const bool chooses = resume_.empty() && !request_.threshold;
    if (chooses && table.plan().hurried) {
        run.note("the first " + grouped(threshold_sample_rows(table.attributes().size())) +
                 " rows wait until a threshold is chosen from them; give --threshold for answers at once");
    }
    bool warned = false;
    const auto clustered = [&](const TableRows& rows, std::span<const Label> labels) {
        outputs_.write_labels(rows, labels, model.clusterer.rows() - rows.size());
        if (listener) {
            listener(model, rows, labels);
        }
        warned =
            warned || (model.clusterer.rows() >= rows_before_warning && warn_of_many_clusters(run, model.clusterer));
    };
    StreamTrainer trainer(model, {chooses, [&](const ThresholdChoice& choice) { note_threshold(run, choice); },
                                  clustered, checkpoint_every_, [&] { outputs_.save_now(model); }});
    try {
        read_rows(run, table, [&](const RowBatch& batch) { trainer.add(adapter(batch)); });
    } catch (const Cancelled&) {
        if (!table.plan().hurried) {
            run.note(table.note());
        }
    } catch (const DataError&) {
        result.failure = std::current_exception();
    }
    trainer.finish();
    if (result.failure && (!outputs_.save || model.clusterer.rows() == result.rows_before)) {
        std::rethrow_exception(result.failure);
    }
    if (chooses && model.clusterer.rows() == 0) {
        throw DataError({table.plan().source}, "there are no rows to choose a threshold from; give --threshold");
    }
    if (!warned) {
        warn_of_many_clusters(run, model.clusterer);
    }
}

Summary StreamPass::run_and_summarize(Run& run) {
    const Stopwatch clock;
    const Result result = this->run(run);
    if (result.failure) {
        run.commit();
        std::rethrow_exception(result.failure);
    }
    Summary summary = summarize(result.model, clock.seconds());
    summary.set("new_rows", result.model.clusterer.rows() - result.rows_before);
    return list_clusters(summary, result.model);
}

namespace {

class Stream final : public Command {
    void declare(Options& options) override { pass_.declare(options); }

    Summary run(Run& run) override { return pass_.run_and_summarize(run); }

    StreamPass pass_;
};

const Registration<Stream> stream_command(
    "stream", "Cluster the rows of a table in one pass and bounded memory",
    {"stream table.csv --class kind --labels labels.csv", "stream table.csv --threshold 14 --report page.html",
     "stream - --threshold 6 --max-clusters 500 --labels - --save log.model --checkpoint-every 100000",
     "stream today.csv --resume log.model --save log.model"});

}  // namespace
}  // namespace catmotif::cli
