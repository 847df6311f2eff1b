#include "support/command.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/data.hpp"

using namespace catmotif::test;

namespace {

/// Runs commands in a folder of their own.
class Jobs : public TempFolder {
public:
    static std::string launcher(int ranks) { return "\"${CATMOTIF_MPIEXEC:-mpiexec}\" -n " + std::to_string(ranks); }

    Outcome shell(const std::string& script) const { return run_shell("cd " + shell_word(path()) + "\n" + script); }

    /// On so many ranks; or with `catmotif`, for 0.
    Outcome attempt(int ranks, const std::string& arguments) const {
        return shell((ranks == 0 ? command_line() : launcher(ranks) + ' ' + shell_word(CATMOTIF_MPI_COMMAND)) + ' ' +
                     arguments);
    }

    std::string run(int ranks, const std::string& arguments) const {
        const Outcome outcome = attempt(ranks, arguments);
        INFO(ranks << " ranks: " << arguments << '\n' << outcome.err);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    }

    double field(int ranks, const std::string& arguments, const std::string& name) const {
        const std::string json = run(ranks, arguments + " --threads 1 --json");
        const std::size_t at = json.find('"' + name + "\":");
        REQUIRE(at != std::string::npos);
        return std::stod(json.substr(at + name.size() + 3));
    }
};

std::size_t occurrences(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

/// Rows with an id, a class, and two attributes that follow from the class.
std::string kinds_table(int first, int end) {
    std::string text = "name,kind,a,b\n";
    for (int row = first; row < end; ++row) {
        const std::string kind = std::to_string(row % (1 + row / 700));
        text += "\"r\n" + std::to_string(row) + '"';
        text.append(",k").append(kind).append(",x").append(kind).append(",y").append(kind) += '\n';
    }
    return text;
}

}  // namespace

TEST_CASE("one rank writes one machine's files", "[command]") {
    const Jobs jobs;
    jobs.run(0, "generate quest --rows 2000 > b.dat");
    jobs.write("t.csv", kinds_table(0, 3000));
    for (const std::string job :
         {"decompose b.dat --lossless --patterns more", "stream t.csv --id name --clusters more"}) {
        std::vector<std::string> files;
        for (const int ranks : {0, 1}) {
            jobs.run(ranks, job + " --labels labels --save model --report page");
            files.push_back(jobs.read("labels") + jobs.read("more") + jobs.read("model") + jobs.read("page"));
        }
        CHECK((files[0] == files[1]));
    }
}

TEST_CASE("labels come in input order, and the model holds them all", "[command]") {
    const Jobs jobs;
    jobs.run(0, "generate quest --rows 3000 | sort > b.dat");
    jobs.write("two.dat", "a b\nc\n");
    for (const int ranks : {2, 3, 5}) {
        // At radius 0 a row's pattern is the row, and no other is as near.
        const std::string input = ranks == 5 ? "two.dat" : "b.dat";
        jobs.run(ranks, "decompose " + input + " --radius 0 --labels labels --save model");
        CHECK((jobs.run(0, "reconstruct model") ==
               jobs.run(0, "decompose " + input + " --radius 0 --save one > /dev/null; " + command_line() +
                               " reconstruct one")));
        CHECK((jobs.read("labels") == jobs.run(0, "assign model " + input + " --out - | cut -d, -f1,2")));
    }
}

TEST_CASE("ids, classes, lists of files and reports work on several ranks", "[command]") {
    const Jobs jobs;
    jobs.write("all.csv", kinds_table(0, 3000));
    jobs.write("1.csv", kinds_table(0, 500));
    jobs.write("2.csv", kinds_table(500, 3000));
    for (const std::string job : {"decompose --radius 1 --patterns more", "stream --clusters more"}) {
        const std::string options = " --id name --class kind --labels labels.jsonl --report page --save model";
        std::vector<std::string> files;
        for (const int ranks : {0, 3}) {
            const std::string input = ranks == 0 ? " all.csv" : " 1.csv 2.csv";
            CHECK_THAT(jobs.run(ranks, std::string(job).append(input).append(options)),
                       contains("with 0 rows outside"));
            files.push_back(jobs.read("labels.jsonl") + jobs.read("more") +
                            jobs.run(0, "assign model all.csv --out -"));
            CHECK_THAT(jobs.read("page"), contains("3,000"));
        }
        CHECK((files[0] == files[1]));
    }
}

TEST_CASE("megabytes of labels arrive whole and in order", "[command]") {
    const Jobs jobs;
    jobs.shell("yes 'a,b\nc,d\na,b' | head -n 600000 > t.csv");
    for (const std::string job : {"decompose t.csv --no-header --radius 0", "stream t.csv --no-header --threshold 2"}) {
        jobs.run(0, job + " --labels one");
        jobs.run(3, job + " --labels three");
        CHECK((jobs.read("one") == jobs.read("three")));
    }
}

TEST_CASE("a resumed stream goes on from the model on several ranks", "[command]") {
    const Jobs jobs;
    jobs.write("1.csv", kinds_table(0, 1000));
    jobs.write("2.csv", kinds_table(1000, 3000));
    jobs.run(0, "stream 1.csv --ignore name --class kind --threshold 2 --save model");
    const std::string job = "stream 2.csv --resume model --clusters more --labels -";
    std::string expected = jobs.run(0, job);
    expected += jobs.read("more");
    const std::string labels = jobs.run(5, job);
    CHECK((labels + jobs.read("more") == expected));
}

TEST_CASE("itemsets and rules equal one machine's", "[command]") {
    const Jobs jobs;
    jobs.run(0, "generate quest --rows 3000 --pattern-length 4 | sort > b.dat");
    jobs.write("two.dat", "a b\na b c\n");
    const auto same = [&](int ranks, const std::string& job) {
        const std::string expected = jobs.run(0, job + " --out -");
        CHECK(occurrences(expected, "\n") > 3);
        jobs.run(ranks, job + " --out found");
        CHECK((jobs.read("found") == expected));
    };
    for (const int ranks : {1, 2, 3, 5}) {
        same(ranks, std::string("itemsets b.dat --support 1%") + (ranks == 3 ? " --closed" : ""));
        same(ranks, std::string("rules b.dat --min-count 40") + (ranks == 2 ? " --maximal" : ""));
    }
    same(5, "rules two.dat --min-count 1");
    jobs.run(0, "decompose b.dat --radius 3 --save model");
    same(2, "itemsets b.dat --support 1% --summary model");
}

TEST_CASE("a fault on any rank gives one error, a failing status and no file", "[command]") {
    const Jobs jobs;
    jobs.write("good.csv", kinds_table(0, 3000));
    jobs.write("bad.csv", kinds_table(0, 2500) + "x,y,z,too,many\n" + kinds_table(2500, 3000).substr(14));
    const auto fails = [&](const std::string& arguments, int status, const std::string& cause) {
        const Outcome outcome = jobs.attempt(3, arguments);
        INFO(arguments << '\n' << outcome.err);
        CHECK(outcome.status == status);
        CHECK(occurrences(outcome.err, "error: ") == 1);
        CHECK_THAT(outcome.err, contains(cause));
        CHECK(jobs.entries() == 2);
    };
    fails("decompose bad.csv --labels out", 1, "error: bad.csv:5002: ");
    fails("rules good.csv bad.csv --support 5% --out out", 1, "error: bad.csv:5002: ");
    fails("stream bad.csv --threshold 2 --labels out --save model", 1, "error: bad.csv:5002: ");
    fails("decompose good.csv --labels missing/out", 1, "missing/out");
    fails("decompose good.csv --radius 1 --labels /dev/full --patterns out", 1, "/dev/full");
    fails("decompose bad.csv good.csv --labels good.csv", 2, "would overwrite");
    fails("decompose good.csv --lossless --save out", 2, "one rank only");
    fails("stream good.csv --radius 2", 2, "--radius");
}

TEST_CASE("a killed rank ends the job, and leaves no file", "[command]") {
    const Jobs jobs;
    jobs.run(0, "generate quest --rows 60000 --basket-length 2 > b.dat; mkdir out; mkfifo pipe");
    for (const std::string rank : {"0", "2"}) {
        // The job waits for the reader of its labels, so it is sure to be at work.
        const Outcome outcome = jobs.shell(
            Jobs::launcher(3) + " sh -c 'echo $$ > pid${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; exec \"$@\"' sh " +
            shell_word(CATMOTIF_MPI_COMMAND) + " decompose b.dat --radius 5 --labels pipe --save out/model &\n" +
            "exec 3<pipe; read -r header <&3; echo $header; kill -KILL $(cat pid" + rank + "); wait $!");
        CHECK(outcome.out.starts_with("row,cluster"));
        CHECK(outcome.status != 0);
        CHECK(jobs.shell("ls -A out").out.empty());
    }
}

TEST_CASE("four ranks come close to one machine on the public data", "[command]") {
    CATMOTIF_NEED_DATA();
    const Jobs jobs;
    jobs.shell("gzip -dc " + shell_word(data_file("quest/M1M.dat.gz").string()) + " > M1M.dat");
    for (const std::string name : {"quest/L100K.dat", "quest/M100K.dat", "quest/H100K.dat", "", "baskets/retail.dat"}) {
        for (const std::string radius : {"5", "10"}) {
            const std::string job = "decompose " + (name.empty() ? "M1M.dat" : shell_word(data_file(name).string())) +
                                    " --radius " + radius;
            INFO(job);
            CHECK(jobs.field(4, job, "patterns") <= 1.15 * jobs.field(0, job, "patterns"));
        }
    }
    const std::string job =
        "stream " + shell_word(data_file("tables/agaricus-lepiota.data").string()) + " --class 1 --threshold 14";
    CHECK(jobs.field(4, job, "error") == Approx(jobs.field(0, job, "error")).margin(0.02));
}
