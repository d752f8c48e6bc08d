#include "models/engines/rtl/bench/device.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "models/lib/base/text.h"

namespace obu::rtl {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a port is taken for a row of bytes");

constexpr std::size_t kMostPrinted = 1 << 20;
constexpr std::uint64_t kTimeUnitsPerCycle = 10;

/// Verilator puts __SYM__ before a word of C++, and writes __0 and two hex digits for a character.
std::string verilog_name(std::string name) {
    name.erase(0, name.rfind("__SYM__", 0) == 0 ? 7 : 0);
    for (std::size_t at = 0; at + 5 <= name.size(); ++at) {
        if (const auto code =
                name.compare(at, 3, "__0") == 0 ? from_hex(name.substr(at + 3, 2)) : std::nullopt) {
            name.replace(at, 5, 1, static_cast<char>(code->front()));
        }
    }
    return name;
}

bool bit_of(const Pins& pins, unsigned index) {
    return (pins.port->data[(pins.low + index) / 8] >> ((pins.low + index) % 8) & 1) != 0;
}

void set_bit(const Pins& pins, unsigned index, bool value) {
    std::uint8_t& byte = pins.port->data[(pins.low + index) / 8];
    const unsigned mask = 1U << ((pins.low + index) % 8);
    byte = static_cast<std::uint8_t>(value ? byte | mask : byte & ~mask);
}

}  // namespace

Device::Device(const std::filesystem::path& library, const Sources& sources) : sources_(sources) {
    // Never closed, since Verilator's runtime leaves destructors with each thread.
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* create = handle ? dlsym(handle, "obusim_create_harness") : nullptr;
    if (create == nullptr) {
        throw InputError(
            fmt::format("cannot load the core: {}; delete that file to have it built again, or set "
                        "OBUSIM_CACHE to a folder that may hold programs",
                        dlerror()));
    }
    harness_.reset(reinterpret_cast<Harness* (*)(HarnessHost*)>(create)(this));
    for (const HarnessPort* port = harness_->ports(); port->name != nullptr; ++port) {
        ports_.push_back({verilog_name(port->name), static_cast<std::uint8_t*>(port->data),
                          static_cast<unsigned>(port->lsb), static_cast<unsigned>(port->msb - port->lsb + 1),
                          port->is_input});
    }
}

Pins Device::pins(const std::string& name, const std::string& where, bool must_be_input,
                  std::optional<Slice> slice) const {
    const auto port =
        std::find_if(ports_.begin(), ports_.end(), [&](const Port& p) { return p.name == name; });
    if (port == ports_.end()) {
        std::vector<std::string> names;
        std::transform(ports_.begin(), ports_.end(), std::back_inserter(names),
                       [](const Port& one) { return one.name; });
        throw InputError(fmt::format("{}: the top module has no port {}; it has {}", where, shown(name),
                                     fmt::join(names, ", ")));
    }
    if (must_be_input && !port->is_input) {
        throw InputError(fmt::format("{}: {} is an output of the core, and cannot be driven", where, name));
    }
    const Slice chosen = slice.value_or(Slice{port->first_bit, port->bits});
    if (chosen.low < port->first_bit || chosen.low + chosen.bits > port->first_bit + port->bits) {
        throw InputError(fmt::format("{}: {} has only the bits [{}:{}]", where, name,
                                     port->first_bit + port->bits - 1, port->first_bit));
    }
    return {&*port, chosen.low - port->first_bit, chosen.bits};
}

void Device::set(const Pins& pins, std::uint64_t value) {
    for (unsigned index = 0; index < pins.bits; ++index) {
        set_bit(pins, index, index < 64 && (value >> index & 1) != 0);
    }
    is_settled_ = false;
}

void Device::set_wide(const Pins& pins, const mpz_class& value) {
    for (unsigned index = 0; index < pins.bits; ++index) {
        set_bit(pins, index, mpz_tstbit(value.get_mpz_t(), index) != 0);
    }
    is_settled_ = false;
}

std::uint64_t Device::get(const Pins& pins) {
    if (pins.bits > 0 && !pins.port->is_input) {
        settle();
    }
    std::uint64_t value = 0;
    for (unsigned index = pins.bits; index-- > 0;) {
        value = value << 1 | (bit_of(pins, index) ? 1 : 0);
    }
    return value;
}

mpz_class Device::get_wide(const Pins& pins) {
    if (!pins.port->is_input) {
        settle();
    }
    mpz_class value;
    for (unsigned index = 0; index < pins.bits; ++index) {
        if (bit_of(pins, index)) {
            mpz_setbit(value.get_mpz_t(), index);
        }
    }
    return value;
}

void Device::evaluate(std::uint8_t clock) {
    for (std::uint8_t* port : clocks_) {
        *port = clock;
    }
    const char* cause = harness_->eval(cycle_ * kTimeUnitsPerCycle + clock * kTimeUnitsPerCycle / 2);
    if (!missing_file_.empty()) {
        throw InputError(
            fmt::format("the core reads the file {}, which is not among its own; put it beside the "
                        "description, and add it to core.other_files",
                        shown(missing_file_)));
    }
    if (cause != nullptr) {
        throw CoreFault(fmt::format("it ended the simulation at {}", cause));
    }
}

void Device::settle() {
    if (!is_settled_) {
        evaluate(0);
        is_settled_ = true;
    }
}

void Device::tick() {
    if (cycle_ >= deadline_) {
        throw CoreFault(fmt::format("it is not done after {} cycles (core.timeout_cycles)", allowed_));
    }
    const bool dumps = is_recording_ && (cycle_ < gap_start_ || cycle_ >= gap_end_);
    settle();
    if (dumps) {
        harness_->dump(cycle_ * kTimeUnitsPerCycle);
    }
    evaluate(1);
    if (dumps) {
        harness_->dump(cycle_ * kTimeUnitsPerCycle + kTimeUnitsPerCycle / 2);
    }
    is_settled_ = false;
    ++cycle_;
}

void Device::allow(Cycles cycles) {
    allowed_ = cycles;
    deadline_ = cycle_ + cycles;
}

bool Device::record(const std::filesystem::path& file, Cycles gap_start, Cycles gap_end) {
    gap_start_ = cycle_ + gap_start;
    gap_end_ = cycle_ + gap_end;
    printed_.clear();
    is_recording_ = harness_->open_waveform(file.c_str());
    return is_recording_;
}

void Device::print(const char* text) {
    printed_ += text;
    if (printed_.size() > 2 * kMostPrinted) {
        printed_.erase(0, printed_.size() - kMostPrinted);
    }
}

const char* Device::find_file(const char* name) {
    found_file_ = sources_.data_file(name);
    if (found_file_.empty()) {
        missing_file_ = name;
    }
    return found_file_.c_str();
}

}  // namespace obu::rtl
