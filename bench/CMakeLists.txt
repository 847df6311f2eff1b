find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)

function(add_benchmark name source)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE catmotif::catmotif benchmark::benchmark ZLIB::ZLIB)
  target_compile_options(${name} PRIVATE ${ARGN})
endfunction()

# One program for each *_bench.cpp, built as a user's plain -O2 build would be, and on request for this processor.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_benchmark(${name} ${source} -O2)
  add_benchmark(${name}_native ${source} -O3 -march=native)
  set_target_properties(${name}_native PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
