#include "reading.hpp"

#include <catmotif/io/gzip.hpp>
#include <catmotif/io/read_matrix.hpp>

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

Dataset read_input(Run& run, const Input& input) {
    Dataset data = read_matrix(input.path, read_options(run, input));
    run.note(data.note);
    for (const std::string& warning : data.warnings) {
        run.warn(warning);
    }
    return data;
}

TableReader open_table(Run& run, const Input& input) {
    TableReader table(input.path, read_options(run, input));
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
