#include "decompose.hpp"

#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/model/training.hpp>

#include "reading.hpp"

namespace catmotif::cli {

void declare_policies(Options& options, DecompositionParameters& parameters) {
    const auto named = [&](const std::string& option, std::string& target, const std::vector<std::string>& words,
                           const std::string& help) {
        std::string listed;
        for (const std::string& word : words) {
            listed += (listed.empty() ? ": " : ", ") + word + (listed.empty() ? " (default)" : "");
        }
        const auto set = [option, words, &target](const std::string& text) {
            target = words[parse_choice(option, text, words)];
        };
        options.custom(option, "NAME", set, help + listed);
    };
    named("--distance", parameters.distance, {"hamming", "jaccard"}, "How far a row is from a pattern");
    named("--init", parameters.initializer, {AnyInitializer::names.begin(), AnyInitializer::names.end()},
          "Where each split starts");
    named("--objective", parameters.objective, {"discrete", "continuous"}, "What each split maximizes");
    options.flag("--no-refine", parameters.refine,
                 "Keep the patterns as the splits leave them: faster, but more of them", false);
    options
        .value("--pattern-cost", "N", parameters.pattern_cost,
               "Keep a pattern that the radius does not need only if it saves N errors more than its ones (default: 0, "
               "or chosen with the radius)")
        .excludes("--no-refine");
    options
        .custom(
            "--fewest-patterns", "", [&parameters](const std::string&) { parameters.pattern_cost = fewest_patterns; },
            "Keep no pattern that the radius does not need, whatever errors it saves")
        .excludes("--no-refine")
        .excludes("--pattern-cost");
    options.value("--depth", "D", parameters.depth, "Cut the tree D levels below its root, for fewer and wider groups");
}

void DecomposeRequest::declare(Options& options) {
    const auto set_radius = [this](const std::string& text) { parameters.radius = parse_radius("--radius", text); };
    options.custom("--radius", "R", set_radius,
                   "The farthest that a row may be from its pattern: mismatches, or for jaccard a fraction (default: "
                   "chosen from the data)");
    const auto set_budget = [this](const std::string& text) {
        parameters.max_patterns = parse_count("--max-patterns", text, std::numeric_limits<std::size_t>::max());
        if (parameters.max_patterns == 0) {
            throw ArgumentError("--max-patterns takes 1 or more, not 0");
        }
    };
    options.custom("--max-patterns", "K", set_budget, "Find the least radius that needs at most K patterns")
        .excludes("--radius");
    declare_policies(options, parameters);
    outputs.declare(options);
    options.reading(input);
}

void settle(const Run& run, DecompositionParameters& parameters) {
    parameters.seed = run.seed;
    with_partitioner(parameters, [&](const auto& partitioner) {
        parameters.initializer = partitioner.initializer.name();
        parameters.objective = partitioner.objective.name();
    });
    // The engine is the judge of its parameters, and with no rows it answers at once.
    static_cast<void>(decompose_with(SparseMatrix<>(), parameters, {.threads = 1}));
}

RunOptions run_options(Run& run) { return {.threads = run.threads, .progress = run.progress()}; }

void choose_aloud(Run& run, DecompositionParameters& parameters,
                  const std::function<std::optional<std::string>()>& choose) {
    const bool had_cost = parameters.pattern_cost.has_value();
    if (const std::optional<std::string> reason = choose()) {
        const bool chose_cost = !had_cost && parameters.pattern_cost != 0U;
        run.note("chose --radius " + detail::to_text(*parameters.radius) +
                 (chose_cost ? " --pattern-cost " + std::to_string(*parameters.pattern_cost) : "") + ": " + *reason +
                 "; give --radius or --max-patterns for another");
    }
}

namespace {

class Decompose final : public Command {
    void declare(Options& options) override { request_.declare(options); }

    Summary run(Run& run) override {
        const Input& input = request_.input;
        DecompositionParameters& parameters = request_.parameters;
        DecomposeOutputs& outputs = request_.outputs;
        settle(run, parameters);
        const Stopwatch reading;
        Dataset data = read_input(run, input);
        DecomposeFigures figures{data.matrix.rows(), data.matrix.ones(), reading.seconds()};
        const Stopwatch computing;
        choose_aloud(run, parameters, [&] { return choose_parameters(data.matrix, parameters, run_options(run)); });
        DecompositionModel model = train(data, parameters, run_options(run));
        figures.compute_seconds = computing.seconds();
        outputs.write_labels(data.ids, model.decomposition.labels());
        outputs.draw(run, input.subject(), model, data.matrix);
        outputs.describe(run, model, std::move(data.matrix));
        return summarize(model, figures);
    }

    DecomposeRequest request_;
};

const Registration<Decompose> decompose_command(
    "decompose", "Group rows under patterns, each row within a radius of its own",
    {"decompose baskets.dat --radius 5 --labels labels.csv --patterns patterns.csv",
     "decompose baskets.csv --max-patterns 20 --report page.html",
     "decompose sales.csv --id order --item product --distance jaccard --radius 0.6",
     "decompose table.csv --class kind --save kinds.model", "decompose baskets.dat --lossless --save baskets.model"});

}  // namespace
}  // namespace catmotif::cli
