#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <catmotif/core/linkage.hpp>
#include <catmotif/io/byte_source.hpp>
#include <catmotif/io/dataset.hpp>
#include <catmotif/io/file_source.hpp>

namespace catmotif {

/// Reads any source of bytes as `read_matrix` reads a file. `name` is for messages.
[[nodiscard]] CATMOTIF_ENTRY Dataset read_matrix(std::unique_ptr<ByteSource> source, const std::string& name,
                                                 const ReadOptions& options = {});

/// Reads a file, or `-` for standard input: baskets, a one-hot table, a table, pairs, ARFF, SPMF or Matrix Market.
/// What `options` leave open is found out from the first 1,000 lines. Time and memory are linear in the file's size.
/// Throws ArgumentError for options that do not fit the file, a DataError that names the line, or Cancelled.
[[nodiscard]] inline Dataset read_matrix(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return read_matrix(std::make_unique<FileSource>(path), source_name(path), options);
}

/// Reads text in memory as `read_matrix` reads a file.
[[nodiscard]] inline Dataset parse_matrix(std::string_view text, const ReadOptions& options = {}) {
    return read_matrix(std::make_unique<MemorySource>(text), "text", options);
}

}  // namespace catmotif

#ifndef CATMOTIF_COMPILED
#include <catmotif/io/detail/entry.hpp>
#endif
