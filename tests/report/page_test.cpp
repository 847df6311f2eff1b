#include <cstdint>
#include <string>
#include <vector>

#include <catmotif/core/sweep_range.hpp>
#include <catmotif/generate/patterns.hpp>
#include <catmotif/model/training.hpp>
#include <catmotif/report/decomposition_page.hpp>
#include <catmotif/report/stream_page.hpp>
#include <catmotif/report/sweep_page.hpp>

#include "report/browser.hpp"
#include "support/catch.hpp"

namespace catmotif {
namespace {

const std::string markup_name = "<img src=x onerror=f()>";

std::string planted_page() {
    Dataset data{generate_patterns({.rows = 600, .patterns = 6, .shape = GaussianShape{}}).matrix};
    for (std::size_t column = 0; column < data.matrix.columns(); ++column) {
        data.items.push_back(column == 24 ? markup_name : "caf\xe9 \"</details>" + std::string(column % 90, 'w'));
    }
    for (std::size_t row = 0; row < data.matrix.rows(); ++row) {
        data.classes.push_back("<script>f()");
    }
    return decomposition_report(train(data, {.radius = 12}), data.matrix, {"</title>" + markup_name});
}

std::string stream_page() {
    StreamClusterer<> clusterer({.threshold = 2});
    for (std::size_t row = 0; row < 300; ++row) {
        clusterer.add({"same", row % 3 == 0 ? markup_name : "plain", row % 3 == 0 ? "left" : "right"});
    }
    return stream_report(clusterer, {"first", "second", "third"});
}

}  // namespace

TEST_CASE("the page of a stream names the values that set a cluster apart, and no others") {
    const std::string page = stream_page();
    CHECK_THAT(page, test::contains("third=right") && test::contains("100% against 0%") && !test::contains("first="));
    CHECK_THAT(stream_report(StreamClusterer<>({.threshold = 1})), test::contains("<dt>Rows</dt><dd>0</dd>"));
}

TEST_CASE("pages open in a browser with no errors and no requests, and names stay text") {
    if (!test::Browser::installed()) {
        CATMOTIF_SKIP("chromium is not installed");
    }
    test::Browser browser;
    browser.open("<!doctype html>" + markup_name);
    CHECK(browser.requests.size() == 1);
    CHECK(!browser.complaints.empty());

    const std::string sweep =
        sweep_report({"Radius", {0, 1, 2}}, {{markup_name, {900, 30, 4}}, {"Error", {0, 0.1, 0.25}}});
    for (const std::string& page : {sweep, stream_page(), planted_page()}) {
        for (const int width : {360, 1200}) {
            browser.open(page, width);
            CHECK(browser.evaluate("document.querySelectorAll('script, [onerror], img[src=x]').length") == 0);
            CHECK(browser.evaluate("[...document.querySelectorAll('bdi, th')].some(e => e.textContent.endsWith('" +
                                   markup_name + "'))") == true);
            CHECK(browser.evaluate("document.documentElement.scrollWidth <= innerWidth") == true);
            CHECK(browser.evaluate("document.querySelectorAll('svg').length >= 2") == true);
            CAPTURE(browser.complaints);
            CHECK(browser.complaints.empty());
            CAPTURE(browser.requests);
            CHECK(browser.requests.empty());
        }
    }

    CHECK(browser.evaluate("[...document.images].map(image => image.naturalHeight).join()") == "520,520");
    CHECK(browser.evaluate("[...document.images].every(image => image.width > 400 && image.width == image.height)") ==
          true);
    const std::string child_shows = "document.querySelector('.tree details details > :nth-child(2)').checkVisibility()";
    CHECK(browser.evaluate(child_shows) == false);
    browser.click(".tree details details > summary");
    CHECK(browser.evaluate(child_shows) == true);
    browser.click(".tree details details > summary");
    CHECK(browser.evaluate(child_shows) == false);
    CAPTURE(browser.complaints);
    CHECK(browser.complaints.empty());
}

TEST_CASE("the page of a million rows stays small, with long names and a bushy tree") {
    constexpr std::uint32_t rows = 1'000'000;
    constexpr std::uint32_t count = 50'000;
    SparseMatrix<> patterns;
    std::vector<Hierarchy::Node> parents;
    for (std::uint32_t pattern = 0; pattern < count; ++pattern) {
        patterns.add_row({pattern % 40, 40 + pattern / 40 % 40, 80 + pattern / 1600}, rows / count);
    }
    for (std::uint32_t node = 0; node + 2 < 2 * count; ++node) {
        parents.push_back(count + node / 2);
    }
    std::vector<Label> labels(rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
        labels[row] = row % count;
    }
    const DecompositionModel model{{patterns, labels, Hierarchy(count, parents), {}},
                                   std::vector<std::string>(patterns.columns(), std::string(1000, '<'))};
    const std::string page = decomposition_report(model, reconstruct(model));
    CHECK(page.size() < 3'000'000);
    CHECK_THAT(page, test::contains("The 200 largest of 50,000"));
}

TEST_CASE("matrices with nothing in them have pages too") {
    for (const SparseMatrix<>& matrix :
         {SparseMatrix<>(), SparseMatrix<>(5), SparseMatrix<>{{}, {}}, SparseMatrix<>{{3}}}) {
        const std::string page = decomposition_report({decompose_with(matrix, {.radius = 1})}, matrix);
        CHECK_THAT(page, test::contains("<dt>Rows</dt><dd>" + std::to_string(matrix.rows()) + "</dd>"));
        CHECK_THAT(page, !test::contains("\"nan") && !test::contains("-nan") && !test::contains("\"inf"));
    }
}

TEST_CASE("the items that set a pattern apart come first, and those that most have are pale") {
    const Dataset data{.matrix = {{0, 1}, {0, 2}, {0, 3}}, .items = {"all", "b", "c", "d"}};
    CHECK_THAT(decomposition_report(train(data, {.radius = 0}), data.matrix),
               test::contains("<td><bdi>c</bdi> <span class=common><bdi>all</bdi>"));
}

TEST_CASE("base64 gives the examples of RFC 4648") {
    CHECK(detail::base64("f") + detail::base64("fo") + detail::base64("foobar") == "Zg==Zm8=Zm9vYmFy");
}

TEST_CASE("a share is shown as all or nothing only when it is") {
    CHECK((detail::percent(0) == "0.0%" && detail::percent(1) == "100.0%" && detail::percent(0.00828) == "0.8%"));
    CHECK((detail::percent(1 - 4.0 / 8124) == "99.95%" && detail::percent(2e-7) == "0.00002%"));
}

TEST_CASE("the chart of distances counts every row by its weight") {
    SparseMatrix<> matrix{{0, 1, 2, 3}, {0, 1, 2}, {0, 1, 4}};
    matrix.set_weights({5, 2, 1});
    const DecompositionModel model{decompose_with(matrix, {.max_patterns = 1})};
    std::vector<double> bars;
    for (const detail::ChartPoint& point : detail::distance_chart(model, matrix, 1).points) {
        bars.push_back(point.y);
    }
    CHECK(bars == std::vector<double>{5, 2, 0, 1});
}

TEST_CASE("a sweep's range is exact in decimals, and a senseless one is refused") {
    CHECK(sweep_range(0.1, 0.7, 0.2) == std::vector{0.1, 0.3, 0.5, 0.7});
    CHECK(sweep_range(2, 7, 2) == std::vector{2.0, 4.0, 6.0});
    CHECK_THROWS_AS(sweep_range(2, 1, 1), ArgumentError);
    CHECK_THROWS_AS(sweep_range(0, 1, 0), ArgumentError);
    CHECK_THROWS_AS(sweep_range(0, 1, 1e-300), ArgumentError);
    CHECK_THROWS_AS(sweep_report({"Radius", {1, 2}}, {{"Short", {1}}}), ArgumentError);
}

}  // namespace catmotif
