#include "platform/traffic/signing/frame_factory.h"

#include <algorithm>

#include "models/lib/crypto/schemes/hybrid.h"
#include "models/lib/wire/oer.h"
#include "obusim/errors.h"
#include "platform/traffic/signing/revoked_senders.h"
#include "platform/traffic/signing/tampering.h"

namespace obu {
namespace {

constexpr std::size_t kOwnPseudonyms = 8;
constexpr Time64 kDay = Time64{86400} * 1000000;
/// Longer than SimTime reaches.
constexpr Time64 kValidityAfterEpoch = 120 * kDay;
/// Signal phase and timing, which only roadside units send.
constexpr Psid kOtherPsid = 137;
constexpr std::size_t kBytesCutFromMalformed = 10;
/// After the version and the content's tag.
constexpr std::size_t kHashIdOffset = 2;

bool is_encrypted(Form form) {
    return form == Form::Encrypted || form == Form::DamagedCiphertext || form == Form::ForAnother;
}

/// Sets the key's start to all ones: as a point's x, that is outside every field.
void spoil_key(Credential& credential, const Schemes& schemes) {
    // The parts of a hybrid key do not lie side by side in a certificate.
    const SchemeFacts& facts = plain_schemes_of(*credential.scheme).front()->facts();
    Bytes& bytes = credential.certificate;
    const Blob key = parse_certificate(bytes, schemes).certificate.key.value;
    const std::size_t size = std::min(facts.secret_bytes(), key.size());
    std::fill_n(std::search(bytes.begin(), bytes.end(), key.begin(), key.begin() + size), size, 0xFF);
}

std::optional<Tampering> tampering_of(CertificateDefect defect) {
    if (defect != CertificateDefect::ForgedLattice && defect != CertificateDefect::Stripped) {
        return std::nullopt;
    }
    return defect == CertificateDefect::Stripped ? Tampering::Strip : Tampering::Forge;
}

std::optional<Tampering> tampering_of(Form form) {
    if (form != Form::ForgedLattice && form != Form::Stripped) {
        return std::nullopt;
    }
    return form == Form::Stripped ? Tampering::Strip : Tampering::Forge;
}

/// What is done to a certificate once it has been issued.
void spoil_certificate(Credential& credential, CertificateDefect defect, const Schemes& schemes) {
    if (const auto tampering = tampering_of(defect)) {
        tamper(*tampering, credential.certificate,
               parse_certificate(credential.certificate, schemes).certificate.signature);
    } else if (defect == CertificateDefect::KeyOffCurve) {
        spoil_key(credential, schemes);
    } else {
        return;
    }
    credential.hash = credential.scheme->facts().hash(credential.certificate);
    credential.id = hashed_id8(credential.hash);
}

/// It takes a whole page of the receiver's memory for little airtime.
Bytes lone_fragment(RandomStream random) {
    constexpr std::size_t kBytes = 32;
    const Bytes filler(kBytes);
    return encode_fragment({random.next(), static_cast<std::uint32_t>(random.next()), 0, 2, filler});
}

}  // namespace

FrameFactory::FrameFactory(const TrafficParams& params, const Backend& backend, std::uint64_t seed,
                           Time64 epoch)
    : backend_(backend),
      scheme_(*params.scheme),
      issuer_scheme_(params.issuer_scheme()),
      schemes_(params.schemes),
      fragment_bytes_(params.fragment_bytes),
      seed_(seed),
      epoch_(epoch),
      is_implicit_(params.certificates == CertificateKind::ByProfile
                       ? params.profile == Profile::Sae && issuer_scheme_.facts().has_implicit_certificates
                       : params.certificates == CertificateKind::Implicit),
      beacon_(MessageFormat::beacon(params)),
      event_(MessageFormat::event(params)),
      authority_(backend, issuer_scheme_, seed, "obusim root", &scheme_),
      unknown_authority_(backend, issuer_scheme_, seed, "unknown root", &scheme_),
      ca_certificates_(authority_.certificate()) {
    const bool may_encrypt =
        params.input.kind == InputKind::Script && scheme_.facts().shared_secret_bytes > 0;
    const auto first_of = [&](Pseudonym::Owner owner) {
        return request(Pseudonym::serial_of(owner, 0, 0), is_implicit_, CertificateDefect::None);
    };
    keys_ = authority_.provision(first_of(Pseudonym::Owner::Obu), kOwnPseudonyms,
                                 may_encrypt || params.encrypted_fraction > 0);
    if (may_encrypt) {
        stranger_ = authority_.provision(first_of(Pseudonym::Owner::Stranger), 0, true).decryption;
    }
    if (params.authority_scheme != nullptr) {
        pieces_ = certificate_pieces(keys_.pseudonyms.front().certificate.size(), fragment_bytes_);
    }
    list_revoked_senders(params);
}

void FrameFactory::list_revoked_senders(const TrafficParams& params) {
    if (!params.generates_revocation_list()) {
        return;
    }
    const auto add_list = [this](bool is_implicit, std::size_t entries) {
        keys_.revocation_lists.push_back(list_of_revoked_senders(
            authority_, request(0, is_implicit, CertificateDefect::None), entries, seed_));
    };
    add_list(is_implicit_, params.revocation_entries);
    // A script's rows can choose the other kind of certificate.
    if (params.input.kind == InputKind::Script && issuer_scheme_.facts().has_implicit_certificates) {
        add_list(!is_implicit_, 0);
    }
}

Bytes FrameFactory::ca_revocations() const {
    Bytes file;
    for (const RevocationList& list : keys_.revocation_lists) {
        append(file, authority_.sign(list, request(0, false, CertificateDefect::None).validity));
    }
    return file;
}

CertificateRequest FrameFactory::request(std::uint64_t serial, bool is_implicit,
                                         CertificateDefect defect) const {
    const auto days_ago = [&](Time64 days) { return epoch_ - std::min(epoch_, days * kDay); };
    CertificateRequest request;
    request.serial = defect == CertificateDefect::Revoked ? revoked_serial(serial, is_implicit) : serial;
    request.validity = defect == CertificateDefect::Expired
                           ? Validity{days_ago(14), days_ago(7)}
                           : Validity{days_ago(1), epoch_ + kValidityAfterEpoch};
    request.psids = defect == CertificateDefect::NotPermitted ? std::vector{kOtherPsid}
                                                              : std::vector{beacon_.psid(), event_.psid()};
    request.is_implicit = is_implicit;
    request.is_forged = defect == CertificateDefect::Forged;
    return request;
}

std::shared_ptr<Pseudonym> FrameFactory::pseudonym(std::uint64_t serial, bool is_implicit,
                                                   CertificateDefect defect) const {
    if (defect == CertificateDefect::Revoked && keys_.revocation_lists.empty()) {
        throw InputError(
            "a station sends under a revoked certificate, but there is no list; set "
            "traffic.revocation_entries");
    }
    auto pseudonym = std::make_shared<Pseudonym>();
    pseudonym->serial = serial;
    pseudonym->is_implicit = is_implicit;
    pseudonym->defect = defect;
    pseudonym->certificate_bytes = authority_.certificate_bytes(request(serial, is_implicit, defect));
    if (const auto tampering = tampering_of(defect)) {
        pseudonym->certificate_bytes -= bytes_saved_by(*tampering, issuer_scheme_);
    }
    return pseudonym;
}

const PseudonymKind& FrameFactory::enrol(const Scheme& scheme, std::vector<Psid> psids,
                                         std::optional<bool> is_implicit) {
    const CertificateAuthority* authority = &authority_;
    if (&scheme != &scheme_) {
        const auto [place, is_new] =
            other_authorities_.try_emplace(&scheme, backend_, scheme, seed_, "obusim " + scheme.facts().name);
        authority = &place->second;
        if (is_new) {
            const auto anchors = authority->provision({}, 0, false).trust_anchors;
            keys_.trust_anchors.insert(keys_.trust_anchors.end(), anchors.begin(), anchors.end());
            append(ca_certificates_, authority->certificate());
        }
    }
    kinds_.push_back({kinds_.size() + 1, authority, &scheme, std::move(psids),
                      is_implicit.value_or(is_implicit_) &&
                          authority->anchor().scheme->facts().has_implicit_certificates});
    return kinds_.back();
}

CertificateRequest FrameFactory::request(const Pseudonym& pseudonym) const {
    CertificateRequest wanted = request(pseudonym.serial, pseudonym.is_implicit, pseudonym.defect);
    if (pseudonym.kind != nullptr) {
        wanted.psids = pseudonym.kind->psids;
    }
    return wanted;
}

std::shared_ptr<Pseudonym> FrameFactory::pseudonym(const PseudonymKind& kind, std::uint64_t serial) const {
    auto pseudonym = std::make_shared<Pseudonym>();
    pseudonym->serial = serial ^ scramble(kind.number);
    pseudonym->is_implicit = kind.is_implicit;
    pseudonym->kind = &kind;
    pseudonym->certificate_bytes = kind.authority->certificate_bytes(request(*pseudonym));
    return pseudonym;
}

std::shared_ptr<Pseudonym> FrameFactory::own_pseudonym(std::uint64_t changes) const {
    return pseudonym(Pseudonym::serial_of(Pseudonym::Owner::Obu, 0, changes % kOwnPseudonyms), is_implicit_);
}

const CertificateAuthority& FrameFactory::issuer_of(const Pseudonym& pseudonym) const {
    if (pseudonym.kind != nullptr) {
        return *pseudonym.kind->authority;
    }
    return pseudonym.defect == CertificateDefect::UnknownIssuer ? unknown_authority_ : authority_;
}

const Credential& FrameFactory::credential(Pseudonym& pseudonym, const Prefetch& prefetch) const {
    std::call_once(pseudonym.issued, [&] {
        pseudonym.credential = issuer_of(pseudonym).issue(
            request(pseudonym), pseudonym.defect == CertificateDefect::None ? prefetch : Prefetch());
        spoil_certificate(pseudonym.credential, pseudonym.defect, schemes_);
    });
    return pseudonym.credential;
}

std::size_t FrameFactory::message_bytes(const FramePlan& plan) const {
    const MessageFormat& content = format(plan.is_event);
    const std::size_t payload_bytes = plan.payload ? plan.payload->bytes.size() : content.payload_bytes();
    if (plan.form == Form::Unsecured) {
        return encode_unsecured_message(Bytes(payload_bytes)).size();
    }
    if (plan.form == Form::LoneFragment) {
        return lone_fragment({0, ""}).size();
    }
    HeaderInfo header = header_for(plan.payload ? plan.payload->psid : content.psid(), plan.station);
    const Bytes requests(plan.requests ? kRequestBytes * plan.requests->size() : 0);
    header.certificate_requests = requests;
    const Pseudonym& signer = *plan.signer;
    const Bytes piece =
        plan.piece ? encode_piece(Bytes(signer.certificate_bytes), *plan.piece, pieces_) : Bytes();
    header.certificate_piece = piece;
    const Scheme& scheme = signer.kind != nullptr ? *signer.kind->scheme : scheme_;
    const std::size_t bytes = signed_message_bytes(
        payload_bytes, header, plan.attach_certificate ? signer.certificate_bytes : 0, scheme);
    if (const auto tampering = tampering_of(plan.form)) {
        return bytes - bytes_saved_by(*tampering, scheme);
    }
    if (is_encrypted(plan.form)) {
        return encrypted_message_bytes(bytes, scheme_);
    }
    return plan.form == Form::Malformed ? bytes - kBytesCutFromMalformed : bytes;
}

std::size_t FrameFactory::own_message_bytes(const OwnMessage& message,
                                            std::optional<std::uint8_t> piece) const {
    const Bytes& certificate = keys_.pseudonyms.front().certificate;
    const Bytes content = piece ? encode_piece(certificate, *piece, pieces_) : Bytes();
    return signed_message_bytes(message.payload.size(), {message.psid, epoch_, std::nullopt, {}, content},
                                message.attach_certificate && !piece ? certificate.size() : 0, scheme_);
}

void FrameFactory::complete(Frame& frame, const FramePlan& plan, const Prefetch& prefetch) const {
    if (!plan.shared) {
        sign(frame, plan, prefetch);
        return;
    }
    Frame& whole = plan.shared->whole;
    std::call_once(plan.shared->made, [&] { sign(whole, plan, prefetch); });
    frame.network = whole.network;
    frame.psid = whole.psid;
    frame.sender = whole.sender;
    frame.message =
        Fragmentation(whole.message.size(), fragment_bytes_)
            .frame(whole.message, is_encrypted(plan.form) ? 0 : whole.sender.value_or(0), plan.fragment);
}

void FrameFactory::sign(Frame& frame, const FramePlan& plan, const Prefetch& prefetch) const {
    const MessageFormat& content = format(plan.is_event);
    const Bytes usual = plan.payload ? Bytes() : content.payload(plan.station);
    const Bytes& payload = plan.payload ? plan.payload->bytes : usual;
    frame.network = network_for(plan.payload ? plan.payload->network : content.network(),
                                plan.signer && plan.signer->is_implicit);
    frame.psid = plan.payload ? plan.payload->psid : content.psid();
    if (plan.form == Form::Unsecured) {
        frame.message = encode_unsecured_message(payload);
        return;
    }
    if (plan.form == Form::LoneFragment) {
        frame.message = lone_fragment({seed_, "lone fragment", plan.serial});
        return;
    }

    const Credential& signer = credential(*plan.signer, prefetch);
    Bytes requests;
    if (plan.requests) {
        for (const auto& wanted : *plan.requests) {
            OerWriter(requests).number(credential(*wanted, prefetch).id, kRequestBytes);
        }
    }
    HeaderInfo header = header_for(*frame.psid, plan.station);
    header.certificate_requests = requests;
    const Bytes piece = plan.piece ? encode_piece(signer.certificate, *plan.piece, pieces_) : Bytes();
    header.certificate_piece = piece;
    RandomStream nonces(seed_, "nonce", plan.serial);
    SignedMessage message = sign_message(
        backend_, signer,
        {payload, header, plan.attach_certificate, draw_secret(nonces, *signer.scheme), plan.is_forged});
    frame.sender = signer.id;
    frame.message =
        is_encrypted(plan.form) ? encrypt(message.bytes, plan, prefetch) : std::move(message.bytes);
    if (plan.form == Form::Malformed) {
        frame.message.resize(frame.message.size() - kBytesCutFromMalformed);
    } else if (plan.form == Form::Unsupported) {
        constexpr std::uint8_t kSm3 = 2;
        frame.message.at(kHashIdOffset) = kSm3;
    } else if (plan.form == Form::Spoilt) {
        frame.message[nonces.below(frame.message.size())] ^= 0xFF;
    } else if (const auto tampering = tampering_of(plan.form)) {
        const Scheme& left = tamper(*tampering, frame.message, {signer.scheme, message.verify_job.signature});
        frame.message.at(kHashIdOffset) = left.facts().hash_id;
    } else if (prefetch && plan.signer->defect == CertificateDefect::None) {
        prefetch(message.verify_job);
    }
}

Bytes FrameFactory::encrypt(const Bytes& message, const FramePlan& plan, const Prefetch& prefetch) const {
    RandomStream keys(seed_, "message key", plan.serial);
    const auto& recipient = plan.form == Form::ForAnother ? stranger_ : keys_.decryption;
    if (!recipient) {
        throw InputError(scheme_.facts().name + " has no encryption keys; send no encrypted messages");
    }
    EncryptedMessage encrypted = encrypt_message(backend_, *recipient, message, keys);
    if (plan.form == Form::DamagedCiphertext) {
        encrypted.bytes.back() ^= 1;
    }
    if (prefetch) {
        prefetch(encrypted.key_agreement_job);
    }
    return std::move(encrypted.bytes);
}

}  // namespace obu
