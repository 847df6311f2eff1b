#include <string>
#include <vector>

#include "reading.hpp"
#include "stream.hpp"

namespace catmotif::cli {

void StreamRequest::declare_threshold(Options& options) {
    options.value("--threshold", "S", threshold,
                  "The similarity, from 0 to the number of attributes, at which a row joins a cluster (default: chosen "
                  "from the first rows)");
}

void StreamRequest::declare_policies(Options& options) {
    options.fraction("--epsilon", epsilon,
                     "The share of a cluster's rows by which a count may fall short; 0 keeps all (default: 0.001)");
    options.fraction("--min-support", min_support,
                     "Match only values that this share of a cluster's rows has (default: 0)");
    const auto set_most = [this](const std::string& text) {
        max_clusters = parse_count("--max-clusters", text, max_stream_clusters);
        if (max_clusters == 0U) {
            throw ArgumentError("--max-clusters takes 1 or more, not 0");
        }
    };
    options.custom("--max-clusters", "K", set_most,
                   "With so many clusters, every row joins the most similar; this bounds the memory");
    const auto set_similarity = [this](const std::string& text) {
        parse_choice("--similarity", text,
                     {std::string(SupportSimilarity::name), std::string(RareValueSimilarity::name)});
        similarity = text;
    };
    options.custom("--similarity", "NAME", set_similarity,
                   "support (default), or rare-value, by which a value that nearly all rows have says little");
}

AnyStreamClusterer StreamRequest::clusterer(const Run& run) const {
    const StreamOptions usual;
    return AnyStreamClusterer({threshold.value_or(0), epsilon.value_or(usual.epsilon),
                               min_support.value_or(usual.min_support), max_clusters.value_or(0), run.threads},
                              built_in_similarity(similarity.value_or("")).value_or(AnySimilarity()));
}

void StreamRequest::check_same(const AnyStreamClusterer& saved) const {
    const auto check = [](const char* option, bool differs, const std::string& theirs) {
        if (differs) {
            throw ArgumentError(std::string("--resume takes its parameters from the model, whose ") + option + " is " +
                                theirs + "; leave " + option + " out");
        }
    };
    const StreamOptions& kept = saved.options();
    check("--threshold", threshold && threshold != kept.threshold, detail::to_text(kept.threshold));
    check("--epsilon", epsilon && epsilon != kept.epsilon, detail::to_text(kept.epsilon));
    check("--min-support", min_support && min_support != kept.min_support, detail::to_text(kept.min_support));
    check("--max-clusters", max_clusters && max_clusters != kept.max_clusters,
          kept.max_clusters == 0 ? "not set" : std::to_string(kept.max_clusters));
    check("--similarity", similarity && similarity != saved.similarity().name(), saved.similarity().name());
}

TableReader open_stream(Run& run, const Input& input) {
    if (!input.options.weight.empty()) {
        throw ArgumentError(
            "the rows of a stream have no weights, since copies of a row may go to different clusters; repeat the "
            "rows, or give --ignore in place of --weight");
    }
    TableReader table = open_table(run, input);
    if (table.has_weights()) {
        run.warn("the rows of a stream have no weights, so each row of this file counts once");
    }
    return table;
}

void note_threshold(Run& run, const ThresholdChoice& choice) {
    run.note("chose --threshold " + detail::to_text(choice.threshold) + ": " + choice.reason());
}

bool warn_of_many_clusters(Run& run, const AnyStreamClusterer& clusterer) {
    const bool many = clusterer.rows() >= 20 && 2 * clusterer.clusters() > clusterer.rows();
    if (many) {
        run.warn(counted(clusterer.rows(), "row") + " have made " + counted(clusterer.clusters(), "cluster") +
                 ", and memory grows with each; give a lower --threshold than " + brief(clusterer.options().threshold) +
                 ", or --max-clusters");
    }
    return many;
}

}  // namespace catmotif::cli
