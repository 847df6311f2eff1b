#include <string>

#include <catmotif/io/basket_writer.hpp>

#include "decompose.hpp"

namespace catmotif::cli {
namespace {

class Reconstruct final : public Command {
    void declare(Options& options) override {
        options.input("MODEL", "FILE", model_, "What decompose --save wrote, or - for standard input").required();
        options.flag("--copies", copies_, "Write a row of weight w as w lines");
    }

    Summary run(Run& run) override {
        DecompositionModel model = load_decomposition_model(model_, ModelParts::all, run_options(run));
        if (!model.rows) {
            run.note("the model was saved without --lossless, so each line is the row's pattern");
        }
        const SparseMatrix<> rows = model.rows ? std::move(*model.rows) : reconstruct(model, run.threads);
        const bool weighted = total_weight(model.decomposition.patterns()) != rows.rows();
        if (weighted && copies_ && rows.weights().empty()) {
            throw ArgumentError("--copies needs each row's weight, which only a model saved with --lossless keeps");
        }
        if (weighted && !copies_) {
            run.warn("the rows had weights, and each is written once; with a lossless model, --copies repeats it");
        }
        const bool as_read = model.reading.layout == Layout::baskets && model.reading.separator != 0;
        write_baskets(run.standard_output(), rows, model.items, {as_read ? model.reading.separator : ' ', copies_});
        return {};
    }

    std::string model_;
    bool copies_ = false;
};

const Registration<Reconstruct> reconstruct_command("reconstruct",
                                                    "Write a saved decomposition's rows as baskets, in their order",
                                                    {"reconstruct baskets.model > baskets.dat"});

}  // namespace
}  // namespace catmotif::cli
