#include "models/lib/wire/encryption.h"

#include "models/lib/crypto/ecies.h"
#include "models/lib/wire/signed_digest.h"
#include "obusim/ec_job.h"
#include "obusim/message_writer.h"
#include "tests/support/hex.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

using test::hex;

AesKey aes_key(const std::string& text) {
    AesKey key{};
    std::copy_n(hex(text).begin(), key.size(), key.begin());
    return key;
}

std::vector<test::CsvRow> vectors(const std::string& name) {
    return test::read_csv(test::reference_path("vectors/" + name));
}

TEST(AesCcm, GivesTheFirstExampleOfSp80038c) {
    EXPECT_EQ(aes_ccm_encrypt(aes_key("404142434445464748494a4b4c4d4e4f"), hex("10111213141516"),
                              hex("20212223"), hex("0001020304050607"), 4),
              hex("7162015b 4dac255d"));
}

TEST(AesCcm, PassesTheNistVectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto rows = vectors("aes128_ccm_nist.csv");
    ASSERT_FALSE(rows.empty());
    for (const auto& row : rows) {
        const AesKey key = aes_key(row.at("key"));
        const Bytes nonce = hex(row.at("nonce"));
        const Bytes associated = hex(row.at("adata"));
        const Bytes sealed = hex(row.at("ct_and_tag"));
        const std::size_t tag_bytes = std::stoul(row.at("tag_bytes"));
        const auto opened = aes_ccm_decrypt(key, nonce, sealed, associated, tag_bytes);
        ASSERT_EQ(opened.has_value(), row.at("result") == "P") << row.at("set") << row.at("count");
        if (opened) {
            ASSERT_EQ(*opened, hex(row.at("payload")));
            ASSERT_EQ(aes_ccm_encrypt(key, nonce, *opened, associated, tag_bytes), sealed);
        }
    }
}

TEST(AesCcm, PassesTheIeee1609Vectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto rows = vectors("ieee1609_aes_ccm.csv");
    ASSERT_FALSE(rows.empty());
    for (const auto& row : rows) {
        EXPECT_EQ(aes_ccm_encrypt(aes_key(row.at("K")), hex(row.at("N")), hex(row.at("P"))),
                  hex(row.at("C_T")));
    }
}

TEST(Ecies, PassesTheIeee1609Vectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto rows = vectors("ieee1609_ecies.csv");
    ASSERT_FALSE(rows.empty());
    for (const auto& row : rows) {
        const Job agreement = agreement_job(ecdsa_on(CurveId::P256), Blob(hex(row.at("r"))),
                                            Blob(hex(row.at("Vx")), hex(row.at("Vy"))));
        const Blob x = openssl_backend().run(agreement).output;
        const WrappedKey wrapped = ecies_wrap(x, hex(row.at("P1")), aes_key(row.at("k")));
        EXPECT_EQ(to_hex(wrapped.key), row.at("C"));
        EXPECT_EQ(to_hex(wrapped.tag), row.at("T"));
        EXPECT_EQ(ecies_unwrap(x, hex(row.at("P1")), hex(row.at("C")), hex(row.at("T"))),
                  aes_key(row.at("k")));
    }
}

TEST(Ecies, UnwrappingCompressesEightBlocks) {
    // Twice 68 bytes for the KDF, then 80 and 96 for the HMAC: two blocks each.
    EXPECT_EQ(key_unwrap_cycles(ecdsa_on(CurveId::P256)), 8U * 68);
}

TEST(Encryption, AChangeToTheWrappedKeyTheNonceOrTheDataIsNoticed) {
    const Scheme& p256 = ecdsa_on(CurveId::P256);
    const Blob secret(hex("12*32"));
    const Digest recipient(hex("01*32"));
    const Bytes plaintext = hex("0380 02 cafe");
    const Bytes bytes =
        encrypt({{&p256, Blob(secret, secret)}, secret, aes_key("07*16"), {}}, recipient, plaintext);
    ASSERT_EQ(bytes.size(), encrypted_message_bytes(plaintext.size(), p256));
    const EncryptedData data = parse_secured_message(bytes).encrypted_data;
    EXPECT_EQ(decrypt(secret, recipient, data), plaintext);
    EXPECT_FALSE(decrypt(Blob(32), recipient, data));
    EXPECT_FALSE(decrypt(secret, Digest(32), data));
    for (const ByteSpan part : {data.wrapped_key, data.key_tag, data.nonce, data.ciphertext}) {
        for (const std::uint8_t& byte : part) {
            Bytes changed = bytes;
            changed[&byte - bytes.data()] ^= 1;
            EXPECT_FALSE(decrypt(secret, recipient, parse_secured_message(changed).encrypted_data));
        }
    }
}

}  // namespace
}  // namespace obu
