#pragma once

#include <stdexcept>

namespace obu {

/// Something the user gave is wrong. The text names the place, the cause and what to do.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The simulated system broke a rule: a firmware fault, or a failed self-check.
class SimulationError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace obu
