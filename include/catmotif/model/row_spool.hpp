#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <unistd.h>

#include <catmotif/core/byte_coding.hpp>
#include <catmotif/io/descriptor.hpp>
#include <catmotif/model/stream_model.hpp>

namespace catmotif {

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

/// Keeps the rows of one table and their clusters on disk, for a second pass over a stream that cannot be read twice.
/// The file lies in TMPDIR without a name, so nothing is left behind. Every member throws IoError if the system
/// refuses.
class RowSpool {
public:
    RowSpool() {
        const char* folder = std::getenv("TMPDIR");
        const std::string place = folder != nullptr && *folder != 0 ? folder : "/tmp";
        name_ = "a temporary file in " + place + " (TMPDIR)";
        std::string path = place + "/catmotif-XXXXXX";
        const int descriptor = ::mkstemp(path.data());
        check(descriptor >= 0, "write");
        ::unlink(path.c_str());
        file_.reset(::fdopen(descriptor, "w+b"));
        check(file_ != nullptr, "write");
    }

    /// `clusters` has one for each row.
    void append(const TableRows& rows, std::span<const Label> clusters) {
        if (clusters.size() != rows.size()) {
            throw ArgumentError("a spool needs one cluster for each row");
        }
        if (rows.size() == 0) {
            return;
        }
        packed_.clear();
        packed_.append(rows);
        const Sizes sizes{packed_.bytes().size(), clusters.size()};
        write(&sizes, sizeof sizes);
        write(packed_.bytes().data(), sizes.bytes);
        write(clusters.data(), clusters.size_bytes());
        ++batches_;
    }

    /// Calls `consume` with each batch, in order.
    void replay(const std::function<void(const TableRows&, std::span<const Label>)>& consume) {
        check(std::fflush(file_.get()) == 0 && std::fseek(file_.get(), 0, SEEK_SET) == 0, "write");
        std::string bytes;
        std::vector<Label> clusters;
        for (std::uint64_t batch = 0; batch < batches_; ++batch) {
            Sizes sizes;
            read(&sizes, sizeof sizes);
            bytes.resize(sizes.bytes);
            clusters.resize(sizes.rows);
            read(bytes.data(), bytes.size());
            read(clusters.data(), clusters.size() * sizeof(Label));
            consume(packed_.unpack(bytes), clusters);
        }
        check(std::fseek(file_.get(), 0, SEEK_END) == 0, "read");
    }

private:
    struct Sizes {
        std::size_t bytes = 0;
        std::size_t rows = 0;
    };
    struct Close {
        void operator()(std::FILE* file) const noexcept { std::fclose(file); }
    };

    void check(bool worked, const char* action) const {
        if (!worked) {
            detail::refuse_file(name_, action);
        }
    }
    void write(const void* data, std::size_t size) { check(std::fwrite(data, 1, size, file_.get()) == size, "write"); }
    void read(void* data, std::size_t size) { check(std::fread(data, 1, size, file_.get()) == size, "read"); }

    std::string name_;
    std::unique_ptr<std::FILE, Close> file_;
    detail::PackedRows packed_;
    std::uint64_t batches_ = 0;
};

}  // namespace catmotif
