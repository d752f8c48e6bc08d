find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(fuzz)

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
