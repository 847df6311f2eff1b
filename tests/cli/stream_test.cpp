#include <algorithm>
#include <csignal>
#include <cstddef>
#include <string>
#include <vector>

#include "cli/printed.hpp"
#include "support/data.hpp"

namespace catmotif {
namespace {

using test::contains;
using test::printed_by;
using test::summary_from;

const std::string fruit_table = "colour,shape\nred,round\nyellow,long\nred,round\nred,\nyellow,long\n";

std::string planted_table(const std::string& rows, const std::string& clusters) {
    return printed_by({"generate", "categorical", "--rows", rows, "--clusters", clusters, "--with-class"});
}

/// Where the line after so many starts.
std::size_t after_lines(const std::string& text, std::size_t lines) {
    std::size_t at = 0;
    for (; lines != 0; --lines) {
        at = text.find('\n', at) + 1;
    }
    return at;
}

/// A script that runs in `folder`, with the command in $run, and `await TEST`, which gives up after 20 s.
test::Outcome run_stream_script(const test::TempFolder& folder, const std::string& script) {
    return test::run_shell("cd " + test::shell_word(folder.path()) + "\nrun=" + test::shell_word(test::command_line()) +
                           "\nawait() { for i in $(seq 2000); do \"$@\" && return; sleep 0.01; done; return 1; }\n" +
                           script);
}

TEST_CASE("stream writes labels, histograms, a page and a summary") {
    const test::TempFolder folder;
    const auto summary = summary_from({"stream", "-", "--threshold", "1", "--labels", folder / "labels.jsonl",
                                       "--clusters", folder / "clusters.csv", "--report", folder / "page.html"},
                                      fruit_table);
    CHECK((summary["rows"] == 5 && summary["attributes"] == 2 && summary["clusters"] == 2 && summary["entries"] == 4));
    CHECK(!summary.contains("error"));
    CHECK_THAT(folder.read("labels.jsonl"), contains("{\"row\":4,\"cluster\":0}\n{\"row\":5,\"cluster\":1}\n"));
    CHECK(folder.read("clusters.csv") ==
          "cluster,rows,attribute,value,count,max_count\n"
          "0,3,colour,red,3,3\n0,3,shape,round,2,2\n1,2,colour,yellow,2,2\n1,2,shape,long,2,2\n");
    CHECK_THAT(folder.read("page.html"), contains("colour=yellow"));
    CHECK(printed_by({"stream", "-", "--threshold", "1", "--id", "name", "--ignore", "kind", "--labels", "-"},
                     test::animals) == "row,cluster\nrex,0\ntom,0\npip,1\n");
}

TEST_CASE("with no threshold, stream says which it chose and brings planted clusters back") {
    const test::Outcome outcome =
        test::run_command({"stream", "-", "--class", "class", "--json"}, planted_table("5000", "12"));
    CHECK_THAT(outcome.err, contains("chose --threshold"));
    const auto summary = nlohmann::json::parse(outcome.out);
    CHECK(summary["clusters"] == 12);
    CHECK(summary["error"] == 0.0);
}

TEST_CASE("the chosen threshold does not leave so many rows alone that a long stream runs away") {
    CATMOTIF_NEED_DATA();
    const std::string log = test::shell_word(test::data_file("tables/kddcup99-10-percent.csv.gz").string());
    const test::Outcome outcome = test::run_shell("gzip -dc " + log + " | head -n 4000 | " +
                                                  test::command_line({"stream", "-", "--class", "42", "--json"}));
    CHECK(nlohmann::json::parse(outcome.out)["clusters"] < 100);
}

TEST_CASE("saving and resuming gives the labels and the model of one unbroken run") {
    const test::TempFolder folder;
    const std::string all = planted_table("3000", "40");
    const std::size_t cut = after_lines(all, 1235);
    for (const std::string similarity : {"support", "rare-value"}) {
        const auto start = [&](const std::string& model, const std::string& rows) {
            return printed_by({"stream", "-", "--class", "class", "--threshold", "14", "--epsilon", "5%",
                               "--similarity", similarity, "--labels", "-", "--save", folder / model},
                              rows);
        };
        const std::string first = start("parts", all.substr(0, cut));
        const std::string rest =
            printed_by({"stream", "-", "--resume", folder / "parts", "--save", folder / "parts", "--labels", "-"},
                       all.substr(0, after_lines(all, 1)) + all.substr(cut));
        CHECK((first + rest.substr(after_lines(rest, 1)) == start("whole", all)));
        CHECK((folder.read("parts") == folder.read("whole")));
    }
}

TEST_CASE("resuming matches columns by name, and refuses other columns and parameters") {
    const test::TempFolder folder;
    const std::string model = folder / "model";
    printed_by({"stream", "-", "--threshold", "1", "--save", model}, fruit_table);
    CHECK(printed_by({"stream", "-", "--resume", model, "--labels", "-"}, "shape,colour\nlong,yellow\n") ==
          "row,cluster\n6,1\n");
    CHECK_THAT(test::run_command({"stream", "-", "--resume", model}, "colour,shape,size\nred,round,big\n").err,
               contains("--ignore"));
    const test::Outcome other = test::run_command({"stream", "-", "--resume", model, "--threshold", "2"}, fruit_table);
    CHECK(other.status == 2);
    CHECK_THAT(other.err, contains("whose --threshold is 1"));
    const test::Outcome cut =
        test::run_command({"stream", "-", "--resume", folder.write("cut", folder.read("model").substr(0, 60))});
    CHECK(cut.status == 1);
    CHECK_THAT(cut.err, contains("cut short"));
}

TEST_CASE("a malformed row is named by its line, after the rows before it are saved") {
    const test::TempFolder folder;
    const std::string all = planted_table("1500", "3");
    for (const std::size_t rows : {std::size_t{40}, std::size_t{1500}}) {
        const test::Outcome outcome =
            test::run_command({"stream", "-", "--class", "class", "--save", folder / "model"},
                              all.substr(0, after_lines(all, rows + 1)) + "1,2\n" + all.substr(after_lines(all, 1)));
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, contains("standard input:" + std::to_string(rows + 2) + ":"));
        CHECK(summary_from({"stream", "-", "--resume", folder / "model"}, all)["rows"] == rows + 1500);
    }
}

TEST_CASE("a slow pipe is answered row by row, and an interrupt saves the model") {
    const test::TempFolder folder;
    const test::Outcome outcome = run_stream_script(folder, R"(mkfifo rows
        eval "exec $run stream - --no-header --threshold 1 --labels - --save model" <rows >labels &
        exec 3>rows
        echo red,round >&3; await grep -q '^1,0' labels || echo 'no first answer'
        echo yellow,long >&3; await grep -q '^2,1' labels || echo 'no second answer'
        kill $!; wait $!)");
    CHECK(outcome.out.empty());
    CHECK(outcome.status == 128 + SIGTERM);
    CHECK_THAT(outcome.err, contains("interrupted; saved 2 rows"));
    CHECK(printed_by({"stream", "-", "--resume", folder / "model", "--labels", "-"}, "yellow,long\n") ==
          "row,cluster\n3,1\n");
}

TEST_CASE("a checkpointing run that is killed leaves a whole model") {
    for (const std::string delay : {"0", "0.013", "0.05"}) {
        const test::TempFolder folder;
        run_stream_script(folder, R"(yes red,round |
            eval "exec $run stream - --no-header --threshold 1 --save model --checkpoint-every 70" &
            await test -e model; sleep )" +
                                      delay + "; kill -9 $!; wait");
        const std::size_t rows = summary_from({"stream", "-", "--resume", folder / "model"}, "red,long\n")["rows"];
        CHECK((rows > 70 && rows % 70 == 1));
    }
}

