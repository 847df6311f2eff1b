#pragma once

#include <algorithm>
#include <cstddef>

namespace catmotif::detail {

/// Makes room for `more` entries. Once `share` of the input has been read, that is room for all that is likely to
/// come, since pages that are never touched cost nothing and a copy would double the memory in use.
template <class Entries>
void reserve_for(Entries& entries, std::size_t more, double share) {
    const std::size_t needed = entries.size() + more;
    if (needed > entries.capacity()) {
        constexpr double margin = 1.1;
        const auto likely = share > 0 ? static_cast<std::size_t>(static_cast<double>(needed) * margin / share) : 0;
        entries.reserve(std::max(likely, needed + (share > 0 ? needed / 4 : needed)));
    }
}

}  // namespace catmotif::detail
