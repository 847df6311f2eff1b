// Splits six shopping lists into patterns, with no list more than one item away from its own.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <catmotif/decompose/partitioner.hpp>

int main() {
    enum Item : std::uint32_t { bread, butter, milk, cereal, pasta, tomatoes, basil };
    const std::vector<std::string> names{"bread", "butter", "milk", "cereal", "pasta", "tomatoes", "basil"};
    const catmotif::SparseMatrix<> lists{{butter, milk, cereal}, {milk, cereal},    {pasta, tomatoes, basil},
                                         {bread, milk, cereal},  {pasta, tomatoes}, {pasta, tomatoes, basil}};

    const catmotif::Decomposition<> result = catmotif::decompose(lists, {.radius = 1});

    for (std::size_t pattern = 0; pattern < result.size(); ++pattern) {
        std::cout << result.patterns().weights()[pattern] << " lists are like:";
        for (const std::uint32_t item : result.patterns().row(pattern)) {
            std::cout << ' ' << names[item];
        }
        std::cout << '\n';
    }
    std::cout << result.errors() << " items differ\n";
}
