#pragma once

// The definition of what read_matrix.hpp declares. With CATMOTIF_COMPILED, only compiled.cpp may include this.

#include <memory>
#include <string>
#include <utility>

#include <catmotif/core/linkage.hpp>
#include <catmotif/io/detail/read_records.hpp>

namespace catmotif {

CATMOTIF_ENTRY Dataset read_matrix(std::unique_ptr<ByteSource> source, const std::string& name,
                                   const ReadOptions& options) {
    return detail::read_records(detail::open_text(std::move(source), name, options, detail::Purpose::matrix), options);
}

}  // namespace catmotif
