#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/core/error.hpp>
#include <catmotif/io/names.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif::detail {

/// Where each of `wanted` stands in `given`. Those that are not there are numbered on from its size. Throws DataError
/// if either list has a name twice.
[[nodiscard]] inline std::vector<Dictionary::Code> places_by_name(const Names& wanted, const Names& given) {
    const auto refuse_repeat = [](const std::string& name) {
        throw DataError("two columns are named " + quote(name) + ", so they cannot be matched by name; rename one");
    };
    Dictionary names;
    for (const std::string& name : given) {
        if (const std::size_t place = names.size(); names.add(name) != place) {
            refuse_repeat(name);
        }
    }
    std::vector<Dictionary::Code> places;
    std::vector<bool> taken(given.size() + wanted.size());
    for (const std::string& name : wanted) {
        if (taken[places.emplace_back(names.add(name))]) {
            refuse_repeat(name);
        }
        taken[places.back()] = true;
    }
    return places;
}

}  // namespace catmotif::detail
