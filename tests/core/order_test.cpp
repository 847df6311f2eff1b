#include <algorithm>
#include <cstdint>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/core/random.hpp>

#include "support/catch.hpp"

namespace catmotif::test {

TEST_CASE("the radix order equals a stable sort") {
    Random random(3);
    for (unsigned trial = 0; trial < 64; ++trial) {
        std::vector<std::uint64_t> keys(random.below(150));
        std::generate(keys.begin(), keys.end(), [&] { return random.bits() >> trial << (trial / 2); });
        std::vector<std::uint32_t> rising = detail::identity_order(keys.size());
        std::vector<std::uint32_t> falling = rising;
        std::stable_sort(rising.begin(), rising.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
        std::stable_sort(falling.begin(), falling.end(), [&](auto a, auto b) { return keys[a] > keys[b]; });
        CHECK(detail::order_by(keys, detail::Direction::rising) == rising);
        CHECK(detail::order_by(keys, detail::Direction::falling) == falling);
    }
}

}  // namespace catmotif::test
