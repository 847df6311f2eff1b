#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/core/error.hpp>
#include <catmotif/io/detail/name_store.hpp>
#include <catmotif/io/names.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif::detail {

/// Where each of `wanted` stands in `given`. Those that are not there are numbered on from its size. Throws DataError
/// if either list has a name twice.
[[nodiscard]] inline std::vector<std::uint32_t> places_by_name(const Names& wanted, const Names& given) {
    NameStore store;
    const auto places_of = [&](const Names& names) {
        NameList list;
        for (const std::string& name : names) {
            list.push_back(name);
        }
        std::vector<std::uint32_t> places;
        store.add(list, places);
        std::vector<bool> taken(store.size());
        for (const std::uint32_t place : places) {
            if (taken[place]) {
                throw DataError("two columns are named " + quote(store.list().name(place)) +
                                ", so they cannot be matched by name; rename one");
            }
            taken[place] = true;
        }
        return places;
    };
    places_of(given);
    return places_of(wanted);
}

/// For the `attribute=value` items of two tables: an attribute of `given` that `known` lacks, or an empty text. The
/// `others` are known too.
[[nodiscard]] inline std::string unknown_attribute(const Names& known, const Names& given,
                                                   std::span<const std::string> others = {}) {
    const auto attribute_of = [](std::string_view item) { return item.substr(0, item.find('=')); };
    NameTable attributes;
    for (const std::string& item : known) {
        attributes.add(attribute_of(item));
    }
    for (const std::string& name : others) {
        attributes.add(attribute_of(name));
    }
    for (const std::string& item : given) {
        if (attributes.find(attribute_of(item)) == NameTable::absent) {
            return std::string(attribute_of(item));
        }
    }
    return {};
}

}  // namespace catmotif::detail
