#include <algorithm>
#include <csignal>
#include <cstdio>
#include <map>
#include <new>
#include <stdexcept>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "command.hpp"

namespace catmotif::cli {
namespace {

constexpr int status_failed = 1;
constexpr int status_usage = 2;

void print_whole(const std::string& text) {
    OutputFile out("-");
    out.write(text);
    out.commit();
}

void bind_options(CLI::App& app, const Options& options) {
    for (const Option& option : options.all()) {
        const auto set_each = [set = option.set](const CLI::results_t& texts) {
            std::for_each(texts.begin(), texts.end(), set);
            return true;
        };
        CLI::Option* bound = nullptr;
        if (option.value_name.empty()) {
            bound = app.add_flag_callback(
                option.name, [set = option.set] { set({}); }, option.help);
        } else {
            bound = app.add_option(option.name, set_each, option.help);
            bound->type_name(option.name.starts_with('-') ? option.value_name : "");
        }
        bound->group(option.group)->required(option.is_required);
        if (option.repeats) {
            bound->take_all()->allow_extra_args(!option.name.starts_with('-'));
        }
    }
    for (const Option& option : options.all()) {
        for (const std::string& other : option.excluded) {
            app.get_option(option.name)->excludes(other);
        }
        for (const std::string& other : option.needed) {
            app.get_option(option.name)->needs(other);
        }
    }
}

/// The parser of a whole command line.
class CommandLine {
public:
    CommandLine(const std::string& program, std::vector<CommandEntry> entries, Run& run)
        : app_("Find patterns in baskets, tables and streams of categorical data.", program) {
        std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
        app_.set_version_flag("--version", program + " " CATMOTIF_VERSION);
        app_.require_subcommand(0, 1);
        app_.get_formatter()->column_width(28);
        app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
        std::string first_examples;
        for (const CommandEntry& entry : entries) {
            CLI::App* parser = add_parser(entry);
            std::string examples;
            for (const std::string& example : entry.examples) {
                examples.append("\n  ").append(program).append(" ").append(example);
            }
            parser->footer("Examples:" + examples);
            first_examples += examples.substr(0, examples.find('\n', 1));
            Options options(run);
            (commands_[parser] = entry.make())->declare(options);
            options.shared();
            bind_options(*parser, options);
        }
        app_.footer("Examples:" + first_examples + "\n\nEach command has its own --help.");
    }

    /// The command to run, with its options set; or none if the line asked for help, which is then printed.
    Command* parse(int argc, char** argv, bool prints) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::CallForVersion& version) {
            print_whole(prints ? std::string(version.what()) + '\n' : "");
            return nullptr;
        } catch (const CLI::Success&) {
            print_whole(prints ? chosen()->help(chosen() == &app_ ? "" : words(chosen()->get_parent())) : "");
            return nullptr;
        } catch (const CLI::ParseError& error) {
            refuse(error.what());
        }
        if (!commands_.contains(chosen())) {
            refuse("a command is needed");
        }
        return commands_[chosen()].get();
    }

private:
    CLI::App* add_parser(const CommandEntry& entry) {
        const std::size_t space = entry.name.find(' ');
        if (space == std::string::npos) {
            return app_.add_subcommand(entry.name, entry.description)->group("Commands");
        }
        const std::string group = entry.name.substr(0, space);
        if (!groups_.contains(group)) {
            const char* description = group == "sweep" ? "Try a range of radii or thresholds" : "Make synthetic data";
            groups_[group] = app_.add_subcommand(group, description)->group("Commands");
        }
        return groups_[group]->add_subcommand(entry.name.substr(space + 1), entry.description)->group("Commands");
    }

    [[nodiscard]] const CLI::App* chosen() const {
        const CLI::App* app = &app_;
        while (!app->get_subcommands().empty()) {
            app = app->get_subcommands().front();
        }
        return app;
    }

    static std::string words(const CLI::App* app) {
        return app->get_parent() == nullptr ? app->get_name() : words(app->get_parent()) + ' ' + app->get_name();
    }

    [[noreturn]] void refuse(std::string cause) const {
        std::string choices;
        for (const CLI::App* choice : chosen()->get_subcommands({})) {
            choices += (choices.empty() ? "; the commands are " : ", ") + choice->get_name();
        }
        throw ArgumentError(std::move(cause) + choices + "; see " + words(chosen()) + " --help");
    }

    CLI::App app_;
    std::map<std::string, CLI::App*> groups_;
    std::map<const CLI::App*, std::unique_ptr<Command>> commands_;
};

}  // namespace

std::vector<CommandEntry>& registered_commands() {
    static std::vector<CommandEntry> commands;
    return commands;
}

int run_program(const std::string& program, std::vector<CommandEntry> commands, int argc, char** argv,
                const Team& team) {
    // A closed pipe or a file size limit then fails the write, and the files are tidied as for any error.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    Run run;
    run.team = team;
    CommandLine line(program, std::move(commands), run);
    try {
        if (Command* command = line.parse(argc, argv, team.leads())) {
            Summary summary;
            team.together([&] {
                if (team.leads()) {
                    run.open();
                }
                summary = command->run(run);
            });
            run.commit();
            if (team.leads() && !run.uses_standard_output()) {
                print_whole(run.json ? summary.json() : summary.text());
            }
        }
        return 0;
    } catch (const ClosedPipe&) {
        run.clear_progress();
        return run.has_uncommitted_files() ? status_failed : 0;
    } catch (const ArgumentError& error) {
        run.print_error(error.what());
        return status_usage;
    } catch (const std::bad_alloc&) {
        run.clear_progress();
        if (team.leads()) {
            std::fputs("error: out of memory; give the program more, or give it fewer rows or columns\n", stderr);
        }
    } catch (const std::exception& error) {
        run.print_error(error.what());
    }
    return status_failed;
}

}  // namespace catmotif::cli
