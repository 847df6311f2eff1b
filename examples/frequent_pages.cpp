// Finds the most visited pages of two web servers, without keeping a count for every page.
#include <cstdint>
#include <iostream>
#include <string>

#include <catmotif/core/random.hpp>
#include <catmotif/stream/lossy_counter.hpp>

namespace {

/// Half of the visits go to pages that hardly anybody else sees.
catmotif::LossyCounter<std::string> count_visits(std::uint64_t server) {
    catmotif::Random random(server);
    catmotif::LossyCounter<std::string> visits(0.001);
    for (int visit = 0; visit < 250'500; ++visit) {
        visits.add(random.chance(0.5) ? "/news/" + std::to_string(random.below(1 + random.below(8)))
                                      : "/user/" + std::to_string(random.below(1'000'000'000)));
    }
    return visits;
}

}  // namespace

int main() {
    catmotif::LossyCounter<std::string> visits = count_visits(1);
    visits.merge(count_visits(2));

    std::cout << visits.total() << " visits, " << visits.size() << " counts held; over 5% went to:\n";
    for (const auto& [page, count, max_count] : visits.frequent(0.05)) {
        std::cout << page << ": from " << count << " to " << max_count << '\n';
    }
}
