#include "sw/debugger/traces.h"

#include <fmt/core.h>

#include "models/lib/files/csv_text.h"
#include "sw/debugger/peripherals.h"

namespace obu {
namespace {

constexpr std::array<std::string_view, 3> kAccessNames{"read", "write", "k_write"};
constexpr std::array<std::string_view, 4> kInterruptNames{"interrupt_rise", "interrupt_fall", "interrupt_ack",
                                                          "wake"};

}  // namespace

FirmwareTrace::FirmwareTrace(Kind kind, const FirmwareReportParams& params, Controller& controller,
                             ResultFile& file)
    : params_(params),
      controller_(controller),
      clock_(controller.params().clock_mhz),
      file_(file),
      kind_(kind) {
    controller.instructions.connect([this](const InstructionStart& next) {
        if (next.time < params_.trace_end && !cut_at_) {
            controller_.skip_no_further_than(params_.trace_start);
        }
        if (kind_ == Kind::Instructions) {
            write(next);
        }
    });
    if (kind == Kind::Instructions) {
        std::string header = "time_ns,cycle,address,location,instruction";
        for (const Processor::Register& shown : controller.core().registers()) {
            header += ',' + csv_text(std::string(shown.name));
        }
        file.write(header + '\n');
    } else {
        file.write("time_ns,cycle,event,port,value,register,location\n");
        controller.port_events.connect([this](const PortEvent& event) { write(event); });
        controller.interrupt_events.connect([this](const InterruptEvent& event) { write(event); });
    }
}

bool FirmwareTrace::start_row(SimTime time) {
    if (time < params_.trace_start || time >= params_.trace_end || cut_at_) {
        return false;
    }
    if (++rows_ > params_.max_trace_rows) {
        cut_at_ = time;
        return false;
    }
    file_.write(
        fmt::format("{}.{:03},{},", time.count() / 1000, time.count() % 1000, clock_.edge_from(time)));
    return true;
}

const std::string& FirmwareTrace::description(CodeAddress address) {
    std::string& cells = descriptions_[address];
    if (cells.empty()) {
        cells = csv_text(controller_.core().location(address));
        if (kind_ == Kind::Instructions) {
            cells = fmt::format("0x{:03X},{},{}", address, cells,
                                csv_text(controller_.core().disassemble(address)));
        }
    }
    return cells;
}

void FirmwareTrace::write(const InstructionStart& next) {
    if (!start_row(next.time)) {
        return;
    }
    std::string row = description(next.address);
    for (const Processor::Register& shown : controller_.core().registers()) {
        row += ',' + csv_text(shown.value);
    }
    row += '\n';
    file_.write(row);
}

void FirmwareTrace::write(const PortEvent& event) {
    if (start_row(event.time)) {
        const Peripheral* peripheral = peripheral_at(event.port);
        file_.write(fmt::format("{},0x{:02X},0x{:02X},{},{}\n",
                                kAccessNames[static_cast<std::size_t>(event.kind)], event.port, event.value,
                                peripheral != nullptr ? peripheral->name : "",
                                description(controller_.core().last_address())));
    }
}

void FirmwareTrace::write(const InterruptEvent& event) {
    if (start_row(event.time)) {
        file_.write(fmt::format("{},,,,\n", kInterruptNames[static_cast<std::size_t>(event.kind)]));
    }
}

}  // namespace obu
