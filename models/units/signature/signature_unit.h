#pragma once

#include <memory>
#include <vector>

#include "models/tlm/bus_target.h"
#include "models/tlm/unit_windows.h"
#include "models/tlm/wires.h"
#include "obusim/engine.h"
#include "obusim/probe.h"

namespace obu {

/// The jobs that an engine can have under way at once: one, unless it is pipelined.
unsigned lanes_of(const Engine& engine, const Schemes& schemes);

/// The timed shell of any engine: a job takes the cycles that the engine gives, on its clock and its host's.
/// Firmware sees each of its lanes as an engine of its own.
class SignatureUnit : public BusTarget {
public:
    struct Params {
        std::shared_ptr<Engine> engine;
        double clock_mhz;
        /// Null: the engine's own datapath.
        const Backend* backend;
        unsigned lanes;
        /// The number by which `done` names lane 0.
        unsigned first_lane;
        Block block;
        unsigned instance;
        /// For the jobs that `engine` does not take. Its activity is kSoftwareJob.
        std::shared_ptr<Engine> software;
        /// Of `engine`; null unless it uses the cache's precomputed points.
        std::shared_ptr<const KeyTables> tables = nullptr;
    };

    sc_core::sc_port<DoneWire> done{"done"};
    sc_core::sc_port<PrivateKeyWire> keys{"keys"};
    sc_core::sc_port<NonceWire> nonces{"nonces"};
    Probe<Activity> activity;

    SignatureUnit(const sc_core::sc_module_name& name, const Params& params, const Records& records);

    /// Ends its jobs.
    void reset() override;

private:
    struct Lane {
        Bytes answer;
        SimTime ready_at{};
        /// For the next job alone.
        bool uses_points = false;
        /// Empty while they are wanted.
        Bytes points;
    };

    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;
    /// Returns when the answer is ready.
    SimTime run(const Access& access, engine_window::Request& request, engine_window::Answer& answer);
    Status take_points(const Access& access, ByteSpan data);
    Engine::Run compute(Engine& engine, const Job& job, bool is_assumed, Lane& lane) const;
    Engine::Run verify_with_points(const Job& job, bool is_assumed, Bytes& points) const;

    const Records& records_;
    Params params_;
    Clock clock_;
    Clock host_clock_;
    Clock software_clock_;
    std::vector<Lane> lanes_;
    SimTime next_issue_{};
};

}  // namespace obu
