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
