#pragma once

#include <cstdint>

// What obusim and a core's shared library know of each other. Both are compiled with this file.

namespace obu::rtl {

struct HarnessPort {
    /// As Verilator spells it in C++. Null ends a list.
    const char* name;
    /// The least significant byte comes first.
    void* data;
    int msb;
    int lsb;
    bool is_input;
};

class HarnessHost {
public:
    virtual ~HarnessHost() = default;
    /// What $display and its like print.
    virtual void print(const char* text) = 0;
    /// The path of a file that the core opens to read, or an empty text.
    virtual const char* find_file(const char* name) = 0;
};

class Harness {
public:
    virtual ~Harness() = default;
    virtual const HarnessPort* ports() const = 0;
    /// Null, or why the core has ended the simulation.
    virtual const char* eval(std::uint64_t time) = 0;
    /// Each dump goes to this VCD file, which is complete when the harness is gone.
    virtual bool open_waveform(const char* path) = 0;
    virtual void dump(std::uint64_t time) = 0;
};

/// Takes the place of printf in Verilator's runtime.
int harness_printf(const char* format, ...);

}  // namespace obu::rtl
