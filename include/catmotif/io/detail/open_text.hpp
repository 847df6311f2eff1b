#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/io/detail/delimited_plan.hpp>
#include <catmotif/io/detail/market_header.hpp>
#include <catmotif/io/file_source.hpp>

namespace catmotif::detail {

/// A source whose first lines have been made into a plan. What is left in `blocks` are records.
struct OpenText {
    BlockReader blocks;
    ReadPlan plan;
};

/// A stream's batches must stay in a processor's cache until they are consumed.
[[nodiscard]] constexpr std::size_t block_bytes(Purpose purpose) noexcept {
    return std::size_t{purpose == Purpose::stream ? 32U : 256U} << 10U;
}

inline constexpr std::string_view gzip_mark = "\x1f\x8b";

/// Unpacks gzip, drops a UTF-8 mark, and refuses what is not text in a one-byte code.
inline void open_encoding(BlockReader& reader, const ReadOptions& options) {
    if (reader.peek(2).starts_with(gzip_mark)) {
        if (options.gzip == nullptr) {
            throw ParseError({reader.name()}, "this is a gzip file; unpack it, or set ReadOptions::gzip to gunzip");
        }
        reader.decompress(options.gzip);
    }
    while (reader.peek(2).starts_with(utf8_mark.substr(0, 2)) && reader.peek(3).starts_with(utf8_mark)) {
        reader.take(3);
    }
    const std::string_view start = reader.held().substr(0, 512);
    const auto zeros_from = [&](std::size_t at) {
        return start.size() > 3 && start[at] == 0 && start[at + 2] == 0 && start[1 - at] != 0 && start[3 - at] != 0;
    };
    const char* encoding = zeros_from(0) ? "UTF-16BE" : (zeros_from(1) ? "UTF-16LE" : nullptr);
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
        encoding = start.substr(2).starts_with(std::string_view("\0\0", 2)) ? "UTF-32" : "UTF-16";
    }
    if (encoding != nullptr) {
        throw ParseError({reader.name()}, std::string("this is ") + encoding + " text; convert it with: iconv -f " +
                                              encoding + " -t UTF-8 FILE > NEW_FILE");
    }
    std::bitset<' '> controls;
    for (const char byte : start) {
        if (static_cast<unsigned char>(byte) < controls.size()) {
            controls.set(static_cast<unsigned char>(byte));
        }
    }
    constexpr std::size_t most_in_text = 8;
    if ((controls.count() > most_in_text && valid_utf8(start) != start) || start.starts_with("PK\3\4") ||
        start.starts_with("%PDF-")) {
        refuse_binary({reader.name()});
    }
}

