#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <catmotif/core/byte_coding.hpp>
#include <catmotif/stream/rows.hpp>

namespace catmotif {

/// Rows of a table, with the id and the class of each where the table has them. It borrows all three.
struct TableRows {
    Rows<std::string_view> values;
    std::span<const std::string_view> ids{};
    std::span<const std::string_view> classes{};

    [[nodiscard]] std::size_t size() const noexcept { return values.size(); }

    /// The `count` rows from `first`, which must be there.
    [[nodiscard]] TableRows slice(std::size_t first, std::size_t count) const noexcept {
        return {values.slice(first, count), ids.empty() ? ids : ids.subspan(first, count),
                classes.empty() ? classes : classes.subspan(first, count)};
    }
};

namespace detail {

/// A copy of some rows of one table, as bytes.
class PackedRows {
public:
    [[nodiscard]] std::size_t size() const noexcept { return rows_; }
    [[nodiscard]] std::string_view bytes() const noexcept { return out_.view(); }

    void append(const TableRows& rows) {
        rows_ += rows.size();
        attributes_ = rows.values.attributes();
        has_ids_ = !rows.ids.empty();
        has_classes_ = !rows.classes.empty();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            for (const std::string_view value : rows.values[i]) {
                out_.text(value);
            }
            out_.text(has_ids_ ? rows.ids[i] : "");
            out_.text(has_classes_ ? rows.classes[i] : "");
        }
    }

    void clear() {
        rows_ = 0;
        out_ = {};
    }

    /// The rows in what `bytes()` once gave. They last as long as those bytes, and until the next call.
    TableRows unpack(std::string_view bytes) {
        cells_.clear();
        ids_.clear();
        classes_.clear();
        for (ByteReader in(bytes); in.left() != 0;) {
            for (std::size_t a = 0; a < attributes_; ++a) {
                cells_.push_back(in.text());
            }
            ids_.push_back(in.text());
            classes_.push_back(in.text());
        }
        ids_.resize(has_ids_ ? ids_.size() : 0);
        classes_.resize(has_classes_ ? classes_.size() : 0);
        return {Rows(cells_, attributes_), ids_, classes_};
    }

private:
    ByteWriter out_;
    std::size_t rows_ = 0;
    std::size_t attributes_ = 1;
    bool has_ids_ = false;
    bool has_classes_ = false;
    std::vector<std::string_view> cells_;
    std::vector<std::string_view> ids_;
    std::vector<std::string_view> classes_;
};

}  // namespace detail
}  // namespace catmotif
