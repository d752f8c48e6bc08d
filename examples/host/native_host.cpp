// Runs the application as a thread of this program. Only its bus accesses take simulated time.

#include "board.h"

namespace {

struct NativeHost : sc_core::sc_module {
    tlm_utils::simple_initiator_socket<NativeHost> bus{"bus"};
    sc_core::sc_in<bool> interrupt{"interrupt"};

    explicit NativeHost(const sc_core::sc_module_name& name) : sc_module(name) {
        sc_core::sc_spawn([] { application(); }, "application");
    }

    std::uint32_t access(tlm::tlm_command command, std::uint32_t address, std::uint32_t word) {
        tlm::tlm_generic_payload transaction;
        transaction.set_command(command);
        transaction.set_address(address);
        transaction.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
        transaction.set_data_length(sizeof word);
        transaction.set_streaming_width(sizeof word);
        sc_core::sc_time delay;
        bus->b_transport(transaction, delay);
        if (transaction.is_response_error()) {
            SC_REPORT_ERROR("host", transaction.get_response_string().c_str());
        }
        wait(delay);
        return word;
    }
};

NativeHost* host = nullptr;

}  // namespace

std::uint32_t board_read(std::uint32_t address) {
    return host->access(tlm::TLM_READ_COMMAND, address, 0);
}

void board_write(std::uint32_t address, std::uint32_t value) {
    host->access(tlm::TLM_WRITE_COMMAND, address, value);
}

void board_wait_for_interrupt() {
    if (!host->interrupt.read()) {
        sc_core::wait(host->interrupt.posedge_event());
    }
}

int sc_main(int argc, char** argv) {
    return with_board({argv + 1, argv + argc}, [](Board& board) {
        NativeHost native("host");
        host = &native;
        native.bus.bind(board.bus);
        native.interrupt.bind(board.interrupt);
        board.run();
    });
}
