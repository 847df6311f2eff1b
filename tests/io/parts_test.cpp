#include <barrier>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include <catmotif/io/read_part.hpp>

#include "io/readings.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace catmotif::test {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// What `job` gives on each of `count` threads that stand for processes.
std::vector<std::string> on_parts(std::size_t count, const std::function<std::string(const Part&)>& job) {
    std::vector<std::string> board(count);
    std::vector<std::string> outcomes(count);
    std::barrier<> meeting(static_cast<std::ptrdiff_t>(count));
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        threads.emplace_back([&, index] {
            const auto exchange = [&](std::string mine) {
                board[index] = std::move(mine);
                meeting.arrive_and_wait();
                std::vector<std::string> all = board;
                meeting.arrive_and_wait();
                return all;
            };
            outcomes[index] = outcome_of([&] { return job({index, count, exchange}); });
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    return outcomes;
}

/// All that every part must agree on.
std::string common_facts(const Dataset& data) {
    std::string text = data.note.substr(data.note.find(" as "));
    for (const std::string& name : data.items) {
        text += '|' + name;
    }
    for (const std::string& warning : data.warnings) {
        text += '\n' + warning;
    }
    return text;
}

/// The parts of `paths` hold the rows of the file `whole`, or all throw its error.
void check_parts(const Paths& paths, const std::string& whole, ReadOptions options = {}) {
    options.gzip = gunzip;
    options.threads = 1;
    Dataset expected;
    const std::string facts = outcome_of([&] { return common_facts(expected = read_matrix(whole, options)); });
    for (const std::size_t count : {1U, 2U, 3U, 7U}) {
        CAPTURE(count);
        std::vector<Dataset> parts(count);
        const std::vector<std::string> outcomes = on_parts(count, [&](const Part& part) {
            return common_facts(parts[part.index] = read_matrix_part(paths, part, options));
        });
        CHECK(outcomes == std::vector(count, facts));
        std::string rows;
        std::size_t first_row = 0;
        for (const Dataset& part : parts) {
            rows += (rows.empty() || part.matrix.rows() == 0 ? "" : " ") + rows_of(part);
            CHECK(part.first_row == std::exchange(first_row, first_row + part.matrix.rows()));
        }
        CHECK(rows == rows_of(expected));
    }
}

std::string noisy_table(Random& random, std::size_t rows) {
    const std::vector<std::string> cells{"a", "b", "\"x\ny\"", "\"\n\n\"\"\r\nq,\n\"", "5\" nail", "\"c,\"", "7",
                                         "",  "A", "\"\"",     "\"\nb,b,b\nb,b,b\n\""};
    const std::string end = std::vector<std::string>{"\n", "\r\n", "\r"}[random.below(3)];
    std::string text = "first,second,third" + end;
    for (std::size_t row = 0; row < rows; ++row) {
        text += cells[random.below(cells.size())] + ',' + cells[random.below(cells.size())] + ",z" + end;
        text += random.chance(0.1) ? end : "";
    }
    return text;
}

}  // namespace

TEST_CASE("the parts of a file hold its rows, wherever quotes and line ends fall") {
    const TempFolder folder;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        std::string text = noisy_table(random, 1 + random.below(30));
        text += seed % 4 == 1 ? "short\n" + noisy_table(random, random.below(9)) : "";
        text += seed % 8 == 2 ? "a,b,\"open\nd,e,f\n" : "";
        text.resize(text.size() - seed % 2);
        const std::string path = folder.write("table.csv", text);
        const ReadOptions options{.layout = Layout::table, .separator = ',', .header = true, .threads = 1};
        check_parts({path}, path, options);

        std::string expected;
        const auto read_all = [](TableReader table, std::string& rows) {
            read_rows_into(table, rows);
            return std::string();
        };
        const std::string end = outcome_of([&] { return read_all(TableReader(path, options), expected); });
        std::vector<std::string> rows(4);
        CHECK(on_parts(4, [&](const Part& part) {
                  TableReader table = open_table_part({path}, part, options);
                  part.together([&] { read_all(std::move(table), rows[part.index]); });
                  return std::string();
              }) == std::vector(4, end));
        CHECK((rows[0] + rows[1] + rows[2] + rows[3]).starts_with(expected));
    }
}

