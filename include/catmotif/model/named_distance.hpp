#pragma once

#include <string_view>

#include <catmotif/core/error.hpp>
#include <catmotif/decompose/distance.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif {

/// Calls `use` with the built-in distance of that name. Throws ArgumentError if there is none.
template <class Use>
auto with_distance(std::string_view name, Use use) {
    if (name != "hamming" && name != "jaccard") {
        throw ArgumentError("the distance " + detail::quote(name) +
                            " is not built in, as hamming and jaccard are; a program that defines it must pass it");
    }
    return name == "hamming" ? use(HammingDistance{}) : use(JaccardDistance{});
}

}  // namespace catmotif
