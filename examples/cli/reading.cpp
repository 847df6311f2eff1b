#include "reading.hpp"

#include <catmotif/io/gzip.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/io/read_part.hpp>

namespace catmotif::cli {

ReadOptions read_options(Run& run, const Input& input) {
    ReadOptions options = input.options;
    options.gzip = gunzip;
    options.threads = run.threads;
    if (!options.progress) {
        options.progress = run.progress();
    }
    return options;
}

bool reads_whole(const Run& run, const Input& input) { return run.team.part.count == 1 && input.more.empty(); }

std::vector<std::filesystem::path> all_paths(const Input& input) {
    std::vector<std::filesystem::path> paths{input.path};
    paths.insert(paths.end(), input.more.begin(), input.more.end());
    return paths;
}

Dataset read_input(Run& run, const Input& input) {
    Dataset data = reads_whole(run, input)
                       ? read_matrix(input.path, read_options(run, input))
                       : read_matrix_part(all_paths(input), run.team.part, read_options(run, input));
    run.note(data.note);
    for (const std::string& warning : data.warnings) {
        run.warn(warning);
    }
    return data;
}

TableReader open_table(Run& run, const Input& input) {
    TableReader table = reads_whole(run, input)
                            ? TableReader(input.path, read_options(run, input))
                            : open_table_part(all_paths(input), run.team.part, read_options(run, input));
    for (const std::string& warning : table.warnings()) {
        run.warn(warning);
    }
    return table;
}

void read_rows(Run& run, TableReader& table, const std::function<void(const RowBatch&)>& consume) {
    if (table.plan().hurried) {
        run.note(table.note());
    }
    table.read(consume);
    if (!table.plan().hurried) {
        run.note(table.note());
    }
}

}  // namespace catmotif::cli
