#include <cstdlib>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"

namespace catmotif::test {
namespace {

/// Sanitizers and emulators reserve more address space than a cap on memory allows.
bool starts_under_memory_cap() { return run_shell("ulimit -v 262144; " + command_line({"--version"})).status == 0; }

}  // namespace

TEST_CASE("the note and the warnings go to standard error, and --quiet drops only the note") {
    const std::string text = "tea;jam\nTea\njam\n";
    const Outcome usual = run_command({"decompose", "-", "--radius", "1", "--json"}, text);
    CHECK(nlohmann::json::parse(usual.out)["rows"] == 3);
    CHECK_THAT(usual.err,
               contains("note: read standard input as baskets: semicolon-separated, no header; 3 rows, 3 columns"));
    const Outcome quiet = run_command({"decompose", "-", "--radius", "1", "--quiet"}, text);
    CHECK(quiet.err.starts_with("warning: "));
    CHECK_THAT(quiet.err, contains("--ignore-case") && !contains("note: "));
}

TEST_CASE("every reading option reaches the reader") {
    const std::string text = "day:till:n:kind:items:note\n1:a:2:x:Tea+NA:z\n1:b:1:y:jam:z\n1:a:2:x:JAM:z\n";
    const Outcome run = run_shell(
        "gzip | " +
            command_line({"itemsets", "-",           "--min-count", "2",        "--out",        "-",        "--layout",
                          "pairs",    "--separator", ":",           "--header", "--id",         "day,2",    "--item",
                          "items",    "--split",     "+",           "--class",  "kind",         "--weight", "n",
                          "--ignore", "note",        "--missing",   "?,NA",     "--ignore-case"}),
        text);
    CHECK(run.status == 0);
    CHECK_THAT(run.out, contains("\"{jam}\",3,") && contains("\"{tea}\",2,") && !contains("na"));
}

TEST_CASE("bad data ends with status 1, bad usage with 2, and neither harms an earlier result") {
    const TempFolder folder;
    const std::string labels = folder.write("labels.csv", "earlier");
    const auto check = [&](const std::string& input, const std::vector<std::string>& more, int status,
                           const std::string& message) {
        for (std::vector<std::string> line :
             {std::vector<std::string>{"decompose", "--radius", "1"}, {"stream", "--threshold", "1"}}) {
            line.insert(line.end(), {input, "--labels", labels});
            line.insert(line.end(), more.begin(), more.end());
            CAPTURE(line);
            const Outcome run = run_command(line);
            CHECK(run.status == status);
            CHECK(run.out.empty());
            CHECK_THAT(run.err, contains("error: ") && contains(message));
            CHECK(folder.read("labels.csv") == "earlier");
        }
    };
    const std::string good = folder.write("good.csv", "a,b\n1,2\n");
    check(folder / "none.csv", {}, 1, "none.csv: cannot read it");
    check(folder.path(), {}, 1, "name a file, not a folder");
    check(folder.write("empty.csv", ""), {}, 1, "empty.csv: it is empty");
    check(folder.write("cut.gz", "\x1f\x8b\x08"), {}, 1, "cut.gz: the gzip data is cut short");
    check(folder.write("book.xlsx", "PK\3\4"), {}, 1, "book.xlsx: this is binary data");
    check(folder.write("quote.csv", "a,b\n1,2\n1,\"2\n"), {}, 1, "quote.csv:3: a quote opens here");
    check(folder.write("short.csv", "a,b\n1,2\n1\n"), {"--layout", "table"}, 1, "short.csv:3: this line has 1 cell");
    check(good, {"--class", "kind"}, 2, "good.csv: there is no column \"kind\"");
    check(good, {"--separator", "ab"}, 2, "--separator takes one character");
    check(good, {"--threads", "-1"}, 2, "--threads takes");
    check(good, {"--no-such-option"}, 2, "--help");
    check(good, {"--save", folder / "a.model.gz"}, 2, "--save does not compress");
    check(labels, {}, 2, "is an input, and --labels would overwrite it");
    check(good, {"--save", folder / "./labels.csv"}, 2, "give each a file of its own");
}

TEST_CASE("a full disk ends with a message, and leaves earlier files whole") {
    const TempFolder folder;
    const std::string labels = folder.write("labels.csv", "earlier");
    const std::string patterns = folder.write("patterns.csv", "earlier");
    const Outcome run =
        run_shell("ulimit -f 8; yes 1 2 | head -n 20000 | " +
                  command_line({"decompose", "-", "--radius", "0", "--patterns", patterns, "--labels", labels}));
    CHECK(run.status == 1);
    CHECK_THAT(run.err, contains("labels.csv: cannot write it") && contains("free some space"));
    CHECK(folder.read("labels.csv") + folder.read("patterns.csv") == "earlierearlier");
    CHECK(folder.entries() == 2);
}

TEST_CASE("under a cap on memory, a huge claim is refused and a huge input ends with a message") {
    if (command_line() != shell_word(CATMOTIF_COMMAND) || !starts_under_memory_cap()) {
        CATMOTIF_SKIP("an emulator or a sanitizer would use up the cap on memory");
    }
    const std::string capped =
        "(ulimit -v 262144; " + command_line({"decompose", "-", "--radius", "1", "--threads", "2"}) + ")";
    const Outcome claim = run_shell(capped, "%%MatrixMarket matrix coordinate pattern general\n1000000000000 1 1\n");
    CHECK(claim.status == 1);
    CHECK_THAT(claim.err, contains("standard input:2: this claims more than the limit"));
    const Outcome line = run_shell("yes | tr -d '\\n' | " + capped);
    CHECK(line.status == 1);
    CHECK_THAT(line.err, contains("standard input:1: this line is longer than the limit"));
    const Outcome endless = run_shell("yes 1 2 3 4 5 6 7 8 9 | " + capped);
    CHECK(endless.status == 1);
    CHECK_THAT(endless.err, contains("error: out of memory"));
}

TEST_CASE("a closed pipe ends quietly") {
    const Outcome run = run_shell("yes 1 2 | head -n 200000 | { " +
                                  command_line({"decompose", "-", "--radius", "0", "--labels", "-", "--quiet"}) +
                                  "; echo status $? >&2; } | head -n 1");
    CHECK(run.out == "row,cluster\n");
    CHECK(run.err == "status 0\n");
}

TEST_CASE("users' text stays text in results, summaries and messages") {
    const std::string text = "id,item\n=1+1,@a\n=1+1,\"a,b\"\nK\xf6ln,{x}\nK\xf6ln,\x1b[2J\n";
    const auto run = [&](std::vector<std::string> line) {
        line.insert(line.end(), {"-", "--id", "id", "--item", "item"});
        return run_command(line, text);
    };
    CHECK_THAT(run({"decompose", "--radius", "0", "--labels", "-"}).out, contains("\n'=1+1,"));
    CHECK_THAT(run({"decompose", "--radius", "0", "--patterns", "-"}).out,
               contains("\"{@a,a\\,b}\"") && contains("\\{x\\}"));
    CHECK_THAT(run({"itemsets", "--min-count", "1"}).out, contains("\\x1b[2J") && !contains("\x1b"));
    CHECK_THAT(run({"decompose", "--radius", "0", "--class", "\x1b[2J"}).err,
               contains("\\x1b[2J") && !contains("\x1b"));
    CHECK(nlohmann::json::accept(run_command({"itemsets", "-", "--min-count", "1", "--json"}, "K\xf6ln\n").out));
}

}  // namespace catmotif::test
