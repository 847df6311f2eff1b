// Baskets, tables, pairs and SPMF, plain or in gzip, under any options.
#include "fuzz/read_checks.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string_view text(reinterpret_cast<const char*>(data), size);
    const catmotif::ReadOptions options = catmotif::test::take_options(text);
    catmotif::test::check_matrix(text, options);
    catmotif::test::check_stream(text, options);
    return 0;
}
