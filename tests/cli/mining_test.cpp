#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/data.hpp"

namespace catmotif::test {
namespace {

const std::string shop_baskets = "bread,milk\nbread,milk,jam\nbread\nmilk,bread,tea\n";

std::string basket_of(int items) {
    std::string line;
    for (int item = 0; item < items; ++item) {
        line += std::to_string(item) + ' ';
    }
    return line + '\n';
}

nlohmann::json mining_summary(std::vector<std::string> arguments, const std::string& input = {}) {
    arguments.emplace_back("--json");
    const Outcome outcome = run_command(arguments, input);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return nlohmann::json::parse(outcome.out);
}

}  // namespace

TEST_CASE("itemsets and rules write their results") {
    const std::string algorithm = GENERATE("eclat", "apriori");
    CHECK(
        run_command({"itemsets", "-", "--support", "75%", "--algorithm", algorithm, "--out", "-"}, shop_baskets).out ==
        "items,count,support\n\"{bread}\",4,1\n\"{milk}\",3,0.75\n\"{bread,milk}\",3,0.75\n");
    CHECK(run_command({"rules", "-", "--min-count", "2", "--confidence", "75%", "--algorithm", algorithm, "--out", "-"},
                      shop_baskets)
              .out ==
          "body,head,count,support,confidence,lift\n\"{bread}\",\"{milk}\",3,0.75,0.75,1\n\"{milk}\",\"{bread}\",3,0."
          "75,1,1\n");
}

TEST_CASE("Without --out, mining shows the count and the top twenty") {
    CHECK_THAT(run_command({"itemsets", "-", "--min-count", "9"}, shop_baskets).out, contains("A lower --min-count"));
    const nlohmann::json closed = mining_summary({"itemsets", "-", "--support", "0.5", "--closed"}, shop_baskets);
    CHECK(closed["rows"] == 4);
    CHECK(closed["min_count"] == 2);
    CHECK(closed["itemsets"] == 2);
    CHECK(closed["estimated"] == false);
    CHECK(closed["top"][1]["items"] == nlohmann::json{"bread", "milk"});
    CHECK(mining_summary({"rules", "-", "--min-count", "5"}, shop_baskets)["rules"] == 0);

    const Outcome many = run_command({"itemsets", "-", "--min-count", "1"}, basket_of(45));
    CHECK_THAT(many.out, contains("35,184,372,088,831 frequent itemsets"));
    CHECK(std::count(many.out.begin(), many.out.end(), '{') == 20);
}

TEST_CASE("Public baskets have as many itemsets as Borgelt's miners count") {
    CATMOTIF_NEED_DATA();
    const auto count = [](const char* file, const char* min_count) {
        return mining_summary({"itemsets", data_file(file), "--min-count", min_count})["itemsets"];
    };
    CHECK(count("baskets/retail.dat", "5") == 1'506'775);
    CHECK(count("baskets/T10I4D100K.dat", "10") == 411'365);
    CHECK(count("baskets/mushroom.dat", "80") == 91'667'397);
    CHECK(count("baskets/chess.dat", "1000") == 29'442'848);
    CHECK(count("baskets/connect.dat", "30000") == 188'117'389);
    CHECK(count("baskets/BMS-WebView-1.dat", "34") == 4'849'465);
    CHECK(count("quest/H100K.dat", "100") == 1'829'886);
    CHECK(count("quest/M1M.dat.gz", "2000") == 500'188);
}

TEST_CASE("A runaway is refused before anything is written") {
    const Outcome outcome = run_command({GENERATE("itemsets", "rules"), "-", "--min-count", "1", "--algorithm",
                                         GENERATE("eclat", "apriori"), "--out", "-"},
                                        basket_of(45));
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, contains("--closed, --maximal, --max-length N or a higher --support"));
}

TEST_CASE("The limits on the number of results are named") {
    CHECK_THAT(run_command({"itemsets", "-", "--min-count", "1", "--max-results", "6", "--out", "-"}, basket_of(3)).err,
               contains("raise --max-results"));
    const Outcome overflow = run_command({"itemsets", "-", "--min-count", "1"}, basket_of(70));
    CHECK(overflow.status == 1);
    CHECK_THAT(overflow.err, contains("64 bits"));
}

TEST_CASE("A bad threshold is a usage error that shows how to write one") {
    using Words = std::vector<std::string>;
    Words arguments = GENERATE(Words{}, Words{"--support", "0"}, Words{"--support", "2"}, Words{"--support", "101%"});
    arguments.insert(arguments.begin(), {"itemsets", "no such file"});
    const Outcome outcome = run_command(arguments);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, contains("--support 2%") && contains("--min-count 20"));
}

TEST_CASE("A summary gives estimates, and --verify the truth") {
    const TempFolder folder;
    const std::string rows = folder.write("rows.dat", "a b c\na b c\na b c\na b\n");
    const std::string model = folder / "rows.model";
    REQUIRE(run_command({"decompose", rows, "--radius", "1", "--save", model}).status == 0);
    const nlohmann::json estimate = mining_summary({"itemsets", rows, "--min-count", "4", "--summary", model});
    CHECK(estimate["itemsets"] == 7);
    CHECK(estimate["estimated"] == true);
    const nlohmann::json verified =
        mining_summary({"itemsets", rows, "--min-count", "4", "--summary", model, "--verify"});
    CHECK(verified["itemsets"] == 3);
    CHECK(verified["estimated"] == false);

    // Items match by name, and one that the rows lack is in no true result.
    CHECK(run_command({"itemsets", "-", "--min-count", "4", "--summary", model, "--verify", "--out", "-"},
                      "0 c\n0 c\nc\nc\n")
              .out == "items,count,support\n\"{c}\",4,1\n");
    CHECK(run_command({"itemsets", rows, "--min-count", "4", "--verify"}).status == 2);
}

TEST_CASE("generate quest writes as many baskets as asked, by its seed") {
    const std::string baskets = run_command({"generate", "quest", "--rows", "9000", "--patterns", "20"}).out;
    CHECK(mining_summary({"itemsets", "-", "--support", "10%"}, baskets)["rows"] == 9000);
    CHECK(run_command({"generate", "quest", "--rows", "9000", "--patterns", "20", "--seed", "5"}).out != baskets);
    CHECK(run_command({"generate", "quest", "--items", "0"}).status == 2);
}

}  // namespace catmotif::test
