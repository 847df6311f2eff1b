#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"

namespace catmotif::test {

inline const std::string breakfasts = "bread butter\nmilk oats\nbread butter\nbread butter jam\nmilk oats\n";
inline const std::string animals = "name,legs,coat,kind\nrex,4,fur,mammal\ntom,4,fur,mammal\npip,2,feathers,bird\n";

/// The standard output of a command that must succeed.
inline std::string printed_by(const std::vector<std::string>& arguments, const std::string& input = {}) {
    const Outcome outcome = run_command(arguments, input);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

/// The same, with --json.
inline nlohmann::json summary_from(std::vector<std::string> arguments, const std::string& input = {}) {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(printed_by(arguments, input));
}

}  // namespace catmotif::test
