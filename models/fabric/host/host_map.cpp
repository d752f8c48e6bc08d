#include "models/fabric/host/host_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "obusim/outcome.h"

namespace obu::host {
namespace {

constexpr std::string_view kOrigin = "The host interface's map, as `obusim registers {}` writes it.";

template <typename Value>
Constant named(std::string_view name, Value value, std::string_view meaning) {
    return {std::string(name), static_cast<std::uint32_t>(value), std::string(meaning)};
}

template <typename Descriptor>
std::vector<Constant> words_of() {
    std::vector<Constant> words;
    const Descriptor any;
    Descriptor::fields(any, [&words](std::string_view name, const auto& /*value*/, std::string_view meaning) {
        words.push_back(named(name, words.size() * kWordBytes, meaning));
    });
    return words;
}

std::vector<Constant> outcomes() {
    std::vector<Constant> all;
    for (std::size_t number = 0; number < kOutcomeNames.size(); ++number) {
        const auto outcome = static_cast<Outcome>(number);
        std::string name(name_of(outcome));
        std::transform(name.begin(), name.end(), name.begin(), [](char c) { return std::toupper(c); });
        if (outcome != Outcome::InFlight && outcome != Outcome::Reset) {
            all.push_back(named(name, number,
                                is_rejected(outcome)  ? "Rejected."
                                : is_dropped(outcome) ? "Dropped."
                                                      : "The output is there."));
        }
    }
    all.push_back(named("NONE", kNoOutcome, "The command was about no message, or was not carried out."));
    return all;
}

}  // namespace

std::vector<ConstantGroup> constant_groups() {
    // clang-format off
    return {
        {"Memories", "offset", "", {
            named("COMMAND_RING", kCommandRing, "Read and write. A command for each ring entry."),
            named("COMPLETION_RING", kCompletionRing, "Read only. A completion for each ring entry."),
            named("DATA", kData, "Read and write. The inputs and outputs of commands.")}},
        {"Registers", "offset", "REG_", {
            named("IDENTITY", Reg::Identity, "Read only. Always IDENTITY."),
            named("VERSION", Reg::Version, "Read only. Always VERSION."),
            named("RING_ENTRIES", Reg::RingEntries, "Read only. Of each ring: a power of two."),
            named("DATA_BYTES", Reg::DataBytes, "Read only. The size of DATA."),
            named("RESET", Reg::Reset, "A 1 in bit 0 resets the interface and the module. It reads 0."),
            named("EVENTS", Reg::Events, "The events that stand. A written 1 clears EVENT_RESET or EVENT_BAD_INDEX."),
            named("INTERRUPT_ENABLE", Reg::InterruptEnable, "The events that raise the interrupt. At first, EVENT_RESET alone."),
            named("COMMAND_TAIL", Reg::CommandTail, "The host counts here the commands that it has written."),
            named("COMMAND_HEAD", Reg::CommandHead, "Read only. Counts the commands that the interface has fetched."),
            named("COMPLETION_TAIL", Reg::CompletionTail, "Read only. Counts the completions that it has written."),
            named("COMPLETION_HEAD", Reg::CompletionHead, "The host counts here the completions that it has read.")}},
        {"Constants", "value", "", {
            named("IDENTITY", kIdentity, "\"OBUH\" in ASCII."),
            named("VERSION", kVersion, "Of this map."),
            named("MOST_RING_ENTRIES", kMostRingEntries, "No ring is longer."),
            named("DESCRIPTOR_BYTES", kDescriptorBytes, "Of a command, and of a completion.")}},
        {"Events", "bit", "EVENT_", {
            named("COMPLETION", event::kCompletion, "The completion ring is not empty."),
            named("RESET", event::kReset, "There was a reset. Until this is cleared, writes to the counters are ignored."),
            named("BAD_INDEX", event::kBadIndex, "A write that took a counter back, or past what its ring holds, was ignored.")}},
        {"A command", "offset", "COMMAND_", words_of<Command>()},
        {"Opcodes", "value", "OP_", {
            named("VERIFY", Opcode::Verify, "Input: a received IEEE 1609.2 message. Output: its payload, if it is verified."),
            named("SIGN", Opcode::Sign, "Input: a payload. Output: the signed message."),
            named("CHANGE_PSEUDONYM", Opcode::ChangePseudonym, "No input. It ends once the next pseudonym is in use."),
            named("LOAD_ANCHORS", Opcode::LoadAnchors, "Input: certificates and trust lists in OER, end to end. They replace all trust anchors."),
            named("LOAD_LISTS", Opcode::LoadLists, "Input: signed revocation lists in OER, end to end. They replace all lists."),
            named("SET_CLOCK", Opcode::SetClock, "Input: a Time64, in 8 bytes. The clock runs on from it."),
            named("SET_POSITION", Opcode::SetPosition, "Input: latitude and longitude in tenths of a microdegree, in 4 bytes each. With no input the position is unknown.")}},
        {"Options", "bit", "OPTION_", {
            named("ETSI", option::kEtsi, "VERIFY: it came under GeoNetworking, so ETSI's profile applies."),
            named("NO_ENVELOPE", option::kNoEnvelope, "VERIFY: its network header announces no security."),
            named("DIGEST", option::kDigest, "SIGN: attach the certificate's digest, and not the certificate.")}},
        {"A completion", "offset", "COMPLETION_", words_of<Completion>()},
        {"Statuses", "value", "STATUS_", {
            named("DONE", Status::Done, "The command was carried out."),
            named("BAD_OPCODE", Status::BadOpcode, "There is no such opcode."),
            named("BAD_OPTION", Status::BadOption, "The opcode does not take an option or a PSID that is set."),
            named("BAD_RANGE", Status::BadRange, "The input or the room for the output does not lie within DATA."),
            named("BAD_LENGTH", Status::BadLength, "The opcode takes no input of this length."),
            named("BAD_VALUE", Status::BadValue, "The position is off the globe, or the clock is past 2 to the 62."),
            named("OUTPUT_TOO_SMALL", Status::OutputTooSmall, "The message has its outcome, but the output did not fit and is lost."),
            named("REFUSED", Status::Refused, "The anchors or lists are damaged, forged or too many, or there is no pseudonym. Nothing has changed."),
            named("RESET", Status::Reset, "Only a driver gives this, for a command that a reset cut off.")}},
        {"Outcomes", "value", "OUTCOME_", outcomes()},
        {"Flags", "bit", "FLAG_", {
            named("ROUTE", flag::kRoute, "The verified message is multi-hop, so it is for Routing too."),
            named("ASSUMED", flag::kAssumed, "Its verification rests on a check that could not be made."),
            named("OUTDATED", flag::kOutdated, "The lists are loaded, but a newer one is due, or one before a delta is missing.")}},
    };
    // clang-format on
}

std::string map_as_c_header() {
    std::string text =
        fmt::format("/* {} */\n/* clang-format off */\n#ifndef OBU_HOST_MAP_H\n#define OBU_HOST_MAP_H\n",
                    fmt::format(fmt::runtime(kOrigin), "host-c"));
    for (const ConstantGroup& group : constant_groups()) {
        text += fmt::format("\n/* ---- {} ---- */\n", group.title);
        for (const Constant& constant : group.constants) {
            text += fmt::format("/* {} */\n#define OBU_HOST_{}{} 0x{:02X}u\n", constant.meaning, group.prefix,
                                constant.name, constant.value);
        }
    }
    return text + "\n#endif\n";
}

std::string map_as_markdown() {
    std::string text = fmt::format(
        "# The host interface's registers\n\n{} [host.md](host.md) explains how to use it.\n\n"
        "Numbers are hex, and little-endian in memory. In C each name begins with `OBU_HOST_`.\n",
        fmt::format(fmt::runtime(kOrigin), "host"));
    for (const ConstantGroup& group : constant_groups()) {
        text += fmt::format("\n## {}\n\n| {} | name | meaning |\n|---|---|---|\n", group.title, group.kind);
        for (const Constant& constant : group.constants) {
            text += fmt::format("| {:02X} | `{}{}` | {} |\n", constant.value, group.prefix, constant.name,
                                constant.meaning);
        }
    }
    return text;
}

}  // namespace obu::host
