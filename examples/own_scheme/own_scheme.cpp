// Usage: own_scheme [KEY=VALUE...]
// Runs a scenario, as `obusim run` does, with a scheme, an engine and a medium of its own.

#include <obusim/errors.h>
#include <obusim/simulation.h>

#include <iostream>
#include <systemc>

#include "toy_engine.h"
#include "toy_medium.h"
#include "toy_scheme.h"

int sc_main(int argc, char** argv) {
    obu::Parts parts = obu::builtin_parts();
    // The first of each list is the default.
    parts.schemes.insert(parts.schemes.begin(), toy_scheme());
    parts.engines.insert(parts.engines.begin(), toy_engine());
    parts.media.insert(parts.media.begin(), toy_medium());

    try {
        const auto config = obu::load_config({}, {argv + 1, argv + argc}, parts);
        obu::SimulationOptions options;
        options.out = "out";
        std::cout << obu::Simulation(config, options).run().results.text;
        return 0;
    } catch (const obu::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
