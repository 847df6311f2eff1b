#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include <catmotif/io/detail/cell_text.hpp>
#include <catmotif/io/detail/text_block.hpp>

// What comes along when data is copied from a page or a terminal.

namespace catmotif::detail {

/// Whether a line opens or closes a block of code: three backticks or tildes or more, and perhaps a word such as `csv`.
[[nodiscard]] inline bool is_fence(std::string_view line) noexcept {
    line = trimmed(line);
    return (line.starts_with("```") || line.starts_with("~~~")) &&
           trimmed(line.substr(std::min(line.find_first_not_of(line[0]), line.size()))).find_first_of("`~,;| \t") ==
               std::string_view::npos;
}

inline void blank_fences(TextBlock& block) {
    block.for_each_line([&](std::string_view line, std::uint64_t /*number*/) {
        if (is_fence(line)) {
            std::fill_n(block.bytes.begin() + (line.data() - block.bytes.data()), line.size(), ' ');
        }
    });
}

/// Whether cells are a line of dashes, as under the header of a Markdown table: `| --- | ---: |`.
[[nodiscard]] inline bool is_rule(std::span<const std::string_view> cells) noexcept {
    const auto drawn = [](std::string_view cell) { return cell.find_first_not_of("-:+") == std::string_view::npos; };
    const auto dashed = [](std::string_view cell) { return cell.size() > 2 && cell.find('-') < cell.size(); };
    return std::ranges::all_of(cells, drawn) && std::ranges::any_of(cells, dashed);
}

}  // namespace catmotif::detail
