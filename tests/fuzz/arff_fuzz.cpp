// ARFF, dense and sparse, under any options.
#include "fuzz/read_checks.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string_view rest(reinterpret_cast<const char*>(data), size);
    const catmotif::ReadOptions options = catmotif::test::take_options(rest);
    const std::string text = "@relation r\n" + std::string(rest);
    catmotif::test::check_matrix(text, options);
    catmotif::test::check_stream(text, options);
    return 0;
}
