#include <algorithm>
#include <cmath>
#include <vector>

#include <catmotif/model/training.hpp>

#include "decompose.hpp"
#include "reading.hpp"
#include "sweep.hpp"

namespace catmotif::cli {
namespace {

class SweepDecompose final : public Command {
    void declare(Options& options) override {
        sweep_.declare(options, "radius");
        declare_policies(options, parameters_);
        options.reading(input_);
    }

    Summary run(Run& run) override {
        const double from = sweep_.from.value_or(0);
        for (const double radius : radii(from, sweep_.to.value_or(from))) {
            parameters_.radius = radius;
            settle(run, parameters_);
        }
        const Stopwatch reading;
        const Dataset data = read_input(run, input_);
        DecomposeFigures figures{data.matrix.rows(), data.matrix.ones(), reading.seconds()};
        std::vector<Summary> runs;
        for (const double radius : radii(from, sweep_.to ? *sweep_.to : last_radius(run, data, from))) {
            parameters_.radius = radius;
            const Stopwatch computing;
            const DecompositionModel model = train(data, parameters_, run_options(run));
            figures.compute_seconds = computing.seconds();
            runs.push_back(summarize(model, figures));
        }
        return sweep_.finish(input_, runs,
                             {{"radius", "Radius"},
                              {"patterns", "Patterns"},
                              {"pattern_ones", "Ones in patterns"},
                              {"errors", "Mismatches"},
                              {"stored_size", "Stored size"},
                              {"error", "Clustering error"}});
    }

    [[nodiscard]] bool jaccard() const { return parameters_.distance == "jaccard"; }

    [[nodiscard]] std::vector<double> radii(double from, double to) const {
        constexpr double usual_steps = 20;
        return sweep_range(from, to,
                           sweep_.step.value_or(jaccard() ? 0.1 : std::max(1.0, std::ceil((to - from) / usual_steps))));
    }

    double last_radius(Run& run, const Dataset& data, double from) {
        if (jaccard()) {
            return std::max(from, 0.9);
        }
        DecompositionParameters chosen = parameters_;
        chosen.radius.reset();
        choose_parameters(data.matrix, chosen, run_options(run));
        const double radius = chosen.radius.value_or(0);
        run.note("radius " + brief(radius) + " suits the data, so the sweep goes past it; --to sets another end");
        return std::max(2 * radius, from + 4);
    }

    Input input_;
    DecompositionParameters parameters_;
    Sweep sweep_;
};

const Registration<SweepDecompose> sweep_decompose_command(
    "sweep decompose", "Decompose at each of a range of radii, reading the input once",
    {"sweep decompose baskets.dat --from 2 --to 12 --step 2 --report sweep.html",
     "sweep decompose table.csv --class kind --distance jaccard --out runs.csv"});

}  // namespace
}  // namespace catmotif::cli
