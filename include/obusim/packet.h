#pragma once

#include <cstdint>
#include <memory>
#include <tlm>
#include <vector>

#include "obusim/events.h"

namespace obu {

// A bus address is a mask of destination nodes above a 16-bit offset, which is all that a target sees.
inline constexpr unsigned kOffsetBits = 16;
inline constexpr std::uint64_t kOffsetMask = (1U << kOffsetBits) - 1;

constexpr std::uint64_t node_address(unsigned node) {
    return std::uint64_t{1} << (kOffsetBits + node);
}

enum class Priority : std::uint8_t { Low, High };

/// An ignorable extension. A transaction without it is a whole message of low priority.
struct PacketInfo : tlm::tlm_extension<PacketInfo> {
    MessageId message = kNoMessage;
    Priority priority = Priority::Low;
    /// No more packets of this message follow.
    bool is_last = true;
    /// Set by an initiator that is reset while the transaction is open: the bus ends it without delivering
    /// it.
    bool is_withdrawn = false;
    /// Set by the bus, so that a target can tell interleaved messages apart.
    unsigned source = 0;

    tlm::tlm_extension_base* clone() const override { return new PacketInfo(*this); }
    void copy_from(const tlm::tlm_extension_base& other) override {
        *this = static_cast<const PacketInfo&>(other);
    }
};

inline const PacketInfo& packet_info(const tlm::tlm_generic_payload& payload) {
    static const PacketInfo whole_message;
    const auto* info = payload.get_extension<PacketInfo>();
    return info != nullptr ? *info : whole_message;
}

/// Payloads that return here when their last reference is released.
class PacketPool : public tlm::tlm_mm_interface {
public:
    /// The caller holds one reference.
    tlm::tlm_generic_payload& acquire(tlm::tlm_command command, std::uint64_t address, std::uint8_t* data,
                                      std::size_t size, const PacketInfo& info);

private:
    void free(tlm::tlm_generic_payload* payload) override;

    std::vector<std::unique_ptr<tlm::tlm_generic_payload>> all_;
    std::vector<tlm::tlm_generic_payload*> spare_;
};

}  // namespace obu
