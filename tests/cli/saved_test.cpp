#include <array>
#include <sstream>
#include <string>
#include <utility>

#include <catmotif/core/random.hpp>

#include "cli/printed.hpp"
#include "support/data.hpp"

namespace catmotif::test {

TEST_CASE("assign matches columns by name, and predicts classes") {
    const TempFolder folder;
    const std::string model = folder / "animals.model";
    printed_by({"decompose", "-", "--id", "name", "--class", "kind", "--radius", "0", "--save", model}, animals);
    CHECK(printed_by({"assign", model, "-", "--out", "-"}, "coat,name,legs\nfeathers,jay,2\nscales,gex,4\n") ==
          "row,cluster,distance,class\njay,1,0,bird\ngex,0,2,mammal\n");
    const auto summary =
        summary_from({"assign", model, "-", "--class", "kind"}, "kind,legs,coat\nbird,2,feathers\nbird,4,fur\n");
    CHECK((summary["rows"] == 2 && summary["accuracy"] == 0.5));
    CHECK(run_command({"assign", folder.write("other", animals), "-"}, animals).status == 1);
}

TEST_CASE("assign warns of a file of another layout, and reads it when told") {
    const TempFolder folder;
    const std::string model = folder / "a.model";
    printed_by({"decompose", "-", "--radius", "1", "--save", model}, breakfasts);
    const std::string onehot = "oats,butter,milk,bread\n1,0,1,0\n0,1,0,1\n";
    CHECK_THAT(run_command({"assign", model, "-"}, onehot).err, contains("never saw") && contains("--layout"));
    CHECK(printed_by({"assign", model, "-", "--layout", "onehot", "--out", "-"}, onehot) ==
          "row,cluster,distance\n1,1,0\n2,0,0\n");
    CHECK_THAT(run_command({"assign", model, "-"}, "bread butter a\nbread butter b\nbread butter c\n").err,
               !contains("never saw"));
}

TEST_CASE("assign warns when the model's header would take a basket") {
    const TempFolder folder;
    const std::string model = folder / "a.model";
    const std::string baskets = "tea,jam\ntea\njam,bun,tea\n";
    const std::string headed = "first,second,third\n" + baskets;
    printed_by({"decompose", "-", "--radius", "1", "--save", model}, headed);
    CHECK_THAT(run_command({"assign", model, "-"}, baskets).err, contains("give --no-header"));
    CHECK_THAT(run_command({"assign", model, "-"}, headed).err, !contains("warning"));
    CHECK(summary_from({"assign", model, "-", "--no-header"}, baskets)["rows"] == 3);
}

TEST_CASE("assign drops a header that the model's file lacked, or warns of it") {
    const TempFolder folder;
    const std::string model = folder / "a.model";
    const std::string baskets = "tea,jam\ntea\njam,bun,tea\n";
    printed_by({"decompose", "-", "--radius", "1", "--save", model}, baskets);
    CHECK(summary_from({"assign", model, "-"}, "Item 1,Item 2,Item 3\n" + baskets)["rows"] == 3);
    CHECK_THAT(run_command({"assign", model, "-"}, "first,second\n" + baskets).err, contains("give --header"));
    CHECK_THAT(run_command({"assign", model, "-"}, "tea,jam\nbun\n").err, !contains("warning"));

    const std::string table = "fur,4\nfur,4\nfeathers,2\nfeathers,2\n";
    for (const auto& [command, option] : {std::pair{"decompose", "--radius"}, {"stream", "--threshold"}}) {
        printed_by({command, "-", option, "1", "--save", model}, table);
        CHECK(printed_by({"assign", model, "-", "--out", "-"}, "coat,legs\n" + table) ==
              printed_by({"assign", model, "-", "--out", "-"}, table));
        CHECK_THAT(run_command({"assign", model, "-"}, "coat,legs\n").err, contains("give --header"));
    }
}

TEST_CASE("assign warns of a column that the model never saw, but not of a value") {
    const TempFolder folder;
    const std::string model = folder / "a.model";
    printed_by({"decompose", "-", "--radius", "0", "--save", model}, "coat,legs\nfur,4\nfur,2\n");
    CHECK_THAT(run_command({"assign", model, "-"}, "coat,legs,note\nfur,4,seen\n").err, contains("column \"note\""));
    CHECK_THAT(run_command({"assign", model, "-"}, "coat,legs\nfur,6\n").err, !contains("warning"));
}

TEST_CASE("assign places rows in the clusters of a stream") {
    const TempFolder folder;
    const std::string model = folder / "animals.model";
    printed_by({"stream", "-", "--id", "name", "--class", "kind", "--threshold", "1", "--save", model}, animals);
    CHECK(printed_by({"assign", model, "-", "--out", "-"}, "coat,name,legs\nfeathers,jay,2\nscales,gex,4\n") ==
          "row,cluster,similarity,class\njay,1,2,bird\ngex,0,1,mammal\n");
    CHECK(run_command({"reconstruct", model}).status == 1);
}

TEST_CASE("half of Mushroom classifies the other half, by either kind of model") {
    CATMOTIF_NEED_DATA();
    std::istringstream lines(read_file(data_file("tables/agaricus-lepiota.data")));
    Random random(GENERATE(1U, 2U, 3U));
    std::array<std::string, 2> halves;
    for (std::string line; lines >> line;) {
        halves.at(random.below(2)) += line + '\n';
    }
    const TempFolder folder;
    for (const char* command : {"decompose", "stream"}) {
        CAPTURE(command);
        printed_by({command, "-", "--class", "1", "--save", folder / "a.model"}, halves[0]);
        CHECK(summary_from({"assign", folder / "a.model", "-"}, halves[1])["accuracy"] >= 0.99);
    }
}

TEST_CASE("reconstruct gives the rows back, or their patterns") {
    const TempFolder folder;
    const std::string model = folder / "a.model";
    printed_by({"decompose", "-", "--radius", "1", "--save", model}, breakfasts);
    CHECK(printed_by({"reconstruct", model}) == "bread butter\nmilk oats\nbread butter\nbread butter\nmilk oats\n");
    for (const std::string& text :
         {breakfasts, std::string("\"a \"\"b\"\"\",\"c,d\",e f\ne f\ne f,g\n"), std::string("2 10 4000000000\n7\n")}) {
        printed_by({"decompose", "-", "--radius", "1", "--lossless", "--save", model}, text);
        CHECK(printed_by({"reconstruct", model}) == text);
    }
    printed_by({"decompose", "-", "--weight", "n", "--layout", "table", "--lossless", "--save", model},
               "n,size\n2,big\n1,small\n");
    CHECK(printed_by({"reconstruct", model, "--copies"}) == "size=big\nsize=big\nsize=small\n");
    CHECK_THAT(run_command({"reconstruct", model}).err, contains("--copies"));
}

TEST_CASE("a lossless model of Quest baskets is exact, and at most half the size that gzip gives") {
    CATMOTIF_NEED_DATA();
    const TempFolder folder;
    const std::string file = data_file(GENERATE("quest/L100K.dat", "quest/M100K.dat"));
    printed_by({"decompose", file, "--radius", "5", "--lossless", "--save", folder / "a.model"});
    CHECK((printed_by({"reconstruct", folder / "a.model"}) == read_file(file)));
    CHECK(2 * folder.read("a.model").size() <= run_shell("gzip -9 <" + shell_word(file)).out.size());
}

}  // namespace catmotif::test
