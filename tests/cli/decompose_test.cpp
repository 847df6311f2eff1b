#include <algorithm>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "cli/printed.hpp"

namespace catmotif::test {

TEST_CASE("decompose prints its summary and writes its files") {
    const TempFolder folder;
    const auto summary = summary_from({"decompose", "-", "--radius", "1", "--labels", folder / "l.csv", "--patterns",
                                       folder / "p.jsonl", "--report", folder / "r.html"},
                                      breakfasts);
    const nlohmann::json expected{{"rows", 5},     {"columns", 5},      {"ones", 11}, {"radius", 1},
                                  {"patterns", 2}, {"pattern_ones", 4}, {"errors", 1}};
    for (const auto& entry : expected.items()) {
        CHECK(summary.at(entry.key()) == entry.value());
    }
    CHECK((summary.at("read_seconds") >= 0 && summary.at("compute_seconds") >= 0));
    CHECK(folder.read("l.csv") == "row,cluster\n1,0\n2,1\n3,0\n4,0\n5,1\n");
    CHECK_THAT(folder.read("p.jsonl"), contains(R"({"cluster":0,"rows":3,"items":["bread","butter"]})"));
    CHECK_THAT(folder.read("r.html"), contains("<bdi>butter</bdi>"));
    CHECK_THAT(printed_by({"decompose", "-", "--radius", "1"}, breakfasts),
               contains("2 patterns for 5 rows") && contains("bread, butter"));
    CHECK(printed_by({"decompose", "-", "--radius", "0", "--id", "name", "--labels", "-"}, animals) ==
          "row,cluster\nrex,0\ntom,0\npip,1\n");
}

TEST_CASE("decompose takes each policy, a budget and a depth, and chooses a radius aloud") {
    for (const char* name : {"center", "separator", "graph-growing", "neighborhood", "row"}) {
        CHECK(summary_from(
                  {"decompose", "-", "--init", name, "--objective", "continuous", "--no-refine", "--radius", "0"},
                  breakfasts)["patterns"] == 3);
    }
    CHECK(summary_from({"decompose", "-", "--distance", "jaccard", "--radius", "40%"}, breakfasts)["patterns"] == 2);
    CHECK(summary_from({"decompose", "-", "--max-patterns", "2"}, breakfasts)["radius"] == 1);
    CHECK(summary_from({"decompose", "-", "--radius", "0", "--depth", "0"}, breakfasts)["patterns"] == 1);
}

TEST_CASE("the options that decompose says it chose give the same result") {
    const std::string rows = printed_by({"generate", "patterns", "--rows", "400", "--shape", "gaussian"});
    const Outcome chosen = run_command({"decompose", "-", "--json"}, rows);
    const auto summary = nlohmann::json::parse(chosen.out);
    const std::string radius = summary.at("radius").dump();
    const std::string cost = summary.at("pattern_cost").dump();
    CHECK(cost != "0");
    CHECK_THAT(chosen.err, contains("chose --radius " + radius + " --pattern-cost " + cost + ": "));
    CHECK(printed_by({"decompose", "-", "--radius", radius, "--pattern-cost", cost, "--labels", "-"}, rows) ==
          printed_by({"decompose", "-", "--labels", "-"}, rows));
    CHECK(summary_from({"decompose", "-", "--pattern-cost", "0"}, rows)["pattern_cost"] == 0);
}

TEST_CASE("a pattern cost trades errors for patterns") {
    const std::string rows = "a x\nb y\na x\nb y\na x\n";
    const auto usual = summary_from({"decompose", "-", "--radius", "4"}, rows);
    const auto fewest = summary_from({"decompose", "-", "--radius", "4", "--fewest-patterns"}, rows);
    CHECK((usual["patterns"] == 2 && usual["errors"] == 0));
    CHECK((fewest["patterns"] == 1 && fewest["errors"] == 8));
    CHECK(summary_from({"decompose", "-", "--radius", "4", "--pattern-cost", "9"}, rows)["patterns"] == 1);
}

TEST_CASE("planted patterns come back through the command, with a budget and without") {
    const TempFolder folder;
    const std::string rows = printed_by({"generate", "patterns", "--rows", "2000", "--labels", folder / "truth.csv"});
    for (const std::string& found : {printed_by({"decompose", "-", "--max-patterns", "4", "--labels", "-"}, rows),
                                     printed_by({"decompose", "-", "--labels", "-"}, rows)}) {
        std::istringstream labels(found);
        std::istringstream truth(folder.read("truth.csv"));
        std::set<std::pair<std::string, std::string>> pairs;
        std::set<std::string> clusters;
        for (std::string label, group; labels >> label && truth >> group;) {
            clusters.insert(label.substr(label.find(',')));
            pairs.emplace(label.substr(label.find(',')), group.substr(group.find(',')));
        }
        // The header, and one cluster for each group.
        CHECK((pairs.size() == 5 && clusters.size() == 5));
    }
}

TEST_CASE("bad data is refused with its cause and its line, and harms no file") {
    const TempFolder folder;
    const std::string labels = folder.write("labels.csv", "earlier");
    const std::string header = "%%MatrixMarket matrix coordinate pattern general\n";
    const std::vector<std::pair<std::string, std::string>> cases{{"", "empty"},
                                                                 {"a,b\nc,\"d\n", "bad.txt:2: "},
                                                                 {header + "2 2 2\n1 1\n2 x\n", "bad.txt:4: "},
                                                                 {header + "2 2 1\n3 1\n", "bad.txt:3: "},
                                                                 {header + "2 99999999999 1\n1 1\n", "bad.txt:2: "}};
    for (const auto& [text, cause] : cases) {
        CAPTURE(text);
        const Outcome outcome = run_command({"decompose", folder.write("bad.txt", text), "--labels", labels});
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, contains("bad.txt") && contains(cause));
    }
    CHECK(folder.read("labels.csv") == "earlier");
}

