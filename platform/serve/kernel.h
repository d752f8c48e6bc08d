#pragma once

#include <memory>
#include <systemc>

namespace obu {

/// A SystemC kernel of its own. Each elaborates once, but a new one can be made at any time.
///
/// IEEE 1666 knows only one kernel. This relies on Accellera's library, which keeps a kernel's whole state in
/// an sc_simcontext and finds the present one through a global pointer.
class Kernel {
public:
    /// While it lives, all that SystemC does happens in that kernel. Modules must be made, used and destroyed
    /// under one.
    class Use {
    public:
        explicit Use(const Kernel& kernel);
        ~Use();
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;

    private:
        sc_core::sc_simcontext* previous_;
    };

    Kernel();
    ~Kernel();
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;

private:
    std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace obu
