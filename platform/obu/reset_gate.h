#pragma once

#include <functional>
#include <systemc>

namespace obu {

/// Keeps a module from being reset in the middle of its own work, as by one of its observers.
class ResetGate {
public:
    explicit ResetGate(const sc_core::sc_module& module) : module_(module) {}

    /// Calls `reset`, or else reports an error.
    void pass(const std::function<void()>& reset);

private:
    bool is_in_own_process() const;

    const sc_core::sc_module& module_;
    bool is_resetting_ = false;
};

}  // namespace obu
