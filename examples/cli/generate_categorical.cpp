#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <catmotif/generate/categorical.hpp>

#include "command.hpp"

namespace catmotif::cli {
namespace {

class GenerateCategorical final : public Command {
    void declare(Options& options) override {
        options.value("--rows", "N", rows_, "How many rows (default: 10000)");
        options.value("--attributes", "N", options_.attributes, "How many attributes (default: 20)");
        options.value("--values", "N", options_.values, "How many values each attribute takes (default: 10)");
        options.value("--clusters", "K", options_.clusters,
                      "How many clusters to plant (default: 0, for uniform rows)");
        options
            .fraction("--noise", options_.noise,
                      "The chance that a value is drawn at random, in place of its cluster's (default: 0.1)")
            .needs("--clusters");
        options.fraction("--missing", options_.missing, "The chance that a cell is empty (default: 0)");
        options.flag("--with-id", with_id_, "Start each row with its number, in a column named id");
        options.flag("--with-class", with_class_, "End each row with its planted cluster, in a column named class");
        options.output("--labels", "FILE", labels_, "Write each row's planted cluster");
    }

    Summary run(Run& run) override {
        options_.seed = run.seed;
        const CategoricalGenerator generator(options_);
        RecordWriter records(run.standard_output(), fields());
        RecordWriter* labels = labels_ ? &labels_.records({"row", "cluster"}) : nullptr;
        std::vector<std::uint32_t> codes(generator.attributes());
        for (std::uint64_t row = 0, number = 0; row < rows_; ++row) {
            const Label cluster = generator.row(row, codes);
            if (with_id_) {
                records.integer(row + 1);
            }
            for (const std::uint32_t code : codes) {
                static_cast<void>(code == missing_code ? records.missing() : records.integer(code));
            }
            if (with_class_) {
                records.integer(cluster);
            }
            // Readers drop a line of separators alone, so it has no number.
            if (labels != nullptr && (with_id_ || with_class_ || std::ranges::min(codes) != missing_code)) {
                labels->integer(++number).integer(cluster);
            }
        }
        records.flush();
        return {};
    }

    [[nodiscard]] std::vector<std::string> fields() const {
        std::vector<std::string> names(with_id_ ? 1 : 0, "id");
        for (std::size_t attribute = 1; attribute <= options_.attributes; ++attribute) {
            names.push_back('a' + std::to_string(attribute));
        }
        names.resize(names.size() + (with_class_ ? 1 : 0), "class");
        return names;
    }

    CategoricalOptions options_;
    std::uint64_t rows_ = 10'000;
    bool with_id_ = false;
    bool with_class_ = false;
    Output labels_;
};

const Registration<GenerateCategorical> generate_categorical_command(
    "generate categorical", "Make a table of uniform rows, or of planted clusters",
    {"generate categorical --rows 1000000 --attributes 10 --values 10 > uniform.csv",
     "generate categorical --clusters 8 --with-class > planted.csv"});

}  // namespace
}  // namespace catmotif::cli
