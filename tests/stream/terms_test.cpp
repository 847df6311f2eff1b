#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <catmotif/stream/clusterer.hpp>

#include "stream/naive_clusterer.hpp"
#include "stream/streams.hpp"
#include "support/catch.hpp"

namespace catmotif {
namespace {

using TermFunction = double (*)(double count, double size, double share);

struct FreeTerm {
    TermFunction function = nullptr;
    [[nodiscard]] double term(double count, double size, double share) const { return function(count, size, share); }
};
struct TermWithoutShare : FreeTerm {
    static constexpr bool uses_share = false;
};
struct BoundedTerm : FreeTerm {
    TermBound bound{};
};

double plain_term(double count, double size, double /*share*/) { return count / size; }
double majority_term(double count, double size, double /*share*/) { return 2 * count > size ? 1 : 0.125; }
double negative_term(double count, double size, double /*share*/) { return (4 * count - 3 * size) / size; }
/// Whatever bound young clusters suggest, older ones break.
double erratic_term(double count, double size, double /*share*/) {
    return std::fmod(size, 7) == 0 && count == 2 ? 1.5 : count / size;
}
double rare_term(double count, double size, double share) { return std::sqrt(count / size) * (1 - share); }

/// Compares labels and predictions with the twin's, across a save. Returns the clusters.
std::size_t check_terms(const AnySimilarity& similarity, TermFunction term, const Rows<std::uint32_t>& rows,
                        const StreamOptions& options) {
    test::NaiveClusterer<std::uint32_t, true> twin(options, term);
    AnyStreamClusterer clusterer(options, similarity);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i == rows.size() * 7 / 8) {
            clusterer = AnyStreamClusterer::from_bytes(clusterer.to_bytes(), similarity,
                                                       {.instruction_set = InstructionSet::portable});
        }
        if (i % 16 == 15) {
            const Match theirs = twin.predict(rows[i]);
            const Match ours = clusterer.predict(rows[i]);
            wrong += ours.cluster != theirs.cluster || ours.similarity != theirs.similarity ||
                             clusterer.similarity(rows[i], theirs.cluster) != theirs.similarity
                         ? 1U
                         : 0U;
        }
        wrong += clusterer.add(rows[i]) != twin.add(rows[i]) ? 1U : 0U;
    }
    CHECK(wrong == 0);
    return clusterer.clusters();
}

TEST_CASE("a similarity of any terms gives the twin's labels, with a bound that is found, declared or lacking") {
    for (std::uint64_t seed = 0; seed < 36; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const auto pick = test::picker(random);
        const CategoricalOptions shape{pick(4U, 9U),   pick(5U, 30U),  pick(5U, 40U),
                                       pick(0.1, 0.3), pick(0.0, 0.1), seed};
        const std::vector<std::uint32_t> codes = test::coded_rows(500, shape, pick(0U, 0U, 1U));
        const StreamOptions options{pick(0.3, 0.5) * static_cast<double>(shape.attributes), pick(0.0, 0.05),
                                    pick(0.0, 0.0, 0.25), pick(0U, 20U, 60U)};
        const TermFunction term =
            std::array{plain_term, majority_term, negative_term, erratic_term, rare_term, rare_term}[seed % 6];
        const std::array<AnySimilarity, 3> forms{TermWithoutShare{{term}}, FreeTerm{term},
                                                 BoundedTerm{{term}, {1, 0.25}}};
        check_terms(forms[seed % 6 < 4 ? 0 : seed % 6 - 3], term, Rows(codes, shape.attributes), options);
    }
}

TEST_CASE("a similarity of any terms gives the twin's labels among parked clusters") {
    const std::vector<std::uint32_t> codes = test::coded_rows(1700, {.attributes = 3, .values = 90});
    for (const TermFunction term : {plain_term, majority_term}) {
        CHECK(check_terms(TermWithoutShare{{term}}, term, Rows(codes, 3), {.threshold = 2}) > 1200);
    }
}

TEST_CASE("a term that is not finite, or that breaks its declared bound, is refused") {
    const auto add_twice = [](const AnySimilarity& similarity) {
        AnyStreamClusterer clusterer({.threshold = 0.25}, similarity);
        clusterer.add({"a"});
        clusterer.add({"a"});
    };
    CHECK_THROWS_WITH(add_twice(FreeTerm{[](double, double, double) { return HUGE_VAL; }}), test::contains("finite"));
    CHECK_THROWS_WITH(add_twice(BoundedTerm{{plain_term}, {0.5, 0}}), test::contains("declared bound"));
    CHECK_THROWS_WITH(add_twice(BoundedTerm{{plain_term}, {1, -1}}), test::contains("excess"));
}

}  // namespace
}  // namespace catmotif
