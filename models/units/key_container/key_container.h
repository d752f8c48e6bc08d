#pragma once

#include <vector>

#include "models/tlm/bus_target.h"
#include "models/tlm/unit_windows.h"
#include "models/tlm/wires.h"

namespace obu {

/// The vehicle's pseudonyms and the keys of the CAs that it trusts. The bus reaches only their public parts.
class KeyContainer : public BusTarget, public PrivateKeyWire {
public:
    KeyContainer(const sc_core::sc_module_name& name, const Provisioning& keys);

    U256 private_key(std::uint32_t number) const override;

private:
    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;
    key_window::Identity identity(std::size_t number) const;

    std::vector<TrustAnchor> anchors_;
    /// The pseudonyms, then the one for decryption.
    std::vector<Credential> credentials_;
    std::size_t pseudonyms_;

    key_window::Issuer issuer_;
    key_window::Identity pseudonym_;
    key_window::Identity recipient_;
};

}  // namespace obu
