#include <cstddef>
#include <cstdint>
#include <span>

#include <catmotif/core/progress.hpp>
#include <catmotif/generate/quest.hpp>
#include <catmotif/io/basket_writer.hpp>

#include "command.hpp"

namespace catmotif::cli {
namespace {

class GenerateQuest final : public Command {
    void declare(Options& options) override {
        options.value("--rows", "N", options_.baskets, "How many baskets (default: 100000)");
        options.value("--items", "N", options_.items, "The items that patterns draw from (default: 10000)");
        options.value("--patterns", "K", options_.patterns, "How many patterns are planted (default: 100)");
        options.value("--basket-length", "X", options_.basket_length, "The mean size aimed at (default: 10)");
        options.value("--pattern-length", "X", options_.pattern_length, "The mean length of a pattern (default: 10)");
        options.fraction("--correlation", options_.correlation,
                         "The mean share of a pattern that comes from the one before (default: 0.1)");
        options.fraction("--confidence", options_.confidence,
                         "The chance that a pattern loses no further item in a basket (default: 0.9)");
        options.fraction("--confidence-deviation", options_.confidence_deviation,
                         "The standard deviation of that chance among patterns (default: 0.1)");
    }

    Summary run(Run& run) override {
        constexpr std::size_t ones_at_once = 1U << 16U;
        options_.seed = run.seed;
        QuestGenerator generator(options_);
        OutputFile& out = run.standard_output();
        const ProgressCallback progress = run.progress();
        detail::ProgressMeter meter(progress, "generating", options_.baskets);
        for (std::uint64_t left = options_.baskets; left > 0;) {
            SparseMatrix<> baskets;
            for (; left > 0 && baskets.ones() < ones_at_once; --left) {
                baskets.add_row(generator.next());
            }
            write_baskets(out, baskets);
            meter.advance(baskets.rows());
        }
        return {};
    }

    QuestOptions options_;
};

const Registration<GenerateQuest> generate_quest_command("generate quest", "Make market baskets as IBM Quest does",
                                                         {"generate quest --rows 75000 --patterns 100 > baskets.dat"});

}  // namespace
}  // namespace catmotif::cli
