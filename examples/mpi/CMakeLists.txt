add_executable(catmotif_mpi_command main.cpp decompose.cpp mining.cpp rank_command.cpp stream.cpp)
target_link_libraries(catmotif_mpi_command PRIVATE catmotif_cli catmotif::mpi)
set_target_properties(catmotif_mpi_command PROPERTIES OUTPUT_NAME catmotif-mpi
                                                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(CATMOTIF_INSTALL)
  install(TARGETS catmotif_mpi_command)
endif()
