#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <catmotif/io/record_writer.hpp>

#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace catmotif::test {
namespace {

std::string text_record(RecordFormat format, const std::string& text) {
    RecordBuffer buffer(format, {"text", "list"});
    buffer.text(text).list(ListNames(format, std::vector<std::string>{text, "z"}), std::vector{0, 1});
    return std::string(buffer.view());
}

}  // namespace

TEST_CASE("text stays text in CSV") {
    const auto csv = [](const std::string& text) { return text_record(RecordFormat::csv, text); };
    CHECK(csv("=1+1") == "'=1+1,\"{=1+1,z}\"\n");
    CHECK(csv("@a") == "'@a,\"{@a,z}\"\n");
    CHECK(csv("'=a") == "''=a,\"{'=a,z}\"\n");
    CHECK(csv("\t+a") == "\"'\t+a\",\"{\t+a,z}\"\n");
    CHECK(csv("-1.5") == "-1.5,\"{-1.5,z}\"\n");
    CHECK(csv("{x}") == "{x},\"{\\{x\\},z}\"\n");
    CHECK(csv("a,\"b") == "\"a,\"\"b\",\"{a\\,\"\"b,z}\"\n");
}

TEST_CASE("text stays text in JSON, which is valid whatever the bytes") {
    for (const std::string text :
         {"=1+1", "{x}", "a,\"b\\", "\x1b[2J\n", "th\xc3\xa9", "a name of more than thirty-two bytes"}) {
        CHECK(nlohmann::json::parse(text_record(RecordFormat::json_lines, text)) ==
              nlohmann::json{{"text", text}, {"list", {text, "z"}}});
    }
    CHECK(nlohmann::json::parse(text_record(RecordFormat::json_lines, "K\xf6ln\xed\xa0\x80"))["text"] ==
          "K\\xf6ln\\xed\\xa0\\x80");
    RecordBuffer numbers(RecordFormat::json_lines, {"a", "b", "c"});
    numbers.integer(~std::uint64_t{0}).number(0.1).number(std::numeric_limits<double>::infinity());
    CHECK(numbers.view() == "{\"a\":18446744073709551615,\"b\":0.1,\"c\":null}\n");
}

TEST_CASE("control characters do not reach a terminal") {
    CHECK(terminal_safe("\x1b[2J\xc2\x9b\x9b th\xc3\xa9\r") == "\\x1b[2J\\xc2\\x9b\\x9b th\xc3\xa9\\x0d");
}

TEST_CASE("a file appears whole or not at all") {
    const TempFolder folder;
    const std::string path = folder.write("result.csv", "earlier");
    const std::string large(100'000, 'x');
    OutputFile{path}.write(large);
    CHECK(folder.read("result.csv") == "earlier");
    CHECK(folder.entries() == 1);

    std::filesystem::permissions(path, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
    std::filesystem::create_symlink("result.csv", folder / "link");
    write_file(folder / "link", large);
    CHECK(folder.read("result.csv") == large);
    CHECK(std::filesystem::status(path).permissions() ==
          (std::filesystem::perms::owner_read | std::filesystem::perms::owner_write));
    CHECK(folder.entries() == 2);
    CHECK_THROWS_WITH(write_file(folder / "none/x", ""), contains("check the path"));
}

}  // namespace catmotif::test
