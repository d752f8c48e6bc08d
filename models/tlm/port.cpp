#include "models/tlm/port.h"

#include <algorithm>
#include <utility>

#include "models/tlm/report_types.h"

namespace obu {

Port::Port(const sc_core::sc_module_name& name, const Params& params)
    : sc_module(name),
      packet_bytes_(params.packet_bytes),
      runs_ahead_(params.may_run_ahead && params.timing == Timing::Loose),
      ends_last_(params.ends_last) {
    socket.bind(*this);
    if (runs_ahead_) {
        SC_THREAD(announce_ends);
    } else if (params.timing == Timing::Loose) {
        SC_THREAD(transport_blocking);
    } else {
        SC_METHOD(transport_in_phases);
    }
    if (params.timing == Timing::Loose) {
        // A target does its work, such as a whole signature, on this thread's stack.
        set_stack_size(std::size_t{1} << 20);
    }
    sensitive << proceed_;
    dont_initialize();
}

void Port::write(const Header& header, ByteSpan head, ByteSpan tail, Done done) {
    if (direct_ != nullptr && !done && !head.empty() && tail.empty()) {
        carry_directly(header, head, nullptr);
        return;
    }
    auto& transfer = enqueue(tlm::TLM_WRITE_COMMAND, header, done);
    transfer.data.assign(head.begin(), head.end());
    if (!tail.empty()) {
        append(transfer.data, tail);
    }
    // TLM has no empty transaction.
    if (transfer.data.empty()) {
        transfer.data.push_back(0);
    }
    launch(transfer);
}

void Port::read(const Header& header, std::size_t size, Done done) {
    auto& transfer = enqueue(tlm::TLM_READ_COMMAND, header, done);
    transfer.data.resize(size);
    launch(transfer);
}

std::vector<Port::Header> Port::take_back_waiting() {
    const Transfer* begun = in_flight_ != nullptr ? &transfers_.front() : nullptr;
    std::vector<Header> headers;
    transfers_.erase_if([&](const Transfer& transfer) {
        if (&transfer != begun) {
            headers.push_back(transfer.header);
        }
        return &transfer != begun;
    });
    return headers;
}

void Port::reset() {
    take_back_waiting();
    if (in_flight_ != nullptr) {
        transfers_.front().done = {};
        // The target of a message in several packets could not tell that its rest will never come.
        in_flight_->get_extension<PacketInfo>()->is_withdrawn =
            in_flight_->get_data_length() == transfers_.front().data.size();
    }
}

Port::Transfer& Port::enqueue(tlm::tlm_command command, const Header& header, Done& done) {
    auto& transfer = runs_ahead_ && !done ? unqueued_ : transfers_.push();
    transfer.command = command;
    transfer.header = header;
    transfer.done.swap(done);
    return transfer;
}

void Port::launch(Transfer& transfer) {
    const SimTime time = now();
    if (direct_ != nullptr) {
        carry_directly(transfer.header, transfer.data,
                       transfer.command == tlm::TLM_READ_COMMAND ? transfer.data.data() : nullptr);
    } else if (runs_ahead_) {
        auto delay = to_sc_time(next_start_ - time);
        auto& packet = make_packet(transfer, transfer.data.size());
        socket->b_transport(packet, delay);
        take_response(packet);
        next_start_ = time + to_sim_time(delay);
    }
    transfer.end = next_start_;
    if (&transfer != &unqueued_ && std::exchange(is_asleep_, false)) {
        proceed_.notify(to_sc_time(next_start_ - time));
    }
}

void Port::carry_directly(const Header& header, ByteSpan data, std::uint8_t* read_into) {
    PacketInfo info;
    info.message = header.message;
    info.priority = header.priority;
    DirectTransfer transfer{header.address, info, data, read_into};
    next_start_ = direct_->carry(transfer, std::max(next_start_, now()));
    if (transfer.status != tlm::TLM_OK_RESPONSE) {
        report_failure(transfer.status);
    }
}

void Port::report_failure(tlm::tlm_response_status status) const {
    tlm::tlm_generic_payload failed;
    failed.set_response_status(status);
    const auto text = std::string(name()) + ": a transfer ended with " + failed.get_response_string();
    SC_REPORT_ERROR(report_type::kTransport, text.c_str());
}

tlm::tlm_generic_payload& Port::make_packet(Transfer& transfer, std::size_t size) {
    PacketInfo info;
    info.message = transfer.header.message;
    info.priority = transfer.header.priority;
    info.is_last = bytes_sent_ + size == transfer.data.size();
    return pool_.acquire(transfer.command, transfer.header.address, &transfer.data[bytes_sent_], size, info);
}

void Port::take_response(tlm::tlm_generic_payload& packet) const {
    if (packet.is_response_error()) {
        report_failure(packet.get_response_status());
    }
    packet.release();
}

void Port::end_packet(tlm::tlm_generic_payload& packet) {
    bytes_sent_ += packet.get_data_length();
    take_response(packet);
    if (bytes_sent_ == transfers_.front().data.size()) {
        bytes_sent_ = 0;
        end_transfer();
    }
}

void Port::end_transfer() {
    const auto& transfer = transfers_.front();
    if (transfer.done) {
        transfer.done(transfer.data);
    }
    transfers_.pop();
}

void Port::announce_ends() {
    for (;; wait()) {
        if (must_yield()) {
            wait(sc_core::SC_ZERO_TIME);
        }
        // After a reset, the transfer for which this thread woke may be gone.
        if (!transfers_.empty() && transfers_.front().end <= now()) {
            end_transfer();
        }
        is_asleep_ = transfers_.empty();
        if (!is_asleep_) {
            proceed_.notify(to_sc_time(transfers_.front().end - now()));
        }
    }
}

void Port::transport_blocking() {
    for (;; wait()) {
        while (!transfers_.empty()) {
            in_flight_ = &make_packet(transfers_.front(), transfers_.front().data.size());
            sc_core::sc_time delay;
            socket->b_transport(*in_flight_, delay);
            wait(delay);
            if (must_yield()) {
                wait(sc_core::SC_ZERO_TIME);
            }
            end_packet(*std::exchange(in_flight_, nullptr));
        }
        is_asleep_ = true;
    }
}

void Port::transport_in_phases() {
    if (in_flight_ != nullptr) {
        has_yielded_ = !has_yielded_ && must_yield();
        if (has_yielded_) {
            next_trigger(sc_core::SC_ZERO_TIME);
            return;
        }
        end_packet(*std::exchange(in_flight_, nullptr));
    }
    if (transfers_.empty()) {
        is_asleep_ = true;
        return;
    }
    auto& transfer = transfers_.front();
    in_flight_ = &make_packet(transfer, std::min(packet_bytes_, transfer.data.size() - bytes_sent_));
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    const auto status = socket->nb_transport_fw(*in_flight_, phase, delay);
    const bool responded = status == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP;
    if (responded) {
        phase = tlm::END_RESP;
        socket->nb_transport_fw(*in_flight_, phase, delay);
    }
    if (responded || status == tlm::TLM_COMPLETED) {
        proceed_.notify(delay);
    }
}

tlm::tlm_sync_enum Port::nb_transport_bw(tlm::tlm_generic_payload& /*packet*/, tlm::tlm_phase& phase,
                                         sc_core::sc_time& delay) {
    if (phase != tlm::BEGIN_RESP) {
        return tlm::TLM_ACCEPTED;
    }
    proceed_.notify(delay);
    phase = tlm::END_RESP;
    return tlm::TLM_UPDATED;
}

}  // namespace obu
