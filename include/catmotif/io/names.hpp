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
#include <catmotif/io/detail/growth.hpp>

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
    /// Adds one text, made of some parts.
    void push_back(std::initializer_list<std::string_view> parts) {
        for (const std::string_view part : parts) {
            text_ += part;
        }
        starts_.push_back(text_.size());
    }
    /// `share` is as in `reserve_for`.
    void append(const TextList& other, double share) {
        reserve_for(starts_, other.size(), share);
        reserve_for(text_, other.text_.size(), share);
        for (auto start = starts_.insert(starts_.end(), other.starts_.begin() + 1, other.starts_.end());
             start != starts_.end(); ++start) {
            *start += text_.size();
        }
        text_ += other.text_;
    }
    void clear() {
        text_.clear();
        starts_.assign(1, 0);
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
