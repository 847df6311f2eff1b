// Matrix Market.
#include "fuzz/read_checks.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text = "%%MatrixMarket matrix " + std::string(reinterpret_cast<const char*>(data), size);
    catmotif::test::check_matrix(text, {.threads = 1});
    return 0;
}
