#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/io/output_file.hpp>

namespace catmotif {

/// A picture in sixteen shades, from 0 for bare paper to `darkest`.
struct Picture {
    static constexpr std::uint8_t darkest = 15;
    /// The most pixels along a side.
    static constexpr std::size_t max_side = 10'000;

    std::size_t width = 0;
    std::size_t height = 0;
    /// Line by line from the top.
    std::vector<std::uint8_t> shades{};

    bool operator==(const Picture&) const = default;
};

namespace detail {

inline void check_picture_size(std::size_t width, std::size_t height) {
    if (std::min(width, height) == 0 || std::max(width, height) > Picture::max_side) {
        throw ArgumentError("each side of a picture must be from 1 to " + std::to_string(Picture::max_side) +
                            " pixels, not " + std::to_string(width) + " by " + std::to_string(height));
    }
}

inline void append_big_endian(std::string& out, std::uint64_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        out += static_cast<char>(value >> shift);
    }
}

inline void append_png_chunk(std::string& png, std::string_view type, std::string_view body) {
    static constexpr auto remainders = [] {
        std::array<std::uint32_t, 256> table{};
        for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
            table[byte] = byte;
            for (int bit = 0; bit < 8; ++bit) {
                table[byte] = (table[byte] >> 1U) ^ ((table[byte] & 1U) * 0xedb88320U);
            }
        }
        return table;
    }();
    append_big_endian(png, body.size());
    const std::size_t start = png.size();
    (png += type) += body;
    std::uint32_t crc = ~0U;
    for (const char byte : std::string_view(png).substr(start)) {
        crc = remainders[(crc ^ static_cast<unsigned char>(byte)) & 255U] ^ (crc >> 8U);
    }
    append_big_endian(png, ~crc);
}

/// `bytes` as a zlib stream of stored blocks, which spares every user of a picture from linking zlib.
[[nodiscard]] inline std::string stored_zlib(std::string_view bytes) {
    std::uint64_t low = 1;
    std::uint64_t high = 0;
    std::string out = "\x78\x01";
    while (!bytes.empty()) {
        const std::size_t size = std::min<std::size_t>(bytes.size(), 65535);
        for (const std::size_t byte : {std::size_t{size == bytes.size()}, size, size >> 8U, ~size, ~size >> 8U}) {
            out += static_cast<char>(byte);
        }
        out += bytes.substr(0, size);
        for (const char byte : bytes.substr(0, size)) {
            high += low += static_cast<unsigned char>(byte);
        }
        low %= 65521;
        high %= 65521;
        bytes.remove_prefix(size);
    }
    append_big_endian(out, high << 16U | low);
    return out;
}

}  // namespace detail

/// The picture as a PNG file, at half a byte for each pixel. Throws ArgumentError if its size or a shade is wrong.
[[nodiscard]] inline std::string png_bytes(const Picture& picture) {
    detail::check_picture_size(picture.width, picture.height);
    if (picture.shades.size() != picture.width * picture.height ||
        *std::max_element(picture.shades.begin(), picture.shades.end()) > Picture::darkest) {
        throw ArgumentError("a picture needs one shade from 0 to 15 for each pixel");
    }
    std::string header;
    detail::append_big_endian(header, picture.width);
    detail::append_big_endian(header, picture.height);
    header += std::string_view("\4\3\0\0\0", 5);  // Four bits that index a palette.
    std::string palette;
    for (int shade = 0; shade <= Picture::darkest; ++shade) {
        for (const int ink : {12, 56, 128}) {
            palette += static_cast<char>(255 - (255 - ink) * shade / Picture::darkest);
        }
    }
    const std::size_t stride = 1 + (picture.width + 1) / 2;
    std::string lines(picture.height * stride, '\0');  // Each starts with a 0, for no filter.
    for (std::size_t y = 0; y < picture.height; ++y) {
        const std::uint8_t* line = &picture.shades[y * picture.width];
        char* packed = &lines[y * stride + 1];
        for (std::size_t x = 0; x < picture.width; x += 2) {
            packed[x / 2] = static_cast<char>(line[x] * 16 + (x + 1 < picture.width ? line[x + 1] : 0));
        }
    }
    std::string png = "\211PNG\r\n\032\n";
    detail::append_png_chunk(png, "IHDR", header);
    detail::append_png_chunk(png, "PLTE", palette);
    detail::append_png_chunk(png, "IDAT", detail::stored_zlib(lines));
    detail::append_png_chunk(png, "IEND", {});
    return png;
}

/// Writes a PNG file, whole or not at all. Throws as `png_bytes` does, or IoError.
inline void write_png(const std::filesystem::path& path, const Picture& picture) {
    write_file(path, png_bytes(picture));
}

}  // namespace catmotif
