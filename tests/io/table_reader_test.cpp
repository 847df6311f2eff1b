#include <string>
#include <vector>

#include <unistd.h>

#include "io/checks.hpp"

namespace catmotif::test {

TEST_CASE("a stream is always a table") {
    TableReader table(std::make_unique<MemorySource>("id kind a b\n7 x 1 ?\n8 y 0 1\n"), "text",
                      {.id = {"id"}, .class_column = "kind", .missing = {"?"}});
    std::string found;
    read_rows_into(table, found);
    CHECK(table.attributes() == std::vector<std::string>{"a", "b"});
    CHECK(found == "2:7:1||/x 3:8:0|1|/y ");
    CHECK_THAT(table.note(), contains("as table") && contains("2 rows, 2 attributes"));
    CHECK_THROWS_AS(TableReader(std::make_unique<MemorySource>("a\n"), "text", {.item = "1"}), ArgumentError);

    const auto read_ragged = [&] {
        TableReader ragged(std::make_unique<MemorySource>("a,b\nc,d\ne,f,g\n"), "text", {});
        read_rows_into(ragged, found);
    };
    CHECK_THROWS_WITH(read_ragged(), contains("use decompose") && !contains("--layout"));
}

TEST_CASE("every row before a malformed one is delivered, and none after it") {
    const std::string text = repeated("a,b\n", 50'000) + "a\n" + repeated("a,b\n", 50'000);
    for (const int threads : {1, 4}) {
        TableReader table(std::make_unique<MemorySource>(text), "text", {.threads = threads});
        std::uint64_t count = 0;
        const auto consume = [&](const RowBatch& batch) {
            CHECK(batch.first_row() == count);
            CHECK(batch.keys(0)[1].bits == Dictionary::key("b").bits);
            count += batch.size();
        };
        CHECK_THROWS_WITH(table.read(consume), contains("text:50001: "));
        CHECK(count == 50'000);
    }
}

TEST_CASE("CR and LF are one line end, though they arrive apart") {
    CHECK_THROWS_WITH(TableReader(std::make_unique<Trickle>("@ITEM=1=a\r\n\"open", 0, 1), "text"),
                      contains("text:2: "));
}

TEST_CASE("a row from a slow pipe is delivered before the next is written") {
    std::array<int, 2> ends{};
    REQUIRE(::pipe(ends.data()) == 0);
    const detail::Descriptor out(ends[0]);
    detail::Descriptor in(ends[1]);
    REQUIRE(::write(in.get(), "1,2\n", 4) == 4);
    TableReader table("/dev/fd/" + std::to_string(out.get()), {.threads = 2});
    table.read([&](const RowBatch& batch) {
        CHECK(batch.size() == 1);
        if (batch.first_row() < 2) {
            REQUIRE(::write(in.get(), "3,4\n", 4) == 4);
        } else {
            in = detail::Descriptor();
        }
    });
    CHECK(table.rows() == 3);
}

}  // namespace catmotif::test
