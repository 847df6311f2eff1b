#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <zlib.h>

#include <catmotif/core/error.hpp>
#include <catmotif/io/byte_source.hpp>

namespace catmotif {

namespace detail {

class GzipSource final : public ByteSource {
public:
    GzipSource(std::unique_ptr<ByteSource> rest, std::string_view start, std::string name)
        : rest_(std::move(rest)), name_(std::move(name)), packed_(start) {
        packed_.resize(std::max(start.size(), packed_bytes));
        offer(start.size());
        constexpr int gzip_only = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~GzipSource() override { inflateEnd(&stream_); }

    std::optional<std::size_t> read(std::span<char> into) override {
        const auto room = static_cast<uInt>(std::min<std::size_t>(into.size(), 1U << 30U));
        stream_.next_out = reinterpret_cast<Bytef*>(into.data());
        stream_.avail_out = room;
        while (stream_.avail_out == room) {
            if (stream_.avail_in == 0 && !filled_) {
                const std::optional<std::size_t> count = rest_->read(packed_);
                if (count == 0U && in_member_) {
                    throw ParseError({name_}, "the gzip data is cut short; copy or download the file again");
                }
                if (count.value_or(0) == 0) {
                    return count;
                }
                offer(*count);
            }
            inflate_some(room);
        }
        return room - stream_.avail_out;
    }

    [[nodiscard]] bool ready() const override { return stream_.avail_in != 0 || filled_ || rest_->ready(); }

private:
    static constexpr std::size_t packed_bytes = std::size_t{1} << 16U;

    void offer(std::size_t count) {
        stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
        stream_.avail_in = static_cast<uInt>(count);
    }

    void inflate_some(uInt room) {
        // Archivers pad the last member with zeros.
        for (; !in_member_ && stream_.avail_in != 0 && *stream_.next_in == 0; --stream_.avail_in) {
            ++stream_.next_in;
        }
        if (!in_member_ && stream_.avail_in == 0) {
            return;
        }
        const int status = inflate(&stream_, Z_NO_FLUSH);
        in_member_ = status != Z_STREAM_END;
        filled_ = in_member_ && stream_.avail_out == 0;
        if (status == Z_STREAM_END) {
            inflateReset(&stream_);
        } else if (status == Z_MEM_ERROR) {
            throw std::bad_alloc();
        } else if (status != Z_OK && status != Z_BUF_ERROR) {
            // The text before the fault goes out first, and zlib then reports the fault again.
            if (filled_ = stream_.avail_out != room; filled_) {
                return;
            }
            throw ParseError({name_}, std::string("the gzip data is damaged (") +
                                          (stream_.msg != nullptr ? stream_.msg : "no reason given") +
                                          "); copy or download the file again");
        }
    }

    std::unique_ptr<ByteSource> rest_;
    std::string name_;
    std::string packed_;
    z_stream stream_{};
    bool in_member_ = true;
    bool filled_ = false;  // zlib may hold more output, even with no input left.
};

}  // namespace detail

/// Set `ReadOptions::gzip` to this, and link zlib, to read gzip files of one member or many.
[[nodiscard]] inline std::unique_ptr<ByteSource> gunzip(std::unique_ptr<ByteSource> rest, std::string_view start,
                                                        const std::string& name) {
    return std::make_unique<detail::GzipSource>(std::move(rest), start, name);
}

}  // namespace catmotif
