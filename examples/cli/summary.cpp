#include "summary.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include <catmotif/io/safe_text.hpp>

namespace catmotif::cli {
namespace {

struct SummaryToJson {
    using Json = nlohmann::ordered_json;

    template <class Number>
    Json operator()(Number value) const {
        return value;
    }
    Json operator()(const std::string& text) const { return valid_utf8(text); }
    template <class Entry>
    Json operator()(const std::vector<Entry>& entries) const {
        Json list = Json::array();
        for (const Entry& entry : entries) {
            list.push_back((*this)(entry));
        }
        return list;
    }
    Json operator()(const Summary& summary) const {
        Json object = Json::object();
        for (const auto& [key, value] : summary.fields()) {
            object[key] = std::visit(*this, value);
        }
        return object;
    }
};

std::size_t shown_width(std::string_view text) {
    const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; };
    const std::string shown = terminal_safe(text);
    return static_cast<std::size_t>(std::count_if(shown.begin(), shown.end(), starts_character));
}

}  // namespace

Summary& Summary::store(const std::string& key, Value value) {
    fields_.emplace_back(key, std::move(value));
    return *this;
}

Summary& Summary::line(std::string_view text) {
    text_ += terminal_safe(text) + '\n';
    return *this;
}

Summary& Summary::table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    std::vector<bool> numeric;
    for (const std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        numeric.resize(widths.size(), true);
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], shown_width(row[column]));
            if (&row != &rows.front() && row[column].find_first_not_of("0123456789.,%-+e") != std::string::npos) {
                numeric[column] = false;
            }
        }
    }
    for (const std::vector<std::string>& row : rows) {
        std::string text;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - shown_width(row[column]), ' ');
            text += "  " + (numeric[column] ? padding + row[column] : row[column] + padding);
        }
        line(text.substr(0, text.find_last_not_of(' ') + 1));
    }
    return *this;
}

std::string Summary::json() const { return SummaryToJson{}(*this).dump(-1, ' ', true) + '\n'; }

std::string duration(double seconds) {
    return seconds < 1 ? decimal(1000 * seconds, seconds < 0.01 ? 1 : 0) + " ms" : decimal(seconds, 1) + " s";
}

}  // namespace catmotif::cli
