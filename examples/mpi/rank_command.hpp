#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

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

    /// Writes the labels of all ranks, in order, to the writer that `open` gives on rank 0. `format` adds a rank's next
    /// few records, or returns false. While a rank waits for its turn, it formats up to `bytes_ahead`.
    void funnel_labels(const Output& labels, const std::function<RecordWriter&()>& open,
                       const std::function<bool(RecordBuffer&)>& format, std::size_t bytes_ahead) const;

private:
    mpi::Communicator* ranks_;
    std::string last_path_;
};

std::unique_ptr<Command> make_decompose(mpi::Communicator& ranks);
std::unique_ptr<Command> make_itemsets(mpi::Communicator& ranks);
std::unique_ptr<Command> make_rules(mpi::Communicator& ranks);
std::unique_ptr<Command> make_stream(mpi::Communicator& ranks);

}  // namespace catmotif::cli
