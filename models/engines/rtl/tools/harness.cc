// Not a part of obusim's own build: it is compiled with each core, after Verilator has made Vcore.h.

#include <cstdarg>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "Vcore.h"
#include "harness.h"
#include "verilated_vcd_c.h"

namespace obu::rtl {
namespace {

thread_local HarnessHost* running_host;

[[noreturn]] void end_simulation(const char* file, int line, const char* cause) {
    throw std::runtime_error(file && *file ? file + (":" + std::to_string(line)) + ": " + cause : cause);
}

class VerilatedHarness final : public Harness {
public:
    explicit VerilatedHarness(HarnessHost& host) : host_(host) {
        enter();
        context_.threads(1);
        context_.traceEverOn(true);
        core_ = std::make_unique<Vcore>(&context_, "");
        ports_ = {
#include "ports.inc"
            {}};
    }

    ~VerilatedHarness() override { enter(); }

    const HarnessPort* ports() const override { return ports_.data(); }

    const char* eval(std::uint64_t time) override {
        enter();
        try {
            context_.time(time);
            // eval() would also serve the core's own $dumpvars, in every cycle.
            core_->eval_step();
            return nullptr;
        } catch (const std::exception& error) {
            cause_ = error.what();
            return cause_.c_str();
        }
    }

    bool open_waveform(const char* path) override {
        enter();
        waveform_ = std::make_unique<VerilatedVcdC>();
        core_->trace(waveform_.get(), 99);
        waveform_->open(path);
        return waveform_->isOpen();
    }

    void dump(std::uint64_t time) override { waveform_->dump(time); }

private:
    void enter() {
        running_host = &host_;
        if (Verilated::threadContextp() != &context_) {
            Verilated::threadContextp(&context_);
        }
    }

    HarnessHost& host_;
    VerilatedContext context_;
    std::unique_ptr<Vcore> core_;
    std::unique_ptr<VerilatedVcdC> waveform_;
    std::vector<HarnessPort> ports_;
    std::string cause_;
};

}  // namespace

int harness_printf(const char* format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    const int size = std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (running_host) {
        running_host->print(text);
    }
    return size;
}

}  // namespace obu::rtl

// The runtime's own would end the whole process.
void vl_finish(const char* file, int line, const char*) {
    obu::rtl::end_simulation(file, line, "$finish");
}
void vl_stop(const char* file, int line, const char*) {
    obu::rtl::end_simulation(file, line, "$stop, $error or $fatal");
}
void vl_fatal(const char* file, int line, const char*, const char* cause) {
    obu::rtl::end_simulation(file, line, cause);
}
void vl_warn(const char* file, int line, const char*, const char* cause) {
    obu::rtl::harness_printf("%s:%d: %s\n", file, line, cause);
}

// The linker sends the runtime's fopen here, so that $readmemh does not depend on the working directory.
extern "C" FILE* __real_fopen(const char* name, const char* mode);
extern "C" FILE* __wrap_fopen(const char* name, const char* mode) {
    return __real_fopen(mode[0] == 'r' ? obu::rtl::running_host->find_file(name) : name, mode);
}

extern "C" __attribute__((visibility("default"))) obu::rtl::Harness* obusim_create_harness(
    obu::rtl::HarnessHost* host) {
    return new obu::rtl::VerilatedHarness(*host);
}
