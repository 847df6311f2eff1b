#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/io/output_file.hpp>
#include <catmotif/io/record_text.hpp>

namespace catmotif {

/// Formats records in memory. Give one value for each field, in order; the last one ends the record.
/// Each thread can fill its own buffer, for a RecordWriter to append.
class RecordBuffer {
public:
    RecordBuffer(RecordFormat format, const std::vector<std::string>& fields) : format_(format) {
        if (fields.empty()) {
            throw ArgumentError("a record needs at least one field");
        }
        for (const std::string& field : fields) {
            std::string label = labels_.empty() ? (json() ? "{" : "") : ",";
            if (json()) {
                detail::append_text(label, format, field);
                label += ':';
            }
            labels_.push_back(label);
        }
    }

    RecordBuffer& integer(std::uint64_t value) {
        char* at = open(number_bytes);
        return close(std::to_chars(at, at + number_bytes, value).ptr);
    }

    /// The shortest decimal that reads back as `value`; missing if it is not finite.
    RecordBuffer& number(double value) {
        if (!std::isfinite(value)) {
            return missing();
        }
        char* at = open(number_bytes);
        return close(std::to_chars(at, at + number_bytes, value).ptr);
    }

    /// Any bytes. In CSV, text that a spreadsheet would run gets a leading apostrophe.
    RecordBuffer& text(std::string_view value) {
        escaped_.clear();
        detail::append_text(escaped_, format_, value);
        return verbatim(escaped_);
    }

    /// An empty cell, or `null`.
    RecordBuffer& missing() { return verbatim(json() ? "null" : ""); }

    /// A value that is already in this format, such as a number formatted once for many records.
    RecordBuffer& verbatim(std::string_view value) { return close(put(open(value.size()), value)); }

    /// The names of `items`, as `{a,b}` or a JSON array. `names` must be of this format.
    template <std::ranges::forward_range Items>
    RecordBuffer& list(const ListNames& names, const Items& items) {
        std::size_t size = 0;
        for (const auto item : items) {
            size += names[static_cast<std::size_t>(item)].size();
        }
        char* at = open(size + ListNames::overread + 4);
        at = json() ? put(at, "[") : put(at, "\"{");
        for (const auto item : items) {
            const std::string_view name = names[static_cast<std::size_t>(item)];
            if (name.size() <= ListNames::overread) {
                std::memcpy(at, name.data(), ListNames::overread);
            } else {
                put(at, name);
            }
            at += name.size();
        }
        at -= size == 0 ? 0 : 1;
        return close(json() ? put(at, "]") : put(at, "}\""));
    }

    [[nodiscard]] RecordFormat format() const noexcept { return format_; }
    /// The records so far.
    [[nodiscard]] std::string_view view() const noexcept { return {bytes_.data(), size_}; }
    /// Forgets the records, and keeps the memory.
    void clear() noexcept { size_ = 0; }

private:
    friend class RecordWriter;
    static constexpr std::size_t number_bytes = 32;
    static constexpr std::size_t spill_bytes = std::size_t{1} << 16U;

    [[nodiscard]] bool json() const noexcept { return format_ == RecordFormat::json_lines; }

    static char* put(char* at, std::string_view text) noexcept { return at + text.copy(at, text.size()); }

    /// Starts the next field, with room for `size` bytes.
    char* open(std::size_t size) {
        const std::string& label = labels_[field_];
        const std::size_t needed = size_ + label.size() + size + 2;
        if (needed > bytes_.size()) {
            bytes_.resize(2 * needed);
        }
        char* at = bytes_.data() + size_;
        if (json()) {
            return put(at, label);
        }
        *at = ',';
        return at + label.size();
    }

    RecordBuffer& close(char* end) {
        if (++field_ == labels_.size()) {
            field_ = 0;
            end = json() ? put(end, "}\n") : put(end, "\n");
        }
        size_ = static_cast<std::size_t>(end - bytes_.data());
        if (field_ == 0 && size_ >= spill_bytes && file_ != nullptr) {
            file_->write(view());
            clear();
        }
        return *this;
    }

    RecordFormat format_;
    std::vector<std::string> labels_;
    std::size_t field_ = 0;
    std::string bytes_;
    std::size_t size_ = 0;
    std::string escaped_;
    OutputFile* file_ = nullptr;
};

/// Writes records to a file, as CSV with a header or as JSON Lines, by the file's name:
/// `writer.integer(row).text(name)`. Call `flush` before committing the file.
class RecordWriter : public RecordBuffer {
public:
    RecordWriter(OutputFile& file, const std::vector<std::string>& fields)
        : RecordBuffer(record_format(file.name()), fields), blank_(*this) {
        file_ = &file;
        if (format() == RecordFormat::csv) {
            for (const std::string& field : fields) {
                text(field);
            }
        }
    }

    /// An empty buffer for the same fields, for one thread to fill.
    [[nodiscard]] RecordBuffer buffer() const { return blank_; }

    /// Writes whole records that were formatted elsewhere, such as a buffer's `view()`. Not thread-safe.
    void append(std::string_view records) {
        file_->write(view());
        clear();
        file_->write(records);
    }

    /// Hands all records so far to the system, so that the reader of a pipe gets them now.
    void flush() {
        append({});
        file_->flush();
    }

private:
    RecordBuffer blank_;
};

}  // namespace catmotif
