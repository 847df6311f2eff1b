// Clusters the lines of a log as they come, describes the clusters, and scores two new lines.
#include <iostream>
#include <string>
#include <vector>

#include <catmotif/stream/clusterer.hpp>
#include <catmotif/stream/outliers.hpp>

int main() {
    // Method, path, status and client. An empty value is missing.
    const std::vector<std::vector<std::string>> log{
        {"GET", "/", "200", "browser"},      {"POST", "/api", "201", "app"}, {"GET", "/news", "200", "browser"},
        {"GET", "/", "304", "browser"},      {"POST", "/api", "201", ""},    {"PUT", "/api", "201", "app"},
        {"GET", "/about", "200", "browser"},
    };

    catmotif::StreamClusterer<> clusterer({.threshold = 2});
    for (const std::vector<std::string>& line : log) {
        std::cout << line[0] << ' ' << line[1] << " goes to cluster " << clusterer.add(line) << '\n';
    }

    for (const catmotif::Label cluster : clusterer.largest()) {
        std::cout << clusterer.size(cluster) << " lines are like:";
        for (const catmotif::ValueCount& mode : clusterer.modes(cluster)) {
            std::cout << ' ' << mode.value;
        }
        std::cout << '\n';
    }

    const catmotif::OutlierScorer scorer(clusterer);
    std::cout << "a usual line scores " << scorer.score({"GET", "/", "200", "browser"}) << '\n';
    std::cout << "an odd one scores " << scorer.score({"DELETE", "/admin", "403", "app"}) << '\n';
}