/// Takes the blank lines and any code fence at the start, and tells the format from the next that is not a comment.
[[nodiscard]] inline Format find_format(BlockReader& reader, ReadOptions& options, bool& fenced) {
    for (std::size_t at = 0; at < sample_bytes;) {
        const bool first = at == 0;
        const std::optional<std::string_view> line = reader.peek_line(at);
        if (!line) {
            break;
        }
        constexpr std::size_t longest_keyword = 20;
        const std::string start = lowered(trimmed(*line).substr(0, longest_keyword));
        if (const std::optional<char> named = named_separator(*line); first && (named || start.empty())) {
            if (named && (options.separator == 0 || options.separator_presumed)) {
                options.separator = *named;
                options.separator_presumed = false;
            }
            reader.take(std::exchange(at, 0));
        } else if (first && !fenced && is_fence(*line)) {
            fenced = true;
            reader.take(std::exchange(at, 0));
        } else if (first && (start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket"))) {
            return Format::matrix_market;
        } else if (start.starts_with("@converted_from") || start.starts_with("@item=")) {
            return Format::spmf;
        } else if (std::string_view rest = start; take_word(rest) == "@relation" || start.starts_with("@attribute ")) {
            return Format::arff;
        } else if (!start.empty() && start[0] != '%' && start[0] != '#') {
            break;
        }
    }
    return Format::delimited;
}

/// Takes SPMF's `@ITEM=1=apple` lines, and the comments among them.
inline void plan_spmf(BlockReader& reader, ReadPlan& plan) {
    for (std::size_t at = 0; const std::optional<std::string_view> text = reader.peek_line(at);) {
        std::string_view line = trimmed(*text);
        if (!line.empty() && !is_spmf_remark(line)) {
            break;
        }
        if (constexpr std::string_view keyword = "@item="; lowered(line.substr(0, keyword.size())) == keyword) {
            line.remove_prefix(keyword.size());
            const std::size_t equals = line.find('=');
            if (equals == std::string_view::npos || trimmed(line.substr(equals + 1)).empty()) {
                throw ParseError({plan.source, reader.line()}, "this item has no name; write it as @ITEM=1=apple");
            }
            plan.item_names.emplace_back(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
        }
        reader.take(std::exchange(at, 0));
    }
    plan.options.separator = ' ';
    plan.options.header = false;
    plan.options.layout = plan.layout() == Layout::automatic ? Layout::baskets : plan.layout();
}

inline void plan_arff(BlockReader& reader, ReadPlan& plan, Purpose purpose) {
    std::vector<bool> truths = read_arff_header(reader, plan);
    plan.header = plan.columns;
    make_distinct(plan.columns);
    plan.options.header.reset();
    const FirstLines lines(reader, purpose == Purpose::stream ? 1 : sample_lines, plan.fenced);
    plan.hurried = lines.hurried;
    TextBlock block = block_of(lines.text, reader.line());
    const ValueCleaner clean(plan.options);
    ArffSplitter splitter(plan);
    const auto check = [&](const Record& record) {
        for (std::size_t i = 0; i < (record.listed.empty() ? truths.size() : record.listed.size()); ++i) {
            const std::size_t column = record.listed.empty() ? i : record.listed[i];
            if (column < truths.size() && !is_truth(clean(record.cells[column]))) {
                truths[column] = false;
            }
        }
    };
    try {
        splitter.split(block, check);
    } catch (const ParseError&) {
        plan.hurried = false;  // The fault is met again, after the rows above it.
    }
    ColumnRoles::assign(plan);
    if (splitter.saw_weight() && !plan.weight_column) {
        plan.weight_column = static_cast<std::uint32_t>(plan.columns.size());
        plan.columns.emplace_back("{weight}");
    }
    if (plan.layout() == Layout::automatic) {
        const bool onehot = std::all_of(plan.attribute_columns.begin(), plan.attribute_columns.end(),
                                        [&](std::uint32_t column) { return truths[column]; });
        plan.options.layout = plan.item_column ? Layout::pairs : (onehot ? Layout::onehot : Layout::table);
    }
}

/// Throws ArgumentError for options that contradict each other or the purpose.
[[nodiscard]] inline ReadOptions checked_options(ReadOptions options, Purpose purpose) {
    static_cast<void>(worker_count(options.threads));
    for (const auto& [name, value] : {std::pair{"separator", options.separator}, {"split", options.split}}) {
        static_cast<void>(value == 0 || parse_separator(name, {&value, 1}));
    }
    const bool lists = !options.item.empty() || options.split != 0;
    if (purpose == Purpose::stream) {
        if (lists || options.layout == Layout::baskets || options.layout == Layout::pairs) {
            throw ArgumentError(
                "a stream is a table with one value for each attribute, not baskets or pairs; leave "
                "out --layout, --item and --split");
        }
        options.layout = Layout::table;
    }
    if (options.layout == Layout::pairs && options.item.empty()) {
        throw ArgumentError("--layout pairs needs the column of the items; give --id COL --item COL");
    }
    if (!options.item.empty() && options.layout != Layout::automatic && options.layout != Layout::pairs) {
        throw ArgumentError("--item belongs to the pairs layout; leave out either it or --layout");
    }
    if (lists && (options.layout == Layout::table || options.layout == Layout::onehot)) {
        throw ArgumentError("--split belongs to baskets and pairs; leave out either it or --layout");
    }
    return options;
}

[[nodiscard]] inline OpenText open_text(std::unique_ptr<ByteSource> source, const std::string& name,
                                        const ReadOptions& options, Purpose purpose) {
    OpenText text{BlockReader(std::move(source), name, options, block_bytes(purpose)), {name}};
    auto& [reader, plan] = text;
    plan.options = checked_options(options, purpose);
    plan.options.progress = nullptr;
    plan.streaming = purpose == Purpose::stream;
    open_encoding(reader, options);
    plan.format = find_format(reader, plan.options, plan.fenced);
    if (plan.format == Format::matrix_market) {
        if (purpose == Purpose::stream) {
            throw ParseError({name}, "a Matrix Market file is not a table of values; give CSV or ARFF");
        }
        read_market_header(reader, plan);
    } else if (plan.format == Format::arff) {
        plan_arff(reader, plan, purpose);
    } else {
        if (plan.format == Format::spmf) {
            plan_spmf(reader, plan);
        } else {
            plan.remarks = take_remarks(reader);
        }
        plan_delimited(reader, plan, purpose);
    }
    if (plan.layout() == Layout::table || plan.layout() == Layout::onehot) {
        check_table_columns(plan.columns.size(), {name});
        if (plan.attribute_columns.empty() && plan.format != Format::matrix_market) {
            throw ArgumentError(name + ": no column is left as an attribute; give fewer to --id and --ignore, or " +
                                "name the right --separator");
        }
    }
    return text;
}

}  // namespace catmotif::detail
