#include <cmath>

#include <catmotif/core/fraction.hpp>

#include "support/catch.hpp"

namespace catmotif::test {

TEST_CASE("a fraction holds as typed") {
    for (std::uint64_t thousandths = 0; thousandths <= 1000; ++thousandths) {
        const Fraction share(static_cast<double>(thousandths) / 1000);
        for (const std::uint64_t whole : {1U, 50U, 1000U, 4'000'000'007U}) {
            const std::uint64_t least = (thousandths * whole + 999) / 1000;
            REQUIRE(share.ceil_of(whole) == least);
            REQUIRE(share.floor_of(whole) == thousandths * whole / 1000);
            REQUIRE(share.reached_by(least, whole));
            REQUIRE((least == 0 || !share.reached_by(least - 1, whole)));
        }
    }
    CHECK(Fraction(0.3).less(Fraction(0.1)).ceil_of(10) == 2);
    CHECK(Fraction(0.1).less(Fraction(0.3)).numerator() == 0);
    CHECK(Fraction(5e-324).ceil_of(10) == 1);
    CHECK(Fraction(-0.0).numerator() == 0);
}

TEST_CASE("a fraction outside [0, 1] is refused by name") {
    CHECK_THROWS_WITH(Fraction(1.5, "support"), "support must be from 0 to 1, not 1.5");
    CHECK_THROWS_AS(Fraction(-0.1), ArgumentError);
    CHECK_THROWS_AS(Fraction(std::nan("")), ArgumentError);
}

}  // namespace catmotif::test
