cmake_minimum_required(VERSION 3.21)
project(obusim VERSION 0.2.0 DESCRIPTION "Virtual prototype of a V2X on-board unit" LANGUAGES CXX)

option(OBUSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(OBUSIM_WERROR "Treat compiler warnings as errors" OFF)
option(OBUSIM_UNITY "Compile the sources of a folder together, which takes a third of the time" ON)
option(OBUSIM_FUZZ "Build the libFuzzer programs in place of the tests; needs Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
    # CMake's own choice, -O3, takes longer to compile.
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

if(OBUSIM_FUZZ)
    if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
        message(FATAL_ERROR "OBUSIM_FUZZ needs Clang: configure a new folder with -DCMAKE_CXX_COMPILER=clang++.")
    endif()
    add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=address,undefined)
endif()

if(OBUSIM_UNITY AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    obusim_precompile_headers()
endif()

# From the bottom up: a folder links only to those before it.
foreach(folder
        models/lib/base models/lib/files models/lib/crypto models/lib/wire models/lib/trust
        models/tlm models/engines models/units
        models/fabric/busnoc models/fabric/endpoints models/fabric/slots models/fabric/dna models/fabric/register_set
        models/fabric/host
        models/processors/controller models/processors/picoblaze models/processors/rv32
        sw/assembler sw/firmware sw/debugger sw/gdb
        platform/traffic platform/obu platform/results platform/config platform/simulation platform/validation
        platform/host platform/serve platform/cli)
    add_subdirectory(${folder})
endforeach()
obusim_describe_targets(${PROJECT_BINARY_DIR}/targets.json)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Install.cmake)
else()
    # Another project builds only what it links.
    set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(tests/bench)
endif()
if(OBUSIM_FUZZ)
    add_subdirectory(tests/fuzz)
elseif(OBUSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
