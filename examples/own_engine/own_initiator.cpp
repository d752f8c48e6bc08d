// Binds plain TLM-2.0 sockets to the security module, and sends it a genuine and a forged message.

#include <obusim/firmware.h>
#include <obusim/noc_map.h>
#include <obusim/outcome.h>
#include <obusim/pki.h>
#include <obusim/security_module.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <iostream>
#include <string>

#include "ladder_engine.h"

namespace {

constexpr obu::Time64 kEpoch = 700'000'000'000'000;
constexpr obu::Psid kPsid = 32;

obu::CertificateRequest certificate_request(std::uint64_t serial) {
    return {serial, {kEpoch, kEpoch + 60'000'000}, {kPsid}};
}

/// Stands in for both buses, the radio and the IPM.
class Host : public sc_core::sc_module {
public:
    tlm_utils::simple_initiator_socket<Host> secured_out{"secured_out"};
    tlm_utils::simple_target_socket<Host> plain_in{"plain_in"};
    // The way of own messages, which this example does not send.
    tlm_utils::simple_initiator_socket<Host> plain_out{"plain_out"};
    tlm_utils::simple_target_socket<Host> secured_in{"secured_in"};

#if SC_VERSION_MAJOR < 3
    SC_HAS_PROCESS(Host);
#endif
    Host(const sc_core::sc_module_name& name, obu::Credential sender)
        : sc_module(name), sender_(std::move(sender)) {
        plain_in.register_b_transport(this, &Host::receive);
        SC_THREAD(run);
    }

private:
    void run() {
        send("road works ahead", false);
        wait(10, sc_core::SC_MS);
        send("the road is clear", true);
    }

    void send(const std::string& text, bool is_forged) {
        const obu::Bytes payload(text.begin(), text.end());
        const auto nonce = obu::draw_scalar(nonces_, obu::CurveId::P256);
        auto message = obu::sign_message(obu::openssl_backend(), sender_,
                                         {payload, {kPsid, kEpoch}, true, nonce, is_forged});

        tlm::tlm_generic_payload transaction;
        transaction.set_write();
        // A target sees only the mailbox: a bus would have taken the node off the address.
        transaction.set_address(obu::wide_noc::kSecured);
        transaction.set_data_ptr(message.bytes.data());
        transaction.set_data_length(message.bytes.size());
        transaction.set_streaming_width(message.bytes.size());
        sc_core::sc_time delay;
        secured_out->b_transport(transaction, delay);
        if (transaction.is_response_error()) {
            SC_REPORT_ERROR("host", transaction.get_response_string().c_str());
        }
        wait(delay);
    }

    void receive(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
        const auto* data = transaction.get_data_ptr();
        std::cout << (sc_core::sc_time_stamp() + delay).to_seconds() * 1e3 << " ms: ";
        if ((transaction.get_address() & obu::kOffsetMask) == obu::small_noc::kNotice) {
            std::cout << "rejected: " << obu::name_of(static_cast<obu::Outcome>(data[0])) << '\n';
        } else {
            const std::string text(data + sizeof(obu::small_noc::PsidField),
                                   data + transaction.get_data_length());
            std::cout << "verified: " << text << '\n';
        }
        transaction.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    obu::Credential sender_;
    obu::RandomStream nonces_{1, "nonces"};
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
    const obu::CertificateAuthority authority(obu::openssl_backend(), obu::CurveId::P256, 1);
    const auto ladder = ladder_engine();

    obu::ObuParams params;
    params.epoch = kEpoch;
    params.engines.engine = ladder.create(obu::default_values(ladder.keys));
    params.engines.clock_mhz = params.engines.engine->facts().clock_mhz;
    params.controller.program = obu::builtin_firmware();
    params.keys = authority.provision(certificate_request(100), 1, false);

    obu::ObuProbes probes;
    obu::SecurityModule security("security", params, probes);
    Host host("host", authority.issue(certificate_request(1)));
    host.secured_out.bind(security.wide_in);
    host.plain_out.bind(security.small_in);
    security.wide_out.bind(host.secured_in);
    security.small_out.bind(host.plain_in);

    sc_core::sc_start(20, sc_core::SC_MS);
    return 0;
}
