#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/core/model_file.hpp>
#include <catmotif/core/random.hpp>
#include <catmotif/decompose/decomposition.hpp>
#include <catmotif/io/names.hpp>
#include <catmotif/io/read_options.hpp>
#include <catmotif/model/decomposition_codec.hpp>
#include <catmotif/model/storage.hpp>

namespace catmotif {

/// What was asked of a decomposition. Policies go by name; an empty name is the default.
struct DecompositionParameters {
    /// "hamming", "jaccard", or any name for a user's own.
    std::string distance = "hamming";
    std::string initializer{};
    std::string objective{};
    std::optional<double> radius{};
    /// 0 for no budget.
    std::size_t max_patterns = 0;
    bool refine = true;
    /// As in DecomposeOptions. Unset, it is 0 under a given radius or budget, and else is chosen with the radius.
    std::optional<std::uint64_t> pattern_cost{};
    /// Where the tree was cut.
    std::optional<std::size_t> depth{};
    std::uint64_t seed = default_seed;

    bool operator==(const DecompositionParameters&) const = default;
};

/// A decomposition with all that is needed to use it later. Only `decomposition` must be given.
struct DecompositionModel {
    Decomposition<> decomposition{};
    /// The name of each column; or none, and columns then go by number.
    Names items{};
    DecompositionParameters parameters{};
    ReadOptions reading{};
    ClassCounts classes{};
    /// The matrix that was decomposed, which makes the model lossless. It is saved as its mismatches.
    std::optional<SparseMatrix<>> rows{};

