#include "options.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

#include <catmotif/core/error.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif::cli {
namespace {

template <class Number>
bool parse_whole_text(std::string_view text, Number& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size();
}

[[noreturn]] void refuse_option_value(const std::string& option, const std::string& wanted, const std::string& text) {
    throw ArgumentError(option + " takes " + wanted + ", not " + detail::quote(text));
}

/// The entries of `a,b`. A backslash before a comma keeps it in its entry.
std::vector<std::string> list_entries(std::string_view text) {
    std::vector<std::string> entries(1);
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == ',') {
            entries.emplace_back();
        } else {
            entries.back() += text[text.substr(at).starts_with("\\,") ? ++at : at];
        }
    }
    return entries;
}

const std::string& nonempty_path(const std::string& option, const std::string& text) {
    if (text.empty()) {
        refuse_option_value(option, "the name of a file", text);
    }
    return text;
}

}  // namespace

std::uint64_t parse_count(const std::string& option, const std::string& text, std::uint64_t most) {
    std::uint64_t value = 0;
    if (!parse_whole_text(text, value) || value > most) {
        const bool digits = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
        refuse_option_value(option, digits ? "at most " + std::to_string(most) : "a whole number, 0 or more", text);
    }
    return value;
}

double parse_number(const std::string& option, const std::string& text) {
    double value = 0;
    if (!parse_whole_text(text, value) || !std::isfinite(value)) {
        refuse_option_value(option, "a number, such as 3 or 0.5", text);
    }
    return value;
}

double parse_fraction(const std::string& option, const std::string& text) {
    // Shifting the exponent rounds once, where a division would round twice: 0.7 / 100 is not 0.007.
    const std::string decimal = text.ends_with('%') ? text.substr(0, text.size() - 1) + "e-2" : text;
    double value = 0;
    if (!parse_whole_text(decimal, value) || !std::isfinite(value)) {
        refuse_option_value(option, "a fraction, written 0.02 or 2%", text);
    }
    return value;
}

double parse_radius(const std::string& option, const std::string& text) {
    return text.ends_with('%') ? parse_fraction(option, text) : parse_number(option, text);
}

std::size_t parse_choice(const std::string& option, const std::string& text, const std::vector<std::string>& words) {
    const auto found = std::find(words.begin(), words.end(), text);
    if (found == words.end()) {
        std::string listed;
        for (const std::string& word : words) {
            listed += (listed.empty() ? "" : (&word == &words.back() ? " or " : ", ")) + word;
        }
        refuse_option_value(option, listed, text);
    }
    return static_cast<std::size_t>(found - words.begin());
}

Option& Options::custom(const std::string& name, const std::string& value_name,
                        std::function<void(const std::string&)> set, const std::string& help) {
    return options_.emplace_back(Option{name, value_name, help, std::move(set), group_});
}

Option& Options::flag(const std::string& name, bool& target, const std::string& help, bool value) {
    return custom(
        name, "", [&target, value](const std::string&) { target = value; }, help);
}

Option& Options::input(const std::string& name, const std::string& value_name, std::string& path,
                       const std::string& help, const std::string& updated_by) {
    const auto set = [name, updated_by, &path, run = run_](const std::string& text) {
        path = nonempty_path(name, text);
        run->protect(path, updated_by);
    };
    return custom(name, value_name, set, help);
}

Option& Options::output(const std::string& name, const std::string& value_name, Output& output,
                        const std::string& help) {
    const auto set = [name, &output, run = run_](const std::string& text) {
        if (text.ends_with(".gz")) {
            throw ArgumentError(name + " does not compress, so its file may not end in .gz; give " + name +
                                " - and pipe that to gzip, or give another name");
        }
        run->plan(name, nonempty_path(name, text), output);
    };
    return custom(name, value_name, set, help);
}

void Options::reading(Input& input, bool stream) {
    this->input("INPUT", "FILE", input.path, "The data: a file, a gzip file, or - for standard input").required();
    const std::string outer = std::exchange(group_, "Reading (COL is a name, or a number from 1)");
    const auto add = [&](const std::string& name, const std::string& value_name, const std::string& help) -> Option& {
        const bool is_list = value_name.ends_with('S');
        const auto set = [name, is_list, &input](const std::string& text) {
            for (const std::string& entry : is_list ? list_entries(text) : std::vector{text}) {
                input.options = with_settings(input.options, {{name, entry}});
            }
        };
        Option& option = custom("--" + name, value_name, set, help);
        option.repeats = is_list;
        if (stream && (name == "layout" || name == "item" || name == "split" || name == "weight")) {
            option.group.clear();
        }
        return option;
    };
    add("layout", "NAME", "baskets, onehot, table or pairs; found out if not given");
    add("separator", "C", "What separates cells: a character, tab or space");
    add("header", "", "The first line names the columns");
    add("no-header", "", "The first line is data").excludes("--header");
    add("id", "COLS", "The columns that name a row; with --item, its basket");
    add("item", "COL", "The column that holds the items");
    add("split", "C", "What separates the items within one cell");
    add("class", "COL", "The column of known classes; never used as an attribute");
    add("weight", "COL", "The column that says how many copies a row stands for");
    add("ignore", "COLS", "Columns to leave out, such as 1,date");
    add("missing", "TOKENS", "Values that count as an empty cell, such as '?,NA'");
    add("ignore-case", "", "Read A to Z in values as a to z");
    group_ = outer;
}

void Options::shared() {
    group_ = "Every command";
    flag("--json", run_->json, "Print the summary as one JSON object");
    flag("--quiet", run_->quiet, "Print no notes and no progress");
    const auto set_threads = [run = run_](const std::string& text) {
        run->threads = static_cast<int>(parse_count("--threads", text, max_threads));
    };
    custom("--threads", "N", set_threads, "How many threads to use (default: all cores); no result depends on it");
    value("--seed", "N", run_->seed, "The seed of random choices (default: " + std::to_string(default_seed) + ")");
}

}  // namespace catmotif::cli
