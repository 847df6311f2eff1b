#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "run.hpp"

namespace catmotif::cli {

/// One option or argument, as a command declares it.
struct Option {
    std::string name{};        ///< "--radius", or "INPUT" for an argument.
    std::string value_name{};  ///< Empty for a flag.
    std::string help{};
    std::function<void(const std::string&)> set{};
    std::string group{};
    std::vector<std::string> excluded{};
    std::vector<std::string> needed{};
    bool is_required = false;
    bool repeats = false;

    Option& required() {
        is_required = true;
        return *this;
    }
    /// Refuses this option together with another.
    Option& excludes(const std::string& other) {
        excluded.push_back(other);
        return *this;
    }
    /// Refuses this option without another.
    Option& needs(const std::string& other) {
        needed.push_back(other);
        return *this;
    }
};

/// These throw an ArgumentError that names `option` for text that is not of their kind.
std::uint64_t parse_count(const std::string& option, const std::string& text, std::uint64_t most);
double parse_number(const std::string& option, const std::string& text);
/// Reads `0.02` and `2%` as the same double. The range is for the caller to check.
double parse_fraction(const std::string& option, const std::string& text);
/// A number, or a percentage for a distance that is a fraction.
double parse_radius(const std::string& option, const std::string& text);
std::size_t parse_choice(const std::string& option, const std::string& text, const std::vector<std::string>& words);

/// What a command takes. Each call binds a variable, which may be a `std::optional` to show whether it was given.
/// The returned reference is good until the next call.
class Options {
public:
    explicit Options(Run& run) : run_(&run) {}

    /// An option whose text goes to `set`.
    Option& custom(const std::string& name, const std::string& value_name, std::function<void(const std::string&)> set,
                   const std::string& help);

    /// Text, a number, or a whole number from 0, by the variable's type.
    template <class Target>
    Option& value(const std::string& name, const std::string& value_name, Target& target, const std::string& help) {
        return custom(
            name, value_name, [name, &target](const std::string& text) { assign(name, text, target); }, help);
    }

    template <std::assignable_from<double> Target>
    Option& fraction(const std::string& name, Target&& target, const std::string& help) {
        return custom(
            name, "F", [name, &target](const std::string& text) { target = parse_fraction(name, text); }, help);
    }

    /// One of some words: `choice<Objective>("--objective", objective_, {{"discrete", Objective::discrete}}, help)`.
    template <class Value, class Target>
    Option& choice(const std::string& name, Target& target, const std::vector<std::pair<std::string, Value>>& choices,
                   const std::string& help) {
        std::vector<std::string> words;
        std::string listed;
        for (const auto& entry : choices) {
            listed += (words.empty() ? "" : "|") + entry.first;
            words.push_back(entry.first);
        }
        const auto set = [=, &target](const std::string& text) {
            target = choices[parse_choice(name, text, words)].second;
        };
        return custom(name, listed, set, help);
    }

    /// Sets `target` to `value` when given.
    Option& flag(const std::string& name, bool& target, const std::string& help, bool value = true);

    /// The argument INPUT and all the reading options. For a `stream`, help leaves out those that it refuses.
    void reading(Input& input, bool stream = false);

    /// Another file that is read, such as a model. No output may name it, but for the option `updated_by`.
    Option& input(const std::string& name, const std::string& value_name, std::string& path, const std::string& help,
                  const std::string& updated_by = {});

    /// A file that is written.
    Option& output(const std::string& name, const std::string& value_name, Output& output, const std::string& help);

    [[nodiscard]] const std::vector<Option>& all() const noexcept { return options_; }

    /// The options that every command has.
    void shared();

private:
    template <class Target>
    static void assign(const std::string& name, const std::string& text, Target& target) {
        if constexpr (std::integral<Target>) {
            target = static_cast<Target>(parse_count(name, text, std::numeric_limits<Target>::max()));
        } else if constexpr (std::floating_point<Target>) {
            target = parse_number(name, text);
        } else if constexpr (std::same_as<Target, std::string>) {
            target = text;
        } else {
            assign(name, text, target.emplace());
        }
    }

    Run* run_;
    std::vector<Option> options_;
    std::string group_ = "Options";
};

}  // namespace catmotif::cli
