#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/io/read_options.hpp>
#include <catmotif/model/storage.hpp>
#include <catmotif/model/table_rows.hpp>
#include <catmotif/stream/clusterer.hpp>

namespace catmotif {

/// A clusterer with all that is needed to use it on files later. Only `clusterer` must be given.
struct StreamModel {
    AnyStreamClusterer clusterer;
    /// The name of each attribute; or none, and they then go by number from 1.
    std::vector<std::string> attributes{};
    ReadOptions reading{};
    ClassCounts classes{};

    [[nodiscard]] std::string attribute_name(std::size_t attribute) const {
        return attributes.empty() ? std::to_string(attribute + 1) : attributes[attribute];
    }

    /// Clusters rows, counts their classes, and returns their clusters.
    std::vector<Label> add(const TableRows& rows) {
        std::vector<Label> labels = clusterer.add(rows.values);
        for (std::size_t i = 0; i < std::min(rows.classes.size(), labels.size()); ++i) {
            classes.add(labels[i], rows.classes[i]);
        }
        return labels;
    }

    /// As the clusterer's `merge`, with the classes. Throws ArgumentError if the attributes' names differ.
    std::vector<Label> merge(const StreamModel& other) {
        if (attributes != other.attributes) {
            throw ArgumentError("only models with the same attributes, in the same order, can merge");
        }
        std::vector<Label> labels = clusterer.merge(other.clusterer);
        classes.merge(other.classes, labels);
        return labels;
    }
};

namespace detail {

/// Throws ArgumentError unless the parts of a model fit together.
inline void check_model(const StreamModel& model) {
    const std::size_t attributes = model.clusterer.attributes();
    if (!model.attributes.empty() && attributes != 0 && model.attributes.size() != attributes) {
        throw ArgumentError(count_of(model.attributes.size(), "name") + " for " + count_of(attributes, "attribute") +
                            "; give one for each attribute, or none");
    }
    if (model.classes.cluster_limit() > model.clusterer.clusters()) {
        throw ArgumentError("classes are counted in a cluster that the clusterer does not have");
    }
}

}  // namespace detail

/// The bytes of a model's file. Costs O(entries). Throws ArgumentError if the model's parts do not fit together.
[[nodiscard]] inline std::string model_bytes(const StreamModel& model) {
    detail::check_model(model);
    detail::ModelWriter writer(ModelKind::stream);
    model.clusterer.write(writer);
    writer.section("name").texts(model.attributes);
    detail::write_reading(writer, model.reading);
    detail::write_classes(writer, model.classes);
    return writer.finish();
}

/// Saves a model, whole or not at all. Throws as `model_bytes` does, or IoError.
inline void save_model(const std::filesystem::path& path, const StreamModel& model) {
    write_file(path, model_bytes(model));
}

/// The model in `bytes`, with `similarity` and `local` as for `AnyStreamClusterer::from_bytes`. Throws a ModelError
/// that names `source` if they are cut, altered, newer or of another kind.
[[nodiscard]] inline StreamModel parse_stream_model(std::string_view bytes,
                                                    const std::optional<AnySimilarity>& similarity = {},
                                                    const StreamOptions& local = {}, const std::string& source = {}) {
    static_cast<void>(worker_count(local.threads));
    return detail::parse_model(source, [&] {
        detail::ModelReader reader(bytes, ModelKind::stream);
        StreamModel model{AnyStreamClusterer::read(reader, similarity, local)};
        if (std::optional<detail::ByteReader> names = reader.find("name")) {
            model.attributes = names->texts();
            names->finish();
        }
        model.reading = detail::read_reading(reader);
        model.classes = detail::read_classes(reader, model.clusterer.clusters());
        reader.finish();
        detail::check_model(model);
        return model;
    });
}

/// Loads what `save_model` or `catmotif stream --save` wrote. Throws IoError or ModelError.
[[nodiscard]] inline StreamModel load_stream_model(const std::filesystem::path& path,
                                                   const std::optional<AnySimilarity>& similarity = {},
                                                   const StreamOptions& local = {}) {
    return parse_stream_model(read_model_file(path), similarity, local, path.string());
}

}  // namespace catmotif
