#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace catmotif {

/// Where a reader gets its bytes.
class ByteSource {
public:
    ByteSource() = default;
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    virtual ~ByteSource() = default;

    /// Fills the start of `into` with what has arrived, and returns how much: 0 at the end, and nothing if the source
    /// stayed silent for a moment (about 50 ms). Throws DataError.
    virtual std::optional<std::size_t> read(std::span<char> into) = 0;

    /// Whether `read` would return without waiting.
    [[nodiscard]] virtual bool ready() const { return true; }

    /// The number of bytes in all, or 0 if that is not known.
    [[nodiscard]] virtual std::uint64_t size() const { return 0; }
};

/// Wraps a gzip stream, whose first bytes were already read into `start`. `name` is for errors.
using Decompressor = std::unique_ptr<ByteSource> (*)(std::unique_ptr<ByteSource> rest, std::string_view start,
                                                     const std::string& name);

/// Bytes in memory, which must outlive the source.
class MemorySource final : public ByteSource {
public:
    explicit MemorySource(std::string_view bytes) noexcept : left_(bytes), size_(bytes.size()) {}

    std::optional<std::size_t> read(std::span<char> into) override {
        const std::size_t count = left_.copy(into.data(), into.size());
        left_.remove_prefix(count);
        return count;
    }
    [[nodiscard]] std::uint64_t size() const override { return size_; }

private:
    std::string_view left_;
    std::size_t size_;
};

}  // namespace catmotif
