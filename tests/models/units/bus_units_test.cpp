#include <tlm_utils/simple_initiator_socket.h>

#include <algorithm>

#include "models/tlm/record.h"
#include "models/units/hash/hash_unit.h"
#include "models/units/key_container/key_container.h"
#include "obusim/ec_job.h"
#include "tests/support/simulate.h"

namespace obu {
namespace {

struct Driver : sc_core::sc_module, DoneWire {
    Driver(const sc_core::sc_module_name& name, BusTarget& target) : sc_module(name) {
        socket.bind(target.socket);
    }

    void done_at(unsigned /*unit*/, SimTime time) override { done = time; }

    bool transport(tlm::tlm_command command, std::uint64_t offset, Bytes& bytes, bool is_debug = false) {
        auto& payload = pool.acquire(command, offset, bytes.data(), bytes.size(), {});
        sc_core::sc_time delay;
        bool ok = false;
        if (is_debug) {
            ok = socket->transport_dbg(payload) > 0;
        } else {
            socket->b_transport(payload, delay);
            ok = payload.is_response_ok();
        }
        payload.release();
        return ok;
    }
    bool write(std::uint64_t offset, ByteSpan data) {
        auto bytes = data.copy();
        return transport(tlm::TLM_WRITE_COMMAND, offset, bytes);
    }
    std::optional<Bytes> read(std::uint64_t offset, std::size_t size, bool is_debug = false) {
        Bytes bytes(size);
        return transport(tlm::TLM_READ_COMMAND, offset, bytes, is_debug) ? std::optional(bytes)
                                                                         : std::nullopt;
    }

    tlm_utils::simple_initiator_socket<Driver> socket{"socket"};
    PacketPool pool;
    SimTime done{};
};

TEST(HashUnit, GivesTheDigestsOfFips180AfterFourCyclesMoreThanItsRounds) {
    HashUnit unit("hash", 50, {});
    Driver driver("driver", unit);
    unit.done.bind(driver);
    enum : unsigned { kP256, kP224, kP384 = 6 };
    const std::string one_block = "abc";
    const std::string two_blocks = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
    const auto check = [&](unsigned scheme, const std::string& text, int cycles, const std::string& digest) {
        ASSERT_TRUE(driver.write(hash_window::start(scheme), Bytes(text.begin(), text.end())));
        EXPECT_EQ(driver.done - now(), cycles * test::kCycleAt50Mhz);
        EXPECT_FALSE(driver.read(hash_window::kResult, 4)) << "read too early";
        EXPECT_FALSE(driver.write(hash_window::start(0), Bytes(1))) << "written while busy";
        sc_core::wait(to_sc_time(driver.done - now()));
        EXPECT_EQ(to_hex(driver.read(hash_window::kResult, digest.size() / 2).value()), digest);
    };
    test::simulate([&] {
        check(kP256, one_block, 68, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        check(kP256, two_blocks, 2 * 68, "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
        check(kP384, one_block, 84,
              "cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed8086072ba1e7cc2358baeca134c825"
              "a7");
        check(kP224, one_block, 68, "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7");
    });
}

Credential credential(std::uint8_t mark) {
    return {Bytes(100, mark), Digest(Bytes(32, mark)), mark, &ecdsa_on(CurveId::P256), Blob(Bytes(32, 0xA5))};
}

const Records kRecords({}, widths_for({&ecdsa_on(CurveId::P256)}));

TEST(KeyContainer, NoOffsetYieldsAPrivateKeyNotEvenToTheDebugger) {
    KeyContainer keys("keys", {{}, {credential(1), credential(2)}, credential(3)}, 0, kRecords);
    Driver driver("driver", keys);
    test::simulate([&] {
        int readable = 0;
        for (std::uint64_t offset = 0; offset <= kOffsetMask; ++offset) {
            const auto bytes = driver.read(offset, 256, true).value_or(Bytes());
            ASSERT_EQ(driver.read(offset, 1).has_value(), !bytes.empty());
            ASSERT_EQ(std::search_n(bytes.begin(), bytes.end(), 4, 0xA5), bytes.end()) << offset;
            readable += bytes.empty() ? 0 : 1;
        }
        EXPECT_EQ(readable, 6) << "issuer, pseudonym, recipient and three certificates";
    });
    EXPECT_EQ(keys.private_key(1, ecdsa_on(CurveId::P256)), credential(2).private_key);
}

TEST(KeyContainer, PseudonymsTakeTurnsAndTheDecryptionKeyIsNotAmongThem) {
    KeyContainer keys("keys", {{}, {credential(1), credential(2)}, credential(3)}, 0, kRecords);
    Driver driver("driver", keys);
    test::simulate([&] {
        for (const int mark : {1, 2, 1}) {
            const auto bytes =
                driver.read(key_window::kPseudonym, kRecords.bytes<key_window::Identity>()).value();
            EXPECT_EQ(kRecords.unpack<key_window::Identity>(bytes).hash[0], mark);
            driver.write(key_window::kNextPseudonym, Bytes(1));
        }
    });
}

}  // namespace
}  // namespace obu
