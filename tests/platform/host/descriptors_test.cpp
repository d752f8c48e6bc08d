// A host that uses no driver, and makes mistakes.

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "obusim/errors.h"
#include "tests/platform/host/host_rig.h"
#include "tests/support/reports.h"

namespace obu::test {
namespace {

constexpr std::uint32_t kRoom = 64 * 1024;

/// In the order of docs/host-registers.md.
struct RawCommand {
    std::uint32_t opcode, options, tag, input, input_bytes, output, output_bytes, psid;
};
struct RawCompletion {
    std::uint32_t tag, status, outcome, flags, output_bytes, psid, id_low, id_high;
};

void put_bytes(HostRig& rig, std::uint32_t offset, Bytes bytes) {
    EXPECT_EQ(rig.access(tlm::TLM_WRITE_COMMAND, OBU_HOST_DATA + offset, bytes.data(), bytes.size()),
              tlm::TLM_OK_RESPONSE);
}

void post(HostRig& rig, RawCommand command) {
    const std::uint32_t count = rig.read(OBU_HOST_REG_COMMAND_TAIL);
    rig.access(tlm::TLM_WRITE_COMMAND, OBU_HOST_COMMAND_RING + count % 16 * 32, &command, 32);
    rig.write(OBU_HOST_REG_COMMAND_TAIL, count + 1);
}

RawCompletion fetch(HostRig& rig) {
    rig.await_interrupt();
    RawCompletion completion{};
    const std::uint32_t count = rig.read(OBU_HOST_REG_COMPLETION_HEAD);
    rig.access(tlm::TLM_READ_COMMAND, OBU_HOST_COMPLETION_RING + count % 16 * 32, &completion, 32);
    rig.write(OBU_HOST_REG_COMPLETION_HEAD, count + 1);
    return completion;
}

RawCompletion carried_out(HostRig& rig, const RawCommand& command) {
    post(rig, command);
    return fetch(rig);
}

TEST(HostDescriptors, EachMalformedOneGetsItsStatusAndAWarning) {
    Road road(tag_backend());
    HostRig rig(road.obu(Timing::Loose));
    const std::vector<std::pair<RawCommand, std::uint32_t>> cases{
        {{}, OBU_HOST_STATUS_BAD_OPCODE},
        {{8}, OBU_HOST_STATUS_BAD_OPCODE},
        {{0x101}, OBU_HOST_STATUS_BAD_OPCODE},
        {{OBU_HOST_OP_VERIFY, OBU_HOST_OPTION_DIGEST}, OBU_HOST_STATUS_BAD_OPTION},
        {{OBU_HOST_OP_SIGN, 1U << 31}, OBU_HOST_STATUS_BAD_OPTION},
        {{OBU_HOST_OP_VERIFY, 0, 0, 0, 1, 0, 0, kCam}, OBU_HOST_STATUS_BAD_OPTION},
        {{OBU_HOST_OP_VERIFY, 0, 0, kRoom, 1}, OBU_HOST_STATUS_BAD_RANGE},
        {{OBU_HOST_OP_SIGN, 0, 0, UINT32_MAX, 2}, OBU_HOST_STATUS_BAD_RANGE},
        {{OBU_HOST_OP_SIGN, 0, 0, 0, 1, 8, UINT32_MAX - 3}, OBU_HOST_STATUS_BAD_RANGE},
        {{OBU_HOST_OP_SIGN, 0, 0, 0, kRoom}, OBU_HOST_STATUS_BAD_LENGTH},
        {{OBU_HOST_OP_CHANGE_PSEUDONYM, 0, 0, 0, 1}, OBU_HOST_STATUS_BAD_LENGTH},
        {{OBU_HOST_OP_LOAD_ANCHORS}, OBU_HOST_STATUS_BAD_LENGTH},
        {{OBU_HOST_OP_SET_CLOCK, 0, 0, 0, 4}, OBU_HOST_STATUS_BAD_LENGTH},
        {{OBU_HOST_OP_SET_CLOCK, 0, 0, 0, 8}, OBU_HOST_STATUS_BAD_VALUE},
        {{OBU_HOST_OP_SET_POSITION, 0, 0, 0, 8}, OBU_HOST_STATUS_BAD_VALUE},
        {{OBU_HOST_OP_LOAD_LISTS, 0, 0, 0, 8}, OBU_HOST_STATUS_REFUSED},
    };
    rig.run([&] {
        ExpectedReports warnings("obusim/host");
        put_bytes(rig, 0, Bytes(8, 0x7F));
        std::uint32_t tag = 0;
        for (auto [command, status] : cases) {
            command.tag = ++tag;
            const RawCompletion completion = carried_out(rig, command);
            EXPECT_EQ(completion.status, status) << "case " << tag;
            EXPECT_EQ(completion.tag, tag);
            EXPECT_EQ(completion.outcome, OBU_HOST_OUTCOME_NONE);
        }
        ASSERT_EQ(warnings.messages.size(), cases.size());
        EXPECT_THAT(warnings.messages[1], testing::HasSubstr("opcode 8 with tag 2: STATUS_BAD_OPCODE"));
        obu_host_reset(&rig.driver);
        EXPECT_EQ(rig.verify(road.message(road.sender(1))), Outcome::Verified);
    });
}

TEST(HostDescriptors, AnOutputFillsItsRoomToTheLastByteOrIsNotWritten) {
    Road road(tag_backend());
    HostRig rig(road.obu(Timing::Loose));
    rig.run([&] {
        const auto needed = static_cast<std::uint32_t>(Road::payload().size());
        for (const std::uint32_t room : {needed - 1, needed}) {
            const Bytes message = road.message(road.sender(1));
            put_bytes(rig, 1, message);
            const auto size = static_cast<std::uint32_t>(message.size());
            const auto completion = carried_out(rig, {OBU_HOST_OP_VERIFY, 0, 0, 1, size, kRoom - room, room});
            EXPECT_EQ(completion.status,
                      room < needed ? OBU_HOST_STATUS_OUTPUT_TOO_SMALL : OBU_HOST_STATUS_DONE);
            EXPECT_EQ(completion.output_bytes, needed);
            Bytes end(needed);
            rig.access(tlm::TLM_READ_COMMAND, OBU_HOST_DATA + kRoom - needed, end.data(), needed);
            EXPECT_EQ(end, room < needed ? Bytes(needed) : Road::payload());
        }
    });
}

TEST(HostRings, ACommandWaitsUntilItsCompletionHasRoom) {
    Road road(tag_backend());
    HostRig rig(road.obu(Timing::Loose));
    rig.run([&] {
        for (std::uint32_t tag = 0; tag < 32; ++tag) {
            post(rig, {OBU_HOST_OP_SET_POSITION, 0, tag});
            sc_core::wait(1, sc_core::SC_US);
        }
        EXPECT_EQ(rig.read(OBU_HOST_REG_COMMAND_HEAD), 16U);

        ExpectedReports warnings("obusim/host");
        rig.write(OBU_HOST_REG_COMMAND_TAIL, 33);
        rig.write(OBU_HOST_REG_COMMAND_TAIL, 31);
        rig.write(OBU_HOST_REG_COMPLETION_HEAD, 17);
        EXPECT_EQ(warnings.messages.size(), 3U);
        EXPECT_EQ(rig.read(OBU_HOST_REG_EVENTS), OBU_HOST_EVENT_COMPLETION | OBU_HOST_EVENT_BAD_INDEX);
        for (std::uint32_t tag = 0; tag < 32; ++tag) {
            EXPECT_EQ(fetch(rig).tag, tag);
        }
    });
}

TEST(HostBus, AnswersAsTheBaseProtocolAsks) {
    Road road(tag_backend());
    HostRig rig(road.obu(Timing::Loose));
    rig.run([&] {
        constexpr auto kRead = tlm::TLM_READ_COMMAND;
        constexpr auto kWrite = tlm::TLM_WRITE_COMMAND;
        std::uint64_t value = UINT64_MAX;
        EXPECT_EQ(rig.access(kRead, 0x1C, &value, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(rig.access(kRead, 1ULL << 32, &value, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(rig.access(kRead, rig.device.window_bytes() - 4, &value, 8),
                  tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(rig.access(kRead, OBU_HOST_REG_EVENTS, &value, 1), tlm::TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(rig.access(kWrite, OBU_HOST_REG_RESET, &value, 4, {0xFF, 0}),
                  tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
        EXPECT_EQ(rig.access(kWrite, OBU_HOST_REG_COMMAND_HEAD, &value, 4), tlm::TLM_COMMAND_ERROR_RESPONSE);
        EXPECT_EQ(rig.access(kWrite, OBU_HOST_COMPLETION_RING, &value, 4), tlm::TLM_COMMAND_ERROR_RESPONSE);

        const SimTime start = now();
        EXPECT_EQ(rig.access(kWrite, OBU_HOST_DATA, &value, 8, {0xFF, 0}), tlm::TLM_OK_RESPONSE);
        EXPECT_EQ(now() - start, 3 * kCycleAt50Mhz);

        std::uint32_t word = 0;
        tlm::tlm_generic_payload payload;
        HostRig::describe(payload, kRead, OBU_HOST_DATA + 4, &word, 4);
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        sc_core::sc_time delay(5, sc_core::SC_NS);
        EXPECT_EQ(rig.socket->nb_transport_fw(payload, phase, delay), tlm::TLM_COMPLETED);
        EXPECT_EQ(word, 0x00FF'00FFU);
        EXPECT_EQ(delay, sc_core::sc_time(45, sc_core::SC_NS));
    });
}

TEST(HostParams, SizesThatItCannotHaveAreRefused) {
    Road road(tag_backend());
    EXPECT_THAT(
        [&] { HostInterface("device", road.obu(Timing::Loose), {12}); },
        testing::ThrowsMessage<InputError>(testing::HasSubstr("ring_entries must be a power of two")));
}

/// All that the bus or a debugger can read, with zeros in the gaps.
Bytes whole_window(HostRig& rig) {
    Bytes window(rig.device.window_bytes() + 64);
    for (std::size_t offset = 0; offset < window.size(); offset += 4) {
        tlm::tlm_generic_payload payload;
        HostRig::describe(payload, tlm::TLM_READ_COMMAND, offset, &window[offset], 4);
        rig.socket->transport_dbg(payload);
    }
    return window;
}

TEST(HostSecrets, NoCommandBringsAPieceOfAPrivateKeyIntoView) {
    constexpr std::uint32_t kSmall = 2048;
    Road road(openssl_backend());
    const ObuParams params = road.obu(Timing::Loose);
    HostRig rig(params, {16, kSmall});
    std::set<std::uint64_t> secret_pieces;
    std::vector<Credential> own = params.keys.pseudonyms;
    own.push_back(*params.keys.decryption);
    for (const Credential& credential : own) {
        Bytes key = ByteSpan(credential.private_key).copy();
        for (int order = 0; order < 2; ++order, std::reverse(key.begin(), key.end())) {
            for (std::size_t start = 0; start + 8 <= key.size(); ++start) {
                secret_pieces.insert(number_from<std::uint64_t>(ByteSpan(key).subspan(start)));
            }
        }
    }
    const auto shows_a_secret = [&] {
        const Bytes window = whole_window(rig);
        for (std::size_t start = 0; start + 8 <= window.size(); ++start) {
            const auto piece = number_from<std::uint64_t>(ByteSpan(window).subspan(start));
            if (piece != 0 && secret_pieces.count(piece) > 0) {
                return true;
            }
        }
        return false;
    };

    rig.run([&] {
        ExpectedReports warnings("obusim/host");
        RandomStream random(1, "descriptors");
        const auto mostly = [&random](std::size_t usual) {
            const std::array<std::uint64_t, 5> odd{0, 8, kSmall, UINT32_MAX, random.below(kSmall)};
            return static_cast<std::uint32_t>(random.chance(0.9) ? usual : odd[random.below(odd.size())]);
        };
        std::set<std::uint32_t> outcomes;
        for (std::uint32_t tag = 0; tag < 120; ++tag) {
            const Bytes message = road.message(road.sender(1));
            const Bytes input = tag % 3 == 0 ? road.encrypted(message) : message;
            put_bytes(rig, 0, input);
            const std::uint32_t opcode = mostly(random.chance(0.5) ? 1 + tag % 2 : 1 + random.below(7));
            const auto completion =
                carried_out(rig, {opcode, mostly(0), tag, mostly(0), mostly(opcode == 3 ? 0 : input.size()),
                                  mostly(1024), mostly(1024), mostly(0)});
            ASSERT_EQ(completion.tag, tag);
            ASSERT_FALSE(shows_a_secret()) << "after opcode " << opcode;
            outcomes.insert(completion.outcome);
        }
        EXPECT_THAT(outcomes, testing::IsSupersetOf({OBU_HOST_OUTCOME_VERIFIED, OBU_HOST_OUTCOME_SIGNED}));
        // The search does find one.
        put_bytes(rig, 3, ByteSpan(own.front().private_key).copy());
        EXPECT_TRUE(shows_a_secret());
    });
}

}  // namespace
}  // namespace obu::test
