#include "models/fabric/dna/engine_jobs.h"

#include "models/fabric/dna/context.h"
#include "models/fabric/slots/firmware_fault.h"
#include "models/lib/wire/signed_digest.h"

namespace obu {
namespace {

U256 number_of(const Digest& digest, HashAlgorithm algorithm, CurveId curve) {
    return digest_to_number(curve_of(curve), {digest.data(), digest_bytes(algorithm)});
}

EcJob verification(const WireSignature& signature, const Digest& digest, HashAlgorithm algorithm,
                   const Point& key) {
    return verify_job(number_of(digest, algorithm, signature.curve), signature, key);
}

EngineOrder verify(const Slot& slot) {
    const auto& results = slot.results;
    const auto& data = slot.descriptor.signed_data();
    require(!slot.is_own && results.digest, slot, "the digest of a received message; COMMAND_HASH gives it");
    require(results.has_key, slot, "the signer's key; unpack or reconstruct it first");
    EngineOrder order{verification(data.signature, *results.digest, data.hash, results.signer->key)};
    order.is_mismatched = results.signer->curve != data.signature.curve;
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
    order.is_mismatched =
        results.issuer &&
        results.issuer->curve != (is_implicit ? certificate.key.curve : certificate.signature.curve);
    return order;
}

Point issuer_key(const Slot& slot) {
    return slot.results.issuer ? slot.results.issuer->key : engine_window::kStandInPoint;
}

EngineOrder check_certificate(const Slot& slot) {
    auto order = under_issuer(slot, false);
    const auto& certificate = slot.descriptor.certificate();
    order.job = verification(certificate.signature, *slot.results.certificate_digest, certificate.issuer_hash,
                             issuer_key(slot));
    return order;
}

EngineOrder reconstruct_key(const Slot& slot) {
    auto order = under_issuer(slot, true);
    require(slot.results.unpacked.has_value(), slot, "ENGINE_UNPACK_KEY first");
    const auto& certificate = slot.descriptor.certificate();
    const auto curve = certificate.key.curve;
    const U256 e = number_of(*slot.results.certificate_digest, certificate.issuer_hash, curve);
    order.job = reconstruction_job(curve, e, *slot.results.unpacked, issuer_key(slot));
    return order;
}

EngineOrder unpack(const Slot& slot, const WirePoint& point, Stage stage) {
    require(point.compressed, slot, "a compressed point");
    return {decompress_job(point), stage};
}

EngineOrder sign(const Slot& slot) {
    require(slot.is_own && slot.results.digest, slot, "the digest of an own message; COMMAND_HASH gives it");
    const auto curve = slot.descriptor.curve;
    EngineOrder order{
        {EcOp::Sign, curve, number_of(*slot.results.digest, slot.descriptor.signed_data().hash, curve)}};
    order.uses_key = true;
    return order;
}

const WirePoint& ephemeral_key(const Slot& slot) {
    require(slot.descriptor.kind == SlotKind::Encrypted, slot, "an encrypted message");
    return slot.descriptor.message.encrypted_data.ephemeral_key;
}

EngineOrder agree_key(const Slot& slot) {
    const auto& ephemeral = ephemeral_key(slot);
    require(!ephemeral.compressed || slot.results.unpacked, slot, "ENGINE_UNPACK_EPHEMERAL first");
    EngineOrder order{multiply_job(ephemeral.curve, {}, slot.results.unpacked.value_or(ephemeral.point)),
                      Stage::Decryption};
    order.uses_key = true;
    return order;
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
    }
    throw FirmwareFault("is no command");
}

void keep_result(EngineCommand command, const Point& numbers, Slot& slot) {
    auto& results = slot.results;
    const bool is_implicit = slot.descriptor.has(slot_flag::kImplicit);
    switch (command) {
        case EngineCommand::Verify:
            // An implicit certificate has no signature: a message that verifies under it is the proof.
            results.signer->is_proven |= is_implicit && slot.books.cache == CacheUse::Miss;
            slot.books.authenticated = results.signer->is_proven;
            break;
        case EngineCommand::CheckCertificate:
            results.signer->is_proven = true;
            break;
        case EngineCommand::UnpackKey:
        case EngineCommand::ReconstructKey:
            results.has_key = !is_implicit || command == EngineCommand::ReconstructKey;
            (results.has_key ? results.signer->key : results.unpacked.emplace()) = numbers;
            break;
        case EngineCommand::Sign:
            results.own_signature = {slot.descriptor.curve, numbers.x, numbers.y};
            break;
        case EngineCommand::UnpackEphemeral:
            results.unpacked = numbers;
            break;
        case EngineCommand::AgreeKey:
            results.shared_secret = numbers.x;
            break;
    }
}

}  // namespace obu
