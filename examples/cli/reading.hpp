#pragma once

#include <functional>

#include <catmotif/io/dataset.hpp>
#include <catmotif/io/table_reader.hpp>

#include "run.hpp"

namespace catmotif::cli {

/// The user's reading options with gzip, the run's threads and, unless they have one, its progress callback.
ReadOptions read_options(Run& run, const Input& input);

/// Whether one process reads one file. If not, the functions below give each of the run's team its own part.
bool reads_whole(const Run& run, const Input& input);
std::vector<std::filesystem::path> all_paths(const Input& input);

/// Reads INPUT as a matrix, and prints the note and the warnings.
/// To read as a model's file was read, first set `input.options = reuse_options(stored, input.options)`.
Dataset read_input(Run& run, const Input& input);

/// Opens INPUT as a stream of rows, and prints the warnings. To stop on an interrupt, set `input.options.progress`.
TableReader open_table(Run& run, const Input& input);

/// `table.read(consume)`, with the note: at the end, when the rows are counted, or first if a pipe is slow.
void read_rows(Run& run, TableReader& table, const std::function<void(const RowBatch&)>& consume);

}  // namespace catmotif::cli