    /// A column's name, or else its number.
    [[nodiscard]] std::string item_name(std::size_t column) const {
        return items.empty() ? std::to_string(column) : items[column];
    }
};

/// How much of a saved decomposition to load.
enum class ModelParts : std::uint8_t {
    all,
    /// No labels and no rows: enough to assign, classify and mine, in a time that does not grow with the rows.
    patterns,
};

namespace detail {

/// Throws ArgumentError unless `matrix` has the shape of the one that was decomposed.
template <BinaryMatrix Matrix>
void check_decomposed(const Decomposition<>& result, const Matrix& matrix) {
    if (matrix.rows() != result.labels().size() || matrix.columns() != result.patterns().columns()) {
        throw ArgumentError("the decomposition is of " + count_of(result.labels().size(), "row") + " and " +
                            count_of(result.patterns().columns(), "column") + ", but the matrix has " +
                            std::to_string(matrix.rows()) + " and " + std::to_string(matrix.columns()));
    }
}

/// Throws ArgumentError unless the parts of a model fit together.
inline void check_model(const DecompositionModel& model) {
    const std::size_t columns = model.decomposition.patterns().columns();
    if (!model.items.empty() && model.items.size() != columns) {
        throw ArgumentError(count_of(model.items.size(), "item name") + " for " + count_of(columns, "column") +
                            "; give one for each column, or none");
    }
    if (model.classes.cluster_limit() > model.decomposition.size()) {
        throw ArgumentError("classes were counted for a pattern that the decomposition lacks");
    }
    if (model.rows) {
        check_decomposed(model.decomposition, *model.rows);
    }
}

inline void write_parameters(ByteWriter& out, const DecompositionParameters& parameters) {
    out.text(parameters.distance);
    out.text(parameters.initializer);
    out.text(parameters.objective);
    out.real(parameters.radius.value_or(-1));
    out.number(parameters.max_patterns);
    out.number(parameters.refine ? 1 : 0);
    for (const std::optional<std::uint64_t> number :
         {parameters.pattern_cost, std::optional<std::uint64_t>(parameters.depth)}) {
        out.number(number ? 1 : 0);
        out.number(number.value_or(0));
    }
    out.number(parameters.seed);
}

[[nodiscard]] inline DecompositionParameters read_parameters(ByteReader in) {
    DecompositionParameters parameters;
    parameters.distance = in.text();
    parameters.initializer = in.text();
    parameters.objective = in.text();
    if (const double radius = in.real(); radius >= 0) {
        parameters.radius = radius;
    }
    parameters.max_patterns = in.number();
    parameters.refine = in.number(1) != 0;
    const auto optional_number = [&] {
        const bool given = in.number(1) != 0;
        const std::uint64_t number = in.number();
        return given ? std::optional(number) : std::nullopt;
    };
    parameters.pattern_cost = optional_number();
    parameters.depth = optional_number();
    parameters.seed = in.number();
    in.finish();
    return parameters;
}

/// Bounds what two bytes of a file can make a reader allocate.
inline constexpr std::size_t most_shared_bytes = 127;

/// Each name is the length that it shares with the last, and the rest.
inline void write_names(ByteWriter& out, const Names& names) {
    out.number(names.size());
    std::string last;
    for (std::string name : names) {
        const auto shared =
            std::min(most_shared_bytes, static_cast<std::size_t>(std::ranges::mismatch(name, last).in1 - name.begin()));
        out.number(shared);
        out.text(std::string_view(name).substr(shared));
        last = std::move(name);
    }
}

[[nodiscard]] inline Names read_names(ByteReader in) {
    Names names;
    std::string name;
    for (std::size_t left = in.count(2); left != 0; --left) {
        name.resize(in.number(std::min(name.size(), most_shared_bytes)));
        names.push_back(name += in.text());
    }
    in.finish();
    return names;
}

}  // namespace detail

/// The bytes of a model's file. Costs O(ones). Throws ArgumentError if the model's parts do not fit together.
[[nodiscard]] inline std::string model_bytes(const DecompositionModel& model, const RunOptions& options = {}) {
    detail::check_model(model);
    detail::ModelWriter writer(ModelKind::decomposition);
    detail::write_parameters(writer.section("PARA"), model.parameters);
    detail::write_reading(writer, model.reading);
    detail::write_names(writer.section("ITEM"), model.items);
    detail::write_classes(writer, model.classes);
    detail::write_decomposition(writer, model.decomposition, model.rows ? &*model.rows : nullptr, options);
    return writer.finish();
}

/// Saves a model, whole or not at all. Throws as `model_bytes` does, or IoError.
inline void save_model(const std::filesystem::path& path, const DecompositionModel& model,
                       const RunOptions& options = {}) {
    write_file(path, model_bytes(model, options));
}

/// The model in `bytes`. Throws a ModelError that names `source` if they are cut, altered, newer or of another kind.
[[nodiscard]] inline DecompositionModel parse_decomposition_model(std::string_view bytes,
                                                                  ModelParts parts = ModelParts::all,
                                                                  const RunOptions& options = {},
                                                                  const std::string& source = {}) {
    static_cast<void>(worker_count(options.threads));
    return detail::parse_model(source, [&] {
        detail::ModelReader reader(bytes, ModelKind::decomposition);
        DecompositionModel model;
        model.parameters = detail::read_parameters(reader.section("PARA"));
        model.reading = detail::read_reading(reader);
        model.items = detail::read_names(reader.section("ITEM"));
        model.decomposition = detail::read_decomposition(reader, parts == ModelParts::all, model.rows, options);
        model.classes = detail::read_classes(reader, model.decomposition.size());
        reader.finish();
        detail::check_model(model);
        return model;
    });
}

/// Loads what `save_model` or `catmotif decompose --save` wrote. Throws IoError or ModelError.
[[nodiscard]] inline DecompositionModel load_decomposition_model(const std::filesystem::path& path,
                                                                 ModelParts parts = ModelParts::all,
                                                                 const RunOptions& options = {}) {
    return parse_decomposition_model(read_model_file(path), parts, options, path.string());
}

/// XYᵀ: each row's pattern, in the order of the rows.
[[nodiscard]] inline SparseMatrix<> reconstruct(const Decomposition<>& decomposition, int threads = 0) {
    return detail::pick_rows(decomposition.patterns(), decomposition.labels(), worker_count(threads));
}

/// The rows themselves from a lossless model, and from any other each row's pattern.
[[nodiscard]] inline SparseMatrix<> reconstruct(const DecompositionModel& model, int threads = 0) {
    return model.rows ? *model.rows : reconstruct(model.decomposition, threads);
}

}  // namespace catmotif
