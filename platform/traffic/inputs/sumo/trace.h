#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/traffic/inputs/sumo/sample.h"

namespace obu {

inline constexpr std::size_t kMaxTraceVehicles = 5'000'000;
inline constexpr std::size_t kMaxVehiclesInStep = 1'000'000;

/// All that a trace says of one instant.
struct TraceStep {
    double time_s = 0;
    std::vector<TraceSample> vehicles;

    /// Throws InputError, naming `file`, if the step is full.
    void add(TraceSample sample, const std::string& file);
};

/// One pass over a trace. Whatever fails throws InputError.
class StepReader {
public:
    virtual ~StepReader() = default;

    /// Times rise from step to step. Persons and containers are left out.
    virtual std::optional<TraceStep> next() = 0;
    /// What has been read says that x and y are no degrees.
    virtual bool declares_metres() const = 0;
};

/// A file of vehicles' positions, in any of the formats.
class Trace {
public:
    virtual ~Trace() = default;

    /// From the start. The trace must outlive the reader.
    virtual std::unique_ptr<StepReader> read() const = 0;
    /// Each pass parses the file anew, so it pays to stop early.
    virtual bool is_streamed() const = 0;
    virtual std::vector<std::string> notices() const { return {}; }
};

/// Tells the format by the content. Throws InputError.
std::unique_ptr<Trace> open_trace(const std::filesystem::path& file);

/// SUMO's floating-car data.
std::unique_ptr<Trace> open_fcd_xml(const std::filesystem::path& file);
/// Reads the whole table, whose rows may come in any order. `name` stands in messages.
std::unique_ptr<Trace> read_trace_table(std::streambuf& text, const std::string& name);

}  // namespace obu
