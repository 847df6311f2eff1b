#pragma once

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <sys/wait.h>

#include "support/temp_folder.hpp"

namespace catmotif::test {

struct Outcome {
    int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
    std::string out{};
    std::string err{};
};

[[nodiscard]] inline std::string shell_word(std::string_view text) {
    std::string word = "'";
    for (const char character : text) {
        word += character == '\'' ? std::string("'\\''") : std::string(1, character);
    }
    return word + "'";
}

/// The shell's words for running the command, through the emulator in CATMOTIF_RUNNER if that is set.
[[nodiscard]] inline std::string command_line(const std::vector<std::string>& arguments = {}) {
    const char* runner = std::getenv("CATMOTIF_RUNNER");
    std::string line = (runner != nullptr ? std::string(runner) + ' ' : std::string()) + shell_word(CATMOTIF_COMMAND);
    for (const std::string& argument : arguments) {
        line += ' ' + shell_word(argument);
    }
    return line;
}

/// Runs a shell script, for pipes, limits and signals, with `input` as its standard input.
inline Outcome run_shell(const std::string& script, std::string_view input = {}) {
    const TempFolder folder;
    const std::string line = "{ " + script + "\n} <" + shell_word(folder.write("in", input)) + " >" +
                             shell_word(folder / "out") + " 2>" + shell_word(folder / "err");
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), folder.read("out"), folder.read("err")};
}

/// Runs `catmotif ARGUMENTS...` with `input` as its standard input.
inline Outcome run_command(const std::vector<std::string>& arguments, std::string_view input = {}) {
    return run_shell(command_line(arguments), input);
}

}  // namespace catmotif::test
