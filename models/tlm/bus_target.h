#pragma once

#include <systemc>
#include <tlm>

#include "models/tlm/clock.h"
#include "models/tlm/direct_bus.h"
#include "models/tlm/has_process.h"
#include "models/tlm/resettable.h"
#include "obusim/packet.h"

namespace obu {

/// A block that answers blocking and four-phase transport alike.
class BusTarget : public sc_core::sc_module,
                  public Resettable,
                  public DirectTarget,
                  public tlm::tlm_fw_transport_if<> {
public:
    tlm::tlm_target_socket<> socket{"socket"};

protected:
    using Status = tlm::tlm_response_status;

    struct Access {
        std::uint64_t offset;
        /// When the last byte crosses the bus; it may lie ahead of the kernel.
        SimTime time;
        const PacketInfo& info;
    };

    explicit BusTarget(const sc_core::sc_module_name& name);

    virtual Status write(const Access& access, ByteSpan data) = 0;
    /// What lies at an offset, or nothing if nothing can be read there now. Debug transport sees the same.
    virtual ByteSpan readable(std::uint64_t /*offset*/, SimTime /*time*/) const { return {}; }
    /// While this is false the bus is held up. Call make_room() when it may have changed.
    virtual bool has_room() const { return true; }
    void make_room();
    /// The same, for a caller that may be outside any process, or inside a transport call.
    void make_room_after(const sc_core::sc_time& delay) { room_due_.notify(delay); }

private:
    OBU_HAS_PROCESS(BusTarget);

    void serve(DirectTransfer& transfer, SimTime time) final;
    void serve(tlm::tlm_generic_payload& payload, SimTime time);

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override {
        return false;
    }

    /// A request that waits for room, or for the end of the response before it.
    tlm::tlm_generic_payload* held_ = nullptr;
    /// No response begins before its request, or before the last one has ended.
    SimTime respond_from_{};
    bool response_is_open_ = false;
    unsigned blocked_callers_ = 0;
    sc_core::sc_event room_;
    sc_core::sc_event room_due_;
};

}  // namespace obu
