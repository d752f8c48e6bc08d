# A project of its own: ns-3 nodes whose messages pass through obusim's OBUs. docs/serving.md explains it.
cmake_minimum_required(VERSION 3.21)
project(obu_road LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)

find_package(nlohmann_json REQUIRED)
add_executable(obu_road obu_road.cpp obu_link.cpp)
target_link_libraries(obu_road PRIVATE nlohmann_json::nlohmann_json)

# Debian's CMake and pkg-config files for ns-3 name libraries that libns3-dev does not install.
find_path(NS3_HEADERS ns3/simulator.h REQUIRED)
target_include_directories(obu_road SYSTEM PRIVATE ${NS3_HEADERS})
foreach(module core network mobility wifi)
    find_library(NS3_${module} ns3-${module} REQUIRED)
    target_link_libraries(obu_road PRIVATE ${NS3_${module}})
endforeach()
