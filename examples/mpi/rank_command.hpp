#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <catmotif/mpi/communicator.hpp>

#include "command.hpp"

namespace catmotif::cli {

/// A command that all ranks run together. Only rank 0 has the outputs open, and only its summary is shown.
class RankCommand : public Command {
public:
    explicit RankCommand(mpi::Communicator& ranks) noexcept : ranks_(&ranks) {}

    /// `work`, by default on this rank's part of its machine's cores; and then what each rank has cost.
    Summary run(Run& run) final;

protected:
    virtual Summary work(Run& run) = 0;

    [[nodiscard]] mpi::Communicator& ranks() const noexcept { return *ranks_; }

    /// Lets more files follow INPUT.
    void declare_more(Options& options, Input& input);

    /// Throws ArgumentError if an option that only one rank can serve was `given` to several.
    void refuse_if_several(bool given, const std::string& option, const std::string& why) const;

    /// Hands the labels of ranks 1, 2 and so on to `write` on rank 0, which runs `write_own` first. The others format
    /// theirs meanwhile: `format` adds the next records to a buffer, or none at the end.
    void funnel_labels(const Output& labels, const std::function<void()>& write_own,
                       const std::function<void(std::string_view)>& write,
                       const std::function<void(RecordBuffer&)>& format) const;

private:
    mpi::Communicator* ranks_;
    std::string last_path_;
};

std::unique_ptr<Command> make_decompose(mpi::Communicator& ranks);
std::unique_ptr<Command> make_itemsets(mpi::Communicator& ranks);
std::unique_ptr<Command> make_rules(mpi::Communicator& ranks);
std::unique_ptr<Command> make_stream(mpi::Communicator& ranks);

}  // namespace catmotif::cli
