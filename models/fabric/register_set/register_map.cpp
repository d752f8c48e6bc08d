#include "models/fabric/register_set/register_map.h"

#include <utility>

#include "models/fabric/slots/codes.h"
#include "obusim/block_params.h"
#include "obusim/curve.h"

namespace obu {
namespace {

constexpr auto kRead = RegisterAccess::Read;
constexpr auto kWrite = RegisterAccess::Write;
constexpr auto kReadWrite = RegisterAccess::ReadWrite;

template <typename Code>
NamedValue named(std::string_view name, Code code, std::string_view meaning) {
    return {name, static_cast<std::uint8_t>(code), meaning};
}

Register wide(unsigned bytes, Register reg) {
    reg.bytes = bytes;
    return reg;
}

Register flags(Register reg) {
    reg.has_flags = true;
    return reg;
}

// clang-format off
RegisterGroup event_registers() {
    return {"Events", {
        {"EVENT_UNIT", Reg::EventUnit, kRead,
         "Reading takes the oldest event out of the FIFO, and gives the unit that posted it.", {
            named("UNIT_NONE", Unit::None, "the FIFO is empty"),
            named("UNIT_RADIO", Unit::Radio, "a frame is in the slot"),
            named("UNIT_CACHE", Unit::Cache, "a lookup has ended, or is worth repeating"),
            named("UNIT_HASH", Unit::Hash, "a hash has ended; the slot's lookup always ends before it"),
            named("UNIT_CIPHER", Unit::Cipher, "a decryption has ended"),
            named("UNIT_IPM", Unit::Ipm, "an own message is in the slot, or the IPM wants a new pseudonym"),
            named("UNIT_TIMER", Unit::Timer, "TIMER_PERIOD has passed"),
            named("UNIT_ENGINE", Unit::Engine, "plus the engine's number: its job has ended")}},
        {"EVENT_SLOT", Reg::EventSlot, kRead, "The slot of the event last taken.", {
            named("NO_SLOT", kNoSlot, "the event concerns no message")}},
        {"EVENT_STATUS", Reg::EventStatus, kRead, "The status of the event last taken.", {
            named("STATUS_OK", UnitStatus::Ok, "done; of a lookup, a hit"),
            named("STATUS_FAILED", UnitStatus::Failed, "a wrong signature or tag, or a point off the curve"),
            named("STATUS_UNSUPPORTED", UnitStatus::Unsupported, "the engine lacks the curve"),
            named("STATUS_MISS", UnitStatus::Miss, "the attached certificate is new, and its issuer known"),
            named("STATUS_UNKNOWN_SIGNER", UnitStatus::UnknownSigner, "only a digest came, and it is not in the cache"),
            named("STATUS_UNKNOWN_ISSUER", UnitStatus::UnknownIssuer, "the attached certificate is new, and so is its issuer"),
            named("STATUS_PENDING", UnitStatus::Pending, "another slot is checking this certificate, or its period's linkage values are being made; STATUS_RETRY will follow"),
            named("STATUS_RETRY", UnitStatus::Retry, "that check has ended, one way or the other"),
            named("STATUS_CHANGE_PSEUDONYM", UnitStatus::ChangePseudonym, "the IPM wants a new pseudonym"),
            named("STATUS_HALFWAY", UnitStatus::Halfway, "one half of a hybrid's job has passed; the same command, on the engine that ENGINE_FIT names, does the other")}},
        {"EVENT_COUNT", Reg::EventCount, kRead, "The events in the FIFO, which holds 4096; at most FF. The interrupt is high while there is one."},
        {"WAIT", Reg::Wait, kWrite, "Any value: sleep until the FIFO holds an event, with interrupts enabled or not."},
    }};
}

RegisterGroup slot_registers() {
    return {"The slot window", {
        {"SLOT_SELECT", Reg::SlotSelect, kReadWrite, "The slot that the window shows, and to which commands and verdicts apply."},
        {"SLOT_KIND", Reg::SlotKind, kRead, "What the slot holds. From KIND_UNSECURED on, the value is also the verdict of that name.", {
            named("KIND_SIGNED", SlotKind::Signed, "signed data"),
            named("KIND_ENCRYPTED", SlotKind::Encrypted, "data encrypted for this OBU"),
            named("KIND_OWN", SlotKind::Own, "a message to sign"),
            named("KIND_UNSECURED", SlotKind::Unsecured, "a frame with no signature"),
            named("KIND_UNSUPPORTED", SlotKind::Unsupported, "another format, hash or curve than this OBU has"),
            named("KIND_MALFORMED", SlotKind::Malformed, "bytes that do not parse"),
            named("KIND_UNDECRYPTABLE", SlotKind::Undecryptable, "data encrypted for someone else")}},
        flags({"SLOT_FLAGS", Reg::SlotFlags, kRead, "What the parser and the lookup found.", {
            named("FLAG_CERTIFICATE", slot_flag::kCertificate, "a certificate is attached; of an own message, the IPM or a neighbour asks for one"),
            named("FLAG_IMPLICIT", slot_flag::kImplicit, "the attached certificate is implicit"),
            named("FLAG_COMPRESSED", slot_flag::kCompressed, "its point, or the ephemeral key, is compressed"),
            named("FLAG_NEW_CERTIFICATE", slot_flag::kNewCertificate, "it missed the cache and is not stored yet"),
            named("FLAG_EVENT", slot_flag::kEvent, "a DENM, or any multi-hop message"),
            named("FLAG_MULTI_HOP", slot_flag::kMultiHop, "the GeoNetworking header asks for forwarding"),
            named("FLAG_OTHER_ENGINE", slot_flag::kOtherEngine, "the last job ended halfway or as unsupported, and another engine of the pool can do it"),
            named("FLAG_NEW_AUTHORITY", slot_flag::kNewAuthority, "the message carries an unknown CA whose issuer is known, and that breaks no rule")}}),
        {"SLOT_DISTANCE", Reg::SlotDistance, kRead, "The distance that the sender claims, in steps of 2 m, rounded up, at most FE.", {
            named("DISTANCE_UNKNOWN", kUnknownDistance, "the sender's position, or the vehicle's own, is not known")}},
        flags({"SLOT_FINDINGS", Reg::SlotFindings, kRead, "What speaks against the message. Read it once lookup and hash have ended.", {
            named("FINDING_EXPIRED", finding::kExpired, "it breaks a rule of the check validity: one of times, or of regions"),
            named("FINDING_NOT_PERMITTED", finding::kNotPermitted, "it breaks a rule of the check permissions"),
            named("FINDING_STALE", finding::kStale, "too old when it arrived, or from the future"),
            named("FINDING_REPLAYED", finding::kReplayed, "a message with the same digest has passed, or the filter has forgotten messages as old"),
            named("FINDING_OUT_OF_REGION", finding::kOutOfRegion, "made outside its region, or a region reaches beyond its issuer's; FINDING_EXPIRED comes with it"),
            named("FINDING_REVOKED", finding::kRevoked, "its certificate, or a CA above it, is revoked, or the lookup is pending for the list. FINDING_NOT_PERMITTED comes with it, and every engine job fails"),
            named("FINDING_BAD_CERTIFICATE", finding::kBadCertificate, "a certificate of its chain is invalid in itself; FINDING_NOT_PERMITTED comes with it")}}),
        {"SLOT_CURVE", Reg::SlotCurve, kRead, "The curve of the signature or the ephemeral key. Schemes other than ECDSA take the numbers after these.", {
            named("CURVE_P256", CurveId::P256, "NIST P-256"),
            named("CURVE_P224", CurveId::P224, "NIST P-224"),
            named("CURVE_BRAINPOOLP256R1", CurveId::BrainpoolP256r1, "brainpoolP256r1"),
            named("CURVE_SECP256K1", CurveId::Secp256k1, "secp256k1"),
            named("CURVE_SM2", CurveId::Sm2, "the SM2 curve"),
            named("CURVE_C2TNB191V1", CurveId::C2tnb191v1, "c2tnb191v1"),
            named("CURVE_P384", kCurveNames.size(), "NIST P-384"),
            named("CURVE_BRAINPOOLP384R1", kCurveNames.size() + 1, "brainpoolP384r1")}},
        flags({"SLOT_BUSY", Reg::SlotBusy, kRead, "The work that is under way on the slot.", {
            named("BUSY_LOOKUP", busy::kLookup, "a lookup"),
            named("BUSY_HASH", busy::kHash, "a hash"),
            named("BUSY_ENGINE", busy::kEngine, "an engine's job"),
            named("BUSY_CIPHER", busy::kCipher, "a decryption")}}),
        {"SLOT_LOOKUP", Reg::SlotLookup, kRead, "The status with which the slot's lookup ended, for firmware that polls."},
        wide(2, {"SLOT_WAIT", Reg::SlotWait, kRead, "Milliseconds since the message arrived, rounded up, at most FFFF. Reading byte 0 latches byte 1."}),
        wide(4, {"SLOT_PSID", Reg::SlotPsid, kRead, "The message's PSID."}),
        wide(2, {"SLOT_AGE", Reg::SlotAge, kRead, "Milliseconds from the time that the message claims to its arrival, from 0 to FFFF."}),
        {"SLOT_SILENCE", Reg::SlotSilence, kRead, "Tenths of a second from the signer's last message that passed to this one's arrival; FF if more, or not known."},
        wide(8, {"SLOT_SIGNER", Reg::SlotSigner, kRead, "The signer's HashedId8."}),
        {"SLOT_STATE", Reg::SlotState, kReadWrite, "A byte for firmware's own use, like the next three. All are 00 on arrival."},
        {"SLOT_RANK", Reg::SlotRank, kReadWrite, "The shipped firmware's sort key."},
        {"SLOT_NEXT", Reg::SlotNext, kReadWrite, "The shipped firmware's link to the next slot of a list."},
        {"SLOT_PREVIOUS", Reg::SlotPrevious, kReadWrite, "The shipped firmware's link to the slot before."},
    }};
}

RegisterGroup command_registers() {
    return {"Commands and verdicts", {
        {"COMMAND", Reg::Command, kWrite, "Sets the DNA controller to work on the selected slot. Slots take turns at a unit by themselves.", {
            named("COMMAND_LOOKUP", Command::Lookup, "search the cache; for an own message, fetch the present pseudonym"),
            named("COMMAND_HASH", Command::Hash, "form the digest; may follow COMMAND_LOOKUP at once, and runs beside it"),
            named("COMMAND_HASH_CERTIFICATE", Command::HashCertificate, "form a new certificate's digest"),
            named("COMMAND_STORE", Command::Store, "put the new certificate into the cache; no event follows"),
            named("COMMAND_REQUEST_CERTIFICATE", Command::RequestCertificate, "have the next own CAM ask for this CAM's signer, and carry the own certificate; no event follows"),
            named("COMMAND_DECRYPT", Command::Decrypt, "replace an encrypted message by its content, and parse that"),
            named("COMMAND_NEXT_PSEUDONYM", Command::NextPseudonym, "change the pseudonym; needs no slot, and no event follows"),
            named("COMMAND_HASH_AUTHORITY", Command::HashAuthority, "form the digest of the CA of FLAG_NEW_AUTHORITY"),
            named("COMMAND_LEARN", Command::Learn, "keep that CA if it was checked and unpacked, and take up the lookup again, which ends anew")}},
        {"VERDICT", Reg::Verdict, kWrite, "Ends the selected slot, which firmware must not touch again. Rejections, 10 to 1D, are multicast to IPM and Routing.", {
            named("VERDICT_PASS", VerdictCode::Pass, "hand the payload to the IPM"),
            named("VERDICT_PASS_AND_ROUTE", VerdictCode::PassAndRoute, "hand it to the IPM and Routing"),
            named("VERDICT_SEND_WITH_CERTIFICATE", VerdictCode::SendWithCertificate, "send an own, signed message"),
            named("VERDICT_SEND_WITH_DIGEST", VerdictCode::SendWithDigest, "the same, with only the certificate's id"),
            named("VERDICT_BAD_SIGNATURE", VerdictCode::BadSignature, "reject"),
            named("VERDICT_BAD_CERTIFICATE", VerdictCode::BadCertificate, "reject"),
            named("VERDICT_UNKNOWN_SIGNER", VerdictCode::UnknownSigner, "reject"),
            named("VERDICT_UNKNOWN_ISSUER", VerdictCode::UnknownIssuer, "reject"),
            named("VERDICT_EXPIRED", VerdictCode::Expired, "reject"),
            named("VERDICT_STALE", VerdictCode::Stale, "reject"),
            named("VERDICT_REPLAYED", VerdictCode::Replayed, "reject"),
            named("VERDICT_UNSECURED", VerdictCode::Unsecured, "reject"),
            named("VERDICT_UNSUPPORTED", VerdictCode::Unsupported, "reject"),
            named("VERDICT_MALFORMED", VerdictCode::Malformed, "reject"),
            named("VERDICT_UNDECRYPTABLE", VerdictCode::Undecryptable, "reject"),
            named("VERDICT_NOT_PERMITTED", VerdictCode::NotPermitted, "reject"),
            named("VERDICT_OUT_OF_REGION", VerdictCode::OutOfRegion, "reject"),
            named("VERDICT_REVOKED", VerdictCode::Revoked, "reject"),
            named("VERDICT_QUEUE_FULL", VerdictCode::QueueFull, "drop"),
            named("VERDICT_TOO_OLD", VerdictCode::TooOld, "drop"),
            named("VERDICT_SKIPPED", VerdictCode::Skipped, "drop")}},
    }};
}

RegisterGroup engine_registers() {
    return {"The engine window", {
        {"ENGINE_SELECT", Reg::EngineSelect, kReadWrite, "The engine that the window shows."},
        {"ENGINE_COMMAND", Reg::EngineCommand, kWrite, "Starts a job of the selected engine on the selected slot.", {
            named("ENGINE_VERIFY", EngineCommand::Verify, "verify the message's signature"),
            named("ENGINE_CHECK_CERTIFICATE", EngineCommand::CheckCertificate, "verify an explicit certificate's; with an unknown issuer, charged and assumed"),
            named("ENGINE_UNPACK_KEY", EngineCommand::UnpackKey, "decompress a new certificate's point"),
            named("ENGINE_RECONSTRUCT_KEY", EngineCommand::ReconstructKey, "compute an implicit certificate's key"),
            named("ENGINE_SIGN", EngineCommand::Sign, "sign an own message, with a nonce from the PRNG"),
            named("ENGINE_UNPACK_EPHEMERAL", EngineCommand::UnpackEphemeral, "decompress an encrypted message's ephemeral key"),
            named("ENGINE_AGREE_KEY", EngineCommand::AgreeKey, "compute its shared secret"),
            named("ENGINE_CHECK_AUTHORITY", EngineCommand::CheckAuthority, "verify the signature on the CA of FLAG_NEW_AUTHORITY"),
            named("ENGINE_UNPACK_AUTHORITY", EngineCommand::UnpackAuthority, "decompress that CA's point; ends at once if it came whole")}},
        {"ENGINE_OWNER", Reg::EngineOwner, kReadWrite, "The slot for which firmware keeps the engine, or NO_SLOT. Only ENGINE_FREE and ENGINE_FIT heed it."},
        {"ENGINE_FREE", Reg::EngineFree, kRead, "The first engine that has no owner, the signing engine aside.", {
            named("NO_ENGINE", kNoEngine, "there is none")}},
        {"ENGINE_FIT", Reg::EngineFit, kRead, "As ENGINE_FREE, among the engines that can do the selected slot's next job; among all if none can."},
        {"ENGINE_BUSY", Reg::EngineBusy, kRead, "01 while the engine has a job, else 00."},
        {"ENGINE_RESULT", Reg::EngineResult, kRead, "The status with which its last job ended."},
    }};
}

RegisterGroup setting_registers() {
    return {"Settings", {
        {"REPEAT_PENALTY", Reg::RepeatPenalty, kRead, "queue.repeat_penalty_m in the steps of SLOT_DISTANCE, rounded up."},
        {"MAP_VERSION", Reg::MapVersion, kRead, "The edition of this map."},
        {"SLOT_COUNT", Reg::SlotCount, kRead, "Slots are numbered from 00 to one less than this."},
        {"ENGINE_COUNT", Reg::EngineCount, kRead, "Engines, the signing engine aside. A pipelined one counts once for each job that it can hold."},
        {"SIGNING_ENGINE", Reg::SigningEngine, kRead, "The number of the engine that is kept for signing, or NO_ENGINE."},
        {"QUEUE_DEPTH", Reg::QueueDepth, kRead, "queue.depth"},
        {"QUEUE_POLICY", Reg::QueuePolicy, kRead, "queue.policy", {
            named("POLICY_FIFO", QueuePolicy::Fifo, "first come, first served"),
            named("POLICY_NEWEST", QueuePolicy::Newest, "newest first"),
            named("POLICY_NEAREST", QueuePolicy::Nearest, "nearest first"),
            named("POLICY_EVENTS", QueuePolicy::Events, "events before beacons")}},
        {"LOOKAHEAD", Reg::Lookahead, kRead, "queue.lookahead"},
        {"RELEVANCE", Reg::Relevance, kRead, "queue.relevance_m in the steps of SLOT_DISTANCE, rounded up; FF if everything is relevant."},
        wide(2, {"MAX_WAIT", Reg::MaxWait, kRead, "queue.max_wait_ms; FFFF if there is no limit."}),
        flags({"OPTIONS", Reg::Options, kRead, "Switches.", {
            named("OPTION_KEEP_NEWEST", option::kKeepNewest, "queue.keep_newest"),
            named("OPTION_ACCEPT_UNKNOWN_ISSUER", option::kAcceptUnknownIssuer, "security.unknown_issuer accepts in this run"),
            named("OPTION_ASSUME_ALL", option::kAssumeAll, "simulation only: a capture under run.crypto none, where every job passes")}}),
        {"CHECKS", Reg::Checks, kRead, "security.checks, as the bits of SLOT_FINDINGS that are to count. FINDING_BAD_CERTIFICATE and FINDING_REVOKED always do."},
        wide(4, {"USER", Reg::User, kRead, "controller.user0 to controller.user3, for your own firmware."}),
    }};
}

RegisterGroup timer_registers() {
    return {"Timer", {
        wide(4, {"TIMER", Reg::Timer, kRead, "Microseconds since reset. Reading byte 0 latches the others."}),
        wide(2, {"TIMER_PERIOD", Reg::TimerPeriod, kReadWrite, "Milliseconds between UNIT_TIMER events, or 0 for none. Writing byte 1 starts the period."}),
    }};
}

RegisterGroup simulation_registers() {
    return {"Simulation only", {
        {"CONSOLE", Reg::Console, kWrite, "A character. Each line appears on standard error with its time."},
        {"CONSOLE_HEX", Reg::ConsoleHex, kWrite, "A byte, which the console shows as two hex digits."},
        {"TEST_END", Reg::TestEnd, kWrite, "Ends the run. Any value but TEST_PASSED fails it, and is shown.", {
            named("TEST_PASSED", 0, "the test has passed")}},
    }};
}
// clang-format on

}  // namespace

const std::vector<RegisterGroup>& register_groups() {
    static const std::vector<RegisterGroup> groups{
        event_registers(),   slot_registers(),  command_registers(),   engine_registers(),
        setting_registers(), timer_registers(), simulation_registers()};
    return groups;
}

std::vector<RegisterSpec> ports_of(const Register& reg) {
    std::vector<RegisterSpec> ports;
    for (unsigned byte = 0; byte < reg.bytes; ++byte) {
        auto name = std::string(reg.name) + (reg.bytes > 1 ? "_" + std::to_string(byte) : "");
        ports.push_back({std::move(name),
                         static_cast<std::uint8_t>(static_cast<unsigned>(reg.first_port) + byte), reg.access,
                         reg.meaning, reg.values, reg.has_flags});
    }
    return ports;
}

const std::vector<RegisterSpec>& register_map() {
    static const auto map = [] {
        std::vector<RegisterSpec> ports;
        for (const auto& group : register_groups()) {
            for (const auto& reg : group.registers) {
                const auto own = ports_of(reg);
                ports.insert(ports.end(), own.begin(), own.end());
            }
        }
        return ports;
    }();
    return map;
}

}  // namespace obu
