#pragma once

#include <obusim/host_interface.h>
#include <obusim/simulation.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <functional>
#include <string>
#include <vector>

#include "modem.h"

/// All but the host: a bus, the modem, the security module, and a watchdog that resets the module.
class Board : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<Board> bus{"bus"};
    /// Either device raises it.
    sc_core::sc_signal<bool> interrupt{"interrupt"};

    Board(const sc_core::sc_module_name& name, obu::ScenarioSetup& scenario, std::vector<double> resets_ms);

    /// Simulates until the application has ended. Throws if it never does.
    void run();

private:
    void route(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);
    void join_interrupts();
    void pulse_reset(const std::vector<double>& times_ms);

    Modem modem_;
    obu::HostInterface security_;
    tlm_utils::simple_initiator_socket<Board> to_modem_{"to_modem"};
    tlm_utils::simple_initiator_socket<Board> to_security_{"to_security"};
    sc_core::sc_signal<bool> modem_interrupt_{"modem_interrupt"};
    sc_core::sc_signal<bool> security_interrupt_{"security_interrupt"};
    sc_core::sc_signal<bool> security_reset_{"security_reset"};
};

/// Builds a board from the words [--reset-at MS]... [CONFIG]... [KEY=VALUE]..., and gives it to `use`.
/// Returns the exit status.
int with_board(const std::vector<std::string>& words, const std::function<void(Board&)>& use);
