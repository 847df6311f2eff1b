#include "mining.hpp"

#include <memory>
#include <utility>

#include <catmotif/mpi/mine.hpp>

#include "rank_command.hpp"
#include "reading.hpp"

namespace catmotif::cli {
namespace {

class MineOnRanks final : public RankCommand {
public:
    MineOnRanks(mpi::Communicator& ranks, bool rules) : RankCommand(ranks), job_{.rules = rules} {}

private:
    void declare(Options& options) override {
        job_.declare(options);
        declare_more(options, job_.input);
    }

    Summary work(Run& run) override {
        refuse_if_several(job_.verify, "--verify", "it looks at all rows for each result; leave out --summary too");
        job_.settle(run);
        if (!job_.summary.empty()) {
            return run.team.leads() ? report_mining(job_, read_source(run, job_)) : Summary();
        }
        const Stopwatch reading;
        Dataset data = read_input(run, job_.input);
        const MiningSource source{[&] { return make_miner(data.matrix); }, std::move(data.items), reading.seconds()};
        if (run.team.leads()) {
            return report_mining(job_, source);
        }
        source.make_miner();
        return {};
    }

    [[nodiscard]] Miner make_miner(const SparseMatrix<>& share) const {
        try {
            return mpi::mine(ranks(), share, job_.options);
        } catch (const TooManyResults& error) {
            if (ranks().size() == 1) {
                throw;
            }
            throw LimitError(
                error.excess() +
                "; several ranks each hold that tree, so use --max-length N, a higher --support, or one rank");
        }
    }

    MiningJob job_;
};

}  // namespace

std::unique_ptr<Command> make_itemsets(mpi::Communicator& ranks) { return std::make_unique<MineOnRanks>(ranks, false); }
std::unique_ptr<Command> make_rules(mpi::Communicator& ranks) { return std::make_unique<MineOnRanks>(ranks, true); }

}  // namespace catmotif::cli
