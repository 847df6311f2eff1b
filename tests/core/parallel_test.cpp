#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/core/work_queue.hpp>

#include "support/catch.hpp"

namespace catmotif::test {

TEST_CASE("parallel blocks cover each index once") {
    std::vector<int> visits(1001);
    detail::parallel_blocks(visits.size(), 16, 3, [&](std::size_t begin, std::size_t end, std::size_t /*worker*/) {
        for (std::size_t at = begin; at < end; ++at) {
            ++visits[at];
        }
    });
    CHECK(visits == std::vector<int>(1001, 1));
}

TEST_CASE("of several failing tasks, the first is reported") {
    const auto task = [](std::size_t index, std::size_t /*worker*/) {
        if (index >= 40) {
            throw DataError("task " + std::to_string(index));
        }
    };
    CHECK_THROWS_WITH(detail::parallel_for(100, 3, task), "task 40");
    CHECK_THROWS_AS(worker_count(-1), ArgumentError);
}

TEST_CASE("a work queue runs the tasks that tasks make, and stops at a failure") {
    std::atomic<int> leaves{0};
    const auto grow_tree = [&](int failing_depth) {
        detail::WorkQueue<int> queue(3);
        queue.push(0);
        queue.drain([&](int& depth, std::size_t /*worker*/) {
            if (depth == failing_depth) {
                throw Cancelled();
            }
            if (depth == 8) {
                ++leaves;
                return;
            }
            queue.push(depth + 1);
            queue.push(depth + 1);
        });
    };
    grow_tree(-1);
    CHECK(leaves == 256);
    CHECK_THROWS_AS(grow_tree(5), Cancelled);
}

TEST_CASE("a task's loop is done once, whoever helps, and its failure reaches the caller") {
    std::vector<int> visits(4 * detail::Team::least_work);
    const auto count_visits = [&](std::size_t failing) {
        detail::WorkQueue<int> queue(3);
        queue.push(0);
        queue.drain([&](int& /*task*/, std::size_t /*worker*/) {
            for (int pass = 0; pass < 5; ++pass) {
                queue.for_each(visits.size(),
                               [&](std::size_t at) { visits[at] += at == failing ? throw Cancelled() : 1; });
            }
        });
    };
    count_visits(visits.size());
    CHECK(visits == std::vector<int>(visits.size(), 5));
    CHECK_THROWS_AS(count_visits(visits.size() - 1), Cancelled);
}

}  // namespace catmotif::test
