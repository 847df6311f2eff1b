#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/byte_coding.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/hash.hpp>

// The container of every model, in memory. docs/model-file.md gives the format.

namespace catmotif {

/// The format version that this release writes, and the newest that it reads.
inline constexpr std::uint32_t model_format_version = 1;
/// The most bytes in a model.
inline constexpr std::uint64_t max_model_bytes = std::uint64_t{1} << 40U;
/// The most sections in a model.
inline constexpr std::size_t max_model_sections = 256;

enum class ModelKind : std::uint8_t { decomposition = 1, stream = 2, counter = 3 };

namespace detail {

inline constexpr std::string_view model_magic = "\211CMOTIF\n";
inline constexpr std::size_t model_header_bytes = 24;
inline constexpr std::size_t model_checksum_bytes = 8;
inline constexpr std::size_t section_tag_bytes = 4;

/// Each step is one to one, so a change within any one word always shows.
[[nodiscard]] inline std::uint64_t model_checksum(std::string_view bytes) noexcept {
    std::uint64_t sum = bytes.size();
    for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
        sum = scramble(sum ^ little_endian({bytes.data(), 8}));
    }
    return scramble(sum ^ little_endian(bytes));
}

[[nodiscard]] inline std::string describe(ModelKind kind) {
    if (kind == ModelKind::decomposition) {
        return "a decomposition";
    }
    return kind == ModelKind::stream ? "the clusters of a stream" : "a lossy counter";
}

struct ModelHeader {
    ModelKind kind{};
    std::uint64_t size = 0;  ///< Of the whole model.
};

/// Checks the first `model_header_bytes` of `bytes`. Throws ModelError.
[[nodiscard]] inline ModelHeader read_model_header(std::string_view bytes) {
    if (bytes.empty() || !model_magic.starts_with(bytes.substr(0, model_magic.size()))) {
        throw ModelError(std::string(bytes.empty() ? "this is empty, and " : "this is ") +
                         "not a catmotif model; name a file that was written by --save");
    }
    ByteReader::require(bytes.size() >= model_header_bytes, "it is cut short, within its header");
    ByteReader in(bytes.substr(model_magic.size()));
    const std::uint64_t version = in.fixed(4);
    const std::uint64_t kind = in.fixed(4);
    const std::uint64_t size = in.fixed();
    if (version > model_format_version) {
        throw ModelError("the model has format version " + std::to_string(version) + ", and this release reads up to " +
                         std::to_string(model_format_version) + "; open it with a newer catmotif");
    }
    ByteReader::require(version != 0 && kind != 0 && kind <= static_cast<std::uint64_t>(ModelKind::counter) &&
                            size >= model_header_bytes + model_checksum_bytes && size <= max_model_bytes,
                        "its header was altered");
    return {static_cast<ModelKind>(kind), size};
}

/// Builds a model from sections. A tag is four letters; one that starts in lower case marks an optional section.
class ModelWriter {
public:
    explicit ModelWriter(ModelKind kind) : kind_(kind) {}

    /// Starts a section. The reference lasts as long as the writer.
    ByteWriter& section(std::string_view tag) { return sections_.emplace_back(tag, ByteWriter{}).second; }

    /// The whole model. Throws LimitError past `max_model_bytes`.
    [[nodiscard]] std::string finish() const {
        std::uint64_t size = model_header_bytes + model_checksum_bytes;
        for (const auto& [tag, body] : sections_) {
            size += section_tag_bytes + 8 + body.view().size();
        }
        if (size > max_model_bytes) {
            refuse_count("the size of the model", max_model_bytes);
        }
        ByteWriter out;
        out.reserve(size);
        out.raw(model_magic);
        out.fixed(model_format_version, 4);
        out.fixed(static_cast<std::uint64_t>(kind_), 4);
        out.fixed(size);
        for (const auto& [tag, body] : sections_) {
            out.raw(tag);
            out.fixed(body.view().size());
            out.raw(body.view());
        }
        out.fixed(model_checksum(out.view()));
        return out.take();
    }

private:
    ModelKind kind_;
    std::deque<std::pair<std::string, ByteWriter>> sections_;
};

/// The sections of a model, whose bytes it borrows. Every member throws ModelError.
class ModelReader {
public:
    /// Checks the header, the size, the checksum and the kind.
    ModelReader(std::string_view bytes, ModelKind kind) {
        const ModelHeader header = read_model_header(bytes);
        if (bytes.size() < header.size) {
            refuse_model("it is cut short, at " + std::to_string(bytes.size()) + " of " + std::to_string(header.size) +
                         " bytes");
        }
        ByteReader::require(bytes.size() == header.size, "other bytes follow its end");
        const std::string_view body = bytes.substr(0, bytes.size() - model_checksum_bytes);
        ByteReader::require(model_checksum(body) == little_endian(bytes.substr(body.size())),
                            "its checksum is wrong, so it was altered");
        if (header.kind != kind) {
            throw ModelError("the model holds " + describe(header.kind) + ", but this needs " + describe(kind));
        }
        for (ByteReader in(body.substr(model_header_bytes)); in.left() != 0;) {
            const std::string_view tag = in.raw(section_tag_bytes);
            ByteReader::require(sections_.size() < max_model_sections, "it has too many sections");
            ByteReader::require(place(tag) == sections_.end(), "a section stands twice");
            sections_.emplace_back(tag, in.raw(in.fixed()));
        }
    }

    /// Takes a section out, if it is there.
    [[nodiscard]] std::optional<ByteReader> find(std::string_view tag) {
        const auto found = place(tag);
        if (found == sections_.end()) {
            return std::nullopt;
        }
        const ByteReader body(found->second);
        sections_.erase(found);
        return body;
    }

    /// Takes out a section that must be there.
    [[nodiscard]] ByteReader section(std::string_view tag) {
        const std::optional<ByteReader> body = find(tag);
        if (!body) {
            refuse_model("it lacks the section " + std::string(tag));
        }
        return *body;
    }

    /// Refuses the model if a section that is not optional was never taken out.
    void finish() const {
        for (const auto& [tag, body] : sections_) {
            if (tag[0] < 'a' || tag[0] > 'z') {
                throw ModelError(
                    "the model has a section that this release cannot read; open it with a newer catmotif");
            }
        }
    }

private:
    using Sections = std::vector<std::pair<std::string_view, std::string_view>>;

    Sections::iterator place(std::string_view tag) {
        return std::find_if(sections_.begin(), sections_.end(), [&](const auto& entry) { return entry.first == tag; });
    }

    Sections sections_;
};

}  // namespace detail

/// What the model in `bytes` holds, by its header alone. Throws ModelError if it is no model that this release reads.
[[nodiscard]] inline ModelKind model_kind(std::string_view bytes) { return detail::read_model_header(bytes).kind; }

}  // namespace catmotif
