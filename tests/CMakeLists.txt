find_package(Catch2 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

# The tests take far longer to compile than to run. Those of the command run the library as users build it.
add_compile_options(-O1)

add_library(test_support STATIC support/main.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC catmotif::compiled Catch2::Catch2 ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC CATMOTIF_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
                                               CATMOTIF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The runner is slow to optimize and gains nothing from it.
target_compile_options(test_support PRIVATE -O0)

# One program for each folder of *_test.cpp files.
foreach(folder core matrix decompose stream mining io model generate report cli)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE test_support)
    add_test(NAME ${folder} COMMAND test_${folder})
  endif()
endforeach()

if(TARGET test_cli)
  add_dependencies(test_cli catmotif_command)
  set_tests_properties(cli PROPERTIES COST 100) # The longest starts first.
  target_compile_definitions(test_cli PRIVATE CATMOTIF_COMMAND="$<TARGET_FILE:catmotif_command>")
endif()

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

if(TARGET catmotif::mpi)
  add_subdirectory(mpi)
endif()

include(docs.cmake)
add_subdirectory(fuzz)
