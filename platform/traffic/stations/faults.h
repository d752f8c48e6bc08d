#pragma once

#include <array>
#include <string_view>

#include "obusim/random.h"
#include "obusim/station.h"
#include "platform/traffic/signing/frame_factory.h"

namespace obu {

inline constexpr std::array<std::string_view, 21> kDamageNames{"none",
                                                               "forged_signature",
                                                               "forged_certificate",
                                                               "expired_certificate",
                                                               "not_permitted",
                                                               "key_off_curve",
                                                               "unknown_issuer",
                                                               "stale",
                                                               "future",
                                                               "malformed",
                                                               "unsupported",
                                                               "unsecured",
                                                               "damaged_ciphertext",
                                                               "wrong_recipient",
                                                               "revoked",
                                                               "forged_lattice_signature",
                                                               "forged_lattice_certificate",
                                                               "stripped_signature",
                                                               "stripped_certificate",
                                                               "spoilt_fragment",
                                                               "lone_fragment"};

/// What the damage does to the certificate. If anything, the plan needs a signer with that defect.
CertificateDefect defect_of(Damage damage);
/// Does the rest of the damage, and says what the scoreboard is to know.
Fault apply(Damage damage, FramePlan& plan);

/// Picks the messages that are spoilt, and how.
class DamageLottery {
public:
    /// Throws InputError if the shares exceed the whole.
    DamageLottery(const TrafficParams& params, std::uint64_t seed);

    /// One for the share of each kind of damage.
    static std::vector<PartKey> keys();

    Damage draw();

private:
    std::vector<std::pair<Damage, double>> shares_;
    RandomStream random_;
};

}  // namespace obu
