# What `cmake --install`, CPack and the wheel hold. docs/install.md lists the files.

# A library from outside the system's folders, such as the user's own SystemC, must still be found.
set_target_properties(obusim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# What a firmware developer copies or installs.
function(obusim_install_firmware_kit folder)
    install(DIRECTORY sw/driver sw/examples sw/firmware DESTINATION ${folder}/sw COMPONENT runtime
            REGEX "/sw/firmware/([^/]+\\.(cpp|txt)|c/[^/]+\\.elf)$" EXCLUDE)
    install(FILES ${PROJECT_BINARY_DIR}/obusim.vsix DESTINATION ${folder} COMPONENT runtime)
endfunction()

if(SKBUILD)
    install(TARGETS obusim DESTINATION ${SKBUILD_SCRIPTS_DIR})
    obusim_install_firmware_kit(${SKBUILD_DATA_DIR}/share/obusim)
    return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS obusim COMPONENT runtime)
# Laid out as in the checkout, so that the manual's paths hold.
install(DIRECTORY configs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/obusim COMPONENT runtime
        REGEX "/examples/[^/]+/build[^/]*$" EXCLUDE)
obusim_install_firmware_kit(${CMAKE_INSTALL_DATADIR}/obusim)
file(GLOB front_pages README* LICENSE*)
install(FILES ${front_pages} TYPE DOC COMPONENT runtime)
install(DIRECTORY docs TYPE DOC COMPONENT runtime)

get_property(libraries GLOBAL PROPERTY OBUSIM_LIBRARIES)
install(TARGETS ${libraries} EXPORT obusim COMPONENT development INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/obusim TYPE INCLUDE COMPONENT development)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/obusim)
write_basic_package_version_file(obusimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT obusim FILE obusimTargets.cmake NAMESPACE obusim:: DESTINATION ${package_folder}
        COMPONENT development)
install(FILES cmake/obusimConfig.cmake cmake/ImportedLibraries.cmake ${PROJECT_BINARY_DIR}/obusimConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT development)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The obusim maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME obusim)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The simulator, with its firmware sources, examples and manual.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libobusim-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The models as static libraries, with headers and a CMake package.")
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
       pkg-config libsystemc-dev libssl-dev libgmp-dev libpcap-dev zlib1g-dev libexpat1-dev libfmt-dev
       libtomlplusplus-dev nlohmann-json3-dev libdw-dev libelf-dev)
include(CPack)
