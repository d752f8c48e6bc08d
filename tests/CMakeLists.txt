find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(fuzz)

# Only the tests need the C firmware, and so a cross compiler. It is built as a user builds it.
find_program(RISCV_GCC riscv64-unknown-elf-gcc)
find_program(GNU_MAKE make)
if(RISCV_GCC AND GNU_MAKE)
    set(firmware ${PROJECT_SOURCE_DIR}/sw/firmware/c)
    file(GLOB firmware_sources CONFIGURE_DEPENDS ${firmware}/*.[chS] ${firmware}/link.ld ${firmware}/Makefile)
    add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/firmware.elf
        COMMAND ${GNU_MAKE} --silent -C ${firmware} OUTPUT=${PROJECT_BINARY_DIR}/firmware.elf
                WERROR=$<$<BOOL:${OBUSIM_WERROR}>:-Werror>
        DEPENDS ${firmware_sources} VERBATIM)
    add_custom_target(c_firmware ALL DEPENDS ${PROJECT_BINARY_DIR}/firmware.elf)
endif()

# obusim_tests(NAME libs...): the program NAME_tests, from this folder's *_test.cpp files.
function(obusim_tests name)
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE obusim_test_support ${ARGN})
    # Optimising a test's own code costs more time than it saves.
    target_compile_options(${name}_tests PRIVATE -O0)
    obusim_set_options(${name}_tests)
    obusim_add_sanitizer_hooks(${name}_tests)
    gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS models/*/CMakeLists.txt models/*/*/CMakeLists.txt platform/*/CMakeLists.txt
     sw/*/CMakeLists.txt)
foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
