// Groups documents by the terms that they share. Jaccard distance suits rows of differing lengths.
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/model/training.hpp>

int main() {
    const std::vector<std::string> documents{
        "wing lift and drag in the wind tunnel",
        "blood pressure in the heart of a patient",
        "a search of the library catalogue index",
        "drag of a swept wing at high lift",
        "heart rate and blood pressure after sleep",
        "how readers search a library index",
        "wind tunnel tests of wing drag",
        "the patient with low blood pressure",
        "an index for the library catalogue",
    };

    catmotif::Dictionary terms;
    catmotif::SparseMatrix<> matrix;
    for (const std::string& document : documents) {
        std::vector<catmotif::Dictionary::Code> row;
        std::istringstream words(document);
        for (std::string word; words >> word;) {
            if (word.size() > 3) {
                row.push_back(terms.add(word));
            }
        }
        matrix.add_row(row);
    }

    const auto topics = catmotif::decompose_with(matrix, {.distance = "jaccard", .max_patterns = 3});
    for (catmotif::Label topic = 0; topic < topics.size(); ++topic) {
        std::cout << "topic " << topic << ':';
        for (const auto term : topics.patterns().row(topic)) {
            std::cout << ' ' << terms[term];
        }
        std::cout << '\n';
        for (std::size_t row = 0; row < documents.size(); ++row) {
            if (topics.labels()[row] == topic) {
                std::cout << "  " << documents[row] << '\n';
            }
        }
    }
}
