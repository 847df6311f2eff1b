#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/io/detail/block_pipeline.hpp>
#include <catmotif/io/detail/open_text.hpp>
#include <catmotif/io/detail/record_parser.hpp>
#include <catmotif/io/detail/row_tags.hpp>

namespace catmotif {

/// Consecutive rows of a table. Its views last until the consumer returns.
class RowBatch {
public:
    [[nodiscard]] std::size_t size() const noexcept { return lines_.size(); }
    [[nodiscard]] std::size_t attributes() const noexcept { return attributes_; }
    /// How many rows came before this batch.
    [[nodiscard]] std::uint64_t first_row() const noexcept { return first_row_; }

    /// One value for each attribute. A missing value is empty.
    [[nodiscard]] std::span<const std::string_view> row(std::size_t i) const noexcept {
        return cells().subspan(i * attributes_, attributes_);
    }
    /// The values of all rows, row after row.
    [[nodiscard]] std::span<const std::string_view> cells() const noexcept {
        return {cells_.data(), size() * attributes_};
    }
    /// `Dictionary::key` of each of `row(i)`, or of `cells()`. A missing value's bits are 0.
    [[nodiscard]] std::span<const Dictionary::Key> keys(std::size_t i) const noexcept {
        return keys().subspan(i * attributes_, attributes_);
    }
    [[nodiscard]] std::span<const Dictionary::Key> keys() const noexcept {
        return {keys_.data(), size() * attributes_};
    }

    /// The line of the file on which a row starts.
    [[nodiscard]] std::uint64_t line(std::size_t i) const noexcept { return lines_[i]; }
    /// A row's id, class and weight: empty, empty and 1 where the table has none.
    [[nodiscard]] std::string_view id(std::size_t i) const noexcept { return tags_.ids.empty() ? "" : tags_.ids[i]; }
    [[nodiscard]] std::string_view class_name(std::size_t i) const noexcept {
        return tags_.classes.empty() ? "" : tags_.classes[i];
    }
    [[nodiscard]] Weight weight(std::size_t i) const noexcept { return tags_.weights.empty() ? 1 : tags_.weights[i]; }

private:
    friend class TableReader;

    void add(const ReadPlan& plan, const detail::Record& record) {
        const std::size_t first = size() * attributes_;
        if (first + attributes_ > cells_.size()) {
            cells_.resize(2 * first + attributes_);
            keys_.resize(cells_.size());
        }
        std::string_view* cell = cells_.data() + first;
        Dictionary::Key* key = keys_.data() + first;
        for (const std::uint32_t column : plan.attribute_columns) {
            const std::string_view value = record.cells[column];
            *cell++ = value;
            *key++ = Dictionary::padded_key(value);
        }
        tags_.add(plan, record);
        lines_.push_back(record.line);
    }

    std::size_t attributes_ = 0;
    std::uint64_t first_row_ = 0;
    std::vector<std::string_view> cells_;
    std::vector<Dictionary::Key> keys_;
    std::vector<std::uint64_t> lines_;
    detail::RowTags tags_;
};

/// Reads a table, in delimited text or ARFF, as a stream and in bounded memory.
///
///     catmotif::TableReader table("log.csv", {.id = {"time"}});
///     table.read([&](const catmotif::RowBatch& rows) { ... });
class TableReader {
public:
    /// Opens a path, or `-`, and works out how to read it from the first lines; from fewer than 1,000 if a pipe falls
    /// silent. Throws ArgumentError for options that do not fit the file, DataError, or Cancelled.
    explicit TableReader(const std::filesystem::path& path, const ReadOptions& options = {})
        : TableReader(std::make_unique<FileSource>(path), source_name(path), options) {}
    TableReader(std::unique_ptr<ByteSource> source, const std::string& name, const ReadOptions& options = {})
        : TableReader(std::make_shared<detail::OpenText>(
                          detail::open_text(std::move(source), name, options, detail::Purpose::stream)),
                      options) {}

