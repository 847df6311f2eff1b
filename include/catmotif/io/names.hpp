#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/index_iterator.hpp>

namespace catmotif {

namespace detail {

/// Texts stored end to end.
class TextList {
public:
    [[nodiscard]] std::size_t size() const noexcept { return starts_.size() - 1; }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] std::string_view operator[](std::size_t i) const noexcept {
        return {text_.data() + starts_[i], starts_[i + 1] - starts_[i]};
    }

    void push_back(std::string_view text) {
        text_ += text;
        starts_.push_back(text_.size());
    }
    /// Lengthens the last text.
    void extend(std::string_view text) { starts_.back() = (text_ += text).size(); }
    void append(const TextList& other) {
        for (std::size_t i = 1; i < other.starts_.size(); ++i) {
            starts_.push_back(text_.size() + other.starts_[i]);
        }
        text_ += other.text_;
    }
    void clear() {
        text_.clear();
        starts_.resize(1);
    }

private:
    std::string text_;
    std::vector<std::size_t> starts_{0};
};

[[nodiscard]] inline bool is_digit(char byte) noexcept { return byte >= '0' && byte <= '9'; }

/// Whether `text` is a whole number as a program would print it.
[[nodiscard]] inline bool is_numeral(std::string_view text) noexcept {
    return !text.empty() && (text[0] != '0' || text.size() == 1) && std::all_of(text.begin(), text.end(), is_digit);
}

}  // namespace detail

/// The order in which readers number items: whole numbers first, by value, and then the rest by their bytes.
[[nodiscard]] inline bool natural_less(std::string_view a, std::string_view b) noexcept {
    const auto rank = [](std::string_view text) { return detail::is_numeral(text) ? text.size() : ~std::size_t{0}; };
    return std::pair(rank(a), a) < std::pair(rank(b), b);
}

/// A list of names that takes little memory: four bytes for each number at its start, and eight beside each text.
class Names {
public:
    /// Yields each name by value.
    using Iterator = detail::IndexIterator<Names, std::string>;

    Names() = default;
    Names(const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            push_back(name);
        }
    }
    Names(std::initializer_list<std::string> names) : Names(std::vector(names)) {}
    Names(std::vector<std::uint32_t> numbers, std::vector<std::uint64_t> large_numbers, detail::TextList texts) noexcept
        : numbers_(std::move(numbers)), large_(std::move(large_numbers)), texts_(std::move(texts)) {}

    [[nodiscard]] std::size_t size() const noexcept { return numbers_.size() + large_.size() + texts_.size(); }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    /// A copy of a name. Keep it in a `std::string`, not in a view.
    [[nodiscard]] std::string operator[](std::size_t i) const {
        if (i < numbers_.size()) {
            return std::to_string(numbers_[i]);
        }
        i -= numbers_.size();
        return i < large_.size() ? std::to_string(large_[i]) : std::string(texts_[i - large_.size()]);
    }
    [[nodiscard]] Iterator begin() const noexcept { return {*this, 0}; }
    [[nodiscard]] Iterator end() const noexcept { return {*this, size()}; }
    /// All names as strings, which take 32 bytes each or more.
    [[nodiscard]] std::vector<std::string> strings() const { return {begin(), end()}; }

    void push_back(std::string_view name) { texts_.push_back(name); }

    bool operator==(const Names& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

private:
    std::vector<std::uint32_t> numbers_;
    std::vector<std::uint64_t> large_;
    detail::TextList texts_;
};

}  // namespace catmotif
