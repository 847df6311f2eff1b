#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <catmotif/core/types.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/model/context_coder.hpp>

// Each function reads its vector when encoding, and fills it when decoding. A vector grows only as its values are
// decoded, so a false length allocates nothing.

namespace catmotif::detail {

/// Codes a length, and then each value by `step(value)`, which returns it.
template <RangeCoder Coder, std::unsigned_integral T, std::invocable<std::uint64_t> Step>
void code_each(ContextCoder<Coder>& coder, std::vector<T>& values, Step step) {
    const std::uint64_t size = coder.number(values.size(), Topic::size);
    for (std::size_t i = 0; i < size; ++i) {
        if constexpr (Coder::encoding) {
            step(values[i]);
        } else {
            values.push_back(static_cast<T>(step(0)));
        }
    }
}

/// Numbers that often come in runs.
template <RangeCoder Coder, std::unsigned_integral T>
void code_numbers(ContextCoder<Coder>& coder, std::vector<T>& values) {
    std::uint64_t last = 0;
    std::uint64_t runs = 0;
    code_each(coder, values, [&](std::uint64_t value) {
        const bool same = coder.bit(value == last, Topic::repeat, {last, runs & 255U, runs & 3U});
        runs = runs << 1U | std::uint64_t{same};
        return last = same ? last : coder.number(value, Topic::value, {last, std::bit_width(last), 0});
    });
}

/// Distinct columns below `columns`. They often rise, so each is a step from the last, around the end if need be.
template <RangeCoder Coder>
void code_columns(ContextCoder<Coder>& coder, std::vector<Id>& values, std::uint64_t columns) {
    std::uint64_t last = 0;
    std::uint64_t step = 0;
    code_each(coder, values, [&](std::uint64_t value) {
        step = coder.number(value >= last ? value - last : value + columns - last, Topic::step,
                            {std::bit_width(step), 0, 0});
        if (step >= columns) {
            refuse_packed_data();
        }
        return last = (last + step) % columns;
    });
}

/// Labels below `count`, each at the cost of its share, or next to none within a run.
template <RangeCoder Coder>
void code_labels(ContextCoder<Coder>& coder, std::vector<Label>& labels, std::size_t count) {
    std::vector<Id> starts(Coder::encoding ? count : 0);
    for (std::size_t i = 0; i < labels.size(); ++i) {
        starts[labels[i]] += static_cast<Id>(i == 0 || labels[i] != labels[i - 1]);
    }
    code_numbers(coder, starts);
    if (starts.size() != count) {
        refuse_packed_data();
    }
    std::vector<std::uint64_t> sums{0};
    for (const Id runs : starts) {
        sums.push_back(sums.back() + runs);
    }
    std::uint64_t last = count;
    std::uint64_t runs = 0;
    code_each(coder, labels, [&](std::uint64_t label) {
        const bool same =
            last != count && coder.bit(label == last, Topic::repeat, {runs & 63U, std::bit_width(last), 0});
        runs = runs << 1U | std::uint64_t{same};
        return last = same ? last : coder.plain().choice(label, sums);
    });
}

/// Ids that are numbered in order of first sight. A new one says how often it will come back, and is then picked by
/// that share. Returns the number of distinct ids.
template <RangeCoder Coder>
std::size_t code_copies(ContextCoder<Coder>& coder, std::vector<Id>& ids) {
    std::vector<Id> counts(ids.size());
    for (const Id id : ids) {
        ++counts[id];
    }
    std::vector<Id> returning;
    std::vector<Id> places;
    std::vector<std::uint64_t> sums{0};
    std::uint64_t history = 0;
    code_each(coder, ids, [&](std::uint64_t id) -> std::uint64_t {
        const std::uint64_t age = std::bit_width(places.size());
        const bool fresh = coder.bit(id == places.size(), Topic::fresh, {history & 255U, history & 7U, age});
        history = history << 1U | std::uint64_t{fresh};
        if (!fresh) {
            return returning[coder.plain().choice(Coder::encoding ? places[id] : 0, sums)];
        }
        const std::uint64_t copies = coder.number(Coder::encoding ? counts[id] - 1 : 0, Topic::copies, {age, 0, 0});
        if (copies >= range_floor - sums.back() || places.size() == no_id) {
            refuse_packed_data();
        }
        places.push_back(static_cast<Id>(returning.size()));
        if (copies > 0) {
            returning.push_back(static_cast<Id>(places.size() - 1));
            sums.push_back(sums.back() + copies);
        }
        return places.size() - 1;
    });
    return places.size();
}

}  // namespace catmotif::detail
