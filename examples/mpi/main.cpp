#include <cstdint>
#include <string>
#include <vector>

#include "rank_command.hpp"

namespace catmotif::cli {
namespace {

/// One of `catmotif`'s commands, as all ranks run it.
CommandEntry on_ranks(const std::string& name, mpi::Communicator& ranks,
                      std::unique_ptr<Command> (*make)(mpi::Communicator&), const std::string& example) {
    CommandEntry entry{name, {}, {name + ' ' + example}, [&ranks, make] { return make(ranks); }};
    for (const CommandEntry& usual : registered_commands()) {
        entry.description += usual.name == name ? usual.description : "";
    }
    return entry;
}

int run_on_all_ranks(int argc, char** argv) {
    mpi::Communicator ranks(MPI_COMM_WORLD);
    const int status = run_program(
        "catmotif-mpi",
        {on_ranks("decompose", ranks, make_decompose, "baskets.dat --radius 5 --labels labels.csv"),
         on_ranks("itemsets", ranks, make_itemsets, "monday.csv tuesday.csv --support 2% --out itemsets.csv"),
         on_ranks("rules", ranks, make_rules, "baskets.dat --support 1% --confidence 50% --out rules.csv"),
         on_ranks("stream", ranks, make_stream, "table.csv --threshold 14 --labels labels.csv --save table.model")},
        argc, argv, {ranks.part(), [&](const std::function<void()>& work) { ranks.together(work); }});
    // Rank 0 alone commits the files, so its status is the job's. None ends before it has said why.
    return static_cast<int>(ranks.total(ranks.rank() == 0 ? static_cast<std::uint64_t>(status) : 0));
}

}  // namespace
}  // namespace catmotif::cli

int main(int argc, char** argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int status = catmotif::cli::run_on_all_ranks(argc, argv);
    MPI_Finalize();
    return status;
}
