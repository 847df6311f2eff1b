#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <catmotif/core/pages.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/io/detail/name_list.hpp>
#include <catmotif/io/detail/name_sorter.hpp>

namespace catmotif::detail {

/// The distinct names of a list, by group, and within it in `natural_less` order.
struct NameOrder {
    std::vector<std::uint32_t> places;  ///< Where each stands in the list; one of its places, if it has several.
    std::vector<std::uint32_t> ranks;   ///< Which of them stands at each place.

    NameOrder(const NameList& names, std::size_t workers)
        : places(sorted_places(names, workers)), ranks(large_vector<std::uint32_t>(names.size(), Team(workers))) {
        const auto is_new = [](std::uint32_t place) { return place < NameSorter::repeat; };
        constexpr std::size_t block = NameSorter::cached;
        std::vector<std::uint32_t> counts{0};
        for (std::size_t begin = 0; begin < places.size(); begin += block) {
            const std::span piece = std::span(places).subspan(begin, std::min(block, places.size() - begin));
            counts.push_back(counts.back() + static_cast<std::uint32_t>(std::ranges::count_if(piece, is_new)));
        }
        parallel_blocks(places.size(), block, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
            for (std::uint32_t count = counts[begin / block]; begin < end; ++begin) {
                __builtin_prefetch(
                    &ranks[places[std::min(begin + NameList::lookahead, end - 1)] & ~NameSorter::repeat]);
                count += is_new(places[begin]) ? 1U : 0U;
                ranks[places[begin] & ~NameSorter::repeat] = count - 1;
            }
        });
        std::erase_if(places, std::not_fn(is_new));
    }

private:
    [[nodiscard]] static std::vector<std::uint32_t> sorted_places(const NameList& names, std::size_t workers) {
        const Team team(workers);
        std::vector<NameSorter::Keyed> keyed = large_vector<NameSorter::Keyed>(names.size(), team);
        team.for_each(keyed.size(), [&](std::size_t place) { keyed[place].place = static_cast<std::uint32_t>(place); });
        const std::vector<NameSorter::Run> runs =
            NameSorter(names, workers).sort({keyed}, std::max(keyed.size() / 8, NameSorter::cached / 2));
        parallel_blocks(runs.size(), runs.size() / 64 + 1, workers,
                        [&](std::size_t begin, std::size_t end, std::size_t) {
                            for (NameSorter sorter(names, 1); begin < end; ++begin) {
                                sorter.sort(runs[begin], 1);
                            }
                        });
        std::vector<std::uint32_t> sorted = large_vector<std::uint32_t>(keyed.size(), team);
        team.for_each(keyed.size(), [&](std::size_t i) { sorted[i] = keyed[i].place; });
        return sorted;
    }
};

}  // namespace catmotif::detail
