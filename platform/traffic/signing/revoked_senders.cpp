#include "platform/traffic/signing/revoked_senders.h"

#include <algorithm>

#include "platform/traffic/signing/frame_plan.h"

namespace obu {

std::uint64_t revoked_serial(std::uint64_t serial, bool is_implicit) {
    return Pseudonym::serial_of(Pseudonym::Owner::Revoked, is_implicit ? 1 : 0,
                                scramble(serial) % kRevokedCertificates);
}

RevocationList list_of_revoked_senders(const CertificateAuthority& authority, CertificateRequest like,
                                       std::size_t entries, std::uint64_t seed) {
    std::vector<CertificateRequest> requests;
    for (std::uint64_t count = 0; count < kRevokedCertificates; ++count) {
        like.serial = Pseudonym::serial_of(Pseudonym::Owner::Revoked, like.is_implicit ? 1 : 0, count);
        requests.push_back(like);
    }
    RevocationList list = authority.revoke(requests).front();

    RandomStream random(seed, "revoked elsewhere");
    const auto randomise = [&random](auto& bytes) {
        std::generate(bytes.begin(), bytes.end(),
                      [&random] { return static_cast<std::uint8_t>(random.next()); });
    };
    for (std::size_t listed = kRevokedCertificates; listed < entries; ++listed) {
        if (like.is_implicit) {
            LinkageSeeds vehicle = list.vehicles.front();
            std::for_each(vehicle.seeds.begin(), vehicle.seeds.end(), randomise);
            list.vehicles.push_back(vehicle);
        } else {
            randomise(list.ids.emplace_back());
        }
    }
    return list;
}

}  // namespace obu
