#pragma once

#include "models/processors/rv32/core.h"
#include "models/processors/rv32/image.h"
#include "obusim/processor.h"

namespace obu {

/// The RV32 core as the security module's controller, with the memories and registers of memory_map.h.
class Rv32Processor final : public Processor, private rv32::Bus {
public:
    struct Params {
        std::uint32_t code_bytes = 16384;
        std::uint32_t data_bytes = 4096;
    };

    /// Throws InputError if the image does not fit.
    Rv32Processor(rv32::Image image, const Params& params);
    Rv32Processor(const Rv32Processor&) = delete;
    Rv32Processor& operator=(const Rv32Processor&) = delete;

    Stop run(std::uint64_t limit, bool interrupt, ProcessorPorts& ports) override;
    Interrupts interrupts() const override;
    bool enters_handler(bool interrupt) const override;
    void wake_up() override;
    void sample_interrupt() override {}
    void reset() override;
    std::string fault() const override;

    void mark() override { core_.mark(); }
    bool is_at_mark() const override { return core_.is_at_mark(); }
    std::uint64_t next_outward_slot(std::uint64_t limit, bool interrupt) override;

    CodeAddress next_address() const override { return core_.pc(); }
    std::string location(CodeAddress address) const override { return image_.location(address); }
    std::string routine(CodeAddress address) const override;
    std::string disassemble(CodeAddress address) const override;
    std::vector<Register> registers() const override;
    std::optional<CodeAddress> find_write(std::uint8_t port, std::uint8_t value) const override;

    const rv32::Image& image() const { return image_; }
    const rv32::Core& core() const { return core_; }
    // For tools, between two instructions.
    rv32::Core& core() { return caught_up(); }
    std::optional<std::uint32_t> csr(unsigned number) const { return caught_up().csr(number); }
    rv32::Core::Preview preview() const { return core_.preview(); }
    std::uint64_t slots_of_last_run() const { return slot() - run_start_; }

private:
    /// Tells the core of the slots that the controller has let pass.
    rv32::Core& caught_up() const {
        core_.idle_until(slot());
        return core_;
    }
    rv32::Access load(std::uint32_t address, unsigned bytes, std::uint32_t& value) override;
    rv32::Access store(std::uint32_t address, unsigned bytes, std::uint32_t value) override;
    bool begin_access(std::uint32_t address, unsigned bytes);

    rv32::Image image_;
    rv32::Memory memory_;
    mutable rv32::Core core_;
    ProcessorPorts* ports_ = nullptr;
    std::uint64_t run_start_ = 0;
};

ProcessorType rv32_type();

}  // namespace obu
