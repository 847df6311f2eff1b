#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <catmotif/core/pages.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/io/detail/name_list.hpp>
#include <catmotif/io/detail/name_sorter.hpp>

namespace catmotif::detail {

[[nodiscard]] inline std::vector<NameSorter::Keyed> sorted_places(const NameList& names, std::size_t workers) {
    const Team team(workers);
    std::vector<NameSorter::Keyed> keyed = large_vector<NameSorter::Keyed>(names.size(), team);
    team.for_each(keyed.size(), [&](std::size_t place) {
        keyed[place].place = static_cast<std::uint32_t>(place);
        keyed[place].set_key(names.is_value(place) ? names.value(place) : 0);  // The sorter passes over a lone name.
    });
    const std::vector<NameSorter::Run> runs =
        NameSorter(names, workers).sort({keyed}, std::max(keyed.size() / 8, NameSorter::cached / 2));
    parallel_blocks(runs.size(), runs.size() / 64 + 1, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (NameSorter sorter(names, 1); begin < end; ++begin) {
            sorter.sort(runs[begin], 1);
        }
    });
    return keyed;
}

/// Sorts a list by group, and within that by `natural_less`, and drops its repeats. Returns each old place's new one.
inline std::vector<std::uint32_t> sort_names(NameList& names, std::size_t workers) {
    constexpr std::size_t block = NameSorter::cached;
    std::vector<NameSorter::Keyed> keyed = sorted_places(names, workers);
    const auto is_new = [&](std::size_t i) { return keyed[i].place < NameSorter::repeat; };
    const auto place_of = [](const NameSorter::Keyed& entry) { return entry.place & ~NameSorter::repeat; };
    // A value's key is its entry. A text's entry is fetched into its key, so that all can then be written in order.
    const auto is_value = [&](const NameSorter::Keyed& entry) { return names.is_value(place_of(entry)); };
    const auto values = static_cast<std::size_t>(std::ranges::partition_point(keyed, is_value) - keyed.begin());
    std::vector<std::uint32_t> counts(divide_up(keyed.size(), block) + 1);
    parallel_blocks(keyed.size(), block, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
        std::uint32_t count = 0;
        for (std::size_t i = begin; i < end; ++i) {
            count += is_new(i) ? 1U : 0U;
            if (i >= values) {
                names.prefetch_entry(place_of(keyed[std::min(i + NameList::lookahead, end - 1)]));
                keyed[i].set_key(names.entry(place_of(keyed[i])));
            }
        }
        counts[begin / block + 1] = count;
    });
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    std::vector<std::uint32_t> ranks = large_vector<std::uint32_t>(keyed.size(), Team(workers));
    names.truncate(counts.back());
    parallel_blocks(keyed.size(), block, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::uint32_t count = counts[begin / block]; begin < end; ++begin) {
            if (is_new(begin)) {
                names.entry(count++) = keyed[begin].key();
            }
            __builtin_prefetch(&ranks[place_of(keyed[std::min(begin + NameList::lookahead, end - 1)])]);
            ranks[place_of(keyed[begin])] = count - 1;
        }
    });
    return ranks;
}

}  // namespace catmotif::detail
