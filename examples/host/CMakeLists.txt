# A board with the security module as a peripheral, and one C application for two hosts. docs/host.md explains it.
cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES C CXX)

set(CMAKE_C_STANDARD 99)
# The standard with which SystemC was built.
set(CMAKE_CXX_STANDARD 17)
set(DRIVER ${CMAKE_CURRENT_SOURCE_DIR}/../../sw/driver CACHE PATH "The folder of obu_host.c")

find_package(obusim 0.2 REQUIRED)

add_library(board STATIC board.cpp modem.cpp)
target_include_directories(board PUBLIC ${DRIVER})
target_link_libraries(board PUBLIC obusim::host obusim::simulation)

add_executable(native_host native_host.cpp application.c ${DRIVER}/obu_host.c)
target_link_libraries(native_host PRIVATE board)

add_executable(rv32_host rv32_host.cpp)
target_link_libraries(rv32_host PRIVATE board)

find_program(RISCV_GCC riscv64-unknown-elf-gcc)
if(RISCV_GCC)
    set(here ${CMAKE_CURRENT_SOURCE_DIR})
    set(sources ${here}/rv32_start.c ${here}/application.c ${DRIVER}/obu_host.c)
    add_custom_command(OUTPUT application.elf
        COMMAND ${RISCV_GCC} -march=rv32imc -misa-spec=2.2 -mabi=ilp32 -std=c99 -O2 -g -Wall -Wextra
                -ffreestanding -nostdlib -T ${here}/rv32.ld -I ${DRIVER} ${sources} -o application.elf
        DEPENDS ${sources} rv32.ld board_map.h ${DRIVER}/obu_host.h ${DRIVER}/obu_host_map.h VERBATIM)
    add_custom_target(application ALL DEPENDS application.elf)
else()
    message(WARNING "rv32_host gets no application.elf: install gcc-riscv64-unknown-elf, and configure again.")
endif()
