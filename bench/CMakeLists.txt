find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)

# One program for each *_bench.cpp, built as a user's plain -O2 build would be.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE catmotif::catmotif benchmark::benchmark ZLIB::ZLIB)
  target_compile_options(${name} PRIVATE -O2)
endforeach()
