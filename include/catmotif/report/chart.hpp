#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/report/page.hpp>

namespace catmotif::detail {

/// "2.5k" or "0.25", for the side of a chart.
[[nodiscard]] inline std::string tick_text(double value) {
    constexpr std::array<std::string_view, 7> suffixes{"", "k", "M", "G", "T", "P", "E"};
    std::size_t suffix = 0;
    for (; value >= 1000 && suffix + 1 < suffixes.size(); ++suffix) {
        value /= 1000;
    }
    return brief(value).append(suffixes[suffix]);
}

/// A range with round numbers along it.
struct Axis {
    double low = 0;
    double high = 1;
    double step = 1;

    /// With `whole`, every tick is a whole number.
    Axis(double least, double most, bool whole) : low(least), high(most > least ? most : least + 1) {
        const double wanted = std::max((high - low) / 6, whole ? 1.0 : 1e-4);
        step = 1e-4;
        for (std::size_t turn = 0; step < wanted * 0.999; ++turn) {
            step *= turn % 3 == 1 ? 2.5 : 2;
        }
    }

    /// How far along `value` lies, from 0 to 1.
    [[nodiscard]] double place(double value) const noexcept { return high > low ? (value - low) / (high - low) : 0; }

    [[nodiscard]] std::vector<double> ticks() const {
        std::vector<double> values;
        const double first = std::max(0.0, std::ceil(low / step - 1e-6));
        for (int i = 0; i < 8 && (first + i) * step <= high + step * 1e-6; ++i) {
            values.push_back((first + i) * step);
        }
        return values;
    }
};

struct ChartPoint {
    double x = 0;
    double y = 0;
};

/// Points in order of rising x, with no negative value.
struct Chart {
    std::string title_html{};
    std::string x_name_html{};
    std::vector<ChartPoint> points{};
    /// Draws a bar of this width around each x; 0 draws a line.
    double bar_width = 0;

    template <class X, class Y>
    void add(X x, Y y) {
        points.push_back({static_cast<double>(x), static_cast<double>(y)});
    }
};

/// The chart as a figure. A mark shows its values under the pointer.
[[nodiscard]] inline std::string draw_chart(const Chart& chart) {
    constexpr double left = 46;
    constexpr double top = 10;
    constexpr double width = 356;
    constexpr double height = 170;
    constexpr std::size_t most_dots = 40;
    const std::vector<ChartPoint>& points = chart.points;
    if (points.empty()) {
        return figure(chart.title_html, element("p", "There is nothing to draw."));
    }
    const auto all_whole = [&](double ChartPoint::*part) {
        return std::ranges::all_of(points, [&](const ChartPoint& at) { return at.*part == std::floor(at.*part); });
    };
    const Axis across(points.front().x - chart.bar_width / 2, points.back().x + chart.bar_width / 2,
                      all_whole(&ChartPoint::x));
    Axis up(0, std::ranges::max(points, {}, &ChartPoint::y).y, all_whole(&ChartPoint::y));
    up.high = std::max(1.0, std::ceil(up.high / up.step - 1e-6)) * up.step;
    const auto x_of = [&](double x) { return left + width * across.place(x); };
    const auto y_of = [&](double y) { return top + height * (1 - up.place(y)); };
    const auto set = [](const char* name, double value) { return name + ("=\"" + decimal(value, 1)) + "\" "; };
    const auto label = [&](double x, double y, const std::string& html, const char* anchor) {
        return element("text", html, set("x", x) + set("y", y) + "text-anchor=" + anchor);
    };

    std::string svg = label(left + width / 2, top + height + 36, chart.x_name_html, "middle");
    for (const double tick : up.ticks()) {
        const double y = y_of(tick);
        svg += element("line", "", set("x1", left) + set("x2", left + width) + set("y1", y) + set("y2", y));
        svg += label(left - 6, y + 4, tick_text(tick), "end");
    }
    for (const double tick : across.ticks()) {
        svg += label(x_of(tick), top + height + 17, tick_text(tick), "middle");
    }
    std::string line;
    for (const auto& [x, y] : points) {
        const std::string tip = element("title", brief(x) + ": " + brief(y));
        if (chart.bar_width > 0) {
            const double wide = 0.86 * (x_of(x + chart.bar_width) - x_of(x));
            const double tall = y > 0 ? std::max(1.0, y_of(0) - y_of(y)) : 0;
            svg += element(
                "rect", tip,
                set("x", x_of(x) - wide / 2) + set("y", y_of(0) - tall) + set("width", wide) + set("height", tall));
            continue;
        }
        line += decimal(x_of(x), 1) + ',' + decimal(y_of(y), 1) + ' ';
        if (points.size() <= most_dots) {
            svg += element("circle", tip, set("cx", x_of(x)) + set("cy", y_of(y)) + "r=3");
        }
    }
    svg += line.empty() ? "" : element("polyline", "", "points=\"" + line + '"');
    return figure(chart.title_html,
                  element("svg", svg, R"(viewBox="0 0 420 224" role=img aria-label=")" + chart.title_html + '"'));
}

/// The share of all rows in the largest groups, against the number of groups. `sizes` fall.
[[nodiscard]] inline Chart coverage_chart(std::span<const std::uint64_t> sizes, const std::string& groups_html) {
    Chart chart{"Rows covered, in percent", groups_html + ", largest first"};
    const std::uint64_t total = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
    std::uint64_t covered = 0;
    chart.add(0, 0);
    for (std::size_t count = 1, next = 1; count <= sizes.size(); ++count) {
        covered += sizes[count - 1];
        if (count == next || count == sizes.size()) {
            chart.add(count, 100 * share_of(covered, total));
            next += 1 + count / 32;
        }
    }
    return chart;
}

}  // namespace catmotif::detail
