// IEEE 1609.2 messages and certificates, and what a slot makes of them.

#include <cmath>

#include "fuzz.h"
#include "models/fabric/slots/checker.h"
#include "models/fabric/slots/parser.h"
#include "models/lib/trust/chain.h"
#include "models/lib/wire/base_types.h"
#include "models/lib/wire/certificate_writer.h"
#include "models/lib/wire/encryption.h"
#include "models/lib/wire/geonetworking.h"
#include "models/lib/wire/older/older_format.h"
#include "obusim/ec_job.h"
#include "obusim/message_writer.h"

namespace obu::fuzz {
namespace {

using Kind = SecuredMessage::Kind;

constexpr Time64 kNow = 600'000'000'000'000;
constexpr GeoPosition kHere{490'000'000, 84'000'000};
const Digest kRecipientHash(Bytes(32, 1));
const Blob kSecret(Bytes(32, 2));

WireSignature signature_in(const Scheme& scheme) {
    return {&scheme, Blob(Bytes(scheme.facts().signature_bytes, 5))};
}

bool is_same_key(const WireKey& a, const WireKey& b) {
    return a.scheme == b.scheme && dot2::canonical_form(a) == dot2::canonical_form(b);
}

void check_rewritten(const Certificate& certificate) {
    CertificateContent content;
    content.issuer = certificate.issuer;
    content.validity = certificate.validity;
    content.psids = permitted_psids(certificate);
    content.is_implicit = certificate.is_implicit;
    content.scheme = certificate.key.scheme;
    content.key = certificate.key.value;
    const Bytes bytes = encode_certificate(content, signature_in(*content.scheme));
    const auto [status, again] = parse_certificate(bytes);
    FUZZ_CHECK(status == CertificateStatus::Ok && again.encoded.size() == bytes.size());
    FUZZ_CHECK(again.issuer == content.issuer && permitted_psids(again) == content.psids);
    FUZZ_CHECK(is_same_key(again.key, certificate.key));
    FUZZ_CHECK(again.validity.start == content.validity.start && again.validity.end >= content.validity.end);
    FUZZ_CHECK(is_same(canonical_to_be_signed(again), again.to_be_signed));
}

void check_usable(const Certificate& certificate, ByteSpan input) {
    FUZZ_CHECK(is_inside(certificate.encoded, input));
    FUZZ_CHECK(is_inside(certificate.to_be_signed, certificate.encoded));
    FUZZ_CHECK(is_inside(certificate.app_permissions, certificate.to_be_signed));
    FUZZ_CHECK(is_inside(certificate.key.noncanonical, certificate.to_be_signed));
    FUZZ_CHECK(
        is_inside(certificate.encryption_key.value_or(WireKey{}).noncanonical, certificate.to_be_signed));
    FUZZ_CHECK(is_inside(certificate.signature.noncanonical, certificate.encoded));
    FUZZ_CHECK(certificate.validity.start <= certificate.validity.end);

    // With the canonical form in its place, it is the same certificate.
    const Bytes canonical = canonical_to_be_signed(certificate);
    Bytes patched(certificate.encoded.begin(), certificate.to_be_signed.begin());
    append(patched, canonical);
    patched.insert(patched.end(), certificate.to_be_signed.end(), certificate.encoded.end());
    const auto [status, same] = parse_certificate(patched);
    FUZZ_CHECK(status == CertificateStatus::Ok || status == CertificateStatus::UnsupportedIssuer);
    FUZZ_CHECK(is_same(canonical_to_be_signed(same), canonical));
    FUZZ_CHECK(certificate_hash(same) == certificate_hash(certificate));
}

template <typename Field>
Bytes written(void (*write)(OerWriter&, const Field&), const Field& field) {
    Bytes bytes;
    OerWriter out(bytes);
    write(out, field);
    return bytes;
}

/// What is read of a field survives being written.
template <typename Field>
void check_field(ByteSpan encoded, Field (*read)(ByteSpan), void (*write)(OerWriter&, const Field&)) {
    const Bytes once = written(write, read(encoded));
    FUZZ_CHECK(written(write, read(once)) == once);
}

/// The certificate as a ticket and as a CA, under itself.
void check_rules(const Certificate& certificate) {
    for (const ByteSpan field :
         {certificate.region, certificate.issue_permissions, certificate.request_permissions}) {
        FUZZ_CHECK(is_inside(field, certificate.to_be_signed));
    }
    check_field(certificate.region, region_in, write_region);
    check_field(certificate.app_permissions, permissions_in, write_permissions);
    check_field(certificate.issue_permissions, permission_groups_in, write_permission_groups);

    Cycles cycles = 0;
    trust::Authority above = trust::authority_of(certificate, nullptr, cycles);
    above.hash = certificate_hash(certificate);
    FUZZ_CHECK(above.standing.broken.has(Rule::CriticalFields) != trust::is_supported(certificate));
    FUZZ_CHECK(above.issuing.size() <= trust::kMaxIssuingBytes &&
               above.countries.size() <= trust::kMaxRegionBytes);
    const trust::Ticket ticket = trust::ticket_of(certificate, &above, cycles);
    FUZZ_CHECK(!ticket.standing.broken.overlaps({Rule::NestedPeriods, Rule::NestedRegions}));
    FUZZ_CHECK(ticket.standing.area.size() <= trust::kMaxRegionBytes);
    SignedData data;
    data.generation_location = kHere;
    FUZZ_CHECK(trust::judge(data, Network::Wsmp, &ticket, kNow, cycles).broken.has(Rule::GenerationTime));
}

/// It has no writer to go back through, and its permissions and region lie in the translation.
void check_older(const Certificate& certificate, ByteSpan input) {
    FUZZ_CHECK(is_inside(certificate.encoded, input) &&
               is_inside(certificate.to_be_signed, certificate.encoded));
    for (const ByteSpan field :
         {certificate.app_permissions, certificate.issue_permissions, certificate.region}) {
        FUZZ_CHECK(is_inside(field, *certificate.translation));
    }
    FUZZ_CHECK(certificate.validity.start <= certificate.validity.end);
    const ParsedCertificate canonical = parse_certificate(older::canonical(certificate));
    FUZZ_CHECK(canonical.status != CertificateStatus::Malformed &&
               canonical.certificate.signature.noncanonical.empty());
    FUZZ_CHECK(canonical.certificate.signature.value == certificate.signature.value);
}

bool check_certificate(std::string_view text) {
    const ByteSpan input = as_bytes(text);
    const auto [status, certificate] = parse_certificate(input);
    if (status == CertificateStatus::Malformed) {
        return false;
    }
    const std::size_t size = certificate.encoded.size();
    FUZZ_CHECK(certificate.encoded.data() == input.data() && size <= input.size());
    FUZZ_CHECK(parse_certificate(input.subspan(0, size - 1).copy()).status == CertificateStatus::Malformed);
    if (certificate.is_older_format()) {
        check_older(certificate, input);
    } else if (status != CertificateStatus::Unsupported) {
        check_usable(certificate, input);
        check_rewritten(certificate);
        check_rules(certificate);
    }
    return true;
}

void check_signed(const SignedData& data, ByteSpan input) {
    FUZZ_CHECK(!data.to_be_signed.empty() && is_inside(data.to_be_signed, input));
    FUZZ_CHECK(is_inside(data.payload, data.to_be_signed));
    FUZZ_CHECK(!data.position || is_known(*data.position));
    FUZZ_CHECK(data.signature.value.size() == data.signature.scheme->facts().signature_bytes);
    if (data.certificate) {
        check_usable(*data.certificate, input);
    }

    for (const ByteSpan issuer : data.issuers) {
        FUZZ_CHECK(is_inside(issuer, input) &&
                   parse_certificate(issuer).status != CertificateStatus::Malformed);
    }
    FUZZ_CHECK(is_inside(data.requested_certificate, data.to_be_signed) &&
               is_inside(data.noncanonical_key, data.to_be_signed));
    const Bytes by_digest = encode_signed_message(canonical_to_be_signed(data), {}, 0, data.signature);
    const SecuredMessage canonical = parse_secured_message(by_digest);
    FUZZ_CHECK(canonical.kind == Kind::Signed && canonical.signed_data.noncanonical_key.empty());

    // All that the receiver acts on lies under the signature.
    const ByteSpan certificate = data.certificate ? data.certificate->encoded : ByteSpan();
    const Bytes bytes =
        encode_signed_message(data.to_be_signed, certificate, data.signer_digest, data.signature);
    const SecuredMessage message = parse_secured_message(bytes);
    const SignedData& again = message.signed_data;
    FUZZ_CHECK(message.kind == Kind::Signed);
    FUZZ_CHECK(is_same(again.to_be_signed, data.to_be_signed) && is_same(again.payload, data.payload));
    FUZZ_CHECK(again.psid == data.psid && again.is_multi_hop == data.is_multi_hop);
    FUZZ_CHECK(again.generation_time == data.generation_time && again.expiry_time == data.expiry_time);
    FUZZ_CHECK(again.signer_digest == data.signer_digest && again.signature.scheme == data.signature.scheme);
    FUZZ_CHECK(again.signature.value == data.signature.value);
}

void check_encrypted(const EncryptedData& data, ByteSpan input) {
    for (const ByteSpan part : {data.wrapped_key, data.key_tag, data.nonce, data.ciphertext}) {
        FUZZ_CHECK(!part.empty() && is_inside(part, input));
    }
    const Bytes bytes = encode_encrypted_message(data);
    const SecuredMessage message = parse_secured_message(bytes);
    const EncryptedData& again = message.encrypted_data;
    FUZZ_CHECK(message.kind == Kind::Encrypted && again.recipient == data.recipient);
    FUZZ_CHECK(is_same_key(again.ephemeral_key, data.ephemeral_key));
    FUZZ_CHECK(is_same(again.ciphertext, data.ciphertext) && is_same(again.wrapped_key, data.wrapped_key));
    if (const auto plaintext = decrypt(kSecret, kRecipientHash, data)) {
        FUZZ_CHECK(plaintext->size() + kCcmTagBytes == data.ciphertext.size());
    }
}

void check_slot(ByteSpan input, Kind kind) {
    Parser parser({{},
                   {&ecdsa_on(CurveId::P256), &ecdsa_on(CurveId::P224)},
                   kMaxFrameBytes,
                   nullptr,
                   HashedId8{0},
                   kNow});
    parser.set_position(kHere);
    Slot slot;
    const Descriptor& descriptor = slot.descriptor;
    FUZZ_CHECK(parser.describe(input, Network::GeoNetworking, slot.descriptor) >= input.size() / 4);
    if (kind == Kind::Malformed || input.size() > kMaxFrameBytes) {
        FUZZ_CHECK(descriptor.kind == SlotKind::Malformed && descriptor.flags == 0);
        return;
    }
    FUZZ_CHECK(descriptor.kind != SlotKind::Signed || kind == Kind::Signed);
    FUZZ_CHECK(descriptor.kind != SlotKind::Encrypted || kind == Kind::Encrypted);
    const SignedData& data = descriptor.signed_data();
    FUZZ_CHECK(descriptor.has(slot_flag::kCertificate) == (kind == Kind::Signed && data.certificate));
    FUZZ_CHECK((descriptor.distance != kUnknownDistance) == (kind == Kind::Signed && data.position));
    FUZZ_CHECK(!data.position || std::isfinite(distance_m(kHere, *data.position)));

    FUZZ_CHECK(descriptor.authorities.size() <= kMaxListedIssuers + 1);
    for (const CarriedAuthority& carried : descriptor.authorities) {
        check_usable(carried.certificate, input);
        check_rules(carried.certificate);
    }

    slot.arrival_clock = kNow;
    const Checker checker({{}, 1});
    FUZZ_CHECK(std::isfinite(checker.age_s(slot)));
    FUZZ_CHECK((checker.findings(slot) & ~finding::kStale) == 0);
}

bool check_message(std::string_view text) {
    const ByteSpan input = as_bytes(text);
    const SecuredMessage message = parse_secured_message(input);
    if (message.kind == Kind::Signed && message.signed_data.is_older_format) {
        const SignedData& data = message.signed_data;
        FUZZ_CHECK(is_inside(data.to_be_signed, input) && is_inside(data.payload, data.to_be_signed));
        if (data.certificate) {
            check_older(*data.certificate, data.to_be_signed);
        }
    } else if (message.kind == Kind::Signed) {
        check_signed(message.signed_data, input);
    } else if (message.kind == Kind::Encrypted) {
        check_encrypted(message.encrypted_data, input);
    }
    check_slot(input, message.kind);
    if (message.kind == Kind::Malformed) {
        return false;
    }
    Bytes padded = input.copy();
    padded.resize(padded.size() + 4, 0xFF);
    FUZZ_CHECK(parse_secured_message(padded).kind == message.kind);
    return true;
}

Blob key_in(const Scheme& scheme) {
    return Blob(Bytes(scheme.facts().key_bytes, 3));
}

/// Explicit, implicit and self-signed.
std::vector<Bytes> certificates_in(const Scheme& scheme) {
    CertificateContent content;
    content.issuer = 0x0102030405060708;
    content.validity = {kNow, kNow + 3'600'000'000};
    content.psids = {32, 36, 37, 0x204099};
    content.scheme = &scheme;
    content.key = key_in(scheme);
    auto implicit = content;
    implicit.is_implicit = scheme.facts().has_implicit_certificates;
    auto authority = content;
    authority.issuer.reset();
    authority.authority_name = "CA";
    authority.encryption_key = content.key;
    const auto signature = signature_in(scheme);
    return {encode_certificate(content, signature), encode_certificate(implicit, signature),
            encode_certificate(authority, signature)};
}

/// What our own writer never sends: a region, lists of permissions, whole points and an extension.
std::string ornate_certificate() {
    const std::string number(32, '\x11');
    return binary("80 03 00 80 0102030405060708  F9 82 02 ABCD 0000000000 23C34600 84 00A8") +
           binary("83 0103 800114 81011401020102 820114010101 0101 0005  E0  0101 80 0124 80 01 FF") +
           binary("0101 E0 80 0101 80 0124 80 0101 01FF 0102 0100 80  00 80 84") + number + number +
           binary("80 80 84") + number + number + binary("02 07 80 01 00  80 82") + number + number;
}

/// One with each kind of area, and with ranges of SSPs.
std::vector<Bytes> regional_authorities(const Scheme& scheme) {
    static const Bytes bits{1, 0xF0};
    CertificateContent content{1, "CA", {kNow, kNow + 3'600'000'000}, {36}};
    content.scheme = &scheme;
    content.key = key_in(scheme);
    content.issuing.push_back(
        {PermissionGroup::Kind::Explicit,
         {{36, PermissionRange::Kind::Bitmap, {}, bits, bits}, {37, PermissionRange::Kind::Opaque, {bits}}},
         2,
         -1});
    const std::vector<GeoPosition> points{
        {491'000'000, 83'000'000}, kHere, {492'000'000, 85'000'000}, {491'500'000, 86'000'000}};
    std::vector<Bytes> certificates;
    for (const Region& region :
         {Region{Region::Kind::Circle, {kHere}, 500}, Region{Region::Kind::Rectangles, points},
          Region{Region::Kind::Polygon, {points.begin(), points.end() - 1}}}) {
        content.region = region;
        certificates.push_back(encode_certificate(content, signature_in(scheme)));
    }
    return certificates;
}

/// With a whole point as its encryptionKey, and `authority` both in the header and behind the signer.
Bytes message_that_carries(const Bytes& authority, const Scheme& scheme) {
    CertificateContent ticket{hashed_id8(scheme.facts().hash(authority)), {}, {kNow, kNow + 1'000'000}, {36}};
    ticket.scheme = &scheme;
    ticket.key = key_in(scheme);
    Bytes list = encode_certificate(ticket, signature_in(scheme));
    append(list, authority);
    Bytes to_be_signed =
        as_bytes(binary("40 0380 00  82 0124 80 00 80 84") + std::string(64, 'k') + binary("02 04 40"))
            .copy();
    OerWriter(to_be_signed).sized_bytes(authority);
    Bytes message = encode_signed_message(to_be_signed, list, 0, signature_in(scheme));
    // Behind the envelope, the hash's id, the signer's tag and the count's length.
    message[3 + to_be_signed.size() + 2] = 2;
    return message;
}

std::string older_vector(const std::string& content) {
    return std::string{static_cast<char>(0x80 | content.size() >> 8), static_cast<char>(content.size())} +
           content;
}

std::string older_certificate(const std::string& region) {
    const std::string number(32, '\x11');
    return binary("02 01 0102030405060708 01 00") +
           older_vector(binary("00 00 02") + number + binary("02 00 21 07 24 02 0100 8089 00")) +
           older_vector(binary("02 23C34600 4018") + region) + binary("00 03") + number + number;
}

std::string older_message(const std::string& signer) {
    return binary("02") +
           older_vector(binary("80") + signer +
                        binary("00 000221B262DD8000 03 1D34CE80 0501BD00 1000 05 24")) +
           binary("01 02 CAFE 43 01 00 00") + std::string(64, '\x22');
}

/// Every field of HeaderInfo, around a payload that is itself signed.
Bytes ornate_to_be_signed(ByteSpan inner) {
    const std::string header = binary(
        "FE 0125 000221B262DD8000 000221B262DD9000 1D34CE80 0501BD00 1000 010203 00 010203 0001"
        " 81 80 000102030405060708090A0B0C0D0E0F 02 06 C0 0100 0100");
    return as_bytes('\x60' + as_text(inner) + '\x80' + std::string(32, 'h') + header).copy();
}

}  // namespace

Suite suite() {
    std::vector<std::string> certificates{ornate_certificate()};
    std::vector<std::string> messages{as_text(encode_unsecured_message(Bytes(20)))};
    const SenderState station{1, kHere, 10, 90, kNow, 1};
    const Bytes beacon = encode_to_be_signed(geonetworking_payload(station, Hops::Single, 0), {36, kNow, {}});
    const Bytes event =
        encode_to_be_signed(geonetworking_payload(station, Hops::Multi, 0), {37, kNow, kHere});
    for (const Scheme* scheme : ecdsa_schemes().all()) {
        const auto signature = signature_in(*scheme);
        for (const Bytes& certificate : certificates_in(*scheme)) {
            certificates.push_back(as_text(certificate));
            messages.push_back(as_text(encode_signed_message(event, certificate, 0, signature)));
        }
        const Bytes by_digest = encode_signed_message(beacon, {}, 9, signature);
        const EncryptionSecrets secrets{{scheme, key_in(*scheme)}, kSecret};
        messages.push_back(as_text(by_digest));
        if (scheme->facts().shared_secret_bytes > 0) {
            messages.push_back(as_text(encrypt(secrets, kRecipientHash, by_digest)));
        }
        messages.push_back(as_text(
            encode_signed_message(ornate_to_be_signed(by_digest), as_bytes(certificates[0]), 0, signature)));
    }

    for (const Bytes& authority : regional_authorities(ecdsa_on(CurveId::P256))) {
        certificates.push_back(as_text(authority));
        messages.push_back(as_text(message_that_carries(authority, ecdsa_on(CurveId::P256))));
    }

    for (const char* region :
         {"03 00", "03 01 1D34CE80 0501BD00 01F4", "03 04 00 0114 00", "03 03 08 1D34CE80 0501BD00"}) {
        const std::string older = older_certificate(binary(region));
        certificates.push_back(older);
        messages.push_back(older_message(binary("02") + older));
        messages.push_back(older_message(binary("03") + older_vector(older + older)));
    }
    messages.push_back(older_message(binary("01 0102030405060708")));
    std::vector<std::string> dictionary;
    for (const auto& hex :
         words_of("0380 038100 0382 40038000 8101 0100 0101 0102 020780 8080 8084 8231 "
                  "88FFFFFFFFFFFFFFFF 08FFFFFFFFFFFFFFFF BFFF00 6F627573696D0070 35A4E901")) {
        dictionary.push_back(binary(hex));
    }
    return {{{"message", check_message, messages, 30'000},
             {"certificate", check_certificate, certificates, 20'000}},
            dictionary};
}

}  // namespace obu::fuzz
