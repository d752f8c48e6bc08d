#pragma once

#include <algorithm>
#include <functional>
#include <systemc>
#include <tlm>
#include <vector>

#include "models/tlm/clock.h"
#include "models/tlm/direct_bus.h"
#include "models/tlm/has_process.h"
#include "models/tlm/recycling_queue.h"
#include "models/tlm/resettable.h"
#include "obusim/block_params.h"
#include "obusim/packet.h"

namespace obu {

/// Starts a block's transfers, one after the other. No other initiator knows the timing mode.
class Port : public sc_core::sc_module, public Resettable, protected tlm::tlm_bw_transport_if<> {
public:
    struct Params {
        Timing timing;
        /// Approximately timed, a longer transfer is cut into packets.
        std::size_t packet_bytes;
        /// No target ever waits. Loosely timed, each transfer is then made at once, ahead of the kernel.
        bool may_run_ahead = false;
        /// An end waits for all else at its instant, so that no result depends on the kernel's order.
        bool ends_last = false;
    };

    struct Header {
        std::uint64_t address;
        MessageId message = kNoMessage;
        Priority priority = Priority::Low;
    };

    /// Called with the data once its last byte has arrived.
    using Done = std::function<void(ByteSpan)>;

    tlm::tlm_initiator_socket<> socket{"socket"};

    Port(const sc_core::sc_module_name& name, const Params& params);

    /// The bus to which the socket is bound. Transfers that run ahead then need no transaction.
    void use_directly(DirectBus& bus) { direct_ = runs_ahead_ ? &bus : nullptr; }

    /// Writes a copy of `head` followed by `tail`.
    void write(const Header& header, ByteSpan head, ByteSpan tail = {}, Done done = {});
    void read(const Header& header, std::size_t size, Done done);
    /// For a caller that is ahead of the kernel, with no event in between: its time has come to `time`.
    void catch_up(SimTime time) { next_start_ = std::max(next_start_, time); }
    /// Takes back the transfers that have not begun, and returns their headers.
    std::vector<Header> take_back_waiting();
    /// Forgets every transfer, and calls no Done. A packet that the bus has not delivered yet is withdrawn.
    void reset() override;
    /// Transfers that have not ended, less those that ran ahead and have no one to tell.
    std::size_t backlog() const { return transfers_.size(); }
    bool is_idle() const { return transfers_.empty() && next_start_ <= now(); }

private:
    OBU_HAS_PROCESS(Port);

    struct Transfer {
        tlm::tlm_command command;
        Header header;
        Bytes data;
        Done done;
        /// Of one that ran ahead.
        SimTime end;
    };

    Transfer& enqueue(tlm::tlm_command command, const Header& header, Done& done);
    void launch(Transfer& transfer);
    void carry_directly(const Header& header, ByteSpan data, std::uint8_t* read_into);
    [[gnu::cold]] void report_failure(tlm::tlm_response_status status) const;
    tlm::tlm_generic_payload& make_packet(Transfer& transfer, std::size_t size);
    void take_response(tlm::tlm_generic_payload& packet) const;
    void end_packet(tlm::tlm_generic_payload& packet);
    void end_transfer();
    void announce_ends();
    bool must_yield() const { return ends_last_ && sc_core::sc_pending_activity_at_current_time(); }
    void transport_blocking();
    void transport_in_phases();

    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& packet, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

    std::size_t packet_bytes_;
    bool runs_ahead_;
    DirectBus* direct_ = nullptr;
    SimTime next_start_{};
    bool ends_last_;
    bool has_yielded_ = false;
    PacketPool pool_;
    RecyclingQueue<Transfer> transfers_;
    /// One that runs ahead and has no one to tell needs no place in the queue.
    Transfer unqueued_;
    /// Of the first transfer.
    std::size_t bytes_sent_ = 0;
    tlm::tlm_generic_payload* in_flight_ = nullptr;
    bool is_asleep_ = true;
    sc_core::sc_event proceed_;
};

}  // namespace obu
