#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/pages.hpp>
#include <catmotif/core/team.hpp>

namespace catmotif::detail {

/// The size of a counting sort.
struct BucketSizes {
    std::size_t items = 0;
    std::size_t entries = 0;  ///< Those of all items, about.
    std::size_t buckets = 0;
};

/// A counting sort in which each item may have entries in several buckets. Each bucket keeps the items' order.
///
/// `count(begin, end, counts)` adds 1 to `counts[bucket]` for each entry of those items. `make_room(entries)` is then
/// called once. `place(begin, end, ends)` goes through the items backward, and puts each entry at `--ends[bucket]`.
/// `starts` gets the start of each bucket, and then the end of the last.
template <std::invocable<std::size_t, std::size_t, std::size_t*> Count, std::invocable<std::size_t> MakeRoom,
          std::invocable<std::size_t, std::size_t, std::size_t*> Place>
void fill_buckets(const BucketSizes& sizes, std::vector<std::size_t>& starts, const Team& team, const Count& count,
                  const MakeRoom& make_room, const Place& place) {
    const std::size_t parts = team.parts(sizes.entries, 2 * sizes.buckets);
    starts.clear();
    resize_large(starts, sizes.buckets + 1, team);
    std::vector<std::vector<std::size_t>> later(parts - 1);
    for (std::vector<std::size_t>& table : later) {
        resize_large(table, sizes.buckets, team);
    }
    const auto table = [&](std::size_t part) { return part == 0 ? starts.data() : later[part - 1].data(); };
    team.in_parts(sizes.items, parts,
                  [&](std::size_t begin, std::size_t end, std::size_t part) { count(begin, end, table(part)); });
    std::size_t total = 0;
    for (std::size_t bucket = 0; bucket < sizes.buckets; ++bucket) {
        starts[bucket] = total += starts[bucket];
        for (std::vector<std::size_t>& counts : later) {
            counts[bucket] = total += counts[bucket];
        }
    }
    starts.back() = total;
    make_room(total);
    team.in_parts(sizes.items, parts,
                  [&](std::size_t begin, std::size_t end, std::size_t part) { place(begin, end, table(part)); });
}

/// Where there are very many buckets, starts to fetch what `place` will need: the ends of the buckets of an item some
/// way ahead, and the places of a nearer one.
template <class Entry>
[[gnu::always_inline]] inline void prefetch_buckets(std::span<const std::uint32_t> far,
                                                    std::span<const std::uint32_t> near, const std::size_t* ends,
                                                    const Entry* entries) noexcept {
    for (const std::uint32_t bucket : far) {
        __builtin_prefetch(ends + bucket);
    }
    for (const std::uint32_t bucket : near) {
        __builtin_prefetch(entries + ends[bucket] - 1);
    }
}

}  // namespace catmotif::detail
