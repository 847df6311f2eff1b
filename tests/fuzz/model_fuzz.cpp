// A libFuzzer target for the loaders of every kind of model. docs/model-file.md says how to run it.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/model/decomposition_model.hpp>
#include <catmotif/model/stream_model.hpp>
#include <catmotif/stream/lossy_counter.hpp>
#include <catmotif/stream/outliers.hpp>

namespace {

using namespace catmotif;

/// The bytes with a size and a checksum that fit, so that a change reaches the sections.
std::string resealed(std::string_view bytes) {
    constexpr std::size_t before_size = detail::model_header_bytes - 8;
    detail::ByteWriter out;
    out.raw(bytes.substr(0, before_size));
    out.fixed(bytes.size());
    out.raw(bytes.substr(detail::model_header_bytes,
                         bytes.size() - detail::model_header_bytes - detail::model_checksum_bytes));
    out.fixed(detail::model_checksum(out.view()));
    return out.take();
}

void expect(bool holds) {
    if (!holds) {
        std::abort();
    }
}

/// Whatever loads must also go on with the stream, merge, and load again from its own bytes.
void use(StreamModel model) {
    AnyStreamClusterer& clusterer = model.clusterer;
    if (clusterer.clusters() != 0 && clusterer.attributes() <= 1000 && clusterer.rows() < max_stream_rows / 4) {
        std::vector<std::string> row(clusterer.attributes(), "new");
        for (const ValueCount& mode : clusterer.modes(0)) {
            row[mode.attribute] = mode.value;
        }
        expect(OutlierScorer(clusterer).score(row) >= 0);
        const Match predicted = clusterer.predict(row);
        expect(clusterer.add(row) == predicted.cluster || predicted.similarity < clusterer.options().threshold);
        clusterer.merge(AnyStreamClusterer(clusterer));
    }
    const std::string bytes = model_bytes(model);
    expect(model_bytes(parse_stream_model(bytes)) == bytes);
}

void use(const DecompositionModel& model) {
    expect(reconstruct(model, 1).rows() == model.decomposition.labels().size());
    const std::string bytes = model_bytes(model, {.threads = 1});
    expect(parse_decomposition_model(bytes, ModelParts::all, {.threads = 1}).decomposition.size() ==
           model.decomposition.size());
}

void use(const LossyCounter<std::string>& counter) {
    expect(LossyCounter<std::string>::from_bytes(counter.to_bytes()).total() == counter.total());
}

/// Only the loader may refuse, and only with a ModelError.
template <class Load>
void load_and_use(Load load) {
    std::optional<decltype(load())> model;
    try {
        model.emplace(load());
    } catch (const ModelError&) {
        return;
    }
    use(std::move(*model));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
    const std::string_view given(reinterpret_cast<const char*>(data), size);
    const bool sealable = size >= detail::model_header_bytes + detail::model_checksum_bytes;
    const std::string bytes = sealable ? resealed(given) : std::string(given);
    load_and_use([&] { return parse_stream_model(bytes, {}, {.threads = 1}); });
    load_and_use([&] { return parse_decomposition_model(bytes, ModelParts::all, {.threads = 1}); });
    load_and_use([&] { return LossyCounter<std::string>::from_bytes(bytes); });
    return 0;
}
