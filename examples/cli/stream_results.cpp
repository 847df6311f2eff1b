#include <algorithm>
#include <string>
#include <vector>

#include <catmotif/report/stream_page.hpp>

#include "stream.hpp"

namespace catmotif::cli {
namespace {

/// As many of a cluster's commonest values as fit on a line.
std::string first_modes(const StreamModel& model, Label cluster) {
    constexpr std::size_t room = 60;
    const std::vector<ValueCount> modes = model.clusterer.modes(cluster);
    std::string text;
    for (const ValueCount& mode : modes) {
        const std::string pair = model.attribute_name(mode.attribute) + '=' + mode.value;
        if (!text.empty() && text.size() + pair.size() > room) {
            return text + ", ...";
        }
        text += (text.empty() ? "" : ", ") + (pair.size() > room ? detail::quote(pair) : pair);
    }
    return modes.empty() ? "(none)" : text;
}

}  // namespace

void StreamOutputs::declare(Options& options) {
    options.output("--labels", "FILE", labels, "Write each row's cluster, as CSV or .jsonl; - answers as rows arrive");
    options.output("--clusters", "FILE", clusters, "Write each cluster's histograms, as CSV or .jsonl");
    options.output("--save", "MODEL", save,
                   "Save a model, for --resume and assign; also on an interrupt, and at a malformed row");
    options.output("--report", "PAGE.html", report, "Write a page that shows the clusters and their growth");
}

void StreamOutputs::write_labels(const TableRows& rows, std::span<const Label> found, Weight before) {
    if (!labels) {
        return;
    }
    RecordWriter& records = label_records(labels);
    for (std::size_t i = 0; i < found.size(); ++i) {
        start_row(records, rows.ids, i, before).integer(found[i]);
    }
    if (!labels.file().replaces()) {
        records.flush();
    }
}

void StreamOutputs::save_now(const StreamModel& model) {
    if (!save) {
        return;
    }
    if (released_ || save.file().replaces()) {
        released_ = true;
        save.release();
        save_model(save.path(), model);
    } else {
        save.file().write(model_bytes(model));
    }
}

void StreamOutputs::describe(const Input& input, const StreamModel& model) {
    if (labels) {
        label_records(labels);  // A stream without rows still gets the header.
    }
    if (clusters) {
        RecordWriter& records = clusters.records({"cluster", "rows", "attribute", "value", "count", "max_count"});
        for (Label cluster = 0; cluster < model.clusterer.clusters(); ++cluster) {
            const Weight size = model.clusterer.size(cluster);
            const std::vector<ValueCount> entries = model.clusterer.histogram(cluster);
            for (const ValueCount& entry : entries) {
                records.integer(cluster).integer(size).text(model.attribute_name(entry.attribute)).text(entry.value);
                records.integer(entry.count).integer(entry.max_count);
            }
            if (entries.empty()) {
                records.integer(cluster).integer(size).missing().missing().missing().missing();
            }
        }
    }
    if (report) {
        report.file().write(stream_report(model.clusterer, model.attributes, model.classes, {input.subject()}));
    }
}

Summary summarize(const StreamModel& model, double seconds) {
    const AnyStreamClusterer& clusterer = model.clusterer;
    const std::size_t attributes = std::max(clusterer.attributes(), model.attributes.size());
    Summary summary;
    summary.set("rows", clusterer.rows()).set("attributes", attributes);
    summary.set("threshold", clusterer.options().threshold).set("epsilon", clusterer.options().epsilon);
    summary.set("min_support", clusterer.options().min_support).set("similarity", clusterer.similarity().name());
    summary.set("clusters", clusterer.clusters()).set("entries", clusterer.entries()).set("seconds", seconds);
    summary.line(counted(clusterer.clusters(), "cluster") + " for " + counted(clusterer.rows(), "row") + " of " +
                 counted(attributes, "attribute") + ", at threshold " + brief(clusterer.options().threshold) + ", in " +
                 duration(seconds));
    summary.line("Histogram entries: " + grouped(clusterer.entries()));
    if (!model.classes.empty()) {
        summary.set("error", model.classes.error());
        summary.line("Clustering error " + percent(model.classes.error()) + ", with " +
                     counted(model.classes.misplaced(), "row") + " outside the commonest class of a cluster");
    }
    return summary;
}

Summary& list_clusters(Summary& summary, const StreamModel& model) {
    const AnyStreamClusterer& clusterer = model.clusterer;
    std::vector<std::vector<std::string>> table{{"cluster", "rows", "share", "class", "commonest values"}};
    for (const Label cluster : clusterer.largest(10)) {
        const Weight size = clusterer.size(cluster);
        table.push_back({std::to_string(cluster), grouped(size), percent(share_of(size, clusterer.rows())),
                         std::string(model.classes.majority(cluster)), first_modes(model, cluster)});
    }
    for (std::size_t row = 0; model.classes.empty() && row < table.size(); ++row) {
        table[row].erase(table[row].end() - 2);
    }
    return clusterer.clusters() == 0 ? summary : summary.line("").table(table);
}

}  // namespace catmotif::cli
