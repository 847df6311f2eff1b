// The plain program that `catmotif stream` is measured against: getline, and the naive twin.
// Usage: stream_plain_bench FILE THRESHOLD, for comma-separated values under a header.
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "stream/naive_clusterer.hpp"

int main(int argc, char** argv) {
    std::ifstream file(argc == 3 ? argv[1] : "");
    std::string line;
    if (!std::getline(file, line)) {
        std::cerr << "usage: stream_plain_bench FILE THRESHOLD\n";
        return 2;
    }
    catmotif::test::NaiveClusterer<std::string> twin({std::strtod(argv[2], nullptr)});
    std::vector<std::string> row;
    std::size_t rows = 0;
    for (; std::getline(file, line); ++rows) {
        row.clear();
        for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
            end = line.find(',', start);
            row.emplace_back(line, start, end - start);
        }
        twin.add(row);
    }
    std::cout << "{\"rows\": " << rows << ", \"clusters\": " << twin.clusters().size() << "}\n";
}
