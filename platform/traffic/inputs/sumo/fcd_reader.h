#pragma once

#include <cstddef>
#include <deque>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/input.h"

namespace obu {

struct FcdVehicle {
    std::string id;
    Place place;
    std::optional<double> speed_mps;
    std::optional<double> angle_deg;
    unsigned line = 0;
};

struct FcdStep {
    double time_s = 0;
    std::vector<FcdVehicle> vehicles;
};

/// Reads SUMO's floating-car data a time step at a time. Whatever fails throws InputError.
class FcdReader {
public:
    static constexpr std::size_t kMaxVehiclesInStep = 1000000;

    virtual ~FcdReader() = default;

    /// Times rise from step to step. Persons and containers are left out.
    std::optional<FcdStep> next();
    /// The header lists SUMO's options, and geographic output is not among them.
    bool declares_metres() const { return declares_metres_; }

protected:
    /// The attributes of a vehicle, as far as they are there.
    struct Record {
        std::string_view id;
        std::optional<double> x;
        std::optional<double> y;
        std::optional<double> speed_mps;
        std::optional<double> angle_deg;
    };

    explicit FcdReader(std::string name) : name_(std::move(name)) {}

    /// Calls set_time() and add() for some more of the file. False at its end.
    virtual bool read_more() = 0;
    virtual unsigned line() const = 0;

    /// Seconds, or [days:]hours:minutes:seconds.
    void set_time(std::string_view text);
    void add(const Record& record);
    [[noreturn]] void fail(std::string_view cause) const;

    bool declares_metres_ = false;

private:
    std::string name_;
    /// The last is still being read.
    std::deque<FcdStep> steps_;
    bool has_ended_ = false;
};

/// Tells XML from CSV by the content. `input` must outlive the reader, and `name` stands in messages.
std::unique_ptr<FcdReader> open_fcd(std::istream& input, const std::string& name);

std::unique_ptr<FcdReader> open_fcd_xml(std::istream& input, const std::string& name);
std::unique_ptr<FcdReader> open_fcd_csv(std::istream& input, const std::string& name);

}  // namespace obu
