// Runs the same application on an RV32 core, so that each of its instructions takes simulated time.

#include <obusim/host_processor.h>

#include <iostream>

#include "board.h"

int sc_main(int argc, char** argv) {
    if (argc < 2) {
        std::cerr << "usage: rv32_host application.elf [--reset-at MS]... [CONFIG]... [KEY=VALUE]...\n";
        return 2;
    }
    return with_board({argv + 2, argv + argc}, [argv](Board& board) {
        obu::HostProcessor host("host", {argv[1]});
        host.bus.bind(board.bus);
        host.interrupt.bind(board.interrupt);
        board.run();
        std::cerr << "The host ran " << host.instructions() << " instructions in " << host.awake_cycles()
                  << " cycles.\n";
    });
}
