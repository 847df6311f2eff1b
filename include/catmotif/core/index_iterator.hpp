#pragma once

#include <cstddef>
#include <iterator>

namespace catmotif::detail {

/// Iterates over a list whose `operator[]` makes each element anew, and so yields it by value.
template <class List, class Value>
class IndexIterator {
public:
    using iterator_category = std::input_iterator_tag;
    using iterator_concept = std::forward_iterator_tag;
    using value_type = Value;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Value;

    IndexIterator() = default;
    IndexIterator(const List& list, std::size_t at) noexcept : list_(&list), at_(at) {}

    Value operator*() const { return (*list_)[at_]; }
    IndexIterator& operator++() noexcept {
        ++at_;
        return *this;
    }
    IndexIterator operator++(int) noexcept { return {*list_, at_++}; }
    bool operator==(const IndexIterator&) const = default;

private:
    const List* list_ = nullptr;
    std::size_t at_ = 0;
};

}  // namespace catmotif::detail
