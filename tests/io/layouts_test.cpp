#include <string>
#include <string_view>

#include "io/checks.hpp"

namespace catmotif::test {

TEST_CASE("baskets that trip other readers") {
    CHECK(rows("a\nb,a\na,b,c,d\n") == "{a} {a|b} {a|b|c|d}");
    CHECK(rows("1 2\n2 3") == "{1|2} {2|3}");
    CHECK(rows("tea,milk,jam\n") == "{jam|milk|tea}");
    CHECK(rows("tea,milk,jam\nmilk,,\njam,tea,\n") == "{jam|milk|tea} {milk} {jam|tea}");
    CHECK(rows("NA,null\n0,nan,NA\n") == "{NA|null} {0|NA|nan}");
    CHECK(rows("kid's tea,\"a, b\"\n\"a, b\",x,x\n") == "{a, b|kid's tea} {a, b|x}");
    CHECK(rows("10 9 01 1 one 4000000000 123456789012345678901\n") ==
          "{1|9|10|4000000000|123456789012345678901|01|one}");
    CHECK(rows("1 4000000000\n") == "{1|4000000000}");
    CHECK(rows("1\t2  3 \n 2 3\t\n") == "{1|2|3} {2|3}");
    CHECK(rows("#a #b\n#b\n") == "{#a|#b} {#b}");
    CHECK(rows("Item 1,Item 2,Item 3\nmilk,tea,\ntea,,\nmilk,jam,tea\n") == "{milk|tea} {tea} {jam|milk|tea}");
    CHECK(rows("t1,tea,jam\nt2,jam\n", {.id = {"1"}}) == "t1:{jam|tea} t2:{jam}");
}

TEST_CASE("a one-hot table keeps its empty rows and columns") {
    const Dataset data = parse_matrix("tea,jam,salt\nTrue,false,no\n0,FALSE,\nTRUE,yes,0\n");
    CHECK(rows_of(data) == "{tea} {} {tea|jam}");
    CHECK(data.items == Names{"tea", "jam", "salt"});
    CHECK(rows("who,tea,jam\nann,1,0\nbob,0,1\n") == "ann:{tea} bob:{jam}");
    CHECK(rows(",tea,jam\n0,1.0,0.0\n1,0.0,1.0\n") == "0:{tea} 1:{jam}");
    CHECK(rows("7,8,9\n1,0,1\n0,0,1\n") == "{7|9} {9}");
    CHECK_THAT(rows("a,b\n" + repeated("1,0\n", 2000) + "0,2\n"),
               contains("text:2002: column 2 (\"b\") holds \"2\"") && contains("--layout table"));
}

TEST_CASE("a table has a column for each attribute and value") {
    CHECK(rows("size,colour\n10,red\n9,\n9,?\n") == "{size=10|colour=red} {size=9} {size=9|colour=?}");
    CHECK(parse_matrix("size,colour\n10,red\n9,blue\n9,red\n").items ==
          Names{"size=9", "size=10", "colour=blue", "colour=red"});
    CHECK(rows("x,x\nx,y\n") == "{1=x|2=x} {1=x|2=y}");
    CHECK(rows("a,a,\n1,2,\n3,2,\n", {.header = true}) == "{a=1|a.2=2} {a=3|a.2=2}");
    CHECK(rows("\"a\",\"b\"\n\"r1\",5,x\n\"r2\",6,x\n\"r3\",5,y\n") == "r1:{a=5|b=x} r2:{a=6|b=x} r3:{a=5|b=y}");
    CHECK(rows("id,n,kind,a,b,c\nA1,3,Ok,X,NA,z\nB2,1.0,bad,x,Q,z\n", {.id = {"id"},
                                                                       .class_column = "3",
                                                                       .weight = "n",
                                                                       .ignore = {"c"},
                                                                       .missing = {"NA"},
                                                                       .ignore_case = true}) ==
          "A1:{a=x}/ok*3 B2:{a=x|b=q}/bad*1");
}

TEST_CASE("pairs make one row of the lines that share an id") {
    CHECK(rows("id,item\n7,tea\n3,jam\n7,egg\n7,tea\n", {.id = {"id"}, .item = "item"}) == "7:{egg|tea} 3:{jam}");
    CHECK(rows("a|b,c,x\na,b|c,y\na,b|c,x\n", {.separator = ',', .id = {"1", "2"}, .item = "3"}) ==
          "a|b|c:{x} a|b|c:{x|y}");
    CHECK(rows("id,items\n1,tea|jam\n2,jam\n", {.id = {"id"}, .item = "items", .split = '|'}) == "1:{jam|tea} 2:{jam}");
    CHECK(rows("items\n\"tea, jam\"\njam,egg\n", {.item = "items", .split = ','}) == "{jam|tea} {egg|jam}");
    CHECK_THAT(rows("id,item,kind\n1,tea,x\n1,jam,y\n", {.id = {"id"}, .item = "item", .class_column = "kind"}),
               contains("text:3: the basket \"1\" has another class"));
}

TEST_CASE("lists may stand in brackets, if all of them do") {
    const ReadOptions lists{.item = "items", .split = ','};
    CHECK(rows("items\n\"['tea', 'a, b', \"\"kid's\"\"]\"\n[]\n['tea']\n", lists) == "{a, b|kid's|tea} {} {tea}");
    CHECK(rows("items\n\"{tea,jam}\"\n{jam}\n", lists) == "{jam|tea} {jam}");
    CHECK(rows("items\n{x}\n\"{x},{y}\"\n", lists) == "{{x}} {{x}|{y}}");
}

TEST_CASE("the note says how a file was read") {
    CHECK(parse_matrix("# by hand\nSales\n\nid;a;b\nx;1;0\ny;0;1\nz;1;1\n").note ==
          "read text as onehot: semicolon-separated, with a header, under the title \"Sales\", after 1 comment line, "
          "id in column 1 (\"id\"); 3 rows, 2 columns");
}

TEST_CASE("a file that could mean two things gets a warning with the option that settles it") {
    CHECK_THAT(warnings("name,size\nann,s\nbob,s\ncy,m\ndi,s\ned,m\nflo,m\n", {.layout = Layout::table}),
               contains("column 1 (\"name\") are over half distinct") && contains("--id 1"));
    CHECK_THAT(warnings("1,milk\n1,jam\n2,milk\n3,tea\n3,milk\n"), contains("--id 1 --item 2"));
    CHECK_THAT(warnings("a/b\nb/c\na/b\n"), contains("every basket holds one item") && contains("--separator"));
    CHECK_THAT(warnings("tea,jam\nTea\njam\n"), contains("\"Tea\" and \"tea\" differ only in case"));
    CHECK_THAT(warnings("milk,jam\njam,egg\nmilk,egg\n"), contains("--layout baskets"));
    CHECK_THAT(warnings("1 0 1\n0 1 1\n1 1 0\n"), contains("--layout onehot"));
    CHECK_THAT(warnings("milk,jam\negg,tea,rice\n"), contains("--no-header"));
    CHECK_THAT(warnings("a,b,c\n1,2,3\n4,5\n1,2,3\n4,5,6\n"), contains("line 3 has 2 cells where most have 3"));
    CHECK_THAT(warnings("{\"a\":1,\"b\":2}\n{\"a\":1,\"b\":3}\n"), contains("looks like JSON"));
    CHECK_THAT(warnings("figs,oil\ntea,jam,egg\njam\negg,tea\n"), contains("if it is a basket, give --no-header"));
    CHECK(warnings("Item 1,Item 2\ntea,jam,egg\njam\negg,tea\n").empty());
    CHECK(warnings("tea,jam\njam\ntea,egg,jam\n").empty());
}

TEST_CASE("a model's options read another file as the first was read") {
    const ReadOptions stored =
        with_settings({}, read_settings(parse_matrix("p;x;s\ne;x;y\n", {.class_column = "1"}).options));
    CHECK(rows("e;b;s\n", reuse_options(stored)) == "{2=b|3=s}/e");
    CHECK(rows("b;s\n", reuse_options(stored)) == "{2=b|3=s}");
    CHECK(rows("e,b,s\n", reuse_options(stored)) == "{2=b|3=s}/e");
    CHECK(rows("sep=|\ne|b;c|s\n", reuse_options(stored)) == "{2=b;c|3=s}/e");

    // That file had no header, and these have one.
    const std::string many = repeated("e;b;s\np;x;y\n", 4);
    const std::string expected = rows(many, reuse_options(stored));
    CHECK(warnings(many, reuse_options(stored)).empty());
    CHECK(rows("kind;cap;top\n" + many, reuse_options(stored)) == expected);
    CHECK_THAT(warnings("kind;cap;top\n" + many, reuse_options(stored)), contains("match by position"));
    CHECK_THAT(warnings("kind;cap;top\ne;b;s\n", reuse_options(stored)), contains("give --header"));
    CHECK(rows("kind;cap;top\ne;b;s\n", reuse_options(stored, {.header = true})) == "{2=b|3=s}/e");
    CHECK(rows("kind;cap;top\ne;b;s\n", reuse_options(stored, {.class_column = "kind"})) == "{2=b|3=s}/e");
    CHECK(rows(";0;1;2\n7;e;b;s\n", reuse_options(stored, {.header = true})) == "7:{2=b|3=s}/e");
    CHECK(warnings("kind;cap;top\n" + many, reuse_options(stored, {.header = false})).empty());
}

}  // namespace catmotif::test
