#include "platform/traffic/stations/faults.h"

#include <fmt/core.h>

#include "obusim/errors.h"
#include "platform/traffic/options.h"

namespace obu {
namespace {

struct DamageKey {
    Damage damage;
    const char* name;
    const char* meaning;
};

constexpr std::array<DamageKey, 8> kDamageKeys{{
    {Damage::ForgedSignature, "traffic.forged_fraction", "Messages with a wrong signature."},
    {Damage::ForgedCertificate, "traffic.forged_certificate_fraction",
     "Messages under a certificate that the CA never signed."},
    {Damage::ExpiredCertificate, "traffic.expired_fraction", "Messages under an expired certificate."},
    {Damage::UnknownIssuer, "traffic.unknown_issuer_fraction",
     "Messages under a certificate from a CA that the OBU does not trust."},
    {Damage::Stale, "traffic.stale_fraction", "Messages that were generated an hour ago."},
    {Damage::Malformed, "traffic.malformed_fraction", "Messages that are cut short."},
    {Damage::Unsecured, "traffic.unsecured_fraction", "Messages with no signature."},
    {Damage::Revoked, kRevokedShareKey, "Messages under a revoked certificate. The OBU gets the list."},
}};

}  // namespace

CertificateDefect defect_of(Damage damage) {
    switch (damage) {
        case Damage::ForgedCertificate:
            return CertificateDefect::Forged;
        case Damage::ExpiredCertificate:
            return CertificateDefect::Expired;
        case Damage::NotPermitted:
            return CertificateDefect::NotPermitted;
        case Damage::KeyOffCurve:
            return CertificateDefect::KeyOffCurve;
        case Damage::UnknownIssuer:
            return CertificateDefect::UnknownIssuer;
        case Damage::Revoked:
            return CertificateDefect::Revoked;
        case Damage::ForgedLatticeCertificate:
            return CertificateDefect::ForgedLattice;
        case Damage::StrippedCertificate:
            return CertificateDefect::Stripped;
        default:
            return CertificateDefect::None;
    }
}

Fault apply(Damage damage, FramePlan& plan) {
    constexpr Time64 kHour = Time64{3600} * 1000000;
    const auto with_form = [&](Form form, Fault fault) {
        plan.form = form;
        return fault;
    };
    switch (damage) {
        case Damage::None:
            break;
        case Damage::ForgedSignature:
            plan.is_forged = true;
            return Fault::ForgedSignature;
        case Damage::ForgedCertificate:
        case Damage::KeyOffCurve:
        case Damage::ForgedLatticeCertificate:
        case Damage::StrippedCertificate:
            return Fault::ForgedCertificate;
        case Damage::ForgedLatticeSignature:
            return with_form(Form::ForgedLattice, Fault::ForgedSignature);
        case Damage::StrippedSignature:
            return with_form(Form::Stripped, Fault::ForgedSignature);
        case Damage::SpoiltFragment:
            return with_form(Form::Spoilt, Fault::ForgedSignature);
        case Damage::LoneFragment:
            return with_form(Form::LoneFragment, Fault::Malformed);
        case Damage::ExpiredCertificate:
            return Fault::ExpiredCertificate;
        case Damage::NotPermitted:
            return Fault::NotPermitted;
        case Damage::UnknownIssuer:
            return Fault::UnknownIssuer;
        case Damage::Revoked:
            return Fault::Revoked;
        case Damage::Stale:
            plan.station.time -= kHour;
            return Fault::Stale;
        case Damage::Future:
            plan.station.time += kHour;
            return Fault::Stale;
        case Damage::Malformed:
            return with_form(Form::Malformed, Fault::Malformed);
        case Damage::Unsupported:
            return with_form(Form::Unsupported, Fault::Unsupported);
        case Damage::Unsecured:
            return with_form(Form::Unsecured, Fault::Unsecured);
        case Damage::DamagedCiphertext:
            return with_form(Form::DamagedCiphertext, Fault::Undecryptable);
        case Damage::WrongRecipient:
            return with_form(Form::ForAnother, Fault::Undecryptable);
    }
    return Fault::None;
}

std::vector<PartKey> DamageLottery::keys() {
    std::vector<PartKey> keys;
    keys.reserve(kDamageKeys.size());
    for (const DamageKey& key : kDamageKeys) {
        keys.push_back({number_key(key.name, 0, 0, 1, "", key.meaning)});
    }
    return keys;
}

DamageLottery::DamageLottery(const TrafficParams& params, std::uint64_t seed) : random_(seed, "faults") {
    double total = 0;
    const auto add = [&](Damage damage, double share) {
        if (share > 0) {
            shares_.emplace_back(damage, share);
            total += share;
        }
    };
    for (const DamageKey& key : kDamageKeys) {
        add(key.damage, params.number(key.name));
    }
    // Where only the CAs have a lattice signature, it is the certificate's that is attacked.
    const bool is_partial = params.authority_scheme != nullptr;
    add(is_partial ? Damage::ForgedLatticeCertificate : Damage::ForgedLatticeSignature,
        params.forged_lattice_fraction);
    add(is_partial ? Damage::StrippedCertificate : Damage::StrippedSignature, params.stripped_fraction);
    add(Damage::SpoiltFragment, params.spoilt_fragment_fraction);
    if (total > 1 + 1e-9) {
        throw InputError(fmt::format(
            "traffic.forged_fraction and the other shares of faulty messages add up to {:g}; a message has "
            "one fault, so they may add up to 1 at most",
            total));
    }
}

Damage DamageLottery::draw() {
    double lot = random_.uniform();
    for (const auto& [damage, share] : shares_) {
        lot -= share;
        if (lot < 0) {
            return damage;
        }
    }
    return Damage::None;
}

}  // namespace obu
