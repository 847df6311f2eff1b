#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/model/stream_model.hpp>
#include <catmotif/stream/threshold.hpp>

namespace catmotif {

/// Holds back the first rows of a stream, until there are as many as `suggest_threshold` looks at.
class StreamStart {
public:
    /// The rows that may go on: none at first, then all that were held with these, and from then on these as they are.
    /// They last until the next call.
    [[nodiscard]] std::optional<TableRows> pass(const TableRows& rows) {
        if (released_) {
            held_ = {};
            return rows;
        }
        held_.append(rows);
        return held_.size() >= threshold_sample_rows(rows.values.attributes()) ? release() : std::nullopt;
    }

    /// The rows that are still held, if any, for a stream that has ended.
    [[nodiscard]] std::optional<TableRows> release() {
        if (std::exchange(released_, true) || held_.size() == 0) {
            return std::nullopt;
        }
        return held_.unpack(held_.bytes());
    }

private:
    detail::PackedRows held_;
    bool released_ = false;
};

/// What a StreamTrainer does beside clustering.
struct StreamTraining {
    /// Replaces the threshold of a model without rows by the one that the first rows suggest. They wait until then.
    bool choose_threshold = false;
    std::function<void(const ThresholdChoice&)> chosen{};
    /// Hears each run of rows and their clusters, once the model holds them.
    std::function<void(const TableRows&, std::span<const Label>)> clustered{};
    /// `checkpoint` is called whenever the model's rows reach a multiple of this; 0 for never.
    Weight checkpoint_every = 0;
    std::function<void()> checkpoint{};
};

/// Feeds batches of any size to a model, which it borrows. No result depends on where the batches end.
class StreamTrainer {
public:
    /// Throws ArgumentError if `training` does not fit the model.
    StreamTrainer(StreamModel& model, StreamTraining training) : model_(&model), training_(std::move(training)) {
        if (training_.choose_threshold && model.clusterer.rows() != 0) {
            throw ArgumentError("a model that holds rows keeps its threshold");
        }
        if (training_.checkpoint_every != 0 && !training_.checkpoint) {
            throw ArgumentError("checkpoint_every needs a checkpoint to call");
        }
    }

    void add(const TableRows& rows) { take(training_.choose_threshold ? start_.pass(rows) : rows); }

    /// Clusters the rows that still wait for a threshold. Call it when the stream ends, or breaks off.
    void finish() { take(start_.release()); }

private:
    void take(const std::optional<TableRows>& rows) {
        if (!rows) {
            return;
        }
        if (training_.choose_threshold && model_->clusterer.rows() == 0) {
            choose(rows->values);
        }
        const Weight every = training_.checkpoint_every;
        for (std::size_t first = 0, count = 0; first < rows->size(); first += count) {
            const Weight until_due = every == 0 ? ~Weight{0} : every - model_->clusterer.rows() % every;
            count = std::min<Weight>(rows->size() - first, until_due);
            const TableRows part = rows->slice(first, count);
            const std::vector<Label> labels = model_->add(part);
            if (training_.clustered) {
                training_.clustered(part, labels);
            }
            if (count == until_due) {
                training_.checkpoint();
            }
        }
    }

    void choose(const Rows<std::string_view>& sample) {
        StreamOptions options = model_->clusterer.options();
        const AnySimilarity similarity = model_->clusterer.similarity();
        const ThresholdChoice choice = suggest_threshold(sample, options, similarity);
        options.threshold = choice.threshold;
        model_->clusterer = AnyStreamClusterer(options, similarity);
        if (training_.chosen) {
            training_.chosen(choice);
        }
    }

    StreamModel* model_;
    StreamTraining training_;
    StreamStart start_;
};

/// Clusters one stream at many thresholds at once, each on a thread, so that it is read once.
class StreamSweep {
public:
    /// Each run has `options`, but for its threshold. Throws ArgumentError for an option out of range.
    StreamSweep(std::span<const double> thresholds, StreamOptions options, const AnySimilarity& similarity = {})
        : workers_(worker_count(options.threads)), seconds_(thresholds.size()) {
        for (const double threshold : thresholds) {
            options.threshold = threshold;
            models_.push_back({AnyStreamClusterer(options, similarity)});
        }
    }

    void add(const TableRows& rows) {
        detail::parallel_for(models_.size(), workers_, [&](std::size_t index, std::size_t /*worker*/) {
            const std::size_t run = models_.size() - 1 - index;  // Higher thresholds take longer, so they start first.
            const auto start = std::chrono::steady_clock::now();
            models_[run].add(rows);
            seconds_[run] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        });
    }

    /// One for each threshold, and the time that each has taken.
    [[nodiscard]] const std::vector<StreamModel>& models() const noexcept { return models_; }
    [[nodiscard]] const std::vector<double>& seconds() const noexcept { return seconds_; }

private:
    std::size_t workers_;
    std::vector<StreamModel> models_;
    std::vector<double> seconds_;
};

}  // namespace catmotif
