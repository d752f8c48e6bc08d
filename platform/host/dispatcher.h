#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <map>
#include <string_view>

#include "models/fabric/host/host_window.h"
#include "models/tlm/agenda.h"
#include "models/tlm/has_process.h"
#include "obusim/packet.h"
#include "obusim/security_module.h"
#include "platform/host/instant_target.h"
#include "platform/host/trust_loader.h"

namespace obu {

/// Takes the commands from the ring in order, hands their messages to the security module, and turns its
/// answers into completions. It stands where an OBU has its radio and its IPM, and reaches no more than they.
class Dispatcher : public sc_core::sc_module, public Resettable {
public:
    /// It has written a completion.
    sc_core::sc_event completed;

    /// Binds the module's four sockets. All three must outlive it.
    Dispatcher(const sc_core::sc_module_name& name, const ObuParams& params, host::Window& window,
               SecurityModule& module, ObuProbes& probes);

    /// The host has written a register at this time, which may lie ahead.
    void ring(SimTime time);
    /// Forgets every command. What the module still answers is thrown away.
    void reset() override;

private:
    OBU_HAS_PROCESS(Dispatcher);

    using Outlet = tlm_utils::simple_initiator_socket<Dispatcher>;
    /// Thrown from a wait during which there was a reset.
    struct CutOff {};
    /// A message that is in the module.
    struct Pending {
        host::Command command;
        bool is_assumed = false;
        Bytes answer;
    };

    void run();
    void carry_out(const host::Command& command);
    void verify(const host::Command& command, Bytes& message);
    void sign(const host::Command& command, ByteSpan payload);
    void change_pseudonym(const host::Command& command);
    void load(const host::Command& command, ByteSpan input);
    void set_clock(const host::Command& command, ByteSpan input);
    void set_position(const host::Command& command, ByteSpan input);

    MessageId enter(const host::Command& command);
    void send(Outlet& outlet, unsigned mailbox, MessageId id, Bytes& data);
    SimTime take_answer(tlm::tlm_generic_payload& packet, SimTime time);
    void finish(const host::Command& command, const host::Completion& completion, SimTime time,
                Bytes output = {});
    void fail(const host::Command& command, host::Status status, std::string_view cause = {});
    void warn(const host::Command& command, std::string_view text) const;

    /// Takes the memories' inner port for so many bytes, from `time` or once it is free. Returns the end.
    SimTime occupy(SimTime time, std::size_t bytes);
    void pause_until(SimTime time);
    void pause_for(const sc_core::sc_event& event);
    void await_parser();

    Outlet secured_out_{"secured_out"};
    Outlet plain_out_{"plain_out"};
    tlm::tlm_target_socket<> secured_in_{"secured_in"};
    tlm::tlm_target_socket<> plain_in_{"plain_in"};
    InstantTarget secured_target_;
    InstantTarget plain_target_;

    host::Window& window_;
    SecurityModule& module_;
    TrustLoader loader_;
    Clock clock_;
    std::size_t most_payload_bytes_;
    /// What the module's clock showed, or would have, at time zero.
    Time64 epoch_;
    Agenda agenda_{"agenda"};
    PacketPool pool_;

    std::map<MessageId, Pending> pending_;
    MessageId last_id_ = kNoMessage;
    SimTime rung_at_{};
    SimTime port_free_at_{};
    SimTime parser_free_at_{};
    bool has_changed_pseudonym_ = false;
    bool was_reset_ = false;
    sc_core::sc_event rung_;
    sc_core::sc_event pseudonym_changed_;
    sc_core::sc_event cut_off_;
};

}  // namespace obu
