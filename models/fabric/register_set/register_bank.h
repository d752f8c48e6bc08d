#pragma once

#include <array>
#include <functional>
#include <optional>
#include <systemc>
#include <tlm>
#include <utility>

#include "models/fabric/register_set/register_map.h"
#include "models/tlm/port_access.h"
#include "models/tlm/resettable.h"
#include "obusim/time.h"

namespace obu {

/// Decodes the controller's port accesses by the register map, and turns mistakes into error responses.
class RegisterBank : public sc_core::sc_module,
                     public tlm::tlm_fw_transport_if<>,
                     public DirectPorts,
                     public Resettable {
public:
    tlm::tlm_target_socket<> socket{"socket"};

    /// Gets the byte and the time of each access that has succeeded, debug transport aside.
    using Observer = std::function<void(std::uint8_t, SimTime)>;
    // For a register of one byte.
    void observe_reads(Reg reg, Observer observer);
    void observe_writes(Reg reg, Observer observer);
    /// The instruction that is making an access.
    CodeAddress origin() const { return present_->origin; }

    void reset() override { latches_ = {}; }

    struct Touch {
        CodeAddress origin;
        Reg reg;
    };

protected:
    /// A hook may throw FirmwareFault.
    struct Access {
        /// It may lie ahead of the kernel.
        SimTime time;
        /// Within a wider register.
        unsigned byte;
        /// Debug transport: the hook must change nothing.
        bool is_debug;
        /// A read is steady and silent unless its hook says otherwise; a write is neither.
        PortAccess& effects;
    };
    /// Gives the whole register.
    using Reader = std::function<std::uint64_t(const Access&)>;
    using Writer = std::function<void(const Access&, std::uint8_t)>;

    explicit RegisterBank(const sc_core::sc_module_name& name);

    void on_read(Reg reg, const Reader& reader);
    void on_write(Reg reg, const Writer& writer);
    /// For a value that moves with time: reading byte 0 latches the others.
    void on_latching_read(Reg reg, const Reader& reader);
    /// A register of one byte that only shows this one.
    void show(Reg reg, const std::uint8_t& byte);
    /// The same, for one that firmware also writes.
    void keep(Reg reg, std::uint8_t& byte);
    void set_constant(Reg reg, std::uint64_t value);
    static void write_cell(const Access& access, std::uint8_t& cell, std::uint8_t value) {
        access.effects.is_steady = std::exchange(cell, value) == value;
        access.effects.is_silent = true;
    }
    /// The access that is under way; nothing if it is debug transport.
    const std::optional<Touch>& present_access() const { return present_; }
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;

private:
    struct Decoded {
        const RegisterSpec* spec = nullptr;
        std::optional<Reg> reg;
        unsigned byte = 0;
        Reader read;
        Writer write;
        std::uint8_t constant = 0;
    };

    void end_of_elaboration() override;
    bool read(std::uint8_t number, std::uint8_t& value, SimTime time, bool is_debug, PortAccess& effects);
    void serve(tlm::tlm_generic_payload& payload, SimTime time, bool is_debug);

    bool read_port(std::uint8_t number, std::uint8_t& value, SimTime time, PortAccess& effects) override;
    bool write_port(std::uint8_t number, std::uint8_t value, SimTime time, PortAccess& effects) override;

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override {
        return false;
    }

    std::array<Decoded, 256> ports_;
    std::array<std::uint64_t, 256> latches_{};
    std::optional<Touch> present_;
    /// For an initiator that brings no extension.
    PortAccess unheard_;
};

}  // namespace obu
