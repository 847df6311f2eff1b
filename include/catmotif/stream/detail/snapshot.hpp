#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/model_file.hpp>
#include <catmotif/stream/detail/lossy_rule.hpp>
#include <catmotif/stream/detail/value_table.hpp>
#include <catmotif/stream/growth.hpp>
#include <catmotif/stream/options.hpp>

namespace catmotif::detail {

/// All that a clusterer knows, without its indexes: the form in which it is saved and merged.
struct Snapshot {
    struct Value {
        std::uint32_t attribute = 0;
        std::string name{};
    };
    /// Each entry's value is a place in `values`.
    struct Histogram {
        Weight rows = 0;
        std::vector<Entry> entries{};
    };

    StreamOptions options{};
    std::string similarity{};
    bool counts_stream = false;
    std::size_t attributes = 0;
    std::vector<Value> values{};
    std::vector<Histogram> clusters{};
    Histogram stream{};  ///< Its `rows` are those of all clusters; it has entries only if `counts_stream`.
    std::vector<GrowthPoint> growth{};
};

inline void write_snapshot(ModelWriter& model, const Snapshot& snapshot) {
    ByteWriter& options = model.section("SOPT");
    options.real(snapshot.options.threshold);
    options.real(snapshot.options.epsilon);
    options.real(snapshot.options.min_support);
    options.number(snapshot.options.max_clusters);
    options.text(snapshot.similarity);
    options.number(snapshot.counts_stream ? 1 : 0);
    options.number(snapshot.attributes);

    ByteWriter& values = model.section("SVAL");
    values.number(snapshot.values.size());
    for (const Snapshot::Value& value : snapshot.values) {
        values.number(value.attribute);
        values.text(value.name);
    }

    ByteWriter& out = model.section("SHIS");
    const auto write = [&](const Snapshot::Histogram& histogram) {
        out.number(histogram.rows);
        out.number(histogram.entries.size());
        for (const Entry& entry : histogram.entries) {
            out.number(entry.value);
            out.number(entry.count);
            out.number(entry.slack);
        }
    };
    write(snapshot.stream);
    out.number(snapshot.clusters.size());
    std::for_each(snapshot.clusters.begin(), snapshot.clusters.end(), write);

    ByteWriter& growth = model.section("grow");
    growth.number(snapshot.growth.size());
    for (const GrowthPoint& point : snapshot.growth) {
        growth.number(point.rows);
        growth.number(point.clusters);
        growth.number(point.entries);
    }
}

/// Reads a snapshot, and refuses with ModelError whatever counting rows could not have made.
class SnapshotReader {
public:
    [[nodiscard]] static Snapshot read(ModelReader& model) {
        SnapshotReader reader;
        reader.read_options(model.section("SOPT"));
        reader.read_values(model.section("SVAL"));
        reader.read_histograms(model.section("SHIS"));
        if (const std::optional<ByteReader> growth = model.find("grow")) {
            reader.read_growth(*growth);
        }
        return std::move(reader.snapshot_);
    }

private:
    void read_options(ByteReader in) {
        snapshot_.options = {in.real(), in.real(), in.real(), in.number()};
        try {
            checked(snapshot_.options);
        } catch (const ArgumentError&) {
            refuse_model("a parameter is out of range");
        }
        snapshot_.similarity = in.text();
        const auto printable = [](char byte) { return static_cast<unsigned char>(byte) >= ' ' && byte != '\x7f'; };
        ByteReader::require(std::all_of(snapshot_.similarity.begin(), snapshot_.similarity.end(), printable),
                            "the name of its similarity holds a control character");
        snapshot_.counts_stream = in.number(1) == 1;
        snapshot_.attributes = in.number(max_stream_attributes);
        in.finish();
    }

    void read_values(ByteReader in) {
        snapshot_.values.resize(in.count(3));
        ByteReader::require(snapshot_.values.size() < missing_code, "it has too many values");
        for (Snapshot::Value& value : snapshot_.values) {
            value = {static_cast<std::uint32_t>(in.index(snapshot_.attributes)), std::string(in.text())};
            ByteReader::require(!value.name.empty(), "a value is empty");
        }
        in.finish();
    }

    void read_histograms(ByteReader in) {
        const LossyRule rule(snapshot_.options.epsilon);
        std::vector<std::size_t> last_holder(snapshot_.values.size());
        std::vector<Weight> counted(snapshot_.attributes);
        std::size_t holder = 0;
        const auto read = [&](Snapshot::Histogram& histogram, Weight most_rows) {
            ++holder;
            histogram.rows = in.number(most_rows);
            histogram.entries.resize(in.count(3));
            for (Entry& entry : histogram.entries) {
                entry = {static_cast<ValueId>(in.index(snapshot_.values.size())), in.number(), in.number()};
                ByteReader::require(rule.allows(entry.count, entry.slack, histogram.rows) &&
                                        (counted[attribute(entry)] += entry.count) <= histogram.rows &&
                                        std::exchange(last_holder[entry.value], holder) != holder,
                                    "a count is impossible");
            }
            for (const Entry& entry : histogram.entries) {
                counted[attribute(entry)] = 0;
            }
        };
        read(snapshot_.stream, max_stream_rows);
        snapshot_.clusters.resize(in.count(2));
        Weight unplaced = snapshot_.stream.rows;
        for (Snapshot::Histogram& cluster : snapshot_.clusters) {
            read(cluster, unplaced);
            ByteReader::require(cluster.rows != 0 && snapshot_.attributes != 0, "a cluster is empty");
            unplaced -= cluster.rows;
        }
        in.finish();
        const std::size_t most = snapshot_.options.max_clusters;
        ByteReader::require(snapshot_.clusters.size() <= (most == 0 ? max_stream_clusters : most),
                            "it has too many clusters");
        ByteReader::require(unplaced == 0, "its clusters do not add up to its rows");
        ByteReader::require(snapshot_.counts_stream || snapshot_.stream.entries.empty(), "it has counts to spare");
        ByteReader::require(std::count(last_holder.begin(), last_holder.end(), 0) == 0, "a value is never counted");
    }

    void read_growth(ByteReader in) {
        snapshot_.growth.resize(in.count(3));
        Weight rows = 0;
        for (GrowthPoint& point : snapshot_.growth) {
            point = {in.number(snapshot_.stream.rows), in.number(), in.number()};
            ByteReader::require(point.rows > std::exchange(rows, point.rows), "its growth is out of order");
        }
        in.finish();
    }

    [[nodiscard]] std::uint32_t attribute(const Entry& entry) const { return snapshot_.values[entry.value].attribute; }

    Snapshot snapshot_;
};

}  // namespace catmotif::detail
