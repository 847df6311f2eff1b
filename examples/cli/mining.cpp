#include "mining.hpp"

#include <memory>
#include <string>
#include <utility>

#include <catmotif/core/fraction.hpp>
#include <catmotif/model/summary_rows.hpp>

#include "reading.hpp"

namespace catmotif::cli {

void MiningJob::declare(Options& all) {
    const auto kind = [&](const std::string& name, ItemsetKind chosen, const std::string& help) -> Option& {
        return all.custom(
            name, "", [this, chosen](const std::string& /*text*/) { options.kind = chosen; }, help);
    };
    all.fraction("--support", options.support, "The least share of the rows, such as 2% or 0.02");
    all.value("--min-count", "N", options.min_count, "The least number of rows").excludes("--support");
    if (rules) {
        all.fraction("--confidence", options.confidence, "The least confidence (default: 80%)");
    }
    kind("--closed", ItemsetKind::closed, "Only itemsets that have no superset of the same count");
    kind("--maximal", ItemsetKind::maximal, "Only itemsets that have no frequent superset").excludes("--closed");
    all.value("--max-length", "N", options.max_length,
              rules ? "At most N items in body and head together (default: no limit)"
                    : "At most N items (default: no limit)");
    all.choice<MiningAlgorithm>("--algorithm", options.algorithm,
                                {{"eclat", MiningAlgorithm::eclat}, {"apriori", MiningAlgorithm::apriori}},
                                "Both give the same results; eclat (default) is faster");
    all.input("--summary", "MODEL", summary,
              "Mine the patterns that decompose --save wrote; counts are then estimates");
    all.flag("--verify", verify, "Recount the summary's results on INPUT, and drop the false ones").needs("--summary");
    all.value("--max-results", "N", options.max_results, "Refuse to write more results (default: 1000000000)");
    all.output("--out", "FILE", out, "Write all results, in place of showing the top twenty");
    all.reading(input);
}

void MiningJob::settle(Run& run) {
    const std::string ways =
        "write a share of the rows as --support 2% or --support 0.02, or a number of rows as --min-count 20";
    if (!options.support && !options.min_count) {
        throw ArgumentError("say how common a result must be: " + ways);
    }
    if (options.support && !(*options.support > 0 && *options.support <= 1)) {
        throw ArgumentError("--support must be above 0 and at most 1, which is 100%; " + ways);
    }
    if (!(options.confidence >= 0 && options.confidence <= 1)) {
        throw ArgumentError("--confidence must be from 0 to 1; write it as 80% or 0.8");
    }
    if (verify && summary == "-" && input.path == "-") {
        throw ArgumentError("MODEL and INPUT cannot both be standard input; give a file for one");
    }
    options.threads = run.threads;
    options.progress = run.progress();
    options.check();
}

namespace {

MiningSource read_summary(Run& run, MiningJob& job) {
    const auto model = std::make_shared<DecompositionModel>(
        load_decomposition_model(job.summary, ModelParts::patterns, {.threads = run.threads}));
    if (!job.verify) {
        run.warn("counts are estimates from the patterns of " + job.summary +
                 ", so results may be false or missing; --verify reads the rows and drops the false ones");
        Names items = model->items;
        for (std::size_t column = items.size(); column < model->decomposition.patterns().columns(); ++column) {
            items.push_back(std::to_string(column));
        }
        return {[model, &job] { return Miner(model->decomposition.patterns(), job.options); }, std::move(items)};
    }
    job.input.options = reuse_options(model->reading, job.input.options);
    const auto data = std::make_shared<Dataset>(read_input(run, job.input));
    SparseMatrix<> patterns = summary_rows(*model, *data);
    if (total_weight(patterns) != total_weight(data->matrix)) {
        run.warn("the summary stands for " + counted(total_weight(patterns), "row") + ", but INPUT has " +
                 grouped(total_weight(data->matrix)) + "; many results may be missing unless it is a summary of INPUT");
    }
    return {
        [patterns = std::move(patterns), data, &job] { return Miner(patterns, job.options).verify_on(data->matrix); },
        std::move(data->items)};
}

MiningSource read_rows_to_mine(Run& run, const MiningJob& job) {
    const auto data = std::make_shared<Dataset>(read_input(run, job.input));
    return {[data, &job] { return Miner(data->matrix, job.options); }, std::move(data->items)};
}

template <bool Rules>
class Mine final : public Command {
    void declare(Options& options) override { job_.declare(options); }

    Summary run(Run& run) override {
        job_.settle(run);
        return report_mining(job_, read_source(run, job_));
    }

    MiningJob job_{.rules = Rules};
};

const Registration<Mine<false>> itemsets_command("itemsets", "Find the sets of items that often occur together",
                                                 {"itemsets baskets.csv --support 2%",
                                                  "itemsets baskets.csv --min-count 20 --closed --out itemsets.csv"});
const Registration<Mine<true>> rules_command(
    "rules", "Find rules of the form: rows with these items have that one too",
    {"rules baskets.csv --support 1% --confidence 50%",
     "rules baskets.csv --support 1% --summary baskets.model --verify --out rules.csv"});

}  // namespace

MiningSource read_source(Run& run, MiningJob& job) {
    const Stopwatch reading;
    MiningSource source = job.summary.empty() ? read_rows_to_mine(run, job) : read_summary(run, job);
    source.read_seconds = reading.seconds();
    return source;
}

}  // namespace catmotif::cli