    /// Calls its argument with each text to read, in order.
    using Walk = std::function<void(detail::FunctionRef<void(detail::OpenText&)>)>;
    TableReader(ReadPlan shared, Walk walk, ReadOptions options)
        : plan_(std::move(shared)), walk_(std::move(walk)), given_(std::move(options)) {
        for (const std::uint32_t column : plan().attribute_columns) {
            attributes_.push_back(plan().columns[column]);
        }
    }

    /// The names of the attributes: all columns but the ids, the class, the weight and those ignored.
    [[nodiscard]] const std::vector<std::string>& attributes() const noexcept { return attributes_; }
    [[nodiscard]] bool has_ids() const noexcept { return !plan().id_columns.empty(); }
    [[nodiscard]] bool has_classes() const noexcept { return plan().class_column.has_value(); }
    [[nodiscard]] bool has_weights() const noexcept { return plan().weight_column.has_value(); }
    /// How it is read, with all that was found out. A model stores its `read_settings`.
    [[nodiscard]] const ReadOptions& options() const noexcept { return plan().options; }
    [[nodiscard]] const ReadPlan& plan() const noexcept { return plan_; }
    /// Where the first lines could mean something else, and the option that settles it.
    [[nodiscard]] const std::vector<std::string>& warnings() const noexcept { return plan().warnings; }
    /// The rows delivered so far.
    [[nodiscard]] std::uint64_t rows() const noexcept { return rows_; }
    /// How the file is read, in words, with the number of rows once `read` has ended.
    /// `all_rows` replaces that number, where these are one part's.
    [[nodiscard]] std::string note(std::optional<std::uint64_t> all_rows = {}) const {
        return plan().describe() + "; " + (ended_ ? detail::count_of(all_rows.value_or(rows_), "row") + ", " : "") +
               detail::count_of(attributes_.size(), "attribute");
    }

    /// Calls `consume` on this thread with each batch, in order, while other threads split and hash the text ahead.
    /// Rows from a pipe come as they arrive. All rows before a malformed one are delivered before its DataError is
    /// thrown. To stop, throw from `consume`, or return false from `ReadOptions::progress`, which is called after each
    /// batch and every 50 ms of silence and makes this throw Cancelled. Call it once.
    void read(const std::function<void(const RowBatch&)>& consume) {
        walk_([&](detail::OpenText& text) { read_text(text, consume); });
        ended_ = true;
    }

private:
    TableReader(const std::shared_ptr<detail::OpenText>& text, const ReadOptions& options)
        : TableReader(
              text->plan, [text](auto visit) { visit(*text); }, options) {}

    void read_text(detail::OpenText& text, const std::function<void(const RowBatch&)>& consume) {
        // The consumer is one thread, and few others are needed to keep it fed.
        constexpr std::size_t most_workers = 4;
        detail::BlockPipeline pipeline(text.blocks, given_, most_workers);
        std::vector<RowBatch> batches(pipeline.slots());
        std::vector<detail::RecordParser> parsers(pipeline.workers(), detail::RecordParser(text.plan));
        const auto parse = [&](detail::TextBlock& block, std::size_t slot, std::size_t worker) {
            RowBatch& batch = batches[slot];
            batch.attributes_ = attributes_.size();
            batch.lines_.clear();
            batch.tags_.clear();
            parsers[worker].parse(block, [&](const detail::Record& record) { batch.add(text.plan, record); });
        };
        pipeline.run(parse, [&](std::size_t slot) {
            RowBatch& batch = batches[slot];
            batch.first_row_ = std::exchange(rows_, rows_ + batch.size());
            if (batch.size() != 0) {
                consume(batch);
            }
        });
    }

    ReadPlan plan_;
    Walk walk_;
    ReadOptions given_;
    std::vector<std::string> attributes_;
    std::uint64_t rows_ = 0;
    bool ended_ = false;
};

}  // namespace catmotif
