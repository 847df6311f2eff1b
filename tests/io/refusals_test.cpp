#include <string>

#include "io/checks.hpp"
#include "support/temp_folder.hpp"

namespace catmotif::test {

TEST_CASE("bad text gets its line, the cause and the mend") {
    const std::string table = "a,b\n" + repeated("x,\"y\ny\"\n", 600);
    CHECK_THAT(rows(table + "x,\"y\nz,w\n"), contains("text:1202: a quote opens here") && contains("close it"));
    CHECK_THAT(rows(table + "x,\"y\nz,\"w\"\n"), contains("text:1202: a quote opens here"));
    CHECK_THAT(rows(table + "x\n"), contains("text:1202: this line has 1 cell") && contains("--layout baskets"));
    CHECK_THAT(rows(table + "x,y,z\n"), contains("text:1202: this line has 3 cells") && contains("quote any value"));
    CHECK_THAT(rows(table + std::string("x,\0\n", 4)), contains("text:1202: this is binary data"));
    CHECK_THAT(rows("a,n\nx,1\ny,0\n", {.weight = "n"}), contains("text:3: the weight \"0\""));
    CHECK_THAT(rows("id,item\n,tea\n", {.id = {"id"}, .item = "item"}), contains("text:2: this line has no id"));
    CHECK_THROWS_AS(parse_matrix(table + "x\n"), ParseError);
}

TEST_CASE("what is not text is refused by name") {
    CHECK_THAT(rows(""), contains("text: it is empty"));
    CHECK_THAT(rows(" \n,,\n"), contains("text: it is empty"));
    CHECK_THAT(rows({"\xff\xfe"
                     "a\0,\0b\0",
                     8}),
               contains("iconv -f UTF-16 -t UTF-8"));
    CHECK_THAT(rows({"a\0,\0b\0\n\0", 8}), contains("iconv -f UTF-16LE"));
    CHECK_THAT(rows("PK\3\4 a spreadsheet"), contains("binary data") && contains("export"));

    const TempFolder folder;
    CHECK_THROWS_AS(read_matrix(folder / "none"), IoError);
    CHECK_THROWS_WITH(read_matrix(folder.path()), contains("name a file, not a folder"));
}

TEST_CASE("gzip that is cut or damaged") {
    const std::string packed = gzipped(repeated("1 2 3\n", 50));
    CHECK_THROWS_WITH(parse_matrix(packed), contains("ReadOptions::gzip"));
    for (std::size_t size = 2; size < packed.size(); ++size) {
        CHECK_THROWS_WITH(parse_matrix(packed.substr(0, size), {.gzip = gunzip}), contains("cut short"));
    }
    // The rows before a fault arrive, though zlib meets both in one call.
    std::string damaged = gzipped("1,2\n3,4\n");
    damaged[damaged.size() - 6] ^= 1;
    TableReader table(std::make_unique<MemorySource>(damaged), "text", {.gzip = gunzip});
    std::string delivered;
    CHECK_THROWS_WITH(read_rows_into(table, delivered), contains("text: the gzip data is damaged"));
    CHECK(delivered == "1::1|2|/ 2::3|4|/ ");
}

TEST_CASE("options that do not fit the file") {
    const std::string table = "size,town\ns,Ulm\n";
    CHECK_THROWS_AS(parse_matrix(table, {.class_column = "kind"}), ArgumentError);
    CHECK_THAT(rows(table, {.class_column = "kind"}),
               contains("no column \"kind\" for --class") && contains("\"town\""));
    CHECK_THAT(rows(table, {.id = {"3"}}), contains("give a number from 1 to 2"));
    CHECK_THAT(rows(table, {.id = {"size"}, .class_column = "1"}), contains("give it once"));
    CHECK_THAT(rows(table, {.layout = Layout::table, .ignore = {"1", "2"}}), contains("no column is left"));
    CHECK_THAT(rows(table, {.layout = Layout::pairs}), contains("give --id COL --item COL"));
    CHECK_THAT(rows(table, {.separator = '"'}), contains("--separator takes one character"));
}

TEST_CASE("input past a limit") {
    const std::string banner = "%%MatrixMarket matrix coordinate pattern general\n";
    CHECK_THROWS_AS(parse_matrix(banner + "1000000000000 1 1\n"), LimitError);
    CHECK_THROWS_AS(parse_matrix(banner + "4000000000 1 1\n1 1\n"), LimitError);
    CHECK_THROWS_WITH(parse_matrix(banner + "4000000000 9 99999999999\n1 1\n"), contains("ends after 1 of"));
    CHECK_THROWS_WITH(parse_matrix("a b\n" + std::string(max_line_bytes + 1, 'x')),
                      contains("text:2: this line is longer"));
    CHECK_THROWS_WITH(parse_matrix("a" + std::string(max_line_cells + 200, ','), {.separator = ','}),
                      contains("text:1: this line has more than the limit"));
}

TEST_CASE("reading can be cancelled") {
    const auto early = [](const Progress& progress) { return progress.done < 1000; };
    CHECK_THROWS_AS(parse_matrix(repeated("1 2 3\n", 100'000), {.threads = 2, .progress = early}), Cancelled);
}

}  // namespace catmotif::test
