#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "ranks.hpp"

using namespace catmotif;
using namespace catmotif::test;

TEST_CASE("long messages go in pieces", "[library]") {
    const auto message = [](std::size_t from, std::size_t to) {
        std::vector<std::uint32_t> values(from == 1 ? 0 : 7 * from + 3 * to + 5);
        std::iota(values.begin(), values.end(), static_cast<std::uint32_t>(1000 * from + 100 * to));
        return values;
    };
    const auto body = [&](mpi::Communicator& ranks) {
        std::vector<std::vector<std::uint32_t>> lists;
        std::uint64_t pieces = 0;
        std::uint64_t bytes = 0;
        for (std::size_t to = 0; to < ranks.size(); ++to) {
            const std::size_t size = 4 * lists.emplace_back(message(ranks.rank(), to)).size();
            pieces += to == ranks.rank() ? 0 : (size + 17) / 18;
            bytes += to == ranks.rank() ? 0 : size;
        }
        const auto got = ranks.exchange(std::vector<std::span<const std::uint32_t>>(lists.begin(), lists.end()));
        for (std::size_t from = 0; from < ranks.size(); ++from) {
            CHECK(std::ranges::equal(got.from(from), message(from, ranks.rank())));
        }
        CHECK(ranks.traffic().messages == pieces);
        CHECK(ranks.traffic().bytes_sent == bytes);

        std::vector<std::uint64_t> numbers(11, std::uint64_t{1} << 40U);
        ranks.sum(numbers);
        CHECK(numbers == std::vector<std::uint64_t>(11, ranks.size() << 40U));
    };
    on_ranks({1, 2, 3, 5}, body, 18);
}

// It takes 9 GB: mpiexec -n 2 test_mpi [large]
TEST_CASE("a message may pass 4 GiB", "[.large]") {
    on_ranks({2}, [](mpi::Communicator& ranks) {
        constexpr std::uint64_t count = (std::uint64_t{1} << 29U) + 1000;
        std::vector<std::uint64_t> values(ranks.rank() == 1 ? count : 0);
        std::iota(values.begin(), values.end(), std::uint64_t{0});
        std::uint64_t right = 0;
        for (const std::uint64_t value : ranks.send<std::uint64_t>(0, values).values) {
            right += value == right ? 1 : 0;
        }
        CHECK(ranks.total(right) == count);
    });
}

TEST_CASE("a failure on any rank, at any step, is thrown on all", "[library]") {
    on_ranks({1, 2, 5}, [](mpi::Communicator& ranks) {
        for (int failing_step = 0; failing_step < 3; ++failing_step) {
            const auto work = [&] {
                for (int step = 0; step < 3; ++step) {
                    ranks.together([&] {
                        static_cast<void>(ranks.gather<int>({&step, 1}));
                        if (step == failing_step && ranks.rank() >= ranks.size() / 2) {
                            throw ParseError({"rows.csv", ranks.rank() + 1}, "no good");
                        }
                    });
                }
            };
            CHECK_THROWS_AS(ranks.together(work), ParseError);
            CHECK_THROWS_WITH(ranks.together(work), "rows.csv:" + std::to_string(ranks.size() / 2 + 1) + ": no good");
        }
        CHECK(ranks.total(1) == ranks.size());
    });
    on_ranks({3}, [](mpi::Communicator& ranks) {
        struct Odd {};
        const auto work = [&] { ranks.rank() == 1 ? throw Odd() : void(); };
        if (ranks.rank() == 1) {
            CHECK_THROWS_AS(ranks.together(work), Odd);
        } else {
            CHECK_THROWS_AS(ranks.together(work), Error);
        }
        CHECK_THROWS_AS(ranks.starts(std::uint64_t{1} << 63U), LimitError);
    });
}
