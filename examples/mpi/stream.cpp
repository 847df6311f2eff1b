#include "stream.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <catmotif/io/read_part.hpp>
#include <catmotif/model/row_spool.hpp>
#include <catmotif/mpi/stream.hpp>

#include "rank_command.hpp"
#include "reading.hpp"

namespace catmotif::cli {
namespace {

/// The labels and ids of a share, on disk until the clusters have their last numbers.
class WaitingLabels {
public:
    void add(const TableRows& rows, std::span<const Label> labels) {
        detail::ByteWriter ids;
        for (const std::string_view id : rows.ids) {
            ids.text(id);
        }
        spool_.write<std::size_t>(std::array{labels.size(), ids.view().size()});
        spool_.write(labels);
        spool_.write<char>(ids.view());
        ++batches_;
    }

    /// `numbers` are the clusters' last numbers, and `before` the rows that come before this share.
    void start(std::vector<Label> numbers, Weight before) {
        spool_.rewind();
        numbers_ = std::move(numbers);
        before_ = before;
    }

    /// Formats the next batch. Returns false if there is none.
    bool format(RecordBuffer& records) {
        if (batches_ == 0) {
            return false;
        }
        --batches_;
        const std::vector<std::size_t> sizes = spool_.read<std::size_t>(2);
        const std::vector<Label> labels = spool_.read<Label>(sizes[0]);
        const std::vector<char> bytes = spool_.read<char>(sizes[1]);
        detail::ByteReader ids({bytes.data(), bytes.size()});
        for (const Label label : labels) {
            ++before_;
            (bytes.empty() ? records.integer(before_) : records.text(ids.text())).integer(numbers_[label]);
        }
        return true;
    }

private:
    Spool spool_;
    std::uint64_t batches_ = 0;
    std::vector<Label> numbers_;
    Weight before_ = 0;
};

class StreamOnRanks final : public RankCommand, private StreamPass {
public:
    using RankCommand::RankCommand;

private:
    void declare(Options& options) override {
        StreamPass::declare(options);
        declare_more(options, input_);
    }

    Summary work(Run& run) override {
        if (ranks().size() == 1) {
            return run_and_summarize(run);
        }
        refuse_if_several(checkpoint_every_ != 0, "--checkpoint-every",
                          "no rank has seen a start of the stream; split the input, and go on with --resume");
        refuse_if_several(resume_ == "-", "--resume -", "the others have no standard input; give a file");
        const Stopwatch clock;
        StreamModel model = first_model(run);
        TableReader table = open_stream(run, input_);
        TableAdapter adapter = fit(model, table);
        const Weight resumed = model.clusterer.rows();
        StreamOptions options = model.clusterer.options();
        if (resume_.empty() && !request_.threshold) {
            options.threshold = choose_threshold(run, model);
        }
        // The rows of a resumed model count once, on rank 0.
        if (!run.team.leads() || resumed == 0) {
            model.clusterer = AnyStreamClusterer(options, model.clusterer.similarity());
            model.classes = {};
        }

        std::optional<WaitingLabels> waiting;
        if (outputs_.labels) {
            waiting.emplace();
        }
        table.read([&](const RowBatch& batch) {
            const TableRows rows = adapter(batch);
            const std::vector<Label> labels = model.add(rows);
            if (waiting) {
                waiting->add(rows, labels);
            }
        });
        const std::vector<Weight> starts = ranks().starts(table.rows());
        run.note(table.note(starts.back()));
        std::vector<Label> numbers = mpi::merge(ranks(), model);
        warn_of_many_clusters(run, model.clusterer);
        if (waiting) {
            waiting->start(std::move(numbers), resumed + starts[ranks().rank()]);
            write_labels(*waiting);
        }
        if (run.team.leads()) {
            if (outputs_.save) {
                outputs_.save.file().write(model_bytes(model));
            }
            outputs_.describe(input_, model);
        }
        Summary summary = summarize(model, clock.seconds());
        return list_clusters(summary.set("new_rows", starts.back()), model);
    }

    /// From the first rows of the whole stream, which each rank reads ahead in its own part.
    double choose_threshold(Run& run, const StreamModel& model) const {
        struct Enough {};
        TableReader table = open_table_part(all_paths(input_), run.team.part, read_options(run, input_));
        const std::size_t attributes = std::max<std::size_t>(1, table.attributes().size());
        detail::PackedRows first;
        first.append({{{}, attributes}});
        try {
            table.read([&](const RowBatch& batch) {
                first.append({{batch.cells(), attributes}});
                if (first.size() >= threshold_sample_rows(attributes)) {
                    throw Enough{};
                }
            });
        } catch (const Enough&) {
        }
        if (ranks().total(first.size()) == 0) {
            throw DataError({table.plan().source}, "there are no rows to choose a threshold from; give --threshold");
        }
        const ThresholdChoice choice = mpi::suggest_threshold(ranks(), first.unpack(first.bytes()).values,
                                                              model.clusterer.options(), model.clusterer.similarity());
        note_threshold(run, choice);
        return choice.threshold;
    }

    void write_labels(WaitingLabels& waiting) {
        constexpr std::size_t bytes_ahead = std::size_t{32} << 20U;
        funnel_labels(
            outputs_.labels, [&]() -> RecordWriter& { return label_records(outputs_.labels); },
            [&](RecordBuffer& records) { return waiting.format(records); }, bytes_ahead);
    }
};

}  // namespace

std::unique_ptr<Command> make_stream(mpi::Communicator& ranks) { return std::make_unique<StreamOnRanks>(ranks); }

}  // namespace catmotif::cli
