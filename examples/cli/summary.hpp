#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <catmotif/io/number_text.hpp>

namespace catmotif::cli {

/// What a run found: fields for --json, and lines for people.
class Summary {
public:
    using Value = std::variant<std::uint64_t, std::int64_t, double, bool, std::string, std::vector<std::string>,
                               std::vector<Summary>>;

    /// Sets a field of the JSON object: a number, a bool, any bytes, a list of texts or a list of objects.
    template <class T>
    Summary& set(const std::string& key, const T& value) {
        if constexpr (std::unsigned_integral<T> && !std::same_as<T, bool>) {
            return store(key, std::uint64_t{value});
        } else if constexpr (std::signed_integral<T>) {
            return store(key, std::int64_t{value});
        } else if constexpr (std::convertible_to<T, std::string_view>) {
            return store(key, std::string(value));
        } else {
            return store(key, value);
        }
    }

    /// Adds a line for people. It may hold users' text.
    Summary& line(std::string_view text);

    /// Adds rows for people, in columns that line up: numbers to the right and the rest to the left.
    Summary& table(const std::vector<std::vector<std::string>>& rows);

    [[nodiscard]] const std::vector<std::pair<std::string, Value>>& fields() const noexcept { return fields_; }
    [[nodiscard]] const std::string& text() const noexcept { return text_; }
    [[nodiscard]] std::string json() const;

private:
    Summary& store(const std::string& key, Value value);

    std::vector<std::pair<std::string, Value>> fields_;
    std::string text_;
};

using detail::brief;
using detail::counted;
using detail::decimal;
using detail::grouped;
using detail::percent;
using detail::share_of;

/// "35 ms" or "1.2 s".
std::string duration(double seconds);

}  // namespace catmotif::cli
