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

TEST_CASE("a separator that shows only after the first lines is an error") {
    const std::string singles = repeated("canned beer\n", 1000);
    for (const std::string name : {"comma", "semicolon", "pipe", "tab"}) {
        const std::string text = singles + "tea" + detail::parse_separator("separator", name) + "whole milk\n";
        CHECK_THAT(rows(text), contains("text:1001: this line has a " + name) && contains("--separator " + name));
        CHECK(parse_matrix(text, {.separator = ' '}).matrix.rows() == 1001);
    }
    CHECK_THAT(rows(singles + "\"whole milk,jam\"\n"), contains("text:1001: this line has a comma"));
    CHECK(rows(singles + "\t\ta c\t\n").ends_with("{a|c}"));
    CHECK(rows(repeated("1 2\n", 1000) + "3\t4\n").ends_with("{3|4}"));
}

TEST_CASE("one column of lists, in quotes only where they are needed, is not cut at spaces") {
    const std::string text = "items\n\"whole milk,jam\"\ncanned beer\n\"canned beer,jam\"\n";
    CHECK(rows(text) == "{whole milk,jam} {canned beer} {canned beer,jam}");
    CHECK_THAT(warnings(text), contains("--split"));
    CHECK(rows(text, {.split = ','}) == "{jam|whole milk} {canned beer} {canned beer|jam}");
}

TEST_CASE("stray quotes that join rows get a warning") {
    CHECK_THAT(warnings("tea\ntea,\"big box\njam\ntea,pizza 12\"\n"), contains("line 2 make one cell of 3 lines"));
    const std::string table = "size,town,kind\n" + repeated("s,Ulm,x\nm,Bonn,x\n", 4);
    CHECK_THAT(warnings(table + "s,\",x\r\nm,\",x\r\n"), contains("line 10 make one cell of 2 lines"));
    CHECK(warnings(table + "s,\"Neu-\nUlm\",x\ns,Ulm,\"a, b\nc, d\"\n").empty());
}

TEST_CASE("an empty line of a one-hot table that leaves its zeros empty gets a warning") {
    CHECK_THAT(warnings("tea,jam\n1,\n,\n,1\n1,1\n"), contains("before line 4, is dropped"));
    CHECK_THAT(warnings("tea\tjam\r\n1\t1\r\n1\t\r\n\t\r\n\t1\r\n"), contains("before line 5, is dropped"));
    CHECK_THAT(warnings("tea,jam\n,\nx,\n,x\nx,x\n"), contains("before line 3, is dropped"));
    CHECK(warnings("tea,jam\n1,\n\n,1\n1,1\n,\n").empty());
    CHECK(warnings("id,item\n1,tea\n,\n1,jam\n", {.id = {"id"}, .item = "item"}).empty());
    CHECK(warnings("tea,jam\n1,\n,\n0,1\n1,1\n").empty());
}

TEST_CASE("marks of missing or absent items that make a table get a warning") {
    const std::string onehot = "tea,jam,egg\n1,0,1\n0,1,1\n1,NA,0\n0,0,1\n";
    CHECK_THAT(warnings(onehot), contains("--missing 'NA'"));
    CHECK(rows(onehot, {.missing = {"NA"}}) == "{tea|egg} {jam|egg} {tea} {egg}");
    CHECK(rows("1,NA,0\n0,1,1\n1,0,0\n", {.missing = {"NA"}}) == "{1} {2|3} {1}");
    CHECK_THAT(warnings(replaced(onehot, "NA", "\\N")), contains("--missing '\\N'"));
    CHECK_THAT(warnings("V1,V2,V3\ntea,NA,NA\njam,tea,NA\negg,jam,tea\njam,NA,NA\n"), contains("--missing 'NA'"));
    CHECK_THAT(warnings("tea,jam,egg\nY,N,N\nN,N,Y\nN,Y,N\n"), contains("--missing N,"));
    CHECK_THAT(warnings("tea,jam,egg\n2,0,0\n0,0,3\n0,2,0\n"), contains("--missing 0,"));
}

