#include <string>

#include "io/checks.hpp"

namespace catmotif::test {
namespace {

std::string market(const std::string& rest) { return rows("%%MatrixMarket matrix " + rest); }

}  // namespace

TEST_CASE("Matrix Market") {
    CHECK(market("coordinate real general\n% note\n3 2 5\n3 1 2.5\n1 1 0\n1 2 1e-999\n3 1 -1\n2 2 -0.0e7\n") ==
          "{2} {} {1}");
    CHECK(market("coordinate pattern symmetric\n3 3 2\n3 1\n2 2\n") == "{3} {2} {1}");
    CHECK(market("Coordinate COMPLEX hermitian\r\n\r\n 2 2 2\r\n2 1 0 1\r\n1 1 0 0") == "{2} {1}");
    CHECK(market("array integer general\n2 3\n1\n0\n0\n0\n4\n5\n") == "{1|3} {3}");
    CHECK(market("array real skew-symmetric\n3 3\n0\n1\n0\n") == "{3} {} {1}");
    CHECK(market("coordinate pattern general\n2 4000000000 1\n2 3999999999\n") == "{} {3999999999}");
    CHECK(market("coordinate pattern general\n2 2 2\n% the \"first\n1 1\n% row\"\n2 2\n") == "{1} {2}");
    CHECK(market("coordinate pattern general\n0 0 0\n").empty());

    CHECK_THAT(market("coordinate pattern general\n2 2 3\n1 1\n"), contains("text:3: the file ends after 1 of the 3"));
    CHECK_THAT(market("coordinate pattern general\n2 2 1\n1 1\n2 2\n"), contains("text:4: this is one more than"));
    CHECK_THAT(market("coordinate real general\n2 2 1\n1 1 x\n"), contains("text:3: \"x\" is not a number"));
    CHECK_THAT(market("coordinate real general\n2 2 1\n1 1\n"), contains("text:3: this entry has 2 numbers"));
    CHECK_THAT(market("coordinate real symmetric\n2 3 0\n"), contains("text:2: a symmetric matrix must be square"));
    CHECK_THROWS_AS(parse_matrix("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n3 1\n"), RangeError);
}

TEST_CASE("ARFF") {
    const std::string header =
        "% weather\n@RELATION 'a b'\n\n@ATTRIBUTE 'wind speed' {low,'very high'}\n@Attribute n NUMERIC\n"
        "@attribute \"note\" string\n@DATA\n";
    CHECK(rows(header + "low, 3, 'it\\'s, 5%'\n% between\n'very high',?,'?' % after\n") ==
          "{wind speed=low|n=3|note=it's, 5%} {wind speed=very high|note=?}");
    CHECK(rows(header + "{1 4}\n{0 'very high', 2 x}\n{}\n") ==
          "{wind speed=low|n=4} {wind speed=very high|n=0|note=x} {wind speed=low|n=0}");
    CHECK(rows(header + "low,1,x,{5}\n{0 ?},{2}\nlow,1,?\n", {.class_column = "note"}) ==
          "{wind speed=low|n=1}/x*5 {n=0}/*2 {wind speed=low|n=1}/*1");
    CHECK(rows("@relation r\n@attribute a {0,1}\n@attribute b {1,0}\n@data\n{0 1}\n{1 0}\n") == "{a|b} {}");

    CHECK_THAT(rows(header + "low,1\n"), contains("text:8: this row has 2 values for 3 attributes"));
    CHECK_THAT(rows(header + "{3 x}\n"), contains("text:8: \"3\" is not the index"));
    CHECK_THAT(rows(header + "low,1,'x\n"), contains("text:8: a quote is not closed"));
    CHECK_THAT(rows("@relation r\n@attribute a relational\n"), contains("text:2: an attribute of type \"relational\""));
    CHECK_THAT(rows("@relation r\n@attribute a real\n"), contains("no @data line"));
}

TEST_CASE("SPMF's item names") {
    CHECK(rows("@CONVERTED_FROM_TEXT\n@ITEM=1=green tea\n@ITEM=2=a=b\n1 2\n# note\n3 1\n") ==
          "{a=b|green tea} {3|green tea}");
    CHECK_THAT(rows("@ITEM=1=tea\n@ITEM=2\n1\n"), contains("text:2: this item has no name"));
}

}  // namespace catmotif::test
