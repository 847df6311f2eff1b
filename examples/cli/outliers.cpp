#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <catmotif/model/row_spool.hpp>
#include <catmotif/stream/outliers.hpp>

#include "reading.hpp"
#include "stream.hpp"

namespace catmotif::cli {
namespace {

/// The ten rows of highest score, the first on a tie.
class OddestRows {
public:
    void add(const TableRows& rows, std::span<const double> scores, std::span<const Label> labels, Weight before) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (scores[i] > least_) {
                const auto place = std::ranges::find_if(kept_, [&](const Odd& odd) { return odd.score < scores[i]; });
                const std::string row = rows.ids.empty() ? std::to_string(before + i + 1) : std::string(rows.ids[i]);
                kept_.insert(place, {row, scores[i], labels[i]});
                kept_.resize(std::min(kept_.size(), most));
                least_ = kept_.size() == most ? kept_.back().score : least_;
            }
        }
    }

    Summary& list(Summary& summary) const {
        std::vector<std::vector<std::string>> table{{"row", "score", "cluster"}};
        for (const Odd& odd : kept_) {
            table.push_back({odd.row, decimal(odd.score, 4), std::to_string(odd.cluster)});
        }
        return kept_.empty() ? summary : summary.line("").line("The oddest rows:").table(table);
    }

private:
    static constexpr std::size_t most = 10;

    struct Odd {
        std::string row{};
        double score = 0;
        Label cluster = 0;
    };

    std::vector<Odd> kept_;
    double least_ = -1;
};

class Outliers final : public Command {
    void declare(Options& options) override {
        options.output("--out", "FILE", out_, "Write each row's score and cluster, as CSV or .jsonl; higher is odder");
        options.flag("--semantic", semantic_, "Score how badly each row fits its class; this needs --class");
        options
            .flag("--weigh-by-size", scoring_.weigh_by_size,
                  "Count the rows of small clusters as odder, as the published factor does")
            .excludes("--semantic");
        pass_.declare(options);
    }

    Summary run(Run& run) override {
        const Stopwatch clock;
        std::error_code unknown;
        if (pass_.input().path == "-" || !std::filesystem::is_regular_file(pass_.input().path, unknown)) {
            spooled_.emplace();
        }
        Spool labels;
        const StreamPass::Result result =
            pass_.run(run, [&](const StreamModel& model, const TableRows& rows, std::span<const Label> found) {
                labels.write(found);
                learn(model, rows, found);
            });
        if (result.failure) {
            out_.release();
            run.commit();
            std::rethrow_exception(result.failure);
        }
        const OddestRows oddest = score(run, result, labels);
        Summary summary = summarize(result.model, clock.seconds());
        return oddest.list(summary);
    }

    void learn(const StreamModel& model, const TableRows& rows, std::span<const Label> labels) {
        if (spooled_) {
            spooled_->append(rows);
        }
        if (!semantic_) {
            return;
        }
        if (rows.classes.empty()) {
            throw ArgumentError("--semantic needs each row's class; name its column with --class");
        }
        if (!by_class_) {
            by_class_.emplace(model.clusterer);
        }
        by_class_->add(rows.values, labels, rows.classes);
    }

    OddestRows score(Run& run, const StreamPass::Result& result, Spool& labels) {
        RecordWriter* records = out_ ? &out_.records({"row", "score", "cluster"}) : nullptr;
        const OutlierScorer scorer(result.model.clusterer, scoring_);
        OddestRows oddest;
        Weight before = result.rows_before;
        labels.rewind();
        read_again(run, result, [&](const TableRows& rows) {
            const std::vector<Label> found = labels.read<Label>(rows.size());
            const std::vector<double> scores =
                by_class_ ? by_class_->score(rows.values, found, rows.classes) : scorer.score(rows.values, found);
            for (std::size_t i = 0; records != nullptr && i < rows.size(); ++i) {
                start_row(*records, rows.ids, i, before).number(scores[i]).integer(found[i]);
            }
            oddest.add(rows, scores, found, before);
            before += rows.size();
        });
        return oddest;
    }

    /// Delivers the rows that were clustered, though the file may have grown since.
    void read_again(Run& run, const StreamPass::Result& result, const std::function<void(const TableRows&)>& consume) {
        if (spooled_) {
            spooled_->replay(consume);
            return;
        }
        Weight left = result.model.clusterer.rows() - result.rows_before;
        ReadOptions options = read_options(run, pass_.input());
        options.progress = run.progress();
        TableReader table(pass_.input().path, options);
        TableAdapter adapter(table, result.model);
        try {
            table.read([&](const RowBatch& batch) {
                const std::size_t count = std::min<Weight>(batch.size(), left);
                consume(adapter(batch).slice(0, count));
                if ((left -= count) == 0) {
                    throw Cancelled();
                }
            });
        } catch (const Cancelled&) {
            return;
        }
        if (left != 0) {
            throw DataError({pass_.input().path},
                            "the file lost rows between the two passes; give it on standard input");
        }
    }

    StreamPass pass_;
    Output out_;
    bool semantic_ = false;
    OutlierOptions scoring_;
    std::optional<RowSpool> spooled_;
    std::optional<SemanticScorer> by_class_;
};

const Registration<Outliers> outliers_command("outliers", "Score how odd each row of a table is, against its clusters",
                                              {"outliers table.csv --out scores.csv",
                                               "outliers table.csv --threshold 16 --class kind --semantic"});

}  // namespace
}  // namespace catmotif::cli
