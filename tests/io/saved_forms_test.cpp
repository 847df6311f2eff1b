#include <string>
#include <utility>
#include <vector>

#include "io/checks.hpp"

namespace catmotif::test {

TEST_CASE("each layout gives the same rows however it was saved") {
    const std::vector<std::pair<std::string, ReadOptions>> samples{
        {"th\xc3\xa9,whole milk\nwhole milk\njam,th\xc3\xa9,egg\negg,jam\n", {}},
        {"tea,jam,egg\njam,,\negg,tea,\ntea,,\n", {}},
        {"who,tea,jam\nann,1,0\nbob,0,0\ncy,1,1\n", {}},
        {"size,colour,town\ns,red,K\xf6ln\nm,red,Bonn\ns,blue,Bonn\nm,red,Bonn\n", {}},
        {"p,x,s\ne,x,y\ne,b,s\np,x,y\n", {}},
        {"day,id,item\n1,7,tea\n1,8,jam\n2,7,jam\n", {.id = {"id"}, .item = "item"}}};
    for (const auto& [text, options] : samples) {
        const std::string expected = rows(text, options);
        REQUIRE(expected.find("error") == std::string::npos);
        const std::string unended = text.substr(0, text.size() - 1);
        for (const std::string& form : {replaced(text, ",", ";"),
                                        replaced(text, ",", "\t"),
                                        replaced(text, ",", "|"),
                                        replaced(text, ",", " , "),
                                        replaced(text, "\n", "\r\n"),
                                        replaced(text, "\n", "\r"),
                                        replaced(text, "\n", "\r\r\n"),
                                        replaced(text, "\n", ",\n"),
                                        replaced(text, "\n", " \n\n"),
                                        replaced(text, "\n", "\n,,\n"),
                                        unended,
                                        text + "\x1a",
                                        unended + "\x1a",
                                        unended + "\r\x1a",
                                        "\xef\xbb\xbf" + text,
                                        "\n\n" + text,
                                        "sep=;\r\n" + replaced(text, ",", ";"),
                                        '"' + replaced(replaced(unended, ",", "\",\""), "\n", "\"\n\"") + "\"\n",
                                        "```csv\n" + text + "```\n\n",
                                        "\n~~~~\r\n" + text + "~~~~",
                                        "Weekly report\n\n" + text,
                                        "Weekly report,,\n,,\n" + text,
                                        "# Exported: May 1, 2020\n# Source: till,,\n" + text}) {
            CAPTURE(form);
            CHECK(rows(form, options) == expected);
        }
        ReadOptions unpacking = options;
        unpacking.gzip = gunzip;
        CHECK(rows_of(parse_matrix(gzipped(text.substr(0, 7)) + gzipped("") + gzipped(text.substr(7)), unpacking)) ==
              expected);
    }
}

TEST_CASE("lines above the header") {
    const std::string table = "size,town\ns,Bonn\nm,Bonn\ns,Ulm\n";
    const std::string expected = rows(table);
    CHECK(rows("Report\n" + table, {.header = true}) == expected);
    CHECK_THAT(warnings("Report\n" + table), contains("if line 2 names the columns, give --header"));
    CHECK_THAT(warnings("Report,\n" + table), contains("if line 2 names the columns, give --header"));
    CHECK_THAT(warnings("Report,,\n" + repeated("p,x,s\n", 4)), contains("names only one column"));
    CHECK(rows("Exported,today\nid,item,n\n1,tea,5\n", {.id = {"id"}, .item = "item"}) == "1:{tea}");
    CHECK(rows("Report\n\nitems\n\"tea,jam\"\n", {.item = "items", .split = ','}) == "{jam|tea}");
    CHECK(rows("# Nodes: 5, edges: 3\n#\n\n1 2\n3\n") == "{1|2} {3}");
    CHECK(rows("# of visits,town\n1,Ulm\n2,Ulm\n") == "{# of visits=1|town=Ulm} {# of visits=2|town=Ulm}");
    CHECK_THAT(warnings("tea\n\ntea,jam\njam\n"), contains("stands apart like a title"));
}

TEST_CASE("data that was copied from Markdown") {
    const std::string table = "size,town\ns,Bonn\nm,Bonn\ns,Ulm\n";
    CHECK(rows("| size | town |\n| --- | :-: |\n| s | Bonn |\n| m | Bonn |\n| s | Ulm |\n") == rows(table));
    CHECK(rows("size | town\n-----+-----\ns | Bonn\nm | Bonn\ns | Ulm\n") == rows(table));
    const std::string many = table + repeated("m,Ulm\n", 1000);
    CHECK(rows("```\n" + many + "```\n") == rows(many));
    CHECK(rows("```arff\n@relation r\n@attribute a {x,y}\n@data\ny\n```\n") == "{a=y}");
    CHECK(rows("```\n%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n```\n") == "{2}");
    CHECK_THAT(rows("```\n" + table + "```\nEnjoy!\n"), contains("text follows the Markdown code fence"));
    CHECK_THAT(warnings("Here it is:\n```\n" + table + "```\n"), contains("line 2 looks like a Markdown code fence"));
    CHECK_THAT(warnings("```\n" + repeated("1 2\n", 1001) + "```\n7\n"), contains("any text after that"));
}

TEST_CASE("a line of units, a second header or a line of totals in a table gets a warning") {
    const std::string body = repeated("s,red,5\nm,blue,7\n", 4);
    for (const std::string units :
         {",,kg", "-,-,[kg]", "(size),(colour),", "text,text,number", "Which size?,Which colour?,"}) {
        CAPTURE(units);
        CHECK_THAT(warnings(replaced("size,colour,mass\n@\n", "@", units) += body),
                   contains("line 2 is read as data") && contains("units"));
    }
    CHECK_THAT(warnings("size,colour,mass\n" + body + "Total,,48\n"),
               contains("line 10 is read as data") && contains("totals"));
    CHECK(warnings("size,colour,mass\nl,pink,9\n" + body).empty());
    CHECK(warnings("size,colour,mass\ns,pink,NA\n" + body).empty());
}

TEST_CASE("a column's name may be typed in another case") {
    CHECK(rows("ID,Item\n1,tea\n", {.id = {"id"}, .item = "ITEM"}) == "1:{tea}");
    CHECK(rows("a,A\nx,y\n", {.class_column = "A"}) == "{a=x}/y");
}

TEST_CASE("a line of totals among pairs gets a warning") {
    CHECK_THAT(warnings("id,item\n1,tea\n1,jam\nTotal,\n", {.id = {"id"}, .item = "item"}), contains("beside 1 id"));
}

TEST_CASE("a header that recurs, where files were joined, gets a warning") {
    const std::string header = "size,town\n";
    const std::string few = header + repeated("s,Ulm\nm,Bonn\n", 3);
    CHECK_THAT(warnings(few + few), contains("if it names the columns, give --header"));
    CHECK_THAT(warnings(header + repeated("s,Ulm\n", 1000) + few), contains("each later copy of the header"));
    CHECK_THAT(warnings(few + few, {.id = {"size"}, .item = "town"}), contains("each later copy of the header"));
}

TEST_CASE("a column of remarks in a one-hot table gets a warning") {
    CHECK_THAT(warnings("a,b,c,d,remarks\n1,0,0,1,seen\n0,1,1,0,\n1,1,0,0,seen\n"),
               contains("one-hot, give --ignore 5"));
}

TEST_CASE("decimal commas do not separate cells") { CHECK(rows("a;b\n1,5;x\n2,5;x\n") == "{a=1,5|b=x} {a=2,5|b=x}"); }

TEST_CASE("a quote inside a cell is an ordinary byte") {
    CHECK(rows("5\" nail,\"Best\" tea\n5\" nail\n") == "{\"Best\" tea|5\" nail} {5\" nail}");
}

}  // namespace catmotif::test
