#include "models/processors/rv32/rv32.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/lib/files/files.h"
#include "models/processors/rv32/memory_map.h"
#include "obusim/errors.h"

namespace obu {
namespace {

using rv32::kCodeBase;
using rv32::kDataBase;
using rv32::kRegisterBase;

constexpr std::uint32_t kMaxMemoryBytes = 4 << 20;
/// Ibex's "small" configuration with a register file of latches, by lowRISC's Yosys flow, from its README.
constexpr double kIbexKge = 26.6;

bool is_register(std::uint32_t address) {
    return address - kRegisterBase < rv32::kRegisterBytes;
}

std::uint32_t request_bits(bool interrupt) {
    return interrupt ? rv32::kExternalInterrupt : 0;
}

void check_fit(const rv32::Image& image, const Rv32Processor::Params& params) {
    std::uint64_t code_bytes = 0;
    std::uint64_t data_bytes = 0;
    const auto place = [&](std::uint32_t address, std::uint64_t bytes) {
        if (bytes == 0) {
            return;
        }
        if (address - kCodeBase < kMaxMemoryBytes) {
            code_bytes = std::max(code_bytes, address - kCodeBase + bytes);
        } else if (address - kDataBase < kMaxMemoryBytes) {
            data_bytes = std::max(data_bytes, address - kDataBase + bytes);
        } else {
            throw InputError(fmt::format(
                "{}: it is linked for {:#010x}, but code starts at {:#010x} and data at {:#010x}; use the "
                "shipped firmware's linker script",
                image.name, address, kCodeBase, kDataBase));
        }
    };
    for (const rv32::Segment& segment : image.segments) {
        place(segment.load_address, segment.content.size());
        place(segment.address, segment.bytes);
    }
    const auto core = image.core_params();
    place(core.stack_limit, core.stack_top - core.stack_limit);
    const auto require = [&image](const char* what, std::uint64_t needed, std::uint32_t present) {
        if (needed > present) {
            throw InputError(
                fmt::format("{0}: it needs {2} bytes of {1} memory; raise controller.{1}_bytes from {3}",
                            image.name, what, needed, present));
        }
    };
    require("code", code_bytes, params.code_bytes);
    require("data", data_bytes, params.data_bytes);
    if (image.entry - kCodeBase >= code_bytes) {
        throw InputError(
            fmt::format("{}: its entry point {:#010x} is not in its code; check the linker script",
                        image.name, image.entry));
    }
}

Rv32Processor::Params rv32_params(const KeyValues& options) {
    const auto bytes = [&options](const char* name) {
        const auto value = static_cast<std::uint32_t>(std::get<std::int64_t>(options.at(name)));
        if (value % 4 != 0) {
            throw InputError(fmt::format("controller.{} = {} must be a multiple of 4", name, value));
        }
        return value;
    };
    return {bytes("code_bytes"), bytes("data_bytes")};
}

}  // namespace

Rv32Processor::Rv32Processor(rv32::Image image, const Params& params)
    : Processor(1), image_(std::move(image)), core_(memory_, [this] {
          auto core_params = image_.core_params();
          core_params.stops_at_loops = true;
          return core_params;
      }()) {
    check_fit(image_, params);
    memory_.add(kDataBase, params.data_bytes, rv32::Rights::Data);
    memory_.add(kCodeBase, params.code_bytes, rv32::Rights::Code);
    memory_.load(image_);
    advance(0, core_.last_pc());
}

Processor::Stop Rv32Processor::run(std::uint64_t limit, bool interrupt, ProcessorPorts& ports) {
    ports_ = &ports;
    run_start_ = slot();
    core_.set_interrupts(request_bits(interrupt));
    const rv32::Stop stop = core().run(limit, *this);
    advance(core_.cycle() + (stop == rv32::Stop::Fault ? 1 : 0), core_.last_pc());
    switch (stop) {
        case rv32::Stop::Interrupt:
            return Stop::InterruptEntry;
        case rv32::Stop::Wait:
            return core_.wakes_on(rv32::kExternalInterrupt) ? Stop::Wait : Stop::JumpToItself;
        case rv32::Stop::JumpToItself:
            return Stop::JumpToItself;
        case rv32::Stop::Loop:
            return Stop::Loop;
        case rv32::Stop::Fault:
            return Stop::Fault;
        default:
            return Stop::None;
    }
}

bool Rv32Processor::begin_access(std::uint32_t address, unsigned bytes) {
    advance(core_.cycle() + 1, core_.last_pc());
    return is_register(address) && bytes == 1;
}

rv32::Access Rv32Processor::load(std::uint32_t address, unsigned bytes, std::uint32_t& value) {
    if (!begin_access(address, bytes)) {
        return rv32::Access::Refused;
    }
    std::uint8_t byte = 0;
    const bool may_run_on = ports_->input(address - kRegisterBase, byte);
    value = byte;
    return may_run_on ? rv32::Access::Done : rv32::Access::Yield;
}

rv32::Access Rv32Processor::store(std::uint32_t address, unsigned bytes, std::uint32_t value) {
    if (!begin_access(address, bytes)) {
        return rv32::Access::Refused;
    }
    return ports_->output(address - kRegisterBase, value, false) ? rv32::Access::Done : rv32::Access::Yield;
}

Processor::Interrupts Rv32Processor::interrupts() const {
    Interrupts state;
    state.are_enabled = enters_handler(true);
    if (const auto last = core_.last_switch()) {
        state.last_switch = {last->pc, last->enables};
    }
    return state;
}

bool Rv32Processor::enters_handler(bool interrupt) const {
    return core_.takes_interrupt(request_bits(interrupt));
}

void Rv32Processor::wake_up() {
    core().wake_up();
    idle_until(core_.cycle());
}

void Rv32Processor::reset() {
    core_.reset();
    memory_.load(image_);
}

std::uint64_t Rv32Processor::next_outward_slot(std::uint64_t limit, bool interrupt) {
    core_.set_interrupts(request_bits(interrupt));
    return core().next_outward_cycle(limit);
}

std::string Rv32Processor::fault() const {
    using Cause = rv32::Exception::Cause;
    const auto& exception = core_.exception();
    const bool is_too_wide = exception &&
                             (exception->cause == Cause::Load || exception->cause == Cause::Store) &&
                             is_register(exception->value);
    const std::string text =
        is_too_wide ? fmt::format("access of more than a byte to the register at {:#010x}", exception->value)
                    : core_.fault();
    return text + image_.whereabouts(core_.last_pc()) + ',';
}

std::string Rv32Processor::routine(CodeAddress address) const {
    const auto* function = image_.function_at(address);
    return function != nullptr ? function->name : "";
}

std::string Rv32Processor::disassemble(CodeAddress address) const {
    const auto instruction = memory_.instruction_at(address);
    return instruction ? rv32::disassemble(*instruction, address) : "";
}

std::vector<Processor::Register> Rv32Processor::registers() const {
    std::vector<Register> shown;
    for (unsigned number = 1; number < rv32::kRegisters; ++number) {
        shown.push_back({rv32::register_name(number), fmt::format("{:#x}", core_.x(number))});
    }
    return shown;
}

/// Compiled code does not show what it writes where, so a test names the function that passes it.
std::optional<CodeAddress> Rv32Processor::find_write(std::uint8_t /*port*/, std::uint8_t /*value*/) const {
    return image_.symbol("obu_test_passed");
}

ProcessorType rv32_type() {
    const Rv32Processor::Params defaults;
    ProcessorType type;
    type.name = "RV32 core";
    type.description = "An .elf program runs on the RV32 core, with the timing of Ibex.";
    type.extensions = {".elf"};
    type.keys = {
        integer_key("code_bytes", defaults.code_bytes, 256, kMaxMemoryBytes, "bytes",
                    "Size of the RV32 core's code memory."),
        integer_key("data_bytes", defaults.data_bytes, 256, kMaxMemoryBytes, "bytes",
                    "Size of the RV32 core's data memory, with the stack."),
    };
    type.facts = [](const KeyValues& options) {
        const auto params = rv32_params(options);
        ProcessorFacts facts;
        facts.memories = {{"program", std::uint64_t{8} * params.code_bytes},
                          {"data", std::uint64_t{8} * params.data_bytes}};
        facts.area = {{"kGE", kIbexKge}};
        facts.gates = ge::synthesised(1000 * kIbexKge);
        return facts;
    };
    type.load = [](const std::string& path, const KeyValues& options) {
        Program program;
        program.name = path;
        program.file_bytes = read_file(path);
        check_fit(rv32::parse_elf(path, program.file_bytes), rv32_params(options));
        return program;
    };
    type.create = [](const Program& program, const KeyValues& options) {
        return std::make_unique<Rv32Processor>(rv32::parse_elf(program.name, program.file_bytes),
                                               rv32_params(options));
    };
    return type;
}

}  // namespace obu
