# Finds what catmotif::catmotif links, for the build and for the installed package alike.
# Sets `targets` to them, and `missing` to a message if one that is required is not there.
function(catmotif_find_dependencies targets missing)
  set(${missing} "" PARENT_SCOPE)
  if(NOT TARGET Eigen3::Eigen)
    # Eigen's own version file takes no range that spans 3.4 and 5, so the version is checked here.
    find_package(Eigen3 QUIET NO_MODULE)
    if(NOT Eigen3_FOUND OR Eigen3_VERSION VERSION_LESS 3.4)
      set(${missing} "catmotif needs Eigen 3.4 or later (Debian: libeigen3-dev)" PARENT_SCOPE)
      return()
    endif()
  endif()
  set(found Eigen3::Eigen)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    list(APPEND found OpenMP::OpenMP_CXX)
  endif()
  set(${targets} ${found} PARENT_SCOPE)
endfunction()

# Defines catmotif::mpi if MPI is found. It needs only MPI's C interface. Pass GLOBAL for a parent project to see it.
function(catmotif_add_mpi)
  if(TARGET catmotif::mpi)
    return()
  endif()
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    add_library(catmotif::mpi INTERFACE IMPORTED ${ARGN})
    target_link_libraries(catmotif::mpi INTERFACE catmotif::catmotif MPI::MPI_CXX)
  endif()
endfunction()

# Defines catmotif::compiled from the headers in `include_folder`. The project that links it builds it, with its own
# compiler and flags, so no binary has to be installed or to match.
function(catmotif_add_compiled include_folder)
  if(TARGET catmotif::compiled)
    return()
  endif()
  add_library(catmotif_compiled STATIC EXCLUDE_FROM_ALL "${include_folder}/catmotif/compiled.cpp")
  add_library(catmotif::compiled ALIAS catmotif_compiled)
  target_link_libraries(catmotif_compiled PUBLIC catmotif::catmotif)
  target_compile_definitions(catmotif_compiled PUBLIC CATMOTIF_COMPILED)
  # With no build type, a user's -O2 on their own target would not reach it.
  target_compile_options(catmotif_compiled PRIVATE $<$<CONFIG:>:-O2>)
  set_target_properties(catmotif_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()
