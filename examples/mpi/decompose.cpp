#include "decompose.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <catmotif/mpi/sample.hpp>
#include <catmotif/mpi/training.hpp>

#include "rank_command.hpp"
#include "reading.hpp"

namespace catmotif::cli {
namespace {

class DecomposeOnRanks final : public RankCommand {
public:
    using RankCommand::RankCommand;

private:
    void declare(Options& options) override {
        request_.declare(options);
        declare_more(options, request_.input);
    }

    Summary work(Run& run) override {
        auto& input = request_.input;
        auto& parameters = request_.parameters;
        auto& outputs = request_.outputs;
        refuse_if_several(outputs.lossless, "--lossless",
                          "such a model holds every row; leave it out, or save one model for each part of the input");
        settle(run, parameters);
        const Stopwatch reading;
        Dataset data = read_input(run, input);
        DecomposeFigures figures{ranks().total(data.matrix.rows()), ranks().total(data.matrix.ones()),
                                 reading.seconds()};
        const Stopwatch computing;
        choose_aloud(run, parameters,
                     [&] { return mpi::choose_parameters(ranks(), data.matrix, parameters, run_options(run)); });
        DecompositionModel model = mpi::train(ranks(), data, parameters, run_options(run));
        figures.compute_seconds = computing.seconds();

        if (outputs.report) {
            draw(run, data.matrix, model);
        }
        if (!outputs.lossless) {
            data.matrix = {};
        }
        if (outputs.labels) {
            write_labels(data, model.decomposition.labels());
        }
        if (outputs.save) {
            relabel(model, model.decomposition.labels());
        }
        if (run.team.leads()) {
            outputs.describe(run, model, std::move(data.matrix));
        }
        return summarize(model, figures);
    }

    /// Gives rank 0's model the `own` labels of all ranks.
    void relabel(DecompositionModel& model, std::span<const Label> own) const {
        const Decomposition<>& old = model.decomposition;
        model.decomposition = {
            old.patterns(), ranks().send<Label>(0, own).values, old.hierarchy(), {old.radius(), old.errors()}};
    }

    void draw(const Run& run, const SparseMatrix<>& share, const DecompositionModel& model) const {
        constexpr std::uint64_t drawn_rows = 100'000;
        const std::string subject = request_.input.subject();
        if (ranks().size() == 1) {
            request_.outputs.draw(run, subject, model, share);
            return;
        }
        const mpi::Sample sample = mpi::sample(ranks(), share, drawn_rows, run.seed);
        std::vector<Label> labels;
        for (const std::size_t row : sample.drawn) {
            labels.push_back(model.decomposition.labels()[row]);
        }
        DecompositionModel shown = model;
        relabel(shown, labels);
        const bool all = sample.rows.rows() == ranks().total(share.rows()) && total_weight(sample.rows) <= drawn_rows;
        const std::string caveat =
            " (pictures and distances from a sample of " + counted(sample.rows.rows(), "row") + ')';
        if (run.team.leads()) {
            request_.outputs.draw(run, all ? subject : subject + caveat, shown, sample.rows);
        }
    }

    void write_labels(const Dataset& data, std::span<const Label> labels) {
        DecomposeOutputs& outputs = request_.outputs;
        std::size_t row = 0;
        const auto format = [&](RecordBuffer& records) {
            const std::size_t first = row;
            for (const std::size_t end = std::min(labels.size(), first + 4096); row < end; ++row) {
                start_row(records, data.ids, row, data.first_row).integer(labels[row]);
            }
            return row != first;
        };
        funnel_labels(
            outputs.labels, [&]() -> RecordWriter& { return label_records(outputs.labels); }, format, SIZE_MAX);
    }

    DecomposeRequest request_;
};

}  // namespace

std::unique_ptr<Command> make_decompose(mpi::Communicator& ranks) { return std::make_unique<DecomposeOnRanks>(ranks); }

}  // namespace catmotif::cli
