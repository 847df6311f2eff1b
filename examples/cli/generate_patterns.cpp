#include <optional>
#include <string>

#include <catmotif/generate/patterns.hpp>
#include <catmotif/io/basket_writer.hpp>

#include "command.hpp"

namespace catmotif::cli {
namespace {

class GeneratePatterns final : public Command {
    void declare(Options& options) override {
        options.value("--rows", "N", options_.rows, "How many rows (default: 10000)");
        options.value("--patterns", "K", options_.patterns, "How many patterns (default: 4)");
        options.choice<bool>("--shape", gaussian_, {{"uniform", false}, {"gaussian", true}},
                             "Columns of equal chance (default), or fading from a centre");
        options.value("--per-row", "N", options_.per_row, "The patterns on each row: 1 (default) or 2");
        options.value("--width", "N", width_, "Uniform: the columns of a pattern (default: 40)");
        options.value("--overlap", "N", overlap_,
                      "Uniform: the columns that each pair of patterns shares (default: 5, or what fits)");
        options.fraction("--keep", keep_,
                         "Uniform: the chance that a row keeps each column of its pattern (default: 0.9)");
        options.value("--spacing", "N", spacing_, "Gaussian: the columns from one centre to the next (default: 32)");
        options.value("--spread", "X", spread_, "Gaussian: the standard deviation, in columns (default: 8)");
        options.fraction("--noise", noise_,
                         "The chance that a row gains any other column (default: 0.005; for gaussian 0)");
        options.flag("--shuffle-columns", options_.shuffle_columns, "Number the columns at random");
        options.output("--labels", "FILE", labels_, "Write each row's true group");
    }

    Summary run(Run& run) override {
        if (gaussian_ ? width_ || overlap_ || keep_ : spacing_ || spread_) {
            throw ArgumentError(
                "--width, --overlap and --keep are for --shape uniform, and --spacing and --spread for --shape "
                "gaussian");
        }
        if (gaussian_) {
            const GaussianShape usual;
            options_.shape = GaussianShape{spacing_.value_or(usual.spacing), spread_.value_or(usual.spread),
                                           noise_.value_or(usual.noise)};
        } else {
            const UniformShape usual;
            options_.shape = UniformShape{width_.value_or(usual.width), overlap_, keep_.value_or(usual.keep),
                                          noise_.value_or(usual.noise)};
        }
        OutputFile& out = run.standard_output();
        options_.seed = run.seed;
        options_.progress = run.progress();
        const PlantedPatterns planted = generate_patterns(options_);
        write_baskets(out, planted.matrix);
        if (labels_) {
            // Readers drop blank lines, so an empty row has no number.
            RecordWriter& records = labels_.records({"row", "cluster"});
            for (std::size_t row = 0, number = 0; row < planted.labels.size(); ++row) {
                if (!planted.matrix.row(row).empty()) {
                    records.integer(++number).integer(planted.labels[row]);
                }
            }
        }
        return {};
    }

    PatternOptions options_;
    bool gaussian_ = false;
    std::optional<std::size_t> width_;
    std::optional<std::size_t> overlap_;
    std::optional<std::size_t> spacing_;
    std::optional<double> keep_;
    std::optional<double> spread_;
    std::optional<double> noise_;
    Output labels_;
};

const Registration<GeneratePatterns> generate_patterns_command(
    "generate patterns", "Make baskets from planted patterns",
    {"generate patterns --rows 10000 --patterns 4 --labels truth.csv > planted.dat",
     "generate patterns --shape gaussian --patterns 20 --per-row 2 > pairs.dat"});

}  // namespace
}  // namespace catmotif::cli
