#include "models/engines/rtl/description/description.h"

namespace obu::rtl {

const std::vector<BusSignal>& signals_of(BusKind kind) {
    constexpr bool kIn = true, kOut = false, kRequired = true, kOptional = false;
    static const std::array<std::vector<BusSignal>, 4> signals{{
        {
            {"select", kIn, kOptional, {"cs"}},
            {"write_enable", kIn, kRequired, {"we", "wen", "wr_en"}},
            {"read_enable", kIn, kOptional, {"re", "ren", "rd_en"}},
            {"address", kIn, kOptional, {"addr"}},
            {"write_data", kIn, kRequired, {"wdata"}},
            {"read_data", kOut, kRequired, {"rdata"}},
            {"byte_enable", kIn, kOptional},
            {"acknowledge", kOut, kOptional},
        },
        {
            {"psel", kIn, kRequired},
            {"penable", kIn, kRequired},
            {"pwrite", kIn, kRequired},
            {"paddr", kIn, kRequired},
            {"pwdata", kIn, kRequired},
            {"prdata", kOut, kRequired},
            {"pstrb", kIn, kOptional},
            {"pready", kOut, kOptional},
            {"pslverr", kOut, kOptional},
        },
        {
            {"cyc", kIn, kRequired},
            {"stb", kIn, kRequired},
            {"we", kIn, kRequired},
            {"adr", kIn, kRequired, {"addr"}},
            {"dat_w", kIn, kRequired, {"dat", "data"}},
            {"dat_r", kOut, kRequired, {"dat", "data"}},
            {"ack", kOut, kRequired},
            {"sel", kIn, kOptional},
            {"stall", kOut, kOptional},
            {"err", kOut, kOptional},
        },
        {
            {"awaddr", kIn, kRequired},
            {"awvalid", kIn, kRequired},
            {"awready", kOut, kRequired},
            {"wdata", kIn, kRequired},
            {"wstrb", kIn, kOptional},
            {"wvalid", kIn, kRequired},
            {"wready", kOut, kRequired},
            {"bresp", kOut, kOptional},
            {"bvalid", kOut, kRequired},
            {"bready", kIn, kRequired},
            {"araddr", kIn, kRequired},
            {"arvalid", kIn, kRequired},
            {"arready", kOut, kRequired},
            {"rdata", kOut, kRequired},
            {"rresp", kOut, kOptional},
            {"rvalid", kOut, kRequired},
            {"rready", kIn, kRequired},
        },
    }};
    return signals[static_cast<std::size_t>(kind)];
}

}  // namespace obu::rtl
