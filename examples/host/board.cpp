#include "board.h"

#include <obusim/errors.h>
#include <obusim/traffic.h>

#include <algorithm>
#include <iostream>
#include <sstream>

Board::Board(const sc_core::sc_module_name& name, obu::ScenarioSetup& scenario, std::vector<double> resets_ms)
    : sc_module(name), modem_("modem", *scenario.traffic().source), security_("security", scenario.obu()) {
    bus.register_b_transport(this, &Board::route);
    to_modem_.bind(modem_.bus);
    modem_.interrupt.bind(modem_interrupt_);
    to_security_.bind(security_.bus);
    security_.interrupt.bind(security_interrupt_);
    security_.reset.bind(security_reset_);

    std::sort(resets_ms.begin(), resets_ms.end());
    sc_core::sc_spawn([this] { join_interrupts(); }, "join_interrupts");
    sc_core::sc_spawn([this, resets_ms] { pulse_reset(resets_ms); }, "pulse_reset");
}

void Board::route(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
    const auto address = transaction.get_address();
    if (address >= BOARD_SECURITY) {
        transaction.set_address(address - BOARD_SECURITY);
        to_security_->b_transport(transaction, delay);
    } else if (address >= BOARD_MODEM) {
        transaction.set_address(address - BOARD_MODEM);
        to_modem_->b_transport(transaction, delay);
    } else {
        transaction.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
}

void Board::join_interrupts() {
    for (;;) {
        wait(modem_interrupt_.value_changed_event() | security_interrupt_.value_changed_event());
        interrupt.write(modem_interrupt_.read() || security_interrupt_.read());
    }
}

void Board::pulse_reset(const std::vector<double>& times_ms) {
    for (const double ms : times_ms) {
        const auto now = sc_core::sc_time_stamp();
        wait(std::max(sc_core::sc_time(ms, sc_core::SC_MS), now) - now);
        security_reset_.write(true);
        wait(1, sc_core::SC_US);
        security_reset_.write(false);
    }
}

void Board::run() {
    sc_core::sc_start();
    if (!modem_.is_powered_off()) {
        throw obu::SimulationError(security_.module().stall().value_or("the application has not finished"));
    }
}

int with_board(const std::vector<std::string>& words, const std::function<void(Board&)>& use) {
    try {
        std::vector<std::string> names;
        std::vector<std::string> assignments;
        std::vector<double> resets_ms;
        for (std::size_t index = 0; index < words.size(); ++index) {
            if (words[index] != "--reset-at") {
                (words[index].find('=') == std::string::npos ? names : assignments).push_back(words[index]);
                continue;
            }
            std::istringstream number(++index < words.size() ? words[index] : "");
            double& ms = resets_ms.emplace_back();
            if (!(number >> ms) || !number.eof() || ms < 0) {
                throw obu::InputError("--reset-at takes a time in milliseconds");
            }
        }
        obu::ScenarioSetup scenario(obu::load_config(names, assignments, obu::builtin_parts()));
        Board board("board", scenario, resets_ms);
        use(board);
        return 0;
    } catch (const obu::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
