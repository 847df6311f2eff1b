#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "options.hpp"
#include "run.hpp"
#include "summary.hpp"

namespace catmotif::cli {

/// One command. Its options are its data members:
///
///     class Count final : public Command {
///         void declare(Options& options) override {
///             options.reading(input_);
///             options.output("--out", "FILE", out_, "Write each row's length");
///         }
///         Summary run(Run& run) override { ... }
///         Input input_;
///         Output out_;
///     };
///     const Registration<Count> count_command("count", "Count the items", {"count baskets.csv --out n.csv"});
class Command {
public:
    virtual ~Command() = default;

    /// Binds the options. Those that every command has are already there.
    virtual void declare(Options& options) = 0;

    /// Does the work. The outputs are open by now, and are committed when it returns. ArgumentError means bad usage.
    virtual Summary run(Run& run) = 0;
};

struct CommandEntry {
    std::string name{};  ///< "decompose", or with its group "generate quest".
    std::string description{};
    std::vector<std::string> examples{};  ///< Command lines for --help, without the program's name.
    std::function<std::unique_ptr<Command>()> make{};
};

/// Every command that is linked into the program.
std::vector<CommandEntry>& registered_commands();

/// Adds a command to `registered_commands` as the program starts.
template <std::derived_from<Command> Type>
struct Registration {
    Registration(const std::string& name, const std::string& description, const std::vector<std::string>& examples) {
        registered_commands().push_back({name, description, examples, [] { return std::make_unique<Type>(); }});
    }
};

/// Parses the command line, runs the command that it names, reports any error, and returns the exit status.
int run_program(const std::string& program, std::vector<CommandEntry> commands, int argc, char** argv,
                const Team& team = {});

}  // namespace catmotif::cli