TEST_CASE("a table with a last column of rare remarks, which passes for padded baskets, gets a warning") {
    CHECK_THAT(warnings("q1,q2,remark\nagree,deny,\ndeny,agree,\nagree,agree,late\ndeny,deny,\n", {.header = true}),
               contains("--layout table"));
}

TEST_CASE("a header with a name that is also a value gets a warning") {
    const std::string body = repeated("m,smoker,N\nf,non-smoker,S\n", 4);
    CHECK_THAT(warnings("sex,smoker,region\n" + body), contains("if it names the columns, give --header"));
    CHECK(warnings("tea,jam,egg,oil,figs\n" + repeated("jam,tea,,,\ntea,,,,\negg,jam,,,\noil,,,,\n", 2)).empty());
    CHECK(warnings("m,smoker,E\n" + body).empty());
}

TEST_CASE("the numbers that pandas puts above bare columns are a header") {
    CHECK(rows("0,1,2\ntea,jam,\ntea,,\negg,jam,tea\n") == "{jam|tea} {tea} {egg|jam|tea}");
    CHECK(rows(",0,1\n0,s,Ulm\n1,s,Bonn\n") == "0:{0=s|1=Ulm} 1:{0=s|1=Bonn}");
    CHECK(warnings(",0,1,2\n0,tea,jam,\n1,tea,,\n2,egg,jam,tea\n3,jam,,\n").empty());
    CHECK(rows(",0\n0,\"tea,jam\"\n1,tea\n", {.id = {"1"}, .item = "2", .split = ','}) == "0:{jam|tea} 1:{tea}");
    CHECK(rows(",items\n0,tea\n1,jam\n", {.header = true}) == "0:{items=tea} 1:{items=jam}");
    CHECK_THAT(warnings("0,1,2\n5,1,7\n0,3,7\n"), contains("give --header"));
    CHECK(rows("0,1,2\n3,4\n") == "{0|1|2} {3|4}");
}

TEST_CASE("a header above a space-separated table gets a warning") {
    const std::string named_rows = "\"tea\" \"jam\"\n\"1\" 1 0\n\"2\" 0 1\n\"3\" 1 1\n";
    CHECK_THAT(warnings(named_rows, {.id = {"1"}}), contains("give --header"));
    CHECK(rows(named_rows, {.header = true}) == "1:{tea} 2:{jam} 3:{tea|jam}");
    CHECK_THAT(warnings("size town\ns Ulm\nm Bonn\ns Bonn\n"), contains("give --header"));
    CHECK(warnings("size town\ns Ulm\nm Bonn\ns Bonn\n", {.header = false}).empty());
}

TEST_CASE("the UTF-8 mark of a file that was joined to another is dropped") {
    const std::string file = "\xef\xbb\xbftea,jam\njam\n";
    CHECK(rows(file + file) == "{jam|tea} {jam} {jam|tea} {jam}");
}

TEST_CASE("lines that are lists in brackets need no option, and bullets get a warning") {
    CHECK(rows("['whole milk', 'jam']\r\n[]\r\n[\"kid's\", 'a, b']\r\n") == "{jam|whole milk} {} {a, b|kid's}");
    CHECK(rows("{tea,jam}\n{jam}") == "{jam|tea} {jam}");
    CHECK(warnings("[\"tea\",\"jam\"]\n[\"jam\"]\n").empty());
    CHECK(rows("{tea},{jam}\n{jam}\n") == "{{jam}|{tea}} {{jam}}");
    CHECK_THAT(warnings("- tea, jam\n- jam\n- tea\n"), contains("remove the bullets"));
}

TEST_CASE("decimal commas do not separate cells") { CHECK(rows("a;b\n1,5;x\n2,5;x\n") == "{a=1,5|b=x} {a=2,5|b=x}"); }

TEST_CASE("a quote inside a cell is an ordinary byte") {
    CHECK(rows("5\" nail,\"Best\" tea\n5\" nail\n") == "{\"Best\" tea|5\" nail} {5\" nail}");
}

}  // namespace catmotif::test
