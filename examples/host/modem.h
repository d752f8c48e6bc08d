#pragma once

#include <obusim/source.h>
#include <tlm_utils/simple_target_socket.h>

#include <map>
#include <systemc>

#include "board_map.h"

/// Offers a scenario's traffic to the host, and prints each message's result as a row of CSV. What the host
/// does not take in time waits, and nothing is lost.
class Modem : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<Modem> bus{"bus"};
    sc_core::sc_out<bool> interrupt{"interrupt"};

    Modem(const sc_core::sc_module_name& name, obu::Source& source);

    bool is_powered_off() const { return is_powered_off_; }

private:
    void play();
    /// Returns once the host has taken it.
    void offer(std::uint32_t kind, obu::Bytes data = {});
    void serve(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);
    std::uint32_t read(std::uint32_t offset);
    void write(std::uint32_t offset, std::uint32_t value);
    void print_result();
    void drive_interrupt();

    obu::Source& source_;
    std::map<std::uint32_t, std::uint32_t> registers_;
    obu::Bytes data_;
    bool is_powered_off_ = false;
    sc_core::sc_event taken_;
    sc_core::sc_event changed_;
};
