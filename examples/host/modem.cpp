#include "modem.h"

#include <cstring>
#include <iostream>

#include "obu_host_map.h"

namespace {

obu::Bytes little_endian(std::uint64_t value) {
    obu::Bytes bytes;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        bytes.push_back(static_cast<std::uint8_t>(value >> shift));
    }
    return bytes;
}

obu::Bytes encoded(const std::optional<obu::GeoPosition>& position) {
    return position ? little_endian(static_cast<std::uint32_t>(position->latitude) |
                                    static_cast<std::uint64_t>(position->longitude) << 32)
                    : obu::Bytes();
}

}  // namespace

Modem::Modem(const sc_core::sc_module_name& name, obu::Source& source) : sc_module(name), source_(source) {
    bus.register_b_transport(this, &Modem::serve);
    sc_core::sc_spawn_options deep_stack;
    deep_stack.set_stack_size(1 << 20);
    sc_core::sc_spawn([this] { play(); }, "play", &deep_stack);
    sc_core::sc_spawn([this] { drive_interrupt(); }, "drive_interrupt");
}

void Modem::play() {
    std::cout << "direction,id,outcome,output_bytes,attempts,done_ns\n";
    obu::Bytes position;
    std::uint32_t own_messages = 0;
    while (const auto stimulus = source_.next()) {
        // At the default resolution, a tick is a picosecond.
        const auto time = sc_core::sc_time::from_value(stimulus->time.count());
        if (time > sc_core::sc_time_stamp()) {
            wait(time - sc_core::sc_time_stamp());
        }
        if (stimulus->clock) {
            offer(ITEM_CLOCK, little_endian(*stimulus->clock));
        }
        if (encoded(stimulus->own_position) != position) {
            position = encoded(stimulus->own_position);
            offer(ITEM_POSITION, position);
        }
        if (const auto* frame = std::get_if<obu::Frame>(&stimulus->content)) {
            registers_[MODEM_ID] = static_cast<std::uint32_t>(frame->number);
            registers_[MODEM_OPTIONS] =
                (frame->network == obu::Network::GeoNetworking ? OBU_HOST_OPTION_ETSI : 0) |
                (frame->has_envelope ? 0 : OBU_HOST_OPTION_NO_ENVELOPE);
            offer(ITEM_RECEIVED, frame->message);
        } else if (const auto* own = std::get_if<obu::OwnMessage>(&stimulus->content)) {
            registers_[MODEM_ID] = ++own_messages;
            registers_[MODEM_OPTIONS] = own->attach_certificate ? 0 : OBU_HOST_OPTION_DIGEST;
            registers_[MODEM_PSID] = own->psid;
            offer(ITEM_OWN, own->payload);
        } else if (std::holds_alternative<obu::OwnPseudonymChange>(stimulus->content)) {
            offer(ITEM_CHANGE_PSEUDONYM);
        }
    }
    offer(ITEM_END);
}

void Modem::offer(std::uint32_t kind, obu::Bytes data) {
    registers_[MODEM_KIND] = kind;
    registers_[MODEM_BYTES] = static_cast<std::uint32_t>(data.size());
    data_ = std::move(data);
    changed_.notify(sc_core::SC_ZERO_TIME);
    wait(taken_);
}

void Modem::serve(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
    std::uint32_t word = 0;
    if (transaction.get_data_length() != sizeof word) {
        transaction.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
        return;
    }
    const auto offset = static_cast<std::uint32_t>(transaction.get_address());
    if (transaction.is_write()) {
        std::memcpy(&word, transaction.get_data_ptr(), sizeof word);
        write(offset, word);
    } else {
        word = read(offset);
        std::memcpy(transaction.get_data_ptr(), &word, sizeof word);
    }
    delay += sc_core::sc_time(20, sc_core::SC_NS);
    transaction.set_response_status(tlm::TLM_OK_RESPONSE);
}

std::uint32_t Modem::read(std::uint32_t offset) {
    if (offset < MODEM_DATA) {
        return registers_[offset];
    }
    std::uint32_t word = 0;
    for (std::size_t byte = 0, index = offset - MODEM_DATA; byte < 4 && index < data_.size();
         ++byte, ++index) {
        word |= std::uint32_t{data_[index]} << (8 * byte);
    }
    return word;
}

void Modem::write(std::uint32_t offset, std::uint32_t value) {
    registers_[offset] = value;
    if (offset == MODEM_NEXT) {
        registers_[MODEM_KIND] = ITEM_NONE;
        taken_.notify(sc_core::SC_ZERO_TIME);
    } else if (offset == MODEM_RESULT_OUTCOME) {
        print_result();
    } else if (offset == MODEM_POWER_OFF) {
        is_powered_off_ = true;
        sc_core::sc_pause();
    }
    changed_.notify(sc_core::SC_ZERO_TIME);
}

void Modem::print_result() {
    const std::uint32_t kind = registers_[MODEM_RESULT_KIND];
    if (kind != ITEM_RECEIVED && kind != ITEM_OWN) {
        return;
    }
    const std::uint32_t status = registers_[MODEM_RESULT_STATUS];
    const std::string outcome = status == OBU_HOST_STATUS_DONE
                                    ? std::string(obu::kOutcomeNames.at(registers_[MODEM_RESULT_OUTCOME]))
                                    : "status " + std::to_string(status);
    std::cout << (kind == ITEM_OWN ? "tx," : "rx,") << registers_[MODEM_RESULT_ID] << ',' << outcome << ','
              << registers_[MODEM_RESULT_BYTES] << ',' << registers_[MODEM_RESULT_ATTEMPTS] << ','
              << sc_core::sc_time_stamp().value() / 1000 << '\n';
}

void Modem::drive_interrupt() {
    for (;;) {
        wait(changed_);
        interrupt.write(registers_[MODEM_KIND] != ITEM_NONE && registers_[MODEM_INTERRUPT_ENABLE] != 0);
    }
}
