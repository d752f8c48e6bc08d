#include "obusim/pki.h"

#include "models/lib/wire/encryption.h"
#include "obusim/errors.h"
#include "software_verifier.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

using test::SoftwareVerifier;

const Bytes kPayload(50, 0xAB);

CertificateRequest request_for(std::uint64_t serial, bool is_implicit) {
    return {serial, {700'000'000'000'000, 700'604'800'000'000}, {36, 37}, is_implicit};
}

SignedMessage signed_by(const EcBackend& backend, const Credential& signer, bool attach = true,
                        bool is_forged = false) {
    RandomStream random(1, "nonce");
    return sign_message(backend, signer,
                        {kPayload, {36, 5}, attach, draw_secret(random, *signer.scheme), is_forged});
}

/// Calls `check` for each backend, curve and kind of certificate.
template <typename Check>
void for_each_pki(Check check) {
    for (const EcBackend* backend : {&openssl_backend(), &tag_backend()}) {
        for (const Scheme* scheme : ecdsa_schemes().all()) {
            const CertificateAuthority authority(*backend, *scheme, 1);
            for (const bool is_implicit : {false, true}) {
                if (is_implicit && !scheme->facts().has_implicit_certificates) {
                    EXPECT_THROW(authority.issue(request_for(1, true)), InputError);
                    continue;
                }
                SCOPED_TRACE(scheme->facts().name + (is_implicit ? ", implicit" : ", explicit") +
                             (backend == &tag_backend() ? ", tags" : ""));
                check(*backend, authority, is_implicit);
            }
        }
    }
}

bool is_same(const Job& a, const Job& b) {
    return a.scheme == b.scheme && a.operation == b.operation && a.digest == b.digest &&
           a.signature == b.signature && a.key == b.key && a.issuer_key == b.issuer_key &&
           a.private_key == b.private_key;
}

TEST(Pki, HonestMessagesVerifyByExactlyTheJobsForetold) {
    for_each_pki([](const EcBackend& backend, const CertificateAuthority& authority, bool is_implicit) {
        SoftwareVerifier receiver(backend, {authority.anchor()});
        for (std::uint64_t serial = 0; serial < 4; ++serial) {
            const CertificateRequest request = request_for(serial, is_implicit);
            std::vector<Job> foretold;
            const Credential signer =
                authority.issue(request, [&](const Job& job) { foretold.push_back(job); });
            EXPECT_EQ(signer.certificate.size(), authority.certificate_bytes(request));
            const SignedMessage with_digest = signed_by(backend, signer, false);
            EXPECT_EQ(receiver.receive(with_digest.bytes), Outcome::UnknownSigner);

            const SignedMessage message = signed_by(backend, signer);
            EXPECT_EQ(receiver.receive(message.bytes), Outcome::Verified);

            foretold.push_back(message.verify_job);
            EXPECT_TRUE(std::equal(foretold.begin(), foretold.end(), receiver.jobs.begin(),
                                   receiver.jobs.end(), is_same));
            EXPECT_EQ(receiver.receive(with_digest.bytes), Outcome::Verified);
        }
    });
}

TEST(Pki, NoForgeryVerifies) {
    for_each_pki([](const EcBackend& backend, const CertificateAuthority& authority, bool is_implicit) {
        SoftwareVerifier receiver(backend, {authority.anchor()});
        CertificateRequest request = request_for(1, is_implicit);
        EXPECT_EQ(receiver.receive(signed_by(backend, authority.issue(request), true, true).bytes),
                  Outcome::BadSignature);

        const CertificateAuthority stranger(backend, *authority.anchor().scheme, 1, "stranger");
        EXPECT_EQ(receiver.receive(signed_by(backend, stranger.issue(request)).bytes),
                  Outcome::UnknownIssuer);

        request.is_forged = true;
        EXPECT_EQ(receiver.receive(signed_by(backend, authority.issue(request)).bytes),
                  is_implicit ? Outcome::BadSignature : Outcome::BadCertificate);
    });
}

TEST(Pki, AProvisionedObuDecryptsWhatIsSentToIt) {
    for_each_pki([](const EcBackend& backend, const CertificateAuthority& authority, bool is_implicit) {
        if (authority.anchor().scheme->facts().shared_secret_bytes == 0) {
            EXPECT_THROW(authority.provision(request_for(10, false), 2, true), InputError);
            return;
        }
        const Provisioning obu = authority.provision(request_for(10, is_implicit), 2, true);
        ASSERT_EQ(obu.pseudonyms.size(), 2U);
        EXPECT_NE(obu.pseudonyms[0].id, obu.pseudonyms[1].id);
        const Credential& own = obu.decryption.value();
        const WireKey published = parse_certificate(own.certificate).certificate.encryption_key.value();
        EXPECT_EQ(whole_key(backend, published), own.public_key);

        RandomStream random(1, "encryption");
        const EncryptedMessage message = encrypt_message(backend, own, kPayload, random);
        EXPECT_EQ(message.bytes.size(), encrypted_message_bytes(kPayload.size(), *own.scheme));
        const SecuredMessage parsed = parse_secured_message(message.bytes);
        ASSERT_EQ(parsed.kind, SecuredMessage::Kind::Encrypted);
        const EncryptedData& data = parsed.encrypted_data;
        EXPECT_EQ(data.recipient, own.id);
        const Job agreement =
            agreement_job(*own.scheme, own.private_key, whole_key(backend, data.ephemeral_key).value());
        EXPECT_TRUE(is_same(agreement, message.key_agreement_job));
        EXPECT_EQ(decrypt(backend.run(agreement).output, own.hash, data), kPayload);
    });
}

