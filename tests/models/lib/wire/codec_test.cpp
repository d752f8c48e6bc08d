#include <gtest/gtest.h>

#include "models/lib/wire/certificate_writer.h"
#include "models/lib/wire/geonetworking.h"
#include "models/lib/wire/signed_digest.h"
#include "obusim/ec_job.h"
#include "obusim/message_writer.h"
#include "obusim/random.h"
#include "tests/support/hex.h"

namespace obu {
namespace {

using test::hex;
using Kind = SecuredMessage::Kind;

// pycrate 0.8.1 encoded these parts, with every optional field that it knows.
const std::string kRegion = "83 0103 800114 81034801020102 820348010103010200040005";
const std::string kPermissions =
    "20 0103 800124810403010000 800320409780026162 000189 0102 0081 "
    "e0800104800124800102016100800125818001268204010101ff000127010201ffc0 0101 408102012c";
const std::string kCanonicalKeys = "008182 11*32 808083 33*32";
const std::string kUncompressedKeys = "008184 11*32 22*32 808084 33*32 45*32";
const std::string kSignature = "8080 55*32 77*32";
const std::string kFullHeader =
    "fe 0189 0000000000000005 0000000000000006 fffffed4 00000190 0007 616263 006465660001 8180 09*16 "
    "020480 050101676869";
const std::string kEncrypted =
    "0382 0103 803132333435363738 81313233343536373880 44*12 20 55*32 "
    "8201020304050607088183 11*32 22*16 33*16 80 44*12 14 55*20";

const std::string kPayload = "40 0380 02 cafe";
const std::string kDigestSigner = "80 0102030405060708";

std::string certificate(const std::string& keys = kCanonicalKeys, const std::string& signature = kSignature,
                        const std::string& region = kRegion) {
    return "800300 800102030405060708 7f 81026361 0000000001 000003e8 850002 " + region + " " + kPermissions +
           " " + keys + " " + signature;
}

std::string message(const std::string& signer = kDigestSigner, const std::string& signature = kSignature,
                    const std::string& payload = kPayload) {
    return "038100 " + payload + " " + kFullHeader + " " + signer + " " + signature;
}

std::string replaced(std::string text, const std::string& part, const std::string& by) {
    return text.replace(text.find(part), part.size(), by);
}

Kind kind_of(const std::string& text) {
    return parse_secured_message(hex(text)).kind;
}

Blob blob(const std::string& text) {
    return Blob(hex(text));
}

TEST(Codec, ReadsAMessageWithEveryOptionalField) {
    const Bytes bytes = hex(message("810101 " + certificate()));
    const SecuredMessage parsed = parse_secured_message(bytes);
    ASSERT_EQ(parsed.kind, Kind::Signed);
    const SignedData& data = parsed.signed_data;
    EXPECT_EQ(data.to_be_signed.copy(), hex(kPayload + " " + kFullHeader));
    EXPECT_EQ(to_hex(data.payload), "cafe");
    EXPECT_EQ(data.psid, 137U);
    EXPECT_EQ(data.generation_time, 5U);
    EXPECT_EQ(data.expiry_time, 6U);
    EXPECT_EQ(data.position.value().latitude, -300);
    EXPECT_EQ(data.position.value().longitude, 400);
    EXPECT_EQ(data.signature.value, blob("55*32 77*32"));

    const Certificate& signer = data.certificate.value();
    EXPECT_EQ(signer.encoded.copy(), hex(certificate()));
    EXPECT_EQ(signer.issuer, 0x0102030405060708U);
    EXPECT_EQ(signer.validity.start, 1'000'000'000U);
    EXPECT_EQ(signer.validity.end, (1000 + 120 * 3600) * Time64{1'000'000});
    EXPECT_EQ(permitted_psids(signer), (std::vector<Psid>{36, 0x204097, 137}));
    EXPECT_EQ(signer.key.value, blob("33*32 01"));
    EXPECT_EQ(signer.encryption_key.value().scheme, &ecdsa_on(CurveId::BrainpoolP256r1));
}

TEST(Codec, SkipsEveryKindOfRegion) {
    for (const char* region : {"80 00000001fffffffe 0005", "810101 00000001fffffffe*2",
                               "820103 00000001fffffffe*3", "84 03 010203", "830101 83 02 0102"}) {
        const Bytes bytes = hex(certificate(kCanonicalKeys, kSignature, region));
        const ParsedCertificate parsed = parse_certificate(bytes);
        EXPECT_EQ(parsed.status, CertificateStatus::Ok) << region;
        EXPECT_EQ(parsed.certificate.key.value, blob("33*32 01")) << region;
    }
}

TEST(Codec, ACertificateHashesAsItsCanonicalFormWhateverFormItsPointsHave) {
    const Bytes canonical = hex(certificate());
    for (const std::string& keys : {kCanonicalKeys, kUncompressedKeys}) {
        for (const char* r : {"80 55*32", "82 55*32", "83 55*32", "84 55*32 66*32"}) {
            const Bytes bytes = hex(certificate(keys, std::string("80 ") + r + " 77*32"));
            const Certificate parsed = parse_certificate(bytes).certificate;
            EXPECT_EQ(certificate_hash(parsed), kSha256(canonical)) << r;
            EXPECT_EQ(canonical_to_be_signed(parsed),
                      parse_certificate(canonical).certificate.to_be_signed.copy());
            EXPECT_EQ(parsed.signature.value, blob("55*32 77*32"));
        }
    }
}

TEST(Codec, ExtensionsOfALaterEditionAreSkippedAndStayInWhatIsHashed) {
    const std::string extended =
        replaced(certificate(kCanonicalKeys + " 03078080 01aa 8180 bb*128"), " 7f ", " ff ");
    const Bytes bytes = hex(message("810101 " + extended));
    const SecuredMessage parsed = parse_secured_message(bytes);
    ASSERT_EQ(parsed.kind, Kind::Signed);
    EXPECT_EQ(certificate_hash(*parsed.signed_data.certificate), kSha256(hex(extended)));
}

TEST(Codec, RIsTakenModuloTheOrder) {
    // Brainpool's order is a9fb57db...974856a7.
    const Bytes bytes = hex(message(
        kDigestSigner, "8182 a9fb57dba1eea9bc3e660a909d838d718c397aa3b561a6f7901e0e82974856a9 77*32"));
    const WireSignature signature = parse_secured_message(bytes).signed_data.signature;
    EXPECT_EQ(in_numbers(verify_job(Digest(32), signature, Blob(64))).r, U256::of(2));
}

TEST(Codec, TheFirstCertificateOfAChainIsTheSigner) {
    const Bytes bytes = hex(message("810102 " + certificate() + " " + certificate(kUncompressedKeys)));
    const SecuredMessage parsed = parse_secured_message(bytes);
    ASSERT_EQ(parsed.kind, Kind::Signed);
    EXPECT_EQ(parsed.signed_data.certificate->encoded.copy(), hex(certificate()));
}

TEST(Codec, WhatIsWellFormedButBeyondTheObuIsUnsupported) {
    const std::string p384_signature = "82 61 80 55*48 77*48";
    EXPECT_EQ(kind_of("02 00 02 01ff 00"), Kind::Unsupported) << "encrypted, in the older format";
    EXPECT_EQ(kind_of(message("82")), Kind::Unsupported);
    EXPECT_EQ(kind_of(message(kDigestSigner, p384_signature)), Kind::Unsupported) << "under SHA-256";
    EXPECT_EQ(kind_of(replaced(message(), "038100", "038102")), Kind::Unsupported);
    EXPECT_EQ(kind_of(message("810101 " + certificate(kCanonicalKeys, p384_signature))), Kind::Unsupported);
    EXPECT_EQ(kind_of(message("810101 " + certificate("008182 11*32 8084 21 82 33*32"))), Kind::Unsupported);
    EXPECT_EQ(kind_of(message(kDigestSigner, "84 40 55*64")), Kind::Unsupported);
    EXPECT_EQ(kind_of("0382 0101 803132333435363738 80 44*12 14 55*20"), Kind::Unsupported);
    EXPECT_EQ(kind_of("0383 01 00"), Kind::Unsupported);
}

TEST(Codec, ACaUnderAP384RootKeepsAUsableKeyAndItsCanonicalHash) {
    const auto under_p384 = [](const std::string& r_form) {
        return hex(
            replaced(certificate(kCanonicalKeys, "82 61 " + r_form + " 55*48 77*48"), " 8001", " 820801"));
    };
    const Bytes bytes = under_p384("83");
    const ParsedCertificate parsed = parse_certificate(bytes);
    EXPECT_EQ(parsed.status, CertificateStatus::Ok);
    EXPECT_EQ(parsed.certificate.issuer_scheme().facts().name, "brainpoolp384r1");
    EXPECT_EQ(certificate_hash(parsed.certificate), kSha256(under_p384("80")));
}

TEST(Codec, WhatBreaksTheGrammarIsMalformed) {
    EXPECT_EQ(kind_of(message("810101 " + certificate("008182 11*32 808080 33*32"))), Kind::Malformed)
        << "x-only key";
    EXPECT_EQ(kind_of(message(kDigestSigner, "8081 77*64")), Kind::Malformed) << "r with no value";
    EXPECT_EQ(kind_of(message("810100")), Kind::Malformed) << "no certificate";
    EXPECT_EQ(kind_of(message("810101 " + replaced(certificate(), "800300", "800301"))), Kind::Malformed);
    EXPECT_EQ(kind_of(message(kDigestSigner, kSignature, "00")), Kind::Malformed) << "no payload";
    EXPECT_EQ(kind_of("0380 88 ff*8 00*20"), Kind::Malformed) << "endless length";
    EXPECT_EQ(kind_of("0480 01 00"), Kind::Malformed) << "version";
    EXPECT_EQ(kind_of("03810040*5000"), Kind::Malformed) << "endless nesting";
}

TEST(Codec, ASignedMessageMayCarryAnotherOrOnlyAHash) {
    const Bytes nested = hex(message(kDigestSigner, kSignature, "40 " + kEncrypted));
    EXPECT_EQ(parse_secured_message(nested).signed_data.payload.copy(), hex(kEncrypted));
    EXPECT_EQ(kind_of(message(kDigestSigner, kSignature, "20 80 99*32")), Kind::Signed);
}

TEST(Codec, FindsTheCertificateRecipientAmongOthers) {
    const Bytes bytes = hex(kEncrypted);
    const SecuredMessage parsed = parse_secured_message(bytes);
    ASSERT_EQ(parsed.kind, Kind::Encrypted);
    const EncryptedData& data = parsed.encrypted_data;
    EXPECT_EQ(data.recipient, 0x0102030405060708U);
    EXPECT_EQ(data.ephemeral_key.scheme, &ecdsa_on(CurveId::BrainpoolP256r1));
    EXPECT_EQ(data.ephemeral_key.value, blob("11*32 01"));
    EXPECT_EQ(data.wrapped_key.copy(), hex("22*16"));
    EXPECT_EQ(data.key_tag.copy(), hex("33*16"));
    EXPECT_EQ(data.nonce.copy(), hex("44*12"));
    EXPECT_EQ(data.ciphertext.copy(), hex("55*20"));
}

TEST(Codec, EveryProperPrefixIsMalformedAndPaddingIsIgnored) {
    for (const std::string& text :
         {message("810101 " + certificate()), message(), kEncrypted, std::string("0380 02 cafe")}) {
        const Bytes whole = hex(text);
        for (std::size_t size = 0; size < whole.size(); ++size) {
            ASSERT_EQ(parse_secured_message({whole.data(), size}).kind, Kind::Malformed) << size;
        }
        EXPECT_NE(kind_of(text), Kind::Malformed);
        EXPECT_EQ(kind_of(text + " 00*7"), kind_of(text));
    }
}

TEST(Codec, NoDamageMakesASpanLeaveTheMessage) {
    RandomStream random(1, "damage");
    const std::vector<Bytes> originals{
        hex(message("810101 " + certificate(kUncompressedKeys, "8083 55*32 77*32"))), hex(kEncrypted)};
    unsigned survivors = 0;
    for (unsigned round = 0; round < 40'000; ++round) {
        Bytes bytes = originals[round % 2];
        for (auto count = 1 + random.below(3); count > 0; --count) {
            bytes[random.below(bytes.size())] =
                static_cast<std::uint8_t>(random.chance(0.5) ? random.next() : 0x80 | random.below(5));
        }
        const SecuredMessage parsed = parse_secured_message(bytes);
        const ByteSpan whole = bytes;
        for (const ByteSpan part : {parsed.signed_data.to_be_signed, parsed.signed_data.payload,
                                    parsed.encrypted_data.ciphertext}) {
            ASSERT_TRUE(part.empty() || (part.begin() >= whole.begin() && part.end() <= whole.end()));
        }
        if (parsed.kind == Kind::Signed && parsed.signed_data.certificate) {
            const Certificate& signer = *parsed.signed_data.certificate;
            ASSERT_LE(canonical_to_be_signed(signer).size(), signer.to_be_signed.size());
            ASSERT_NE(certificate_hash(signer), Digest{});
            ++survivors;
        }
    }
    EXPECT_GT(survivors, 1000U);
}

TEST(Codec, WritesTheStandardsLayout) {
    const Bytes to_be_signed = encode_to_be_signed(hex("cafe"), {137, 5, GeoPosition{-300, 400}});
    EXPECT_EQ(encode_signed_message(to_be_signed, {}, 0x0102030405060708,
                                    {&ecdsa_on(CurveId::P256), blob("00 55*31 77*32")}),
              hex("038100 " + kPayload + " 50 0189 0000000000000005 fffffed4 00000190 1000 " + kDigestSigner +
                  " 8080 00 55*31 77*32"));
}

TEST(Codec, ThePrivateExtensionIsAsDocumented) {
    const Bytes to_be_signed = encode_to_be_signed(hex("cafe"), {36, 5});
    EXPECT_EQ(encode_signed_message(to_be_signed, {}, 0x0102030405060708,
                                    {&ecdsa_on(CurveId::P224), blob("55*28 77*28")}),
              hex("038170 " + kPayload + " 40 0124 0000000000000005 " + kDigestSigner +
                  " 8080 00*4 55*28 00*4 77*28"));
}

TEST(Codec, RandomMessagesOnEveryCurveComeBackAsWrittenAndAtTheSizeForetold) {
    RandomStream random(2, "round trip");
    for (unsigned round = 0; round < 1200; ++round) {
        const Scheme& scheme = *ecdsa_schemes().all()[round % ecdsa_schemes().all().size()];
        const auto pair = [&] {
            const Blob first = draw_secret(random, scheme);
            return Blob(first, draw_secret(random, scheme));
        };
        const auto psid = static_cast<Psid>(random.next() >> (32 + random.below(32)));
        CertificateContent content;
        content.issuer = random.next();
        content.validity.start = random.below(1'000'000'000'000'000);
        content.validity.end =
            content.validity.start + (random.below(1'000'000'000'000'000) >> random.below(40));
        content.psids = {36, psid};
        content.is_implicit = scheme.facts().has_implicit_certificates && random.chance(0.5);
        content.scheme = &scheme;
        content.key = pair();
        const WireSignature signature{&scheme, pair()};
        const Bytes signer = random.chance(0.7) ? encode_certificate(content, signature) : Bytes();
        const Bytes payload(random.below(600), 0xEE);
        const HeaderInfo header{psid, random.next(),
                                random.chance(0.5) ? std::optional(GeoPosition{1, -2}) : std::nullopt};

        const Bytes bytes = encode_signed_message(encode_to_be_signed(payload, header), signer, 7, signature);
        ASSERT_EQ(bytes.size(), signed_message_bytes(payload.size(), header, signer.size(), scheme));
        const SecuredMessage parsed = parse_secured_message(bytes);
        ASSERT_EQ(parsed.kind, Kind::Signed);
        const SignedData& data = parsed.signed_data;
        ASSERT_EQ(data.payload.copy(), payload);
        ASSERT_EQ(data.psid, psid);
        ASSERT_EQ(data.generation_time, header.generation_time);
        ASSERT_TRUE(data.signature.scheme == &scheme && data.signature.value == signature.value);
        ASSERT_EQ(data.certificate.has_value(), !signer.empty());
        if (const auto& read = data.certificate) {
            ASSERT_TRUE(read->key.scheme == &scheme && read->key.value == as_sent(scheme, content.key).value);
            ASSERT_TRUE(read->issuer == content.issuer && &read->issuer_scheme() == &scheme);
            ASSERT_EQ(permitted_psids(*read), content.psids);
            const Time64 span = content.validity.end - content.validity.start;
            ASSERT_LT(content.validity.start - read->validity.start, 1'000'000U);
            ASSERT_LE(read->validity.end - content.validity.end, 1'000'000 + span / 400);
        }
    }
}

TEST(GeoNetworking, ItsHeaderGivesTheClaimedPositionAndWhetherToForward) {
    const SenderState station{1, {488'410'612, -91'636'504}, 20, -15, 0, 1};
    for (const Hops hops : {Hops::Single, Hops::Multi}) {
        EXPECT_EQ(geonetworking_payload(station, hops, 0).size(), min_geonetworking_payload_bytes(hops));
        const Bytes to_be_signed =
            encode_to_be_signed(geonetworking_payload(station, hops, 90), {36, 0, GeoPosition{1, 1}});
        const Bytes bytes = encode_signed_message(to_be_signed, {}, 1, {&ecdsa_on(CurveId::P256), Blob(64)});
        const SignedData data = parse_secured_message(bytes).signed_data;
        EXPECT_EQ(data.payload.size(), 90U);
        EXPECT_EQ(data.position.value().latitude, station.position.latitude);
        EXPECT_EQ(data.position.value().longitude, station.position.longitude);
        EXPECT_EQ(data.is_multi_hop, hops == Hops::Multi);
    }
    EXPECT_FALSE(parse_geonetworking_header(bsm_payload(station, 90)));
}

TEST(Position, AnUnknownLocationIsNoPosition) {
    const Bytes bytes = hex(replaced(message(), "fffffed4", "35a4e901"));
    EXPECT_FALSE(parse_secured_message(bytes).signed_data.position);
}

TEST(Position, DistanceFollowsTheGreatCircleAlsoAcrossTheDateLine) {
    constexpr double kMetresPerDegree = 111'195.08;
    EXPECT_NEAR(distance_m({0, 0}, {10'000'000, 0}), kMetresPerDegree, 0.01);
    EXPECT_NEAR(distance_m({600'000'000, 1'799'995'000}, {600'000'000, -1'799'995'000}),
                kMetresPerDegree / 2000, 0.01);
}

}  // namespace
}  // namespace obu
