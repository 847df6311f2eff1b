// Mines rules from generated baskets: exactly, from a decomposition, and from a decomposition with a recount.
#include <cstdio>

#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/generate/quest.hpp>
#include <catmotif/mining/agreement.hpp>
#include <catmotif/mining/miner.hpp>

int main() {
    using catmotif::Rule;
    const catmotif::SparseMatrix<> baskets = catmotif::generate_quest({.baskets = 20'000, .pattern_length = 5});
    const catmotif::MiningOptions options{.support = 0.02, .confidence = 0.9};

    const catmotif::Miner exact(baskets, options);
    const catmotif::Survey<Rule> survey = exact.survey<Rule>(5);
    std::printf("%llu rules; the most confident are:\n", static_cast<unsigned long long>(survey.count));
    for (const Rule& rule : survey.top) {
        for (const catmotif::Item item : rule.body) {
            std::printf(" %zu", item);
        }
        std::printf(" => %zu  (confidence %.3f, lift %.1f)\n", rule.head, rule.confidence(), rule.lift());
    }

    const catmotif::Rules truth = exact.find<Rule>();
    const auto judge = [&](const char* name, const catmotif::Miner& miner) {
        const catmotif::Agreement agreement = catmotif::compare_results(miner.find<Rule>(), truth);
        std::printf("%s: precision %.3f, recall %.3f\n", name, agreement.precision(), agreement.recall());
    };
    const auto decomposition = catmotif::decompose(baskets, {.radius = 2});
    catmotif::Miner summary(decomposition.patterns(), options);
    judge("the summary", summary);
    judge("the summary, verified", summary.verify_on(baskets));
}
