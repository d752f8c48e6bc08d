#pragma once

#include <functional>
#include <tlm>
#include <utility>

#include "models/tlm/clock.h"

namespace obu {

/// Serves blocking and four-phase transport within the call, and annotates the time that it takes.
class InstantTarget : public tlm::tlm_fw_transport_if<> {
public:
    /// Gets the time at which the access begins, sets the response, and returns the time at which it ends.
    using Serve = std::function<SimTime(tlm::tlm_generic_payload&, SimTime)>;
    using Debug = std::function<unsigned(tlm::tlm_generic_payload&)>;

    InstantTarget(tlm::tlm_target_socket<>& socket, Serve serve, Debug debug = {})
        : serve_(std::move(serve)), debug_(std::move(debug)) {
        socket.bind(*this);
    }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
        delay = to_sc_time(serve_(payload, now() + to_sim_time(delay)) - now());
    }
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        if (phase != tlm::BEGIN_REQ) {
            return tlm::TLM_ACCEPTED;
        }
        b_transport(payload, delay);
        return tlm::TLM_COMPLETED;
    }
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override {
        return debug_ ? debug_(payload) : 0;
    }
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) override {
        // Refused for the whole range.
        dmi.init();
        dmi.allow_read_write();
        return false;
    }

    Serve serve_;
    Debug debug_;
};

}  // namespace obu
