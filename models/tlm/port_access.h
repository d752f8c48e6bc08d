#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tlm>

#include "obusim/program.h"
#include "obusim/time.h"

namespace obu {

/// The controller's ports are one-byte transactions at addresses 00 to FF; OUTPUTK's sixteen follow.
inline constexpr std::uint64_t kConstantPortBase = 0x100;

/// An ignorable extension by which a port tells the controller more than its value. The controller clears
/// it before each access.
struct PortAccess : tlm::tlm_extension<PortAccess> {
    /// Set by the controller, so that observers can name the line that made the access.
    CodeAddress origin = 0;
    /// The access changed nothing, and would do the same until the kernel's next event, or until the
    /// controller is told that its ports have changed. A loop of such accesses can be skipped.
    bool is_steady = false;
    /// The access notified no event and wrote no signal, so the kernel's next event is where it was.
    bool is_silent = false;
    /// The core is to sleep until its interrupt input is high, whether or not interrupts are enabled.
    bool sleep = false;
    /// With an error response: what was wrong, such as "write to read-only register SLOT_KIND".
    std::string fault;

    tlm::tlm_extension_base* clone() const override { return new PortAccess(*this); }
    void copy_from(const tlm::tlm_extension_base& other) override {
        *this = static_cast<const PortAccess&>(other);
    }
};

/// What DMI is to a memory. A controller that is bound straight to such a target needs no transaction.
class DirectPorts {
public:
    /// False, with `effects.fault` set, if the access is a mistake.
    virtual bool read_port(std::uint8_t port, std::uint8_t& value, SimTime time, PortAccess& effects) = 0;
    virtual bool write_port(std::uint8_t port, std::uint8_t value, SimTime time, PortAccess& effects) = 0;

    /// The byte that the port shows, if reading it does nothing else.
    const std::uint8_t* plain_to_read(std::uint8_t port) const { return plain_reads_[port]; }
    /// The byte that the port sets, if writing it does nothing else.
    std::uint8_t* plain_to_write(std::uint8_t port) const { return plain_writes_[port]; }

protected:
    ~DirectPorts() = default;

    std::array<const std::uint8_t*, 256> plain_reads_{};
    std::array<std::uint8_t*, 256> plain_writes_{};
};

}  // namespace obu
