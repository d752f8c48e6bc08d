#include "models/lib/crypto/schemes/lattice.h"

#include <algorithm>

#include "models/lib/crypto/lattice/falcon.h"
#include "models/lib/crypto/lattice/ml_dsa.h"

namespace obu {
namespace {

namespace falcon = lattice::falcon;
namespace ml_dsa = lattice::ml_dsa;

/// Its 80 rounds are SHA-384's.
constexpr HashFunction kSha512{
    "SHA2-512", 64, kSha384.block_bytes, kSha384.padding_bytes, kSha384.block_cycles, kSha384.rounds};

struct WirePlace {
    /// IEEE 1609.2 has none for these schemes yet.
    std::uint8_t alternative;
    /// As hard to collide as the scheme is to break.
    HashFunction hash;
    std::uint8_t hash_id;
};

SchemeFacts lattice_facts(std::string_view name, std::size_t key_bytes, std::size_t signature_bytes,
                          const WirePlace& place) {
    SchemeFacts facts{std::string(name),      place.hash,        key_bytes,    signature_bytes,
                      8 * ml_dsa::kSeedBytes, place.alternative, place.hash_id};
    // What NIST's categories 1 and 2, 3 and 5 stand for.
    facts.security_bits = static_cast<unsigned>(8 * place.hash.digest_bytes / 2);
    return facts;
}

class LatticeScheme : public Scheme {
public:
    using Scheme::Scheme;

    /// In ML-DSA's challenge or Falcon's salt, where every value is well formed.
    Blob forge(ByteSpan signature) const final {
        Blob forged(signature);
        forged[1] ^= 1;
        return forged;
    }
};

class MlDsa final : public LatticeScheme {
public:
    MlDsa(const ml_dsa::Params& params, const WirePlace& place)
        : LatticeScheme(lattice_facts(params.name, params.key_bytes(), params.signature_bytes(), place)),
          params_(params) {}

    JobResult compute(const Job& job) const override {
        switch (job.operation) {
            case Operation::DeriveKey:
                return {true, Blob(ml_dsa::SigningKey(params_, job.private_key).public_key())};
            case Operation::Sign:
                return {true,
                        Blob(ml_dsa::SigningKey(params_, job.private_key).sign(job.digest, {}, job.nonce))};
            case Operation::Verify:
                return {ml_dsa::verify(params_, job.key, job.digest, {}, job.signature)};
            default:
                return {};
        }
    }

private:
    const ml_dsa::Params& params_;
};

class Falcon final : public LatticeScheme {
public:
    explicit Falcon(const WirePlace& place)
        : LatticeScheme(
              lattice_facts(falcon::kName, falcon::kKeyBytes, falcon::kPaddedSignatureBytes, place)) {}

    JobResult compute(const Job& job) const override {
        return {job.operation == Operation::Verify &&
                falcon::verify(job.key, job.digest, job.signature, falcon::Encoding::Padded)};
    }

    Blob stand_in_key() const override {
        Blob key(falcon::kKeyBytes);
        key[0] = falcon::kKeyHeader;
        return key;
    }
};

}  // namespace

const std::vector<const Scheme*>& lattice_schemes() {
    static const MlDsa ml_dsa_44(ml_dsa::kLevels[0], {28, kSha256, 0});
    static const MlDsa ml_dsa_65(ml_dsa::kLevels[1], {29, kSha384, 1});
    static const MlDsa ml_dsa_87(ml_dsa::kLevels[2], {30, kSha512, 0x7E});
    static const Falcon falcon_512({27, kSha256, 0});
    static const std::vector<const Scheme*> schemes{&ml_dsa_44, &ml_dsa_65, &ml_dsa_87, &falcon_512};
    return schemes;
}

SchemeRegistry lattice_scheme_types() {
    SchemeRegistry types;
    for (const Scheme* scheme : lattice_schemes()) {
        types.push_back(
            {scheme->facts().name,
             ml_dsa_under(*scheme) != nullptr ? "ML-DSA, as in FIPS 204" : "Falcon, with padded signatures",
             {},
             // It lasts as long as the program, so no one owns it.
             [scheme](const KeyValues&) {
                 return std::shared_ptr<const Scheme>(std::shared_ptr<void>(), scheme);
             }});
    }
    return types;
}

bool is_lattice(const Scheme& scheme) {
    return std::count(lattice_schemes().begin(), lattice_schemes().end(), &scheme) > 0;
}

const ml_dsa::Params* ml_dsa_under(const Scheme& scheme) {
    for (std::size_t level = 0; level < ml_dsa::kLevels.size(); ++level) {
        if (lattice_schemes()[level] == &scheme) {
            return &ml_dsa::kLevels[level];
        }
    }
    return nullptr;
}

bool has_real_signing(const Scheme& scheme) {
    return !is_lattice(scheme) || ml_dsa_under(scheme) != nullptr;
}

}  // namespace obu
