#include "rank_command.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <thread>
#include <vector>

#include <sys/resource.h>

#include <catmotif/core/parallel.hpp>

namespace catmotif::cli {
namespace {

struct RankCost {
    mpi::Traffic traffic;
    std::uint64_t peak_bytes;
};

std::uint64_t peak_resident_bytes() {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return static_cast<std::uint64_t>(usage.ru_maxrss);
#else
    return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
#endif
}

}  // namespace

Summary RankCommand::run(Run& run) {
    if (run.threads == 0 && ranks_->on_this_machine() > 1) {
        const std::size_t cores = std::thread::hardware_concurrency() / ranks_->on_this_machine();
        run.threads = static_cast<int>(std::clamp<std::size_t>(cores, 1, worker_count(0)));
    }
    Summary summary = work(run);
    const RankCost own{ranks_->traffic(), peak_resident_bytes()};
    std::vector<Summary> costs;
    for (const auto& [traffic, peak_bytes] : ranks_->send<RankCost>(0, {&own, 1}).values) {
        Summary& cost = costs.emplace_back();
        cost.set("steps", traffic.steps).set("messages", traffic.messages).set("bytes_sent", traffic.bytes_sent);
        cost.set("bytes_received", traffic.bytes_received).set("peak_bytes", peak_bytes);
    }
    return summary.set("ranks", costs);
}

void RankCommand::declare_more(Options& options, Input& input) {
    Option& more = options.input("MORE", "FILE", last_path_, "More files of the same layout, whose rows follow");
    more.repeats = true;
    more.set = [this, &input, check = more.set](const std::string& text) {
        check(text);
        input.more.push_back(last_path_);
    };
}

void RankCommand::refuse_if_several(bool given, const std::string& option, const std::string& why) const {
    if (given && ranks_->size() > 1) {
        throw ArgumentError(option + " works on one rank only, since " + why);
    }
}

void RankCommand::funnel_labels(const Output& labels, const std::function<RecordWriter&()>& open,
                                const std::function<bool(RecordBuffer&)>& format, std::size_t bytes_ahead) const {
    constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
    RecordBuffer records(record_format(labels.path()), {"row", "cluster"});
    std::deque<std::string> pieces;
    const auto format_piece = [&] {
        records.clear();
        while (records.view().size() < piece_bytes && format(records)) {
        }
        return !pieces.emplace_back(records.view()).empty();
    };
    if (ranks_->rank() == 0) {
        for (RecordWriter& writer = open(); format(writer);) {
        }
    } else {
        while (pieces.size() < bytes_ahead / piece_bytes && format_piece()) {
        }
    }
    for (std::size_t turn = 1; turn < ranks_->size();) {
        std::string piece;
        if (turn == ranks_->rank() && (!pieces.empty() || format_piece())) {
            piece = std::move(pieces.front());
            pieces.pop_front();
        }
        if (ranks_->total(piece.size()) == 0) {
            ++turn;
        } else if (const std::vector<char> got = ranks_->send<char>(0, piece).values; !got.empty()) {
            open().append({got.data(), got.size()});
        }
    }
}

}  // namespace catmotif::cli
