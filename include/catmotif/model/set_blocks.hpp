#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/byte_coding.hpp>
#include <catmotif/core/function_ref.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/matrix/row_list.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/model/set_coder.hpp>

// A list of sets, coded in blocks that share nothing, so that threads can take one each. Where a block ends depends on
// the sets alone.

namespace catmotif::detail {

/// What is needed to code a list of sets, either way.
struct SetList {
    std::size_t ranks = 0;
    /// The pattern that each set is coded against.
    FunctionRef<std::span<const Id>(std::size_t)> pattern_of;
    std::size_t workers = 1;
    const ProgressCallback* progress = nullptr;
};

inline void write_sets(ByteWriter& out, const RowList& sets, const SetList& list) {
    // A block learns from nothing, so smaller ones cost space. An even number of them keeps two threads busy.
    constexpr std::size_t most_work = 600'000;
    const auto work_before = [&](std::size_t set) { return sets.offsets[set] + set; };
    const std::size_t total = work_before(sets.rows());
    const std::size_t work = total < most_work / 3 ? total : divide_up(total, 2 * divide_up(total, 2 * most_work));
    std::vector<std::size_t> starts{0};
    for (std::size_t set = 1; set <= sets.rows(); ++set) {
        if (set == sets.rows() || work_before(set) - work_before(starts.back()) >= work) {
            starts.push_back(set);
        }
    }
    std::vector<std::string> blocks(starts.size() - 1);
    ProgressMeter meter(*list.progress, "packing", blocks.size());
    parallel_for(blocks.size(), list.workers, [&](std::size_t block, std::size_t worker) {
        RangeEncoder encoder;
        ContextCoder contexts(encoder, work_before(starts[block + 1]) - work_before(starts[block]));
        SetCoder coder(contexts, list.ranks);
        for (std::size_t set = starts[block]; set < starts[block + 1]; ++set) {
            coder.code(sets.row(set), list.pattern_of(set));
        }
        blocks[block] = std::move(encoder).finish();
        meter.advance(1, worker);
    });
    out.number(blocks.size());
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        out.number(starts[block + 1] - starts[block]);
        out.text(blocks[block]);
    }
}

/// Reads the rest of a section, which must hold `count` sets. Throws ModelError.
[[nodiscard]] inline RowList read_sets(ByteReader in, std::size_t count, const SetList& list) {
    std::vector<std::string_view> blocks(in.count(2));
    std::vector<std::size_t> starts{0};
    for (std::string_view& block : blocks) {
        starts.push_back(starts.back() + in.number(count - starts.back()));
        block = in.text();
    }
    in.finish();
    ByteReader::require(starts.back() == count, "some of its sets are missing");
    std::vector<RowList> parts(blocks.size());
    ProgressMeter meter(*list.progress, "unpacking", blocks.size());
    parallel_for(blocks.size(), list.workers, [&](std::size_t block, std::size_t worker) {
        RangeDecoder decoder(blocks[block]);
        ContextCoder contexts(decoder, 0);
        SetCoder coder(contexts, list.ranks);
        RowList part;
        for (std::size_t set = starts[block]; set < starts[block + 1]; ++set) {
            part.add(coder.code({}, list.pattern_of(set)));
        }
        parts[block] = std::move(part);
        meter.advance(1, worker);
    });
    RowList sets;
    sets.offsets.reserve(count + 1);
    sets.ids.reserve(std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                                           [](const RowList& part) { return part.ids.size(); }));
    for (RowList& part : parts) {
        sets.append(part, Team());
        part = {};
    }
    return sets;
}

/// The rows of a matrix as plain gaps, which take more space and far less time.
inline void write_plain_sets(ByteWriter& out, const SparseMatrix<>& sets) {
    out.reserve(3 * sets.ones() + sets.rows());
    for (std::size_t set = 0; set < sets.rows(); ++set) {
        out.number(sets.row(set).size());
        Id last = 0;
        for (const Id id : sets.row(set)) {
            out.number(id - std::exchange(last, id));
        }
    }
}

/// Reads the rest of a section, which must hold `count` sets. Throws ModelError.
[[nodiscard]] inline RowList read_plain_sets(ByteReader in, std::size_t count) {
    RowList sets;
    sets.ids.reserve(in.left());
    while (sets.rows() < count) {
        Id last = 0;
        for (std::size_t left = in.count(); left != 0; --left) {
            sets.ids.push_back(last += static_cast<Id>(in.number(no_id - last)));
        }
        sets.close();
    }
    in.finish();
    return sets;
}

}  // namespace catmotif::detail
