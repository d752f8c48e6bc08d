#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/multi_passthrough_target_socket.h>

#include <deque>
#include <systemc>
#include <tlm>
#include <vector>

#include "models/fabric/busnoc/arbiter.h"
#include "models/tlm/clock.h"
#include "models/tlm/direct_bus.h"
#include "models/tlm/has_process.h"
#include "models/tlm/resettable.h"
#include "obusim/packet.h"
#include "obusim/probe.h"

namespace obu {

/// A shared bus with one hop between any two nodes, priorities and multicast.
///
/// A blocking call holds it for a whole message, first come first served. Four-phase requests are arbitrated
/// one by one, and each holds it until all of its targets have taken the packet.
class BusNoc : public sc_core::sc_module, public Resettable, public DirectBus {
public:
    tlm_utils::multi_passthrough_target_socket<BusNoc> initiators{"initiators"};
    /// The nth one bound answers to node_address(n).
    tlm_utils::multi_passthrough_initiator_socket<BusNoc> targets{"targets"};
    Probe<Activity> activity;

    BusNoc(const sc_core::sc_module_name& name, const BusParams& params, Block reported_as);

    /// Starts the arbiter afresh. Open transactions go on, and take their cycles.
    void reset() override { arbiter_ = Arbiter(params_.arbitration); }
    /// Each target must be a DirectTarget, with no monitor before it.
    SimTime carry(DirectTransfer& transfer, SimTime earliest) override;

private:
    OBU_HAS_PROCESS(BusNoc);
    using Payload = tlm::tlm_generic_payload;

    struct Initiator {
        Payload* request = nullptr;
        SimTime requested{};
        /// The first is open if `response_is_open`; the others wait for its end.
        std::deque<Payload*> responses;
        bool response_is_open = false;
    };

    void end_of_elaboration() override;
    /// The nodes that the payload goes to; none, with its response set, if it cannot be routed.
    std::uint64_t route(Payload& payload) const;
    Payload& copy_for_target(const Payload& payload, std::size_t source);
    SimTime duration(const Payload& payload) const;
    void report(const Payload& payload, SimTime start, SimTime end) const;

    void b_transport(int source, Payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(int source, Payload& payload);

    tlm::tlm_sync_enum from_initiator(int source, Payload& payload, tlm::tlm_phase& phase,
                                      sc_core::sc_time& delay);
    tlm::tlm_sync_enum from_target(int target, Payload& copy, tlm::tlm_phase& phase, sc_core::sc_time& delay);
    void step();
    std::optional<SimTime> next_start() const;
    void arbitrate();
    void deliver();
    void take_response(Payload& copy, const sc_core::sc_time& delay);
    void end_request();
    void send_responses();

    BusParams params_;
    Clock clock_;
    Block block_;
    Arbiter arbiter_;
    PacketPool pool_;
    unsigned target_count_ = 0;
    std::vector<DirectTarget*> direct_targets_;
    SimTime free_at_{};

    enum class State { Arbitrating, Carrying, AwaitingTargets };
    State state_ = State::Arbitrating;
    std::vector<Initiator> initiator_states_;
    Arbiter::Requests requests_;
    std::size_t owner_ = 0;
    SimTime owned_since_{};
    unsigned awaited_targets_ = 0;
    sc_core::sc_event step_due_;
    sc_core::sc_event response_ended_;
};

}  // namespace obu
