# A project of its own, which uses obusim as a library. docs/library.md explains it.
cmake_minimum_required(VERSION 3.21)
project(own_engine LANGUAGES CXX)

# The standard with which SystemC was built.
set(CMAKE_CXX_STANDARD 17)

set(OBUSIM_REPOSITORY "" CACHE STRING "A git URL from which to build obusim; empty for an installed one")
if(OBUSIM_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(obusim GIT_REPOSITORY ${OBUSIM_REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(obusim)
else()
    find_package(obusim 0.1 REQUIRED)
endif()

add_library(ladder_engine STATIC ladder_engine.cpp)
target_link_libraries(ladder_engine PUBLIC obusim::engine)

add_executable(own_initiator own_initiator.cpp)
target_link_libraries(own_initiator PRIVATE ladder_engine obusim::obu obusim::firmware obusim::traffic)

add_executable(own_simulator own_simulator.cpp)
target_link_libraries(own_simulator PRIVATE ladder_engine obusim::simulation obusim::ecdsa)
