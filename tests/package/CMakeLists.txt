# A user's project, which takes catmotif in the way that WAY names.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)

get_filename_component(catmotif_source ../.. ABSOLUTE)
if(WAY STREQUAL find_package)
  find_package(catmotif 0.1 REQUIRED)
elseif(WAY STREQUAL FetchContent)
  include(FetchContent)
  FetchContent_Declare(catmotif SOURCE_DIR ${catmotif_source})
  FetchContent_MakeAvailable(catmotif)
else()
  add_subdirectory(${catmotif_source} catmotif)
endif()

get_target_property(forced_flags catmotif::catmotif INTERFACE_COMPILE_OPTIONS)
if(forced_flags OR CMAKE_BUILD_TYPE OR TARGET catmotif_command OR TARGET test_support)
  message(FATAL_ERROR "catmotif forces flags, a build type or targets on its user")
endif()

# Both files include the whole library, so a definition that is not inline fails to link.
add_executable(user main.cpp second.cpp)

# MPI is looked for only on request.
if(TARGET catmotif::mpi OR TARGET MPI::MPI_CXX)
  message(FATAL_ERROR "catmotif brings in MPI unasked")
endif()
if(WAY STREQUAL find_package)
  find_package(catmotif REQUIRED COMPONENTS compiled mpi)
  target_link_libraries(user PRIVATE catmotif::compiled)
  target_compile_options(catmotif_compiled PRIVATE -O0) # It is quicker to build so.
  add_executable(mpi_user mpi.cpp)
  target_link_libraries(mpi_user PRIVATE catmotif::mpi)
else()
  target_link_libraries(user PRIVATE catmotif::catmotif)
endif()
