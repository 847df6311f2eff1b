#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <catmotif/core/class_counts.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/model_file.hpp>
#include <catmotif/io/file_source.hpp>
#include <catmotif/io/output_file.hpp>
#include <catmotif/io/read_options.hpp>

// What the models of both kinds share: their way to and from a file, and two sections.

namespace catmotif {

namespace detail {

/// Calls `parse()`, and makes whatever it refuses a ModelError that names `source`.
template <std::invocable Parse>
std::invoke_result_t<Parse&> parse_model(const std::string& source, Parse parse) {
    try {
        return parse();
    } catch (const ModelError& error) {
        throw ModelError({source}, error.cause());
    } catch (const IoError&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw ModelError({source}, std::string("the model is damaged: ") + error.what());
    }
}

inline void write_reading(ModelWriter& model, const ReadOptions& options) {
    const std::vector<ReadSetting> settings = read_settings(options);
    ByteWriter& out = model.section("READ");
    out.number(settings.size());
    for (const auto& [name, value] : settings) {
        out.text(name);
        out.text(value);
    }
}

/// The stored options, or the defaults if there are none. Call it within `parse_model`.
[[nodiscard]] inline ReadOptions read_reading(ModelReader& model) {
    std::vector<ReadSetting> settings;
    if (std::optional<ByteReader> in = model.find("READ")) {
        settings.resize(in->count(2));
        for (auto& [name, value] : settings) {
            name = in->text();
            value = in->text();
        }
        in->finish();
    }
    return with_settings({}, settings);
}

inline void write_classes(ModelWriter& model, const ClassCounts& classes) {
    if (!classes.empty()) {
        classes.write(model.section("clas"));
    }
}

/// The stored counts for a model of so many clusters; empty if there are none.
[[nodiscard]] inline ClassCounts read_classes(ModelReader& model, std::size_t clusters) {
    const std::optional<ByteReader> in = model.find("clas");
    return in ? ClassCounts::read(*in, clusters) : ClassCounts{};
}

}  // namespace detail

/// The bytes of a model file, or of standard input for `-`. A file that is no model is refused after its first bytes,
/// and memory follows the bytes that arrive, not the size that they claim. Throws IoError or ModelError.
[[nodiscard]] inline std::string read_model_file(const std::filesystem::path& path) {
    const std::string name = source_name(path);
    FileSource file(path);
    std::string bytes;
    const auto read_to = [&](std::uint64_t size) {
        std::size_t held = bytes.size();
        while (held < size) {
            if (held == bytes.size()) {
                bytes.resize(std::min<std::uint64_t>(size, 2 * held + 65536));
            }
            const std::optional<std::size_t> count = file.read(std::span(bytes).subspan(held));
            if (count == 0U) {
                break;
            }
            held += count.value_or(0);
        }
        bytes.resize(held);
    };
    read_to(detail::model_header_bytes);
    // One byte more shows whether anything follows the model.
    read_to(detail::parse_model(name, [&] { return detail::read_model_header(bytes).size; }) + 1);
    return bytes;
}

}  // namespace catmotif
