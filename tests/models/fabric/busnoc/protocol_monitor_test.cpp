#include "models/fabric/busnoc/protocol_monitor.h"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "obusim/packet.h"
#include "tests/support/reports.h"
#include "tests/support/simulate.h"

namespace obu {
namespace {

using Payload = tlm::tlm_generic_payload;
using tlm::BEGIN_REQ;
using tlm::BEGIN_RESP;
using tlm::END_REQ;
using tlm::END_RESP;

/// Both ends of a monitored link, played by the test.
struct Link : sc_core::sc_module {
    explicit Link(const sc_core::sc_module_name& name) : sc_module(name) {
        initiator.bind(monitor.from_initiator);
        monitor.to_target.bind(target);
        initiator.register_nb_transport_bw(this, &Link::answer);
        target.register_nb_transport_fw(this, &Link::answer);
        target.register_b_transport(this, &Link::ignore);
    }

    tlm::tlm_sync_enum answer(Payload& /*payload*/, tlm::tlm_phase& phase, sc_core::sc_time& /*delay*/) {
        if (meanwhile) {
            std::exchange(meanwhile, {})();
        }
        phase = reply_phase.value_or(phase);
        return reply;
    }
    void ignore(Payload& /*payload*/, sc_core::sc_time& /*delay*/) {}

    Payload& fresh() { return pool.acquire(tlm::TLM_WRITE_COMMAND, 0, &byte, 1, {}); }
    void forward(Payload& payload, tlm::tlm_phase phase, double delay_ns = 0) {
        sc_core::sc_time delay(delay_ns, sc_core::SC_NS);
        initiator->nb_transport_fw(payload, phase, delay);
    }
    void backward(Payload& payload, tlm::tlm_phase phase) {
        sc_core::sc_time delay;
        target->nb_transport_bw(payload, phase, delay);
    }
    Payload& requested() {
        auto& payload = fresh();
        forward(payload, BEGIN_REQ);
        return payload;
    }
    Payload& responded() {
        auto& payload = requested();
        backward(payload, END_REQ);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        backward(payload, BEGIN_RESP);
        return payload;
    }

    tlm_utils::simple_initiator_socket<Link> initiator{"initiator"};
    tlm_utils::simple_target_socket<Link> target{"target"};
    ProtocolMonitor monitor{"monitor"};
    PacketPool pool;
    std::uint8_t byte = 0;
    tlm::tlm_sync_enum reply = tlm::TLM_ACCEPTED;
    std::optional<tlm::tlm_phase> reply_phase;
    std::function<void()> meanwhile;
};

struct Case {
    /// Empty for lawful behaviour.
    std::string breach;
    std::function<void(Link&)> play;
};

// clang-format off
std::vector<Case> cases() {
    return {
        {"", [](Link& l) { l.forward(l.responded(), END_RESP); l.forward(l.responded(), END_RESP); l.monitor.expect_finished(); }},
        {"", [](Link& l) { l.responded(); l.backward(l.requested(), END_REQ); l.requested(); }},
        {"phases out of order", [](Link& l) { l.forward(l.requested(), END_RESP); }},
        {"phases out of order", [](Link& l) { l.backward(l.responded(), END_REQ); }},
        {"phases out of order", [](Link& l) { l.backward(l.responded(), BEGIN_RESP); }},
        {"wrong side", [](Link& l) { l.forward(l.requested(), END_REQ); }},
        {"wrong side", [](Link& l) { l.reply = tlm::TLM_UPDATED; l.requested(); }},
        {"not open", [](Link& l) { l.backward(l.fresh(), END_REQ); }},
        {"changed under TLM_ACCEPTED", [](Link& l) { l.reply_phase = END_REQ; l.requested(); }},
        {"request began before the last one ended", [](Link& l) { l.requested(); l.requested(); }},
        {"response began before the last one ended", [](Link& l) { l.responded(); l.responded(); }},
        {"no response status", [](Link& l) { l.backward(l.requested(), BEGIN_RESP); }},
        {"no response status", [](Link& l) { l.reply = tlm::TLM_COMPLETED; l.requested(); }},
        {"no response status", [](Link& l) { sc_core::sc_time delay; l.initiator->b_transport(l.fresh(), delay); }},
        {"was not TLM_INCOMPLETE_RESPONSE", [](Link& l) {
            auto& payload = l.fresh();
            payload.set_response_status(tlm::TLM_OK_RESPONSE);
            l.forward(payload, BEGIN_REQ);
        }},
        {"had no data", [](Link& l) { auto& payload = l.fresh(); payload.set_data_length(0); l.forward(payload, BEGIN_REQ); }},
        {"no memory manager", [](Link& l) { Payload payload; l.forward(payload, BEGIN_REQ); }},
        {"released during", [](Link& l) { auto& payload = l.requested(); payload.release(); l.backward(payload, END_REQ); }},
        {"used again", [](Link& l) { auto& payload = l.requested(); l.backward(payload, END_REQ); payload.release(); l.requested(); }},
        {"changed during", [](Link& l) { auto& payload = l.requested(); payload.set_read(); l.backward(payload, END_REQ); }},
        {"ran backwards", [](Link& l) { auto& payload = l.fresh(); l.forward(payload, BEGIN_REQ, 5); l.backward(payload, END_REQ); }},
        {"from inside another", [](Link& l) {
            auto& payload = l.fresh();
            l.meanwhile = [&] { l.backward(payload, END_REQ); };
            l.forward(payload, BEGIN_REQ);
        }},
        {"never finished", [](Link& l) { l.responded(); l.monitor.expect_finished(); }},
    };
}
// clang-format on

TEST(ProtocolMonitor, NamesEachBreachAndLetsLawfulTrafficPass) {
    const auto all = cases();
    sc_core::sc_vector<Link> links("link", all.size());
    test::simulate([&] {
        for (std::size_t i = 0; i < all.size(); ++i) {
            const test::ExpectedReports reports("obusim/protocol");
            all[i].play(links[i]);
            const auto message = reports.messages.empty() ? "" : reports.messages.front();
            EXPECT_EQ(message.empty(), all[i].breach.empty()) << "case " << i << ": " << message;
            EXPECT_NE(message.find(all[i].breach), std::string::npos) << "case " << i << ": " << message;
        }
    });
}

}  // namespace
}  // namespace obu
