#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace catmotif::test {

[[nodiscard]] inline bool has_data() { return std::getenv("CATMOTIF_DATA_DIR") != nullptr; }

/// A public data set, such as "baskets/retail.dat". Needs `has_data()`.
[[nodiscard]] inline std::filesystem::path data_file(std::string_view name) {
    return std::filesystem::path(std::getenv("CATMOTIF_DATA_DIR")) / name;
}

}  // namespace catmotif::test

/// Skips a test that needs the public data sets where there are none.
#define CATMOTIF_NEED_DATA()                           \
    if (!catmotif::test::has_data()) {                 \
        CATMOTIF_SKIP("CATMOTIF_DATA_DIR is not set"); \
    }
