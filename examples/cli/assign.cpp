#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/model/assign.hpp>
#include <catmotif/model/table_assigner.hpp>

#include "decompose.hpp"
#include "reading.hpp"

namespace catmotif::cli {
namespace {

constexpr const char* like_model =
    "INPUT is read as the model's file was, unless --layout, --separator or --header say otherwise";

/// Returns `read()`, and if the text is at fault, says where the reading options came from.
template <std::invocable Read>
auto read_like_model(Run& run, Read read) {
    try {
        return read();
    } catch (const IoError&) {
        throw;
    } catch (const DataError&) {
        run.note(like_model);
        throw;
    }
}

/// For a first row of which the model knows no value.
void doubt_first_row(Run& run, const ReadOptions& reading) {
    if (reading.header == false && reading.header_presumed) {
        run.warn(
            "the first line is read as data, as in the model's file, though the model knows none of its values; "
            "give --header if it names the columns, or else --no-header");
    }
}

class Assign final : public Command {
    void declare(Options& options) override {
        options.input("MODEL", "FILE", model_, "What decompose --save or stream --save wrote").required();
        options.output("--out", "FILE", out_,
                       "Write each row's cluster, its distance or similarity, and its predicted class");
        options.reading(input_);
    }

    Summary run(Run& run) override {
        if (model_ == "-" && input_.path == "-") {
            throw ArgumentError("MODEL and INPUT cannot both be standard input; give a file for one");
        }
        const std::string bytes = read_model_file(model_);
        if (model_kind(bytes) == ModelKind::stream) {
            return to_clusters(run, parse_stream_model(bytes, {}, {.threads = run.threads}, model_));
        }
        return to_patterns(run, parse_decomposition_model(bytes, ModelParts::patterns, run_options(run), model_));
    }

    Summary to_patterns(Run& run, const DecompositionModel& model) {
        start(run, model, model.decomposition.size(), "distance");
        const Stopwatch reading;
        const Dataset data = read_like_model(run, [&] { return read_input(run, input_); });
        const double read_seconds = reading.seconds();
        const Stopwatch computing;
        const Assignment found = assign(model, data, run_options(run));
        const double compute_seconds = computing.seconds();
        if (found.first_row_unseen) {
            doubt_first_row(run, data.options);
        }
        if (2 * found.unseen_ones > data.matrix.ones()) {
            run.warn(percent(share_of(found.unseen_ones, data.matrix.ones())) +
                     " of the ones are of items that the model never saw, and count as mismatches; check that both "
                     "files name them alike, and note that " +
                     like_model);
        } else if (!found.unseen_attribute.empty()) {
            run.warn("the model never saw the column " + detail::quote(found.unseen_attribute) +
                     ", so its values add to the distances; leave it out with --ignore");
        }
        if (!found.lacking_column.empty()) {
            run.warn("the table lacks the model's column " + detail::quote(found.lacking_column) +
                     ", so its values count as absent; check the header");
        }
        for (std::size_t row = 0; records_ != nullptr && row < found.labels.size(); ++row) {
            start_row(*records_, data.ids, row);
            finish_row(model.classes, found.labels[row], found.distances[row]);
        }
        const double radius = model.decomposition.radius();
        const auto outside = static_cast<std::uint64_t>(
            std::ranges::count_if(found.distances, [&](double distance) { return distance > radius; }));
        Summary summary;
        summary.set("rows", found.labels.size()).set("patterns", model.decomposition.size());
        summary.set("outside_radius", outside).set("unseen_items", found.unseen_items);
        summary.set("read_seconds", read_seconds).set("compute_seconds", compute_seconds);
        summary.line("Assigned " + counted(found.labels.size(), "row") + " to the nearest of " +
                     counted(model.decomposition.size(), "pattern") + " in " + duration(compute_seconds));
        summary.line(counted(outside, "row") + " outside the model's radius of " + brief(radius) + ", and " +
                     counted(found.unseen_items, "item") + " that it never saw");
        return with_accuracy(summary, found.score);
    }

    Summary to_clusters(Run& run, const StreamModel& model) {
        start(run, model, model.clusterer.clusters(), "similarity");
        const Stopwatch clock;
        TableReader table = read_like_model(run, [&] { return open_table(run, input_); });
        TableAssigner assigner(table, model);
        if (!assigner.lacking().empty()) {
            run.warn("the table lacks " + counted(assigner.lacking().size(), "attribute") + " of the model, such as " +
                     detail::quote(assigner.lacking()[0]) + ", so similarities are lower; check its header");
        }
        const double threshold = model.clusterer.options().threshold;
        std::uint64_t below = 0;
        read_rows(run, table, [&](const RowBatch& rows) {
            const std::vector<Match> matches = assigner(rows);
            if (rows.first_row() == 0 && matches[0].similarity == 0) {
                doubt_first_row(run, table.options());
            }
            for (std::size_t row = 0; row < matches.size(); ++row) {
                below += matches[row].similarity < threshold ? 1U : 0U;
                if (records_ != nullptr) {
                    static_cast<void>(table.has_ids() ? records_->text(rows.id(row))
                                                      : records_->integer(rows.first_row() + row + 1));
                    finish_row(model.classes, matches[row].cluster, matches[row].similarity);
                }
            }
            // A live stream gets its answers as its rows arrive.
            if (records_ != nullptr && !out_.file().replaces()) {
                records_->flush();
            }
        });
        Summary summary;
        summary.set("rows", table.rows()).set("clusters", model.clusterer.clusters());
        summary.set("below_threshold", below).set("seconds", clock.seconds());
        summary.line("Assigned " + counted(table.rows(), "row") + " to the most similar of " +
                     counted(model.clusterer.clusters(), "cluster") + " in " + duration(clock.seconds()));
        summary.line(counted(below, "row") + " below the model's threshold of " + brief(threshold));
        return with_accuracy(summary, assigner.score());
    }

    /// Takes on the model's way of reading, and starts the result file.
    template <class Model>
    void start(Run& run, const Model& model, std::size_t groups, const std::string& measure) {
        if (groups == 0) {
            throw ModelError({model_}, "the model was made from no rows, so it has nothing to assign them to");
        }
        if (!input_.options.class_column.empty() && model.classes.empty()) {
            run.warn("the model has no classes, so there is no accuracy; save it with --class");
        }
        input_.options = reuse_options(model.reading, input_.options);
        std::vector<std::string> fields{"row", "cluster", measure, "class"};
        fields.resize(model.classes.empty() ? 3 : 4);
        records_ = out_ ? &out_.records(fields) : nullptr;
    }

    void finish_row(const ClassCounts& classes, Label cluster, double measure) {
        records_->integer(cluster).number(measure);
        if (!classes.empty()) {
            const std::string_view name = classes.majority(cluster);
            static_cast<void>(name.empty() ? records_->missing() : records_->text(name));
        }
    }

    static Summary with_accuracy(Summary summary, const ClassScore& score) {
        if (score.classed != 0) {
            summary.set("accuracy", score.accuracy());
            summary.line("Accuracy " + percent(score.accuracy()) + ": " + grouped(score.correct) + " right of " +
                         counted(score.classed, "row") + " of known class");
        }
        return summary;
    }

    std::string model_;
    Input input_;
    Output out_;
    RecordWriter* records_ = nullptr;
};

const Registration<Assign> assign_command("assign",
                                          "Place new rows in a saved model's clusters, and predict their classes",
                                          {"assign kinds.model new.csv --out predicted.csv",
                                           "assign kinds.model test.csv --class kind"});

}  // namespace
}  // namespace catmotif::cli
