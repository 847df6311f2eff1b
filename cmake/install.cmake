include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/catmotif)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/catmotifConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(TARGETS catmotif EXPORT catmotifTargets)
install(EXPORT catmotifTargets NAMESPACE catmotif:: DESTINATION ${package_folder})
install(FILES cmake/catmotifConfig.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/catmotifConfigVersion.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/catmotif TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