TEST_CASE("stream warns when most rows start a cluster, and refuses bad usage") {
    const std::string rows = planted_table("50", "0");
    CHECK_THAT(test::run_command({"stream", "-", "--threshold", "20"}, rows).err, contains("lower --threshold"));
    for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
             {"stream", "-", "--threshold", "-1"},
             {"stream", "-", "--epsilon", "2"},
             {"stream", "-", "--similarity", "cosine"},
             {"stream", "-", "--checkpoint-every", "5"},
             {"stream", "-", "--weight", "class"},
             {"outliers", "-", "--semantic"},
         }) {
        CAPTURE(arguments);
        CHECK(test::run_command(arguments, rows).status == 2);
    }
}

TEST_CASE("outliers scores a file and a pipe alike, against the final clusters") {
    const test::TempFolder folder;
    std::string rows = "id,a,b,c,d,kind\nodd,x,q,q,q,x\nflipped,x,x,x,x,y\n";
    for (int i = 0; i < 7; ++i) {
        rows += "x" + std::to_string(i) + ",x,x,x,x,x\ny" + std::to_string(i) + ",y,y,y,y,y\n";
    }
    const auto scores = [&](const std::string& input, const std::string& flag) {
        return printed_by({"outliers", input, "--id", "id", "--class", "kind", "--threshold", "2", "--out", "-", flag},
                          rows);
    };
    const std::string file = folder.write("rows.csv", rows);
    CHECK_THAT(scores(file, "--quiet"), contains("row,score,cluster\nodd,0.75,0\nflipped,0,1\nx0,0,1\ny0,0,2\n"));
    CHECK(scores(file, "--quiet") == scores("-", "--quiet"));
    // Its class is 1/8 of its cluster and half of all rows, and 1/8 of its class is like it: 1 / (1 + 1/32).
    CHECK_THAT(scores(file, "--semantic"), contains("flipped,0.9696"));
    CHECK(scores(file, "--semantic") == scores("-", "--semantic"));
}

TEST_CASE("each run of a stream's sweep equals a single run") {
    const std::string rows = planted_table("600", "5");
    const auto runs = summary_from(
        {"sweep", "stream", "-", "--class", "class", "--from", "2", "--to", "16", "--step", "7"}, rows)["runs"];
    REQUIRE(runs.size() == 3);
    for (const auto& run : runs) {
        const auto single =
            summary_from({"stream", "-", "--class", "class", "--threshold", run["threshold"].dump()}, rows);
        for (const char* key : {"rows", "clusters", "entries", "error"}) {
            CHECK(run[key] == single[key]);
        }
    }
}

TEST_CASE("generate categorical follows its seed, and writes the true labels") {
    const test::TempFolder folder;
    const auto made = [&](const std::string& seed) {
        return printed_by({"generate", "categorical", "--rows", "200", "--clusters", "3", "--noise", "0", "--seed",
                           seed, "--labels", folder / "truth.csv"});
    };
    const std::string other = made("2");
    const std::string rows = made("1");
    CHECK((rows == made("1") && rows != other));
    CHECK(summary_from({"stream", "-", "--threshold", "20"}, rows)["clusters"] == 3);
    CHECK(std::ranges::count(folder.read("truth.csv"), '\n') == 201);
}

}  // namespace
}  // namespace catmotif
