# A project of its own, which adds a scheme, an engine and a medium to obusim. docs/library.md explains it.
cmake_minimum_required(VERSION 3.21)
project(own_scheme LANGUAGES CXX)

# The standard with which SystemC was built.
set(CMAKE_CXX_STANDARD 17)

find_package(obusim 0.2 REQUIRED)

add_executable(own_scheme own_scheme.cpp)
target_link_libraries(own_scheme PRIVATE obusim::simulation)
