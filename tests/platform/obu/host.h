#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <map>
#include <vector>

#include "models/tlm/record.h"
#include "obusim/noc_map.h"
#include "obusim/security_module.h"
#include "tests/platform/obu/rig.h"

namespace obu::test {

/// A user's platform: the security module between the standard's convenience sockets.
class Host : public sc_core::sc_module {
public:
    struct Answer {
        std::uint64_t nodes;
        Outcome outcome;
    };

    ObuProbes probes;
    SecurityModule security;
    std::map<MessageId, std::vector<Answer>> answers;
    tlm::tlm_response_status response = tlm::TLM_OK_RESPONSE;

    Host(const sc_core::sc_module_name& name, const ObuParams& params)
        : sc_module(name), security("security", params, probes) {
        to_wide_.bind(security.wide_in);
        to_small_.bind(security.small_in);
        security.wide_out.bind(from_wide_);
        security.small_out.bind(from_small_);
        from_wide_.register_b_transport(this, &Host::take_signed);
        from_small_.register_b_transport(this, &Host::take_plain);
    }

    void receive(MessageId id, const Bytes& message, SimTime ahead = {}) {
        request(to_wide_, wide_noc::kSecured, id, message, ahead);
    }

    void send(MessageId id) {
        Bytes bytes{kCam, 0, 0, 0};
        append(bytes, Road::payload());
        request(to_small_, small_noc::kSignWithCertificate, id, bytes, {});
    }

private:
    using Payload = tlm::tlm_generic_payload;

    void request(tlm_utils::simple_initiator_socket<Host>& socket, std::uint64_t mailbox, MessageId id,
                 Bytes bytes, SimTime ahead) {
        PacketInfo info;
        info.message = id;
        auto& payload = pool_.acquire(tlm::TLM_WRITE_COMMAND, mailbox, bytes.data(), bytes.size(), info);
        auto delay = to_sc_time(ahead);
        socket->b_transport(payload, delay);
        EXPECT_TRUE(payload.is_response_ok());
        payload.release();
    }

    void take_signed(Payload& payload, sc_core::sc_time& /*delay*/) { take(payload, Outcome::Signed); }

    void take_plain(Payload& payload, sc_core::sc_time& delay) {
        wait(std::exchange(delay, sc_core::SC_ZERO_TIME) + to_sc_time(microseconds(3)));
        const bool is_notice = (payload.get_address() & kOffsetMask) == small_noc::kNotice;
        take(payload, is_notice ? static_cast<Outcome>(*payload.get_data_ptr()) : Outcome::Verified);
    }

    void take(Payload& payload, Outcome outcome) {
        if (const auto& info = packet_info(payload); info.is_last) {
            answers[info.message].push_back({payload.get_address() & ~kOffsetMask, outcome});
        }
        payload.set_response_status(response);
    }

    tlm_utils::simple_initiator_socket<Host> to_wide_{"to_wide"};
    tlm_utils::simple_initiator_socket<Host> to_small_{"to_small"};
    tlm_utils::simple_target_socket<Host> from_wide_{"from_wide"};
    tlm_utils::simple_target_socket<Host> from_small_{"from_small"};
    PacketPool pool_;
};

}  // namespace obu::test
