#include "sweep.hpp"

#include <algorithm>
#include <variant>

#include <catmotif/report/sweep_page.hpp>

namespace catmotif::cli {
namespace {

const Summary::Value* sweep_value(const Summary& run, const std::string& key) {
    const auto found = std::ranges::find(run.fields(), key, &std::pair<std::string, Summary::Value>::first);
    return found == run.fields().end() ? nullptr : &found->second;
}

}  // namespace

void Sweep::declare(Options& options, const std::string& parameter) {
    const auto parse = parameter == "radius" ? parse_radius : parse_number;
    const auto bind = [&](const std::string& name, std::optional<double>& target, const std::string& help) {
        options.custom(
            name, "X", [name, parse, &target](const std::string& text) { target = parse(name, text); }, help);
    };
    bind("--from", from, "The first " + parameter);
    bind("--to", to, "The last " + parameter + " (default: one that suits the data)");
    bind("--step", step, "From one " + parameter + " to the next");
    options.output("--out", "FILE", out_, "Write one record for each run");
    options.output("--report", "PAGE.html", report_, "Write a page with the curves");
}

Summary Sweep::finish(const Input& input, const std::vector<Summary>& runs, const std::vector<Field>& fields) {
    std::vector<std::string> keys;
    std::vector<std::string> titles;
    std::vector<Curve> curves;
    for (const Field& field : fields) {
        if (!runs.empty() && sweep_value(runs.front(), field.key) != nullptr) {
            keys.push_back(field.key);
            titles.push_back(field.title);
            curves.push_back({field.title});
        }
    }
    RecordWriter* records = out_ ? &out_.records(keys) : nullptr;
    std::vector<std::vector<std::string>> table{titles};
    for (const Summary& run : runs) {
        table.emplace_back();
        for (std::size_t field = 0; field < keys.size(); ++field) {
            const Summary::Value* value = sweep_value(run, keys[field]);
            const auto* count = std::get_if<std::uint64_t>(value);
            const double number = count != nullptr ? static_cast<double>(*count) : std::get<double>(*value);
            curves[field].values.push_back(number);
            table.back().push_back(count != nullptr ? grouped(*count) : brief(number));
            if (records != nullptr) {
                static_cast<void>(count != nullptr ? records->integer(*count) : records->number(number));
            }
        }
    }
    if (report_) {
        report_.file().write(sweep_report(curves.front(), {curves.begin() + 1, curves.end()}, {input.subject()}));
    }
    Summary summary;
    return summary.set("runs", runs).table(table);
}

}  // namespace catmotif::cli
