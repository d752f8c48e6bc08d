// Revocation lists and trust lists: their payloads, which a signature would shield from mutations, and their
// files.

#include "fuzz.h"
#include "models/lib/wire/certificate_writer.h"
#include "models/lib/wire/crl.h"
#include "models/lib/wire/etsi_lists.h"
#include "models/lib/wire/signed_digest.h"
#include "obusim/pki.h"

namespace obu::fuzz {
namespace {

const CertificateAuthority& list_authority() {
    static const CertificateAuthority authority(openssl_backend(), CurveId::P256, 1);
    return authority;
}

bool check_crl(std::string_view text) {
    const ParsedCrl parsed = parse_crl(as_bytes(text));
    if (!parsed.fault.empty()) {
        return false;
    }
    const RevocationList& list = parsed.crl.list;
    FUZZ_CHECK(10 * list.ids.size() + 32 * (list.vehicles.size() + list.groups.size()) < text.size());
    const Bytes written = encode_crl(parsed.crl, 0);
    const ParsedCrl again = parse_crl(written);
    FUZZ_CHECK(again.fault.empty() && again.crl.serial == parsed.crl.serial &&
               again.crl.list.ids == list.ids);
    FUZZ_CHECK(again.crl.list.vehicles.size() == list.vehicles.size() && encode_crl(again.crl, 0) == written);
    return true;
}

bool check_crl_permission(std::string_view text) {
    const auto permission = parse_crl_permission(as_bytes(text));
    FUZZ_CHECK(!permission ||
               parse_crl_permission(encode_crl_permission(*permission)).value().series == permission->series);
    return permission.has_value();
}

bool check_etsi_list(std::string_view text) {
    const EtsiList list = parse_etsi_list(as_bytes(text));
    if (!list.fault.empty()) {
        return false;
    }
    for (const TrustCommand& command : list.commands) {
        FUZZ_CHECK(command.certificate.empty() ||
                   (is_inside(command.certificate, as_bytes(text)) &&
                    parse_certificate(command.certificate).status != CertificateStatus::Malformed));
    }
    return true;
}

bool check_revocation_file(std::string_view text) {
    const MemoryFile anchors(as_text(list_authority().certificate()));
    const MemoryFile file(text);
    const auto loaded =
        unless_refused(file.path(), [&] { return load_revocation_lists({file.path()}, {anchors.path()}); });
    FUZZ_CHECK(!loaded || loaded->lists.at(0).revoker ==
                              parse_certificate(list_authority().anchor().certificate).certificate.issuer);
    return loaded.has_value();
}

/// The input is the payload of a list that a manager has rightly signed.
bool check_trust_list(std::string_view text) {
    static const Credential manager = [] {
        const Scheme& scheme = ecdsa_on(CurveId::P256);
        RandomStream random(1, "manager");
        Credential made{{}, {}, 0, &scheme, draw_secret(random, scheme)};
        CertificateContent content{std::nullopt, {}, {0, 1'000'000}, {kTrustListPsid}};
        content.scheme = &scheme;
        content.key =
            scheme.compute({&scheme, Operation::DeriveKey, {}, {}, {}, {}, made.private_key}).output;
        const Digest digest = signed_digest(scheme, encode_certificate_to_be_signed(content), kSha256({}));
        const Job job{
            &scheme, Operation::Sign, digest, {}, {}, {}, made.private_key, draw_secret(random, scheme)};
        made.certificate = encode_certificate(content, {&scheme, scheme.compute(job).output});
        made.hash = kSha256(made.certificate);
        return made;
    }();
    const Blob nonce(Bytes(32, 7));
    const MemoryFile file(as_text(
        sign_message(openssl_backend(), manager, {as_bytes(text), {kTrustListPsid}, true, nonce}).bytes));
    return unless_refused(file.path(), [&] { return load_trust_anchors({file.path()}); }).has_value();
}

}  // namespace

Suite suite() {
    const CertificateAuthority& authority = list_authority();
    const Validity validity{0, 1'000'000};
    std::vector<std::string> payloads;
    std::vector<std::string> files;
    for (RevocationList list : authority.revoke({{1, validity, {36}}, {2, validity, {32}, true}})) {
        list.groups = list.vehicles;
        const Bytes file = authority.sign(list, validity);
        files.push_back(as_text(file));
        payloads.push_back(as_text(parse_secured_message(file).signed_data.payload));
    }
    files.push_back(to_hex(as_bytes(files[0] + files[1])));
    // With a priority; and with named algorithms.
    payloads.push_back(binary("01 0001 0102030405060708 00000001 00000002 4007 85 06 40 0005 01 0100"));

    const std::string root = as_text(parse_certificate(authority.certificate()).certificate.encoded);
    const std::string roots = binary("01 85 00 0101 00000009 ff 01 0104 8080 00") + root +
                              binary("8083 0161 0101 0102030405060708  8180 0102030405060708  8181 0161");
    const std::string authorities = binary("01 86 00 0101 00000009 00 02 0103 8081 80") + root +
                                    binary("0161 0162 8082") + root + binary("0161 8084 80") + root + root +
                                    binary("0161");
    return {{{"crl", check_crl, payloads, 20'000},
             {"crl_permission", check_crl_permission, {binary("00 01 01 0102 0001 0003")}, 5000},
             {"etsi_list",
              check_etsi_list,
              {roots, authorities, binary("01 84 00 0101 00000001 00000002 0101 0102030405060708")},
              20'000},
             {"revocation_file", check_revocation_file, files, 500},
             {"trust_list", check_trust_list, {roots}, 500}},
            {binary("8080"), binary("8180"), binary("020780"), binary("0100")}};
}

}  // namespace obu::fuzz
