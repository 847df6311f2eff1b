#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/report/chart.hpp>
#include <catmotif/report/page.hpp>

namespace catmotif {

/// One quantity, with a value for each run of a sweep.
struct Curve {
    std::string name{};
    std::vector<double> values{};
};

/// A page that draws each of `curves` against `parameter`, whose values rise, and lists the runs. Throws ArgumentError
/// unless every curve has a finite value, 0 or more, for each run.
[[nodiscard]] inline std::string sweep_report(const Curve& parameter, const std::vector<Curve>& curves,
                                              const ReportOptions& options = {}) {
    const std::size_t runs = parameter.values.size();
    std::vector<std::vector<std::string>> rows(runs + 1);
    const auto add_column = [&](const Curve& curve) {
        const auto is_drawable = [](double value) { return value >= 0 && value < 1e300; };
        if (curve.values.size() != runs || !std::ranges::all_of(curve.values, is_drawable)) {
            throw ArgumentError("the curve " + detail::quote(curve.name) +
                                " needs a finite value, 0 or more, for each run");
        }
        rows[0].push_back(detail::escape_html(curve.name));
        for (std::size_t run = 0; run < runs; ++run) {
            const double value = curve.values[run];
            const bool is_count = value == std::floor(value) && value < 0x1p63;
            rows[run + 1].push_back(is_count ? detail::grouped(static_cast<std::uint64_t>(value))
                                             : detail::brief(value));
        }
    };
    add_column(parameter);
    const std::string name = rows[0][0];
    std::string charts;
    for (const Curve& curve : curves) {
        add_column(curve);
        detail::Chart chart{rows[0].back(), name};
        for (std::size_t run = 0; run < runs; ++run) {
            chart.add(parameter.values[run], curve.values[run]);
        }
        charts += detail::draw_chart(chart);
    }
    detail::Page page("Sweep", options,
                      detail::counted(runs, "run") +
                          (runs == 0 ? "." : ". " + name + " from " + rows[1][0] + " to " + rows[runs][0] + '.'));
    page.section("Curves", "A good value often lies where a steep curve has just turned flat.",
                 detail::figures(charts));
    page.section("Runs", "", detail::table(rows, "runs"));
    return page.finish();
}

}  // namespace catmotif
