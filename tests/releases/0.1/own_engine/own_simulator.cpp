// Usage: own_simulator [CONFIG...] [KEY=VALUE...]
// Runs a whole scenario, as `obusim run` does, with one more engine to choose from.

#include <base/errors.h>
#include <ecdsa/registry.h>
#include <simulation/simulation.h>

#include <iostream>
#include <systemc>

#include "ladder_engine.h"

int sc_main(int argc, char** argv) {
    auto engines = obu::builtin_engines();
    // The first is the default.
    engines.insert(engines.begin(), ladder_engine());

    std::vector<std::string> configs;
    std::vector<std::string> assignments;
    for (const std::string argument : std::vector<char*>(argv + 1, argv + argc)) {
        (argument.find('=') == std::string::npos ? configs : assignments).push_back(argument);
    }

    try {
        const auto config = obu::load_config(configs, assignments, engines);
        obu::SimulationOptions options;
        options.out = "out";
        std::cout << obu::Simulation(config, options).run().results.text;
        return 0;
    } catch (const obu::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