TEST(Pki, SeedAndSerialAloneFixACredential) {
    const auto issued = [](std::uint64_t seed, std::uint64_t serial) {
        return CertificateAuthority(openssl_backend(), CurveId::P256, seed).issue(request_for(serial, false));
    };
    EXPECT_EQ(issued(1, 5).certificate, issued(1, 5).certificate);
    EXPECT_NE(issued(1, 5).private_key, issued(1, 6).private_key);
    EXPECT_NE(issued(1, 5).private_key, issued(2, 5).private_key);
}

TEST(Pki, CertificatesAreAsLargeAsThoseOnTheRoad) {
    const CertificateAuthority authority(tag_backend(), CurveId::P256, 1);
    EXPECT_EQ(authority.certificate_bytes(request_for(0, false)), 148U);
    EXPECT_EQ(authority.certificate_bytes({0, {}, {32}, true}), 90U);
}

std::string text_of(const Bytes& bytes) {
    return {bytes.begin(), bytes.end()};
}

std::string refusal_of(const std::vector<std::filesystem::path>& files) {
    try {
        load_trust_anchors(files);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(TrustAnchors, AChainLoadsInAnyOrderOnEveryCurve) {
    const test::TemporaryFolder folder;
    for_each_pki([&](const EcBackend& backend, const CertificateAuthority& authority, bool is_implicit) {
        if (&backend == &tag_backend()) {
            return;
        }
        const Credential below = authority.issue(request_for(1, is_implicit));
        const auto root = folder.write("root.oer", text_of(authority.certificate()));
        const auto anchors =
            load_trust_anchors({folder.write("below.oer", text_of(below.certificate)), root, root});
        ASSERT_EQ(anchors.size(), 3U);
        EXPECT_TRUE(anchors[0].id == below.id && anchors[0].scheme == below.scheme &&
                    anchors[0].key == below.public_key);
        EXPECT_TRUE(anchors[2].hash == authority.anchor().hash && anchors[2].key == authority.anchor().key);
    });
}

TEST(TrustAnchors, ACertificateMayBeHexText) {
    const test::TemporaryFolder folder;
    const CertificateAuthority authority(openssl_backend(), CurveId::P256, 1);
    const std::string text = "\xEF\xBB\xBF" + to_hex(authority.certificate()).insert(64, "\r\n") + "\r\n";
    EXPECT_EQ(load_trust_anchors({folder.write("ca.txt", text)}).at(1).id, authority.anchor().id);
}

TEST(TrustAnchors, EachBadFileIsRefusedWithItsNameAndTheCause) {
    const test::TemporaryFolder folder;
    const CertificateAuthority authority(openssl_backend(), CurveId::P256, 1);
    const std::string root = text_of(authority.certificate());
    const auto refusal = [&](const std::string& content) {
        return refusal_of({folder.write("ca.oer", content)});
    };
    EXPECT_MENTIONS(refusal(""), "ca.oer: not an IEEE 1609.2 certificate: it is empty");
    EXPECT_MENTIONS(refusal(root.substr(0, 90)), "cut short");
    EXPECT_MENTIONS(refusal("-----BEGIN CERTIFICATE-----\n"), "X.509");
    EXPECT_MENTIONS(refusal(root + "oops"), "ca.oer, at byte " + std::to_string(root.size()));
    const std::size_t root_bytes = parse_certificate(authority.certificate()).certificate.encoded.size();
    EXPECT_MENTIONS(refusal(root.substr(0, root_bytes - 4) + "oops"), "own signature is wrong");
    EXPECT_MENTIONS(refusal(text_of(authority.issue(request_for(1, true)).certificate)),
                    "without its issuer");
    EXPECT_MENTIONS(refusal_of({folder.path() / "absent.oer"}), "absent.oer: cannot read");

    CertificateRequest request = request_for(1, false);
    request.is_forged = true;
    const auto forged = folder.write("forged.oer", text_of(authority.issue(request).certificate));
    EXPECT_MENTIONS(refusal_of({forged, folder.write("root.oer", root)}),
                    "forged.oer: the certificate's signature is not");
    EXPECT_EQ(refusal_of({forged}), "accepted") << "with no issuer at hand, it is trusted as given";
}

TEST(TrustAnchors, OtherStacksCertificatesLoadWithTheirIdsAndCurves) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto folder = test::reference_path("v2x/captures/certs");
    const auto rows = test::read_csv(folder / "expected.csv");
    std::vector<std::filesystem::path> files;
    files.reserve(rows.size());
    for (const auto& row : rows) {
        files.push_back(folder / row.at("file"));
    }
    const auto anchors = load_trust_anchors(files);
    ASSERT_EQ(anchors.size(), 6U);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        EXPECT_EQ(anchors[i].id, std::stoull(rows[i].at("hashedid8"), nullptr, 16));
        EXPECT_EQ(anchors[i].scheme->facts().name,
                  rows[i].at("curve") == "NistP256" ? "p256" : "brainpoolp256r1");
    }
}

}  // namespace
}  // namespace obu
