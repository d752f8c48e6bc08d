#include <limits>
#include <utility>

#include "models/lib/wire/older/older_format.h"

namespace obu::older {
namespace {

enum HeaderType : std::uint8_t {
    kTime,
    kTimeAndConfidence,
    kExpiration,
    kLocation,
    kApplication = 5,
    kSignerInfo = 128,
    kEncryptionParameters
};
enum SignerType : std::uint8_t { kSelf, kDigest, kCertificate, kChain, kOtherDigest };
enum PayloadType : std::uint8_t { kUnsecured, kSigned, kEncrypted, kSignedExternal, kSignedAndEncrypted };

constexpr std::uint8_t kSignatureTrailer = 1;

struct Seen {
    bool application = false;
    bool signer = false;
    bool is_supported = true;
};

/// Whether it is supported.
bool read_signer_info(OerReader& in, SignedData& data) {
    switch (in.byte()) {
        case kSelf:
            return false;
        case kDigest:
            data.signer_digest = in.number(sizeof(HashedId8));
            return true;
        case kCertificate:
            return read_certificate(in, data.certificate.emplace()) == CertificateStatus::Ok;
        case kChain: {
            // The signer's own comes last.
            CertificateStatus status = CertificateStatus::Malformed;
            for_each_in_vector(in, [&](OerReader& item) {
                if (data.certificate) {
                    data.issuers.insert(data.issuers.begin(), data.certificate->encoded);
                }
                status = read_certificate(item, data.certificate.emplace());
            });
            in.require(data.certificate.has_value());
            return status == CertificateStatus::Ok;
        }
        case kOtherDigest:
            in.skip(1 + sizeof(HashedId8));
            return false;
        default:
            read_vector(in);
            return false;
    }
}

void read_header_field(OerReader& in, SignedData& data, Seen& seen) {
    switch (const std::uint8_t type = in.byte()) {
        case kTime:
        case kTimeAndConfidence:
            data.generation_time = in.number(sizeof(Time64));
            in.skip(type == kTimeAndConfidence ? 1 : 0);
            break;
        case kExpiration:
            data.expiry_time = in.number(4) * 1'000'000;
            break;
        case kLocation:
            if (const GeoPosition location = read_position(in); is_known(location)) {
                data.position = data.generation_location = location;
            }
            in.skip(2);  // elevation
            break;
        case kApplication: {
            const std::uint64_t psid = read_number(in);
            in.require(!std::exchange(seen.application, true) && psid <= std::numeric_limits<Psid>::max());
            data.psid = static_cast<Psid>(psid);
            break;
        }
        case kSignerInfo:
            in.require(!std::exchange(seen.signer, true));
            seen.is_supported = read_signer_info(in, data);
            break;
        case kEncryptionParameters:
            // AES-128-CCM has a nonce.
            in.byte() == 0 ? in.bytes(12) : read_vector(in);
            break;
        default:
            read_vector(in);
    }
}

}  // namespace

SecuredMessage::Kind read_message(OerReader& in, SignedData& data) {
    using Kind = SecuredMessage::Kind;
    const std::uint8_t* start = in.position();
    in.require(in.byte() == kOlderEtsiVersion);
    Seen seen;
    for_each_in_vector(in, [&](OerReader& item) { read_header_field(item, data, seen); });
    const std::uint8_t payload = in.byte();
    data.payload = payload == kSignedExternal ? ByteSpan() : read_vector(in);
    bool has_signature = false;
    for_each_in_vector(in, [&](OerReader& item) {
        if (item.byte() != kSignatureTrailer) {
            read_vector(item);
            return;
        }
        item.require(!std::exchange(has_signature, true));
        // The signature covers all before it, the trailer's length and type included.
        data.to_be_signed = item.since(start);
        data.signature = read_signature(item);
    });
    if (payload != kSigned) {
        in.require(payload <= kSignedAndEncrypted);
        return payload == kUnsecured ? Kind::Unsecured : Kind::Unsupported;
    }
    in.require(has_signature && seen.signer && seen.application);
    data.is_older_format = true;
    return seen.is_supported && data.signature.scheme != nullptr ? Kind::Signed : Kind::Unsupported;
}

}  // namespace obu::older
