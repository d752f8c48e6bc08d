// Runs a program as `obusim iss` does, but only counts its outputs: printing them would take most of the
// time.

#include <fmt/core.h>

#include <exception>
#include <numeric>
#include <string>

#include "models/processors/picoblaze/bare_run.h"
#include "obusim/assembler.h"

int main(int argc, char** argv) try {
    if (argc != 3) {
        fmt::print(stderr, "Usage: bare_processor PROGRAM INSTRUCTIONS\n");
        return 2;
    }
    obu::PicoBlazeParams params;
    params.program = obu::load_program(argv[1], {});
    obu::BareBench bench;
    std::iota(bench.inputs.begin(), bench.inputs.end(), 0);
    bench.max_instructions = std::stoull(argv[2]);

    std::uint64_t outputs = 0;
    const auto result = obu::run_bare(params, bench, [&](const obu::BareOutput&) { ++outputs; });
    fmt::print("{} instructions, {} outputs\n", result.instructions, outputs);
    return result.halted || result.resets > 0 ? 1 : 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