TEST_CASE("zero rows, one row, empty rows and equal rows all go through every output") {
    const TempFolder folder;
    const std::string header = "%%MatrixMarket matrix coordinate pattern general\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {header + "0 3 0\n", ""}, {"a b\n", "a b\n"}, {header + "2 3 0\n", "\n\n"}, {"a b\na b\n", "a b\na b\n"}};
    for (const auto& [text, baskets] : cases) {
        CAPTURE(text);
        const auto summary = summary_from({"decompose", "-", "--labels", folder / "l", "--patterns", folder / "p",
                                           "--report", folder / "r", "--lossless", "--save", folder / "m"},
                                          text);
        CHECK(summary["patterns"] == (baskets.empty() ? 0 : 1));
        CHECK(printed_by({"reconstruct", folder / "m"}) == baskets);
    }
}

TEST_CASE("bad usage of decompose is refused before the input is read, and harms no file") {
    const TempFolder folder;
    const std::string labels = folder.write("labels.csv", "earlier");
    const std::vector<std::vector<std::string>> cases{{"--radius", "-1"},
                                                      {"--radius", "1.5"},
                                                      {"--radius", "2", "--distance", "jaccard"},
                                                      {"--radius", "1", "--max-patterns", "2"},
                                                      {"--max-patterns", "0"},
                                                      {"--init", "best"},
                                                      {"--lossless"},
                                                      {"--pattern-cost", "-1"},
                                                      {"--fewest-patterns", "--no-refine"},
                                                      {"--fewest-patterns", "--pattern-cost", "3"}};
    for (std::vector<std::string> arguments : cases) {
        CAPTURE(arguments);
        arguments.insert(arguments.begin(), {"decompose", folder / "missing.dat", "--labels", labels});
        CHECK(run_command(arguments).status == 2);
    }
    CHECK(run_command({"decompose", folder / "missing.dat", "--labels", labels}).status == 1);
    CHECK(folder.read("labels.csv") == "earlier");
}

TEST_CASE("the help of each command has examples") {
    for (std::vector<std::string> words : std::vector<std::vector<std::string>>{
             {"decompose"}, {"assign"}, {"reconstruct"}, {"sweep", "decompose"}, {"generate", "patterns"}}) {
        words.emplace_back("--help");
        CHECK_THAT(printed_by(words), contains("Examples:\n  catmotif " + words[0]));
    }
}

TEST_CASE("a sweep of radii reads a pipe once, and equals single runs") {
    const TempFolder folder;
    const std::string rows = printed_by({"generate", "patterns", "--rows", "300"});
    const auto runs = summary_from({"sweep", "decompose", "-", "--from", "4", "--to", "13", "--step", "4", "--out",
                                    folder / "s.csv", "--report", folder / "s.html"},
                                   rows)["runs"];
    REQUIRE(runs.size() == 3);
    for (const auto& run : runs) {
        const auto single = summary_from({"decompose", "-", "--radius", run["radius"].dump()}, rows);
        CHECK((run["patterns"] == single["patterns"] && run["errors"] == single["errors"]));
    }
    CHECK_THAT(folder.read("s.csv"), contains("radius,patterns,pattern_ones,errors,stored_size\n4,"));
    CHECK_THAT(folder.read("s.html"), contains("<polyline"));
    CHECK(summary_from({"sweep", "decompose", "-"}, rows)["runs"].size() >= 5);
    CHECK(run_command({"sweep", "decompose", "-", "--from", "3", "--to", "1"}, rows).status == 2);
    const auto shares = summary_from(
        {"sweep", "decompose", "-", "--distance", "jaccard", "--from", "25%", "--to", "50%", "--step", "25%"},
        rows)["runs"];
    CHECK((shares.size() == 2 && shares[0]["radius"] == 0.25));
}

TEST_CASE("generate patterns writes rows and their true groups, by the seed") {
    const TempFolder folder;
    const std::string rows = printed_by({"generate", "patterns", "--rows", "50", "--shape", "gaussian", "--per-row",
                                         "2", "--labels", folder / "t.csv"});
    CHECK(std::ranges::count(rows, '\n') == 50);
    CHECK(std::ranges::count(folder.read("t.csv"), '\n') == 51);
    CHECK(rows == printed_by({"generate", "patterns", "--rows", "50", "--shape", "gaussian", "--per-row", "2"}));
    CHECK(rows !=
          printed_by({"generate", "patterns", "--rows", "50", "--shape", "gaussian", "--per-row", "2", "--seed", "2"}));
    CHECK(run_command({"generate", "patterns", "--spread", "3"}).status == 2);
}

}  // namespace catmotif::test
