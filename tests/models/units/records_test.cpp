#include <gtest/gtest.h>

#include "models/fabric/slots/slot.h"
#include "obusim/ec_job.h"

namespace obu {
namespace {

Records records_for(std::initializer_list<std::size_t> numbers) {
    std::vector<const Scheme*> in_use;
    for (const std::size_t number : numbers) {
        in_use.push_back(ecdsa_schemes().all().at(number));
    }
    return {{}, widths_for(in_use)};
}

enum : std::size_t { kNistP256, kNistP224, kNistP384 = 6 };

Blob random_blob(RandomStream& random, std::size_t size) {
    Blob blob(size);
    std::generate_n(blob.data(), size, [&] { return random.next(); });
    return blob;
}

/// The host's struct, after someone has added a member to it.
template <typename Record>
struct Grown : Record {
    std::array<double, 11> statistics{1, 2, 3};
};

template <typename Record>
void expect_nothing_moves(const Record& record) {
    const Records records = records_for({kNistP256});
    Grown<Record> grown;
    static_cast<Record&>(grown) = record;
    Bytes before;
    Bytes after;
    records.pack(record, before);
    records.pack(grown, after);
    EXPECT_EQ(after, before);
    EXPECT_EQ(bits_in(records.layout(grown)), 8 * before.size());
}

TEST(Records, ANewMemberOfAHostStructChangesNoByteAndNoWidth) {
    const Scheme* p256 = &ecdsa_on(CurveId::P256);
    const Digest hash(Bytes(32, 1));
    const Blob key(Bytes(64, 2));
    const SignerRecord signer{p256, hash, key, {{{3, 4}}}};
    expect_nothing_moves(signer);
    expect_nothing_moves(cache_window::Search{p256, hash});
    expect_nothing_moves(cache_window::Answer{cache_window::Answer::Kind::Hit, signer});
    expect_nothing_moves(key_window::Issuer{{p256, hash, key, 5}});
    expect_nothing_moves(key_window::Identity{p256, hash, 6, 7});
    expect_nothing_moves(engine_window::Request{{p256, Operation::Verify, hash, key, key}});
    expect_nothing_moves(engine_window::Answer{64, engine_window::Answer::Kind::Passed, key});
    expect_nothing_moves(cipher_window::Request{p256, hash, hash});
}

TEST(Records, AreAsWideAsTheWidestSchemeInUseAndAJobAsItsOwn) {
    const Records narrow = records_for({kNistP224});
    const Records wide = records_for({kNistP224, kNistP384});
    // A hash and two coordinates, each 20 bytes longer.
    EXPECT_EQ(wide.bytes<SignerRecord>() - narrow.bytes<SignerRecord>(), 3U * 20);
    EXPECT_GT(bits_in(slot_layout(wide)), bits_in(slot_layout(narrow)));
    const engine_window::Request verification{{&ecdsa_on(CurveId::P224), Operation::Verify}};
    EXPECT_EQ(wide.bytes(verification), 5U + 5 * 28);
}

TEST(Records, ACacheEntryOfAnySchemeComesBackAsItWentIn) {
    const Records records = records_for({kNistP384});
    RandomStream random(1, "entries");
    for (const Scheme* scheme : ecdsa_schemes().all()) {
        const SchemeFacts& facts = scheme->facts();
        const SignerRecord in{
            scheme,
            random_blob(random, facts.hash.digest_bytes),
            random_blob(random, facts.key_bytes),
            {{{random.next(), random.next()}, random_blob(random, random.below(trust::kMaxRegionBytes + 1))},
             random_blob(random, sizeof(Psid) * trust::kMaxPsids)}};
        Bytes bytes;
        const auto out = records.unpack<SignerRecord>(records.pack(in, bytes));
        EXPECT_TRUE(out.scheme == scheme && out.hash == in.hash && out.key == in.key) << facts.name;
        const trust::Standing& kept = out.ticket.standing;
        const trust::Standing& given = in.ticket.standing;
        EXPECT_TRUE(kept.validity.start == given.validity.start && kept.validity.end == given.validity.end);
        EXPECT_TRUE(kept.area == given.area && out.ticket.psids == in.ticket.psids);
    }
}

}  // namespace
}  // namespace obu
