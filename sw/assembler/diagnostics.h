#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "obusim/program.h"
#include "sw/assembler/statement.h"

namespace obu::psm {

struct Place {
    SourceLine line;
    /// The line's rank in the source with every INCLUDE expanded.
    std::size_t order = 0;
};

/// Gathers the mistakes of all passes, to report them together in the order of the source.
class Diagnostics {
public:
    explicit Diagnostics(const std::vector<SourceFile>& files) : files_(files) {}

    /// Runs `step` and notes the LineError that it may throw.
    template <typename Step>
    void attempt(const Place& place, Step step) {
        try {
            step();
        } catch (const LineError& error) {
            add(place, error);
        }
    }

    /// Keeps the first mistake of each line. Throws InputError once there are too many to read.
    void add(const Place& place, const LineError& error);
    void throw_if_any() const;
    /// `file:line`
    std::string name(const Place& place) const;

private:
    std::string report() const;

    const std::vector<SourceFile>& files_;
    std::map<std::size_t, std::string> errors_;
};

}  // namespace obu::psm
