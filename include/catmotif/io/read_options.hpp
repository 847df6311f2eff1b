#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/cpu.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/core/progress.hpp>
#include <catmotif/io/byte_source.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif {

/// What a line of delimited text means.
enum class Layout : std::uint8_t {
    automatic,  ///< Whichever the first 1,000 lines show.
    baskets,    ///< A row's items.
    onehot,     ///< 0/1, true/false or yes/no under item names.
    table,      ///< One value for each attribute; as a matrix, each `attribute=value` is a column.
    pairs,      ///< A basket id and an item, in any order of lines.
};

inline constexpr std::array<std::string_view, 5> layout_names{"auto", "baskets", "onehot", "table", "pairs"};

/// The most bytes in a line, and so in a cell. Line breaks inside quotes do not end a line.
inline constexpr std::size_t max_line_bytes = std::size_t{32} << 20U;
/// The most cells in a line, and so items in a basket.
inline constexpr std::size_t max_line_cells = 4'000'000;
/// The most columns in a table, or attributes in an ARFF file.
inline constexpr std::size_t max_table_columns = 2'000'000;
/// The most rows or columns that a Matrix Market header may claim...
inline constexpr std::uint64_t max_claimed_size = 4'294'967'295;
/// ...and how far its rows may exceed its entries, since empty rows cost memory but no input. Past this many empty
/// columns, only the others are kept.
inline constexpr std::uint64_t max_unused_size = 10'000'000;

/// How to read a file. Columns are given by name, or by number from 1.
struct ReadOptions {
    Layout layout{};
    char separator{};                    ///< 0 to find it out. A space stands for any run of spaces and tabs.
    std::optional<bool> header{};        ///< Whether the first line names the columns; unset to find out.
    std::vector<std::string> id{};       ///< The columns that name a row, or with `item` its basket.
    std::string item{};                  ///< The column that holds the items, in the pairs layout.
    char split{};                        ///< What separates a list of items within a cell.
    std::string class_column{};          ///< The column of known classes, which is never an attribute.
    std::string weight{};                ///< The column that says how many copies a row stands for.
    std::vector<std::string> ignore{};   ///< Columns to leave out.
    std::vector<std::string> missing{};  ///< Values that count as an empty cell.
    bool ignore_case{};                  ///< Read the letters A to Z in values as a to z.

    /// Set when these options come from a model. The file may then lack the columns that they name, `item` aside.
    bool reused{};
    bool header_presumed{};     ///< `header` tells only of the model's file, so a first line may show otherwise.
    bool separator_presumed{};  ///< So does `separator`: a table that lacks it may have another.
    std::vector<std::string> demanded{};  ///< The columns that it must have all the same, since a user gave them.
    std::size_t width{};  ///< The cells in a line of the model's file, if it had no header to show which is lacking.
    Decompressor gzip{};  ///< `catmotif::gunzip`, from <catmotif/io/gzip.hpp>, to read gzip files.
    int threads = 0;
    InstructionSet instruction_set{};
    ProgressCallback progress{};  ///< Hears the bytes read; also called while a pipe is silent, so that it can cancel.
};

/// One reading option as text, under its name on the command line: {"separator", ";"}. A list gives one for each entry.
using ReadSetting = std::pair<std::string, std::string>;

