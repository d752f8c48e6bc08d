#include "models/tlm/bus_target.h"

#include <algorithm>
#include <utility>

namespace obu {

BusTarget::BusTarget(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(*this);
    SC_METHOD(make_room);
    sensitive << room_due_;
    dont_initialize();
}

void BusTarget::serve(DirectTransfer& transfer, SimTime time) {
    const auto offset = transfer.address & kOffsetMask;
    if (transfer.read_into == nullptr) {
        transfer.status = write({offset, time, transfer.info}, transfer.data);
    } else if (const auto content = readable(offset, time);
               content.empty() || transfer.data.size() > content.size()) {
        transfer.status = tlm::TLM_ADDRESS_ERROR_RESPONSE;
    } else {
        std::copy_n(content.data(), transfer.data.size(), transfer.read_into);
        transfer.status = tlm::TLM_OK_RESPONSE;
    }
}

void BusTarget::serve(tlm::tlm_generic_payload& payload, SimTime time) {
    const std::size_t size = payload.get_data_length();
    std::uint8_t* data = payload.get_data_ptr();
    DirectTransfer transfer{payload.get_address(),
                            packet_info(payload),
                            {data, size},
                            payload.is_read() ? data : nullptr,
                            tlm::TLM_OK_RESPONSE};
    if (payload.get_byte_enable_ptr() != nullptr) {
        transfer.status = tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    } else if (payload.get_streaming_width() != 0 && payload.get_streaming_width() < size) {
        transfer.status = tlm::TLM_BURST_ERROR_RESPONSE;
    } else if (payload.is_write() || payload.is_read()) {
        serve(transfer, time);
    }
    payload.set_response_status(transfer.status);
}

void BusTarget::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (!has_room()) {
        wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
        ++blocked_callers_;
        while (!has_room()) {
            wait(room_);
        }
        --blocked_callers_;
    }
    serve(payload, now() + to_sim_time(delay));
}

tlm::tlm_sync_enum BusTarget::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) {
        response_is_open_ = false;
        respond_from_ = std::max(respond_from_, now() + to_sim_time(delay));
        if (held_ != nullptr) {
            // The backward path may not be called from inside the forward one.
            make_room_after(delay);
        }
        return tlm::TLM_COMPLETED;
    }
    if (phase != tlm::BEGIN_REQ) {
        return tlm::TLM_ACCEPTED;
    }
    respond_from_ = std::max(respond_from_, now() + to_sim_time(delay));
    if (response_is_open_ || !has_room()) {
        held_ = &payload;
        return tlm::TLM_ACCEPTED;
    }
    serve(payload, respond_from_);
    delay = to_sc_time(respond_from_ - now());
    response_is_open_ = true;
    phase = tlm::BEGIN_RESP;
    return tlm::TLM_UPDATED;
}

void BusTarget::make_room() {
    if (blocked_callers_ > 0) {
        room_.notify(sc_core::SC_ZERO_TIME);
    }
    if (held_ == nullptr || response_is_open_ || !has_room()) {
        return;
    }
    auto& payload = *std::exchange(held_, nullptr);
    const auto time = std::max(now(), respond_from_);
    serve(payload, time);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    auto delay = to_sc_time(time - now());
    response_is_open_ = socket->nb_transport_bw(payload, phase, delay) == tlm::TLM_ACCEPTED;
    respond_from_ = now() + to_sim_time(delay);
}

unsigned BusTarget::transport_dbg(tlm::tlm_generic_payload& payload) {
    if (!payload.is_read()) {
        return 0;
    }
    const auto content = readable(payload.get_address() & kOffsetMask, now());
    const auto size = std::min<std::size_t>(content.size(), payload.get_data_length());
    std::copy_n(content.data(), size, payload.get_data_ptr());
    return static_cast<unsigned>(size);
}

}  // namespace obu
