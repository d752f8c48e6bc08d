#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "obusim/outcome.h"
#include "obusim/source.h"
#include "obusim/time.h"
#include "platform/traffic/stations/faults.h"

namespace obu {

struct ScriptRow {
    enum class Action { Beacon, Event, PseudonymChange };

    unsigned line = 0;
    SimTime time{};
    /// Nothing for the OBU's own vehicle.
    std::optional<VehicleIndex> sender;
    Action action = Action::Beacon;
    bool attach_certificate = true;
    bool is_encrypted = false;
    /// The sender's last frame is sent again.
    bool is_replay = false;
    Damage damage = Damage::None;
    std::optional<Outcome> expected;
    std::optional<bool> expects_routing;
    std::optional<unsigned> expected_pseudonym;
    /// These two hold for the sender from this row on.
    std::optional<bool> is_implicit;
    std::optional<double> distance_m;
};

/// A directed test.
struct Script {
    static constexpr std::size_t kMaxRows = 1000000;

    std::string name;
    /// In order of time, and at the same time in the order of the file.
    std::vector<ScriptRow> rows;
    std::vector<std::string> senders;
};

/// Reads `input` twice. Throws InputError.
Script read_script(std::istream& input, const std::string& name);

}  // namespace obu
