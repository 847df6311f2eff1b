#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/report/decomposition_page.hpp>
#include <catmotif/report/telling_items.hpp>

#include "decompose.hpp"

namespace catmotif::cli {
namespace {

/// As many of the items as fit on a line.
std::string first_items(const DecompositionModel& model, std::span<const std::uint32_t> columns) {
    constexpr std::size_t room = 60;
    std::string text;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const std::string name = model.item_name(columns[at]);
        if (at > 0 && text.size() + name.size() > room) {
            return text + " and " + grouped(columns.size() - at) + " more";
        }
        text += (at == 0 ? "" : ", ") + (name.size() > room ? detail::quote(name) : name);
    }
    return columns.empty() ? "(none)" : text;
}

std::vector<std::vector<std::string>> heaviest_patterns(const DecompositionModel& model, Weight total) {
    constexpr std::size_t most = 10;
    const detail::TellingItems telling(model.decomposition.patterns(), most);
    std::vector<std::vector<std::string>> table{{"cluster", "rows", "share", "items"}};
    for (Label pattern = 0; pattern < std::min(model.decomposition.size(), most); ++pattern) {
        const Weight weight = row_weight(model.decomposition.patterns(), pattern);
        table.push_back({std::to_string(pattern), grouped(weight), percent(share_of(weight, total)),
                         first_items(model, telling.rarest_first(model.decomposition.patterns().row(pattern)))});
    }
    for (Label row = 0; !model.classes.empty() && row < table.size(); ++row) {
        table[row].emplace(table[row].end() - 1, row == 0 ? "class" : model.classes.majority(row - 1));
    }
    return table;
}

}  // namespace

void DecomposeOutputs::declare(Options& options) {
    options.output("--labels", "FILE", labels, "Write each row's cluster, as CSV or .jsonl");
    options.output("--patterns", "FILE", patterns, "Write each cluster's rows and items, as CSV or .jsonl");
    options.output("--save", "MODEL", save, "Save a model, for assign, reconstruct and --summary");
    options.flag("--lossless", lossless, "Keep the mismatches in the model, so that reconstruct gives every row back")
        .needs("--save");
    options.output("--report", "PAGE.html", report, "Write a page that shows the matrix, the patterns and the tree");
}

void DecomposeOutputs::write_labels(const Names& ids, std::span<const Label> found, std::uint64_t before) {
    if (!labels) {
        return;
    }
    RecordWriter& records = label_records(labels);
    for (std::size_t i = 0; i < found.size(); ++i) {
        start_row(records, ids, i, before).integer(found[i]);
    }
}

void DecomposeOutputs::draw(const Run& run, const std::string& subject, const DecompositionModel& model,
                            const SparseMatrix<>& rows) const {
    if (report) {
        report.file().write(decomposition_report(model, rows, {subject, run.threads}));
    }
}

void DecomposeOutputs::describe(Run& run, DecompositionModel& model, SparseMatrix<> rows) {
    const Decomposition<>& result = model.decomposition;
    if (patterns) {
        RecordWriter& records = patterns.records({"cluster", "rows", "items"});
        const ListNames names(records.format(), model.items);
        for (std::size_t pattern = 0; pattern < result.size(); ++pattern) {
            records.integer(pattern)
                .integer(row_weight(result.patterns(), pattern))
                .list(names, result.patterns().row(pattern));
        }
    }
    if (lossless) {
        model.rows = std::move(rows);
    }
    if (save) {
        const std::string bytes = model_bytes(model, run_options(run));
        save.file().write(bytes);
        run.note(std::string(lossless ? "the lossless model takes " : "the model takes ") +
                 counted(bytes.size(), "byte"));
    }
}

Summary summarize(const DecompositionModel& model, const DecomposeFigures& figures) {
    const Decomposition<>& result = model.decomposition;
    const Weight total = total_weight(result.patterns());
    const std::string& distance = model.parameters.distance;
    Summary summary;
    summary.set("rows", figures.rows)
        .set("columns", result.patterns().columns())
        .set("ones", figures.ones)
        .set("weight", total);
    if (distance == "hamming" && result.radius() < 0x1p63 && result.radius() == std::floor(result.radius())) {
        summary.set("radius", static_cast<std::uint64_t>(result.radius()));
    } else {
        summary.set("radius", result.radius());
    }
    summary.set("distance", distance).set("patterns", result.size()).set("pattern_ones", result.patterns().ones());
    summary.set("pattern_cost", model.parameters.pattern_cost.value_or(0));
    summary.set("errors", result.errors())
        .set("stored_size", result.stored_size())
        .set("depth", result.hierarchy().height());
    summary.set("read_seconds", figures.read_seconds).set("compute_seconds", figures.compute_seconds);

    summary.line(counted(result.size(), "pattern") + " for " + counted(figures.rows, "row") +
                 (total == figures.rows ? "" : " of total weight " + grouped(total)) + ", each row within " + distance +
                 " radius " + brief(result.radius()) + " of its own");
    summary.line("Stored size " + grouped(result.stored_size()) + ": " + counted(result.patterns().ones(), "one") +
                 " in patterns and " + counted(result.errors(), "error") + ", for " + counted(figures.ones, "one") +
                 " in " + counted(result.patterns().columns(), "column"));
    if (!model.classes.empty()) {
        summary.set("error", model.classes.error()).set("purity", 1 - model.classes.error());
        summary.line("Purity " + percent(1 - model.classes.error()) + ", with " +
                     counted(model.classes.misplaced(), "row") + " outside the commonest class of a pattern");
    }
    summary.line("Read in " + duration(figures.read_seconds) + ", decomposed in " + duration(figures.compute_seconds));
    return result.size() == 0 ? summary : summary.line("").table(heaviest_patterns(model, total));
}

}  // namespace catmotif::cli
