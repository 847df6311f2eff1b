#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/report/page.hpp>

namespace catmotif::detail {

/// The most patterns or clusters that a page lists.
inline constexpr std::size_t most_listed_groups = 200;

struct GroupLine {
    Label label = 0;
    Weight rows = 0;
    std::string about_html{};
};

/// Which of so many groups are listed.
[[nodiscard]] inline std::string list_scope(std::size_t groups) {
    return groups <= most_listed_groups ? "From the largest down."
                                        : "The " + grouped(most_listed_groups) + " largest of " + grouped(groups) + '.';
}

/// A cluster's commonest class, with its share.
[[nodiscard]] inline std::string class_cell(const ClassCounts& classes, Label cluster) {
    const std::string_view name = classes.majority(cluster);
    const double share = share_of(classes.count(cluster, classes.names().find(name)), classes.cluster_rows(cluster));
    return name.empty() ? "" : element("bdi", escape_html(name, 20)) + ' ' + aside(percent(share));
}

/// A table of groups, largest first, out of `total` rows. Of many, the first few show and the rest open on a click.
[[nodiscard]] inline std::string group_table(const std::string& group_html, const std::string& about_html,
                                             const std::vector<GroupLine>& lines, Weight total,
                                             const ClassCounts& classes) {
    std::vector<std::vector<std::string>> rows{{group_html, "Rows", "Share", "Class", about_html}};
    for (const GroupLine& line : lines) {
        const std::string bar =
            element("i", "", "style=\"width:" + decimal(100 * share_of(line.rows, lines.front().rows), 1) + "%\"");
        rows.push_back({std::to_string(line.label), grouped(line.rows),
                        element("span", bar, "class=bar") + aside(percent(share_of(line.rows, total))),
                        class_cell(classes, line.label), line.about_html});
    }
    for (std::size_t row = 0; classes.empty() && row < rows.size(); ++row) {
        rows[row].erase(rows[row].end() - 2);
    }
    constexpr std::size_t shown = 10;
    if (lines.size() <= 2 * shown) {
        return table(rows, "groups");
    }
    const std::string first = table({rows.begin(), rows.begin() + shown + 1}, "groups");
    rows.erase(rows.begin() + 1, rows.begin() + shown + 1);
    return first +
           element("details", element("summary", "The next " + grouped(rows.size() - 1)) + table(rows, "groups"));
}

}  // namespace catmotif::detail
