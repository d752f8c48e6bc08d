#include "models/fabric/dna/engine_jobs.h"

#include "models/fabric/dna/context.h"
#include "models/fabric/slots/firmware_fault.h"
#include "models/lib/wire/signed_digest.h"

namespace obu {
namespace {

EngineOrder verify(const Slot& slot) {
    const auto& results = slot.results;
    const auto& data = slot.descriptor.signed_data();
    require(!slot.is_own && results.digest, slot, "the digest of a received message; COMMAND_HASH gives it");
    require(results.has_key, slot, "the signer's key; unpack or reconstruct it first");
    EngineOrder order{verify_job(*results.digest, data.signature, results.signer->key)};
    order.is_mismatched = results.signer->scheme != data.signature.scheme;
    return order;
}

/// What checking and reconstructing have in common.
EngineOrder under_issuer(const Slot& slot, bool is_implicit) {
    const auto& results = slot.results;
    require(results.certificate_digest.has_value(), slot, "COMMAND_HASH_CERTIFICATE first");
    require(slot.descriptor.has(slot_flag::kImplicit) == is_implicit, slot,
            is_implicit ? "an implicit certificate" : "an explicit certificate");
    const auto& certificate = slot.descriptor.certificate();
    EngineOrder order{{}, Stage::CertificateCheck, !results.issuer};
    order.is_mismatched = results.issuer && results.issuer->scheme != &certificate.issuer_scheme();
    return order;
}

Blob issuer_key(const Slot& slot) {
    return slot.results.issuer ? slot.results.issuer->key
                               : slot.descriptor.certificate().issuer_scheme().stand_in_key();
}

EngineOrder check_certificate(const Slot& slot) {
    auto order = under_issuer(slot, false);
    const auto& certificate = slot.descriptor.certificate();
    order.job = verify_job(*slot.results.certificate_digest, certificate.signature, issuer_key(slot));
    return order;
}

EngineOrder reconstruct_key(const Slot& slot) {
    auto order = under_issuer(slot, true);
    require(slot.results.unpacked.has_value(), slot, "ENGINE_UNPACK_KEY first");
    const auto& certificate = slot.descriptor.certificate();
    order.job = reconstruction_job(*certificate.key.scheme, *slot.results.certificate_digest,
                                   *slot.results.unpacked, issuer_key(slot));
    return order;
}

EngineOrder unpack(const Slot& slot, const WireKey& key, Stage stage) {
    require(key.is_packed, slot, "a compressed point");
    return {unpack_job(key), stage};
}

EngineOrder check_authority(const Slot& slot) {
    const auto& offer = slot.results.offer;
    require(offer && offer->digest, slot, "COMMAND_HASH_AUTHORITY first");
    const WireSignature& signature = slot.offered().certificate.signature;
    EngineOrder order{verify_job(*offer->digest, signature, offer->issuer.key), Stage::CertificateCheck};
    order.is_mismatched = offer->issuer.scheme != signature.scheme;
    return order;
}

EngineOrder unpack_authority(const Slot& slot) {
    require(slot.results.offer.has_value(), slot, "FLAG_NEW_AUTHORITY");
    const WireKey& key = slot.offered().certificate.key;
    EngineOrder order{unpack_job(key), Stage::CertificateCheck};
    order.is_needless = !key.is_packed;
    return order;
}

EngineOrder sign(const Slot& slot) {
    require(slot.is_own && slot.results.digest, slot, "the digest of an own message; COMMAND_HASH gives it");
    return {{slot.descriptor.scheme, Operation::Sign, *slot.results.digest}};
}

const WireKey& ephemeral_key(const Slot& slot) {
    require(slot.descriptor.kind == SlotKind::Encrypted, slot, "an encrypted message");
    return slot.descriptor.message.encrypted_data.ephemeral_key;
}

EngineOrder agree_key(const Slot& slot) {
    const auto& ephemeral = ephemeral_key(slot);
    require(!ephemeral.is_packed || slot.results.unpacked, slot, "ENGINE_UNPACK_EPHEMERAL first");
    return {agreement_job(*ephemeral.scheme, {}, slot.results.unpacked.value_or(ephemeral.value)),
            Stage::Decryption};
}

}  // namespace

EngineOrder order_for(EngineCommand command, const Slot& slot) {
    switch (command) {
        case EngineCommand::Verify:
            return verify(slot);
        case EngineCommand::CheckCertificate:
            return check_certificate(slot);
        case EngineCommand::UnpackKey:
            require(slot.descriptor.has(slot_flag::kNewCertificate), slot,
                    "a certificate that missed the cache");
            return unpack(slot, slot.descriptor.certificate().key, Stage::CertificateCheck);
        case EngineCommand::ReconstructKey:
            return reconstruct_key(slot);
        case EngineCommand::Sign:
            return sign(slot);
        case EngineCommand::UnpackEphemeral:
            return unpack(slot, ephemeral_key(slot), Stage::Decryption);
        case EngineCommand::AgreeKey:
            return agree_key(slot);
        case EngineCommand::CheckAuthority:
            return check_authority(slot);
        case EngineCommand::UnpackAuthority:
            return unpack_authority(slot);
    }
    throw FirmwareFault("is no command");
}

std::optional<Ability> next_ability(const Slot& slot) {
    const Descriptor& descriptor = slot.descriptor;
    if (slot.results.refused || descriptor.scheme == nullptr) {
        return slot.results.refused;
    }
    if (descriptor.kind != SlotKind::Signed) {
        return Ability{descriptor.scheme, slot.is_own ? Operation::Sign : Operation::AgreeKey};
    }
    if (slot.results.offer && slot.results.offer->digest) {
        return Ability{&slot.offered().certificate.issuer_scheme(), Operation::Verify};
    }
    const bool checks_certificate =
        descriptor.has(slot_flag::kNewCertificate) && !slot.results.signer->is_proven;
    return Ability{checks_certificate ? &descriptor.certificate().issuer_scheme() : descriptor.scheme,
                   Operation::Verify};
}

void keep_result(EngineCommand command, const Blob& output, Slot& slot) {
    auto& results = slot.results;
    const bool is_implicit = slot.descriptor.has(slot_flag::kImplicit);
    switch (command) {
        case EngineCommand::Verify:
            // An implicit certificate has no signature: a message that verifies under it is the proof.
            results.signer->is_proven |= is_implicit && results.lookup != UnitStatus::Ok;
            break;
        case EngineCommand::CheckCertificate:
            results.signer->is_proven = true;
            break;
        case EngineCommand::UnpackKey:
        case EngineCommand::ReconstructKey:
            results.has_key = !is_implicit || command == EngineCommand::ReconstructKey;
            (results.has_key ? results.signer->key : results.unpacked.emplace()) = output;
            break;
        case EngineCommand::Sign:
            results.own_signature = {slot.descriptor.scheme, output};
            break;
        case EngineCommand::UnpackEphemeral:
            results.unpacked = output;
            break;
        case EngineCommand::AgreeKey:
            results.shared_secret = output;
            break;
        case EngineCommand::CheckAuthority:
            results.offer->is_proven = true;
            break;
        case EngineCommand::UnpackAuthority:
            results.offer->key = output;
            break;
    }
}

}  // namespace obu
