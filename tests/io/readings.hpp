#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <catmotif/core/random.hpp>
#include <catmotif/io/detail/read_records.hpp>
#include <catmotif/io/gzip.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/io/table_reader.hpp>

namespace catmotif::test {

/// Each row as `id:{item|item}/class*weight`, with a space between rows and only the tags that the data has.
inline std::string rows_of(const Dataset& data) {
    std::string text;
    for (std::size_t row = 0; row < data.matrix.rows(); ++row) {
        text += (row == 0 ? "" : " ") + (data.ids.empty() ? "" : data.ids[row] + ':') + '{';
        for (const std::uint32_t& column : data.matrix.row(row)) {
            text += (&column == data.matrix.row(row).data() ? "" : "|") + data.items[column];
        }
        text += '}' + (data.classes.empty() ? "" : '/' + data.classes[row]);
        text += data.matrix.weights().empty() ? "" : '*' + std::to_string(data.matrix.weights()[row]);
    }
    return text;
}

/// Appends each row to `text` as `line:id:value|value|/class` and a space, until the table ends or throws.
inline void read_rows_into(TableReader& table, std::string& text) {
    table.read([&](const RowBatch& rows) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            text += std::to_string(rows.line(i)) + ':' + std::string(rows.id(i)) + ':';
            for (const std::string_view value : rows.row(i)) {
                (text += value) += '|';
            }
            text += '/' + std::string(rows.class_name(i)) + ' ';
        }
    });
}

/// What `read()` returns, or the message of its error.
template <class Read>
std::string outcome_of(const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        return std::string("error: ") + error.what();
    }
}

/// A pipe that gives a few bytes at a time, and never has more ready.
class Trickle final : public ByteSource {
public:
    Trickle(std::string_view bytes, std::uint64_t seed, std::size_t most) : left_(bytes), random_(seed), most_(most) {}

    std::optional<std::size_t> read(std::span<char> into) override {
        const std::size_t count = left_.copy(into.data(), std::min<std::size_t>(into.size(), 1 + random_.below(most_)));
        left_.remove_prefix(count);
        return count;
    }
    [[nodiscard]] bool ready() const override { return false; }

private:
    std::string_view left_;
    Random random_;
    std::size_t most_;
};

/// As `parse_matrix`, but with the records cut into blocks of about `bytes`, as those of a large file are.
inline Dataset parse_in_blocks(std::string_view text, const ReadOptions& options, std::size_t bytes) {
    detail::OpenText open =
        detail::open_text(std::make_unique<MemorySource>(text), "text", options, detail::Purpose::matrix);
    open.blocks.take_feed();
    const std::string_view records = text.substr(std::min<std::size_t>(text.size(), open.blocks.offset()));
    open.blocks = {std::make_unique<Trickle>(records, text.size(), bytes), "text", options, bytes, open.blocks.line()};
    open.blocks.honour_quotes(open.plan.quote_separator());
    return detail::read_records(std::move(open), options);
}

/// `bytes` as one gzip member.
inline std::string gzipped(std::string bytes) {
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 1, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace catmotif::test