namespace detail {

/// Every column that the options give, in the order in which another file is likely to lack them.
[[nodiscard]] inline std::vector<std::string> given_columns(const ReadOptions& options) {
    std::vector<std::string> columns{options.class_column, options.weight};
    columns.insert(columns.end(), options.ignore.begin(), options.ignore.end());
    columns.insert(columns.end(), options.id.begin(), options.id.end());
    columns.push_back(options.item);
    std::erase(columns, "");
    return columns;
}

inline void check_table_columns(std::size_t count, const Location& where) {
    if (count > max_table_columns) {
        throw LimitError(where, "there are more than the limit of " + std::to_string(max_table_columns) +
                                    " columns; save the data as baskets or in Matrix Market format");
    }
}

inline constexpr std::array<std::pair<std::string_view, char>, 6> separator_words{
    {{"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}, {"pipe", '|'}}};

[[nodiscard]] inline std::string separator_name(char separator) {
    for (const auto& [word, character] : separator_words) {
        if (separator == character) {
            return std::string(word);
        }
    }
    return quote({&separator, 1});
}

[[nodiscard]] inline char parse_separator(const std::string& option, std::string_view text) {
    for (const auto& [word, character] : separator_words) {
        if (text == word) {
            return character;
        }
    }
    if (text.size() != 1 || text.find_first_of(std::string_view("\"\r\n\0", 4)) == 0) {
        throw ArgumentError("--" + option + " takes one character other than a quote or a line break, or the word " +
                            "tab or space, not " + quote(text));
    }
    return text[0];
}

}  // namespace detail

/// The options that say what a file means, and are not at their defaults. This is what a model stores.
[[nodiscard]] inline std::vector<ReadSetting> read_settings(const ReadOptions& options) {
    std::vector<ReadSetting> settings;
    const auto add = [&](const char* name, bool given, std::string_view value) {
        if (given) {
            settings.emplace_back(name, value);
        }
    };
    add("layout", options.layout != Layout::automatic, layout_names[static_cast<std::size_t>(options.layout)]);
    add("separator", options.separator != 0, {&options.separator, 1});
    add("header", options.header == true, "");
    add("no-header", options.header == false, "");
    add("item", !options.item.empty(), options.item);
    add("split", options.split != 0, {&options.split, 1});
    add("class", !options.class_column.empty(), options.class_column);
    add("weight", !options.weight.empty(), options.weight);
    add("width", options.width != 0, std::to_string(options.width));
    add("ignore-case", options.ignore_case, "");
    for (const auto& [name, list] :
         {std::pair{"id", &options.id}, {"ignore", &options.ignore}, {"missing", &options.missing}}) {
        for (const std::string& entry : *list) {
            add(name, true, entry);
        }
    }
    return settings;
}

/// `options` with `settings` applied; a list is added to. Throws ArgumentError for an unknown name or a bad value.
[[nodiscard]] inline ReadOptions with_settings(ReadOptions options, const std::vector<ReadSetting>& settings) {
    for (const auto& [name, value] : settings) {
        if (name == "layout") {
            const auto* found = std::find(layout_names.begin(), layout_names.end(), value);
            if (found == layout_names.end()) {
                throw ArgumentError("--layout takes baskets, onehot, table or pairs, not " + detail::quote(value));
            }
            options.layout = static_cast<Layout>(found - layout_names.begin());
        } else if (name == "separator" || name == "split") {
            (name == "split" ? options.split : options.separator) = detail::parse_separator(name, value);
        } else if (name == "header" || name == "no-header") {
            options.header = name == "header";
        } else if (name == "item" || name == "class" || name == "weight") {
            (name == "item" ? options.item : (name == "class" ? options.class_column : options.weight)) = value;
        } else if (name == "id" || name == "ignore" || name == "missing") {
            (name == "id" ? options.id : (name == "ignore" ? options.ignore : options.missing)).push_back(value);
        } else if (name == "width") {
            std::from_chars(value.data(), value.data() + value.size(), options.width);
        } else if (name == "ignore-case") {
            options.ignore_case = true;
        } else {
            throw ArgumentError("there is no reading option " + detail::quote(name));
        }
    }
    return options;
}

/// The options for reading another file as a model's was read: `stored`, overridden by what is set in `given`.
/// Another layout starts afresh, and keeps only `missing` and `ignore_case`.
[[nodiscard]] inline ReadOptions reuse_options(const ReadOptions& stored, const ReadOptions& given = {}) {
    ReadOptions options = given;
    options.reused = true;
    options.header_presumed = !given.header.has_value();
    options.separator_presumed = given.separator == 0;
    options.demanded = detail::given_columns(given);
    const std::vector<ReadSetting> overrides = read_settings(given);
    std::vector<ReadSetting> kept = read_settings(stored);
    const bool other_layout = given.layout != Layout::automatic && given.layout != stored.layout;
    std::erase_if(kept, [&](const ReadSetting& setting) {
        const bool fits_any_layout = setting.first == "missing" || setting.first == "ignore-case";
        return (setting.first == "id" && !given.id.empty()) || (other_layout && !fits_any_layout);
    });
    options.id.clear();
    options.ignore.clear();
    options.missing.clear();
    return with_settings(with_settings(options, kept), overrides);
}

}  // namespace catmotif
