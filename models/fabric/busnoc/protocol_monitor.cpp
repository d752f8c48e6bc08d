#include "models/fabric/busnoc/protocol_monitor.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/tlm/clock.h"
#include "models/tlm/report_types.h"

namespace obu {
namespace {

bool is_base_phase(const tlm::tlm_phase& phase) {
    return phase >= tlm::BEGIN_REQ && phase <= tlm::END_RESP;
}

bool has_response(const tlm::tlm_generic_payload& payload) {
    return payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE;
}

}  // namespace

ProtocolMonitor::ProtocolMonitor(const sc_core::sc_module_name& name) : sc_module(name) {
    from_initiator.bind(*this);
    to_target.bind(*this);
}

void ProtocolMonitor::require(bool rule_holds, const char* breach) const {
    if (!rule_holds) {
        const auto text = fmt::format("{}: {} at {:.6f} ms", name(), breach, to_milliseconds(now()));
        SC_REPORT_ERROR(report_type::kProtocol, text.c_str());
    }
}

void ProtocolMonitor::expect_finished() const {
    require(open_.empty(), "a transaction never finished");
}

bool ProtocolMonitor::any_in(const tlm::tlm_phase& phase) const {
    return std::any_of(open_.begin(), open_.end(),
                       [&](const auto& entry) { return entry.second.phase == phase; });
}

void ProtocolMonitor::begin(Payload& payload, const sc_core::sc_time& delay) {
    require(open_.count(&payload) == 0, "a payload was used again before its transaction ended");
    require(!has_response(payload), "a request's response status was not TLM_INCOMPLETE_RESPONSE");
    require(payload.get_command() == tlm::TLM_IGNORE_COMMAND ||
                (payload.get_data_ptr() != nullptr && payload.get_data_length() > 0),
            "a request had no data");
    open_.insert_or_assign(&payload, Transaction(payload, sc_core::sc_time_stamp() + delay));
}

ProtocolMonitor::Transaction& ProtocolMonitor::check_unchanged(const Payload& payload,
                                                               const sc_core::sc_time& delay) {
    const auto [found, is_new] = open_.try_emplace(&payload, payload, sc_core::SC_ZERO_TIME);
    require(!is_new, "a phase came for a transaction that is not open");
    auto& transaction = found->second;
    require(payload.get_command() == transaction.command && payload.get_data_ptr() == transaction.data &&
                payload.get_data_length() == transaction.length,
            "a payload changed during its transaction");
    const auto time = sc_core::sc_time_stamp() + delay;
    require(time >= transaction.time, "a transaction's time ran backwards");
    transaction.time = time;
    return transaction;
}

void ProtocolMonitor::b_transport(Payload& payload, sc_core::sc_time& delay) {
    begin(payload, delay);
    to_target->b_transport(payload, delay);
    check_unchanged(payload, delay);
    require(has_response(payload), "the target set no response status");
    open_.erase(&payload);
}

void ProtocolMonitor::advance(bool from_initiator_side, Payload& payload, const tlm::tlm_phase& phase,
                              const sc_core::sc_time& delay) {
    const bool is_initiators = phase == tlm::BEGIN_REQ || phase == tlm::END_RESP;
    require(is_initiators == from_initiator_side, "a phase came from the wrong side");
    if (phase == tlm::BEGIN_REQ) {
        require(payload.has_mm(), "a four-phase payload has no memory manager");
        begin(payload, delay);
        require(!any_in(tlm::BEGIN_REQ), "a request began before the last one ended");
    }
    auto& transaction = check_unchanged(payload, delay);
    if (phase == tlm::BEGIN_RESP) {
        require(transaction.phase == tlm::BEGIN_REQ || transaction.phase == tlm::END_REQ,
                "phases out of order");
        require(!any_in(tlm::BEGIN_RESP), "a response began before the last one ended");
        require(has_response(payload), "the target set no response status");
    } else {
        require(phase == transaction.phase + 1, "phases out of order");
    }
    transaction.phase = phase;
    if (phase == tlm::END_RESP) {
        open_.erase(&payload);
    }
}

template <typename Call>
tlm::tlm_sync_enum ProtocolMonitor::watch(bool from_initiator_side, Payload& payload, tlm::tlm_phase& phase,
                                          sc_core::sc_time& delay, Call call) {
    if (!is_base_phase(phase)) {
        return call();
    }
    require(!payload.has_mm() || payload.get_ref_count() > 0,
            "a payload was released during its transaction");
    const auto sent = phase;
    advance(from_initiator_side, payload, phase, delay);
    require(!std::exchange(is_in_call_, true), "a call was made from inside another on the same link");
    const auto status = call();
    is_in_call_ = false;
    if (status == tlm::TLM_ACCEPTED) {
        require(phase == sent, "a phase changed under TLM_ACCEPTED");
    } else if (status == tlm::TLM_UPDATED) {
        advance(!from_initiator_side, payload, phase, delay);
    } else if (sent != tlm::END_RESP) {
        check_unchanged(payload, delay);
        require(sent != tlm::BEGIN_REQ || has_response(payload), "the target set no response status");
        open_.erase(&payload);
    }
    return status;
}

tlm::tlm_sync_enum ProtocolMonitor::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
    return watch(true, payload, phase, delay,
                 [&] { return to_target->nb_transport_fw(payload, phase, delay); });
}

tlm::tlm_sync_enum ProtocolMonitor::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
    return watch(false, payload, phase, delay,
                 [&] { return from_initiator->nb_transport_bw(payload, phase, delay); });
}

}  // namespace obu
