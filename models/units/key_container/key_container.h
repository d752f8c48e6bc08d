#pragma once

#include <optional>
#include <vector>

#include "models/tlm/bus_target.h"
#include "models/tlm/unit_windows.h"
#include "models/tlm/wires.h"
#include "models/units/key_container/authority_store.h"
#include "obusim/probe.h"

namespace obu {

/// The vehicle's pseudonyms and the keys of the CAs that it trusts. The bus reaches only their public parts.
class KeyContainer : public BusTarget, public PrivateKeyWire, public AuthorityWire {
public:
    /// The time of each order to change the pseudonym.
    Probe<SimTime> changes;

    KeyContainer(const sc_core::sc_module_name& name, const Provisioning& keys,
                 std::size_t learned_authorities, const Records& records);

    Blob private_key(std::uint32_t number, const Scheme& scheme) const override;
    const trust::Authority* authority(HashedId8 id) const override { return authorities_.peek(id); }

    /// Nothing if it holds none.
    std::optional<HashedId8> pseudonym() const;
    /// Throws InputError, and changes nothing, if a key is wider than the records.
    void set_anchors(const std::vector<TrustAnchor>& anchors);

    /// Forgets the CAs that it has learned. The provisioned keys survive, and so does the choice of
    /// pseudonym: going back to an earlier one would link the two.
    void reset() override;

private:
    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;
    /// The record of a credential, or of none if there is no such.
    Bytes identity(std::size_t number) const;

    const Records& records_;
    AuthorityStore authorities_;
    /// The pseudonyms, then the one for decryption.
    std::vector<Credential> credentials_;
    std::size_t pseudonyms_;

    std::size_t present_pseudonym_ = 0;
    Bytes issuer_;
    Bytes pseudonym_;
    Bytes recipient_;
};

}  // namespace obu