TEST_CASE("parts agree on the columns of every layout and format") {
    const TempFolder folder;
    const auto check = [&](const std::string& text, const ReadOptions& options = {}) {
        CAPTURE(text);
        const std::string path = folder.write("data", text);
        check_parts({path}, path, options);
    };
    check("1 2 3\n9 tea\n4000000000 2\n70000000\n007 Tea\n5 1\n99999999999999999999 3");
    check("tea\nmilk\ntea\nrice\n");
    check("only,one\n");
    check("Sales\n\nid,tea,milk\nann,1,0\nbob,0,0\ncy,1,1\ndi,0,1\n");
    check("id,item,kind,n\n3,tea,x,2\n1,jam,y,1\n3,jam,x,2\n2,egg,x,5\n1,9,y,1\n4,tea,y,1\n",
          {.id = {"id"}, .item = "item", .class_column = "kind", .weight = "n"});
    check("@relation r\n@attribute a {x,y}\n@attribute b {p,q}\n@data\n{0 y}\n% \"\nx,q\n{1 q}\ny,?\n");
    check("@ITEM=1=tea\n@ITEM=2=jam\n1 2\n2\n1 3\n");
    check("%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n4 1\n2 2\n3 1\n");
    check("%%MatrixMarket matrix coordinate pattern general\n3 4000000000 3\n3 7\n1 3999999999\n2 7\n");
    check("%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 1\n2 4\n");
}

TEST_CASE("a list of files reads as one file") {
    const TempFolder folder;
    const std::string header = "name,colour\r\n";
    const std::string first = "ann,red\nbob,red\ncy,blue\ndi,red\n";
    const std::string second = "ed,\"dark\nred\"\nflo,blue\ngus,red";
    const Paths paths{folder.write("1.csv", header + first), folder.write("2.csv", header), folder.write("3.csv", ""),
                      folder.write("4.csv.gz", gzipped(header + first)),
                      folder.write("5.csv", "\xef\xbb\xbf" + header + second)};
    check_parts(paths, folder.write("all.csv", header + first + first + second), {.id = {"name"}});
    check_parts({folder.write("1.dat", "1 2\n3"), folder.write("2.dat", "a b c d\n2\n")},
                folder.write("all.dat", "1 2\n3\na b c d\n2\n"));

    const auto error = [&](const Paths& list) {
        return on_parts(3, [&](const Part& part) { return read_matrix_part(list, part, {.id = {"name"}}).note; });
    };
    CHECK_THAT(error({paths[0], folder.write("bad.csv", header + first + "x,y,z\n")})[0], contains("bad.csv:6: "));
    CHECK_THAT(error({paths[0], folder.write("turned.csv", "colour,name\nred,ann\n")})[1], contains("the same header"));
    CHECK_THAT(error({paths[0], folder / "none.csv"})[2], contains("none.csv: cannot read"));
    CHECK_THAT(error({"-"})[0], contains("standard input cannot be read in parts"));
}

TEST_CASE("parts are about equally large") {
    const TempFolder folder;
    std::string text;
    for (int row = 0; row < 3000; ++row) {
        text += "10 20 30\n";
    }
    const std::string path = folder.write("baskets.dat", text);
    CHECK(on_parts(3, [&](const Part& part) { return std::to_string(read_matrix_part({path}, part).matrix.rows()); }) ==
          std::vector<std::string>(3, "1000"));
}

TEST_CASE("a failure keeps its type and its line on every part") {
    const Part alone;
    CHECK_THROWS_AS(alone.together([] { throw LimitError({"file", 7}, "too long"); }), LimitError);
    CHECK_THROWS_WITH(alone.together([] { throw ParseError({"file", 7}, "bad"); }), "file:7: bad");
    CHECK_THROWS_AS(alone.together([] { throw std::bad_alloc(); }), std::bad_alloc);
    CHECK_THROWS_AS(alone.together([] { throw ArgumentError("wrong"); }), ArgumentError);
}

}  // namespace catmotif::test
