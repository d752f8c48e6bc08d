#include "obusim/packet.h"

namespace obu {

tlm::tlm_generic_payload& PacketPool::acquire(tlm::tlm_command command, std::uint64_t address,
                                              std::uint8_t* data, std::size_t size, const PacketInfo& info) {
    if (spare_.empty()) {
        all_.push_back(std::make_unique<tlm::tlm_generic_payload>(this));
        all_.back()->set_extension(new PacketInfo);
        spare_.push_back(all_.back().get());
    }
    auto& payload = *spare_.back();
    spare_.pop_back();
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data);
    payload.set_data_length(static_cast<unsigned>(size));
    payload.set_streaming_width(static_cast<unsigned>(size));
    payload.set_byte_enable_ptr(nullptr);
    payload.set_dmi_allowed(false);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    *payload.get_extension<PacketInfo>() = info;
    payload.acquire();
    return payload;
}

void PacketPool::free(tlm::tlm_generic_payload* payload) {
    payload->reset();
    spare_.push_back(payload);
}

}  // namespace obu
