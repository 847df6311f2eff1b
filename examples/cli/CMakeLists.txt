find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_compile_options(${catmotif_warnings})

# All but main(), so that another program can offer the same commands. An object library keeps each command's
# registration, which nothing refers to.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(catmotif_cli OBJECT ${sources})
target_include_directories(catmotif_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(catmotif_cli PUBLIC catmotif::compiled Threads::Threads ZLIB::ZLIB
                                   PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(catmotif_cli PRIVATE CATMOTIF_VERSION="${PROJECT_VERSION}")
target_compile_options(catmotif_cli PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O2>)

add_executable(catmotif_command main.cpp)
target_link_libraries(catmotif_command PRIVATE catmotif_cli)
set_target_properties(catmotif_command PROPERTIES OUTPUT_NAME catmotif RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(CATMOTIF_INSTALL)
  install(TARGETS catmotif_command)
endif()
