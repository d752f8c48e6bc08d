#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What the host sees. host_map.cpp says what each name means, for the driver's header and the manual.

namespace obu::host {

inline constexpr std::uint32_t kIdentity = 0x4F425548;
inline constexpr std::uint32_t kVersion = 1;
inline constexpr std::uint32_t kMostRingEntries = 64;
inline constexpr std::uint32_t kWordBytes = 4;
inline constexpr std::uint32_t kDescriptorBytes = 32;

inline constexpr std::uint32_t kCommandRing = 0x1000;
inline constexpr std::uint32_t kCompletionRing = 0x2000;
inline constexpr std::uint32_t kData = 0x10000;

enum class Reg : std::uint32_t {
    Identity = 0x00,
    Version = 0x04,
    RingEntries = 0x08,
    DataBytes = 0x0C,
    Reset = 0x10,
    Events = 0x14,
    InterruptEnable = 0x18,
    CommandTail = 0x20,
    CommandHead = 0x24,
    CompletionTail = 0x28,
    CompletionHead = 0x2C,
};

namespace event {
inline constexpr std::uint32_t kCompletion = 1;
inline constexpr std::uint32_t kReset = 2;
inline constexpr std::uint32_t kBadIndex = 4;
}  // namespace event

// No opcode and no status is 0, so that empty memory never reads as a command or a success.
enum class Opcode : std::uint32_t {
    Verify = 1,
    Sign,
    ChangePseudonym,
    LoadAnchors,
    LoadLists,
    SetClock,
    SetPosition,
};

namespace option {
inline constexpr std::uint32_t kEtsi = 1;
inline constexpr std::uint32_t kNoEnvelope = 2;
inline constexpr std::uint32_t kDigest = 4;
}  // namespace option

enum class Status : std::uint32_t {
    Done = 1,
    BadOpcode,
    BadOption,
    BadRange,
    BadLength,
    BadValue,
    OutputTooSmall,
    Refused,
    Reset,
};

namespace flag {
inline constexpr std::uint32_t kRoute = 1;
inline constexpr std::uint32_t kAssumed = 2;
inline constexpr std::uint32_t kOutdated = 4;
}  // namespace flag

inline constexpr std::uint32_t kNoOutcome = 0xFF;

// A descriptor is a list of 32-bit little-endian words, in the order of its fields().

struct Command {
    Opcode opcode = Opcode::Verify;
    std::uint32_t options = 0;
    std::uint32_t tag = 0;
    std::uint32_t input = 0;
    std::uint32_t input_bytes = 0;
    std::uint32_t output = 0;
    std::uint32_t output_bytes = 0;
    std::uint32_t psid = 0;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor field) {
        field("OPCODE", self.opcode, "What to do.");
        field("OPTIONS", self.options, "Bits that the opcode does not take must be 0.");
        field("TAG", self.tag, "Any value. The completion repeats it.");
        field("INPUT", self.input, "Where the input begins, counted from DATA.");
        field("INPUT_BYTES", self.input_bytes, "Its length.");
        field("OUTPUT", self.output, "Where the output may go, counted from DATA. It may overlap the input.");
        field("OUTPUT_BYTES", self.output_bytes, "The room there.");
        field("PSID", self.psid, "Of a payload to sign. Otherwise 0.");
    }
};

struct Completion {
    std::uint32_t tag = 0;
    Status status = Status::Done;
    std::uint32_t outcome = kNoOutcome;
    std::uint32_t flags = 0;
    std::uint32_t output_bytes = 0;
    std::uint32_t psid = 0;
    std::uint32_t id_low = 0;
    std::uint32_t id_high = 0;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor field) {
        field("TAG", self.tag, "The command's.");
        field("STATUS", self.status, "Whether the command was carried out. It is not the verdict.");
        field("OUTCOME", self.outcome, "The verdict on a message.");
        field("FLAGS", self.flags, "Remarks on the result.");
        field("OUTPUT_BYTES", self.output_bytes, "The output's whole length.");
        field("PSID", self.psid, "Of a verified payload.");
        field("ID_LOW", self.id_low,
              "The HashedId8 of a rejected message's signer, or of the new pseudonym.");
        field("ID_HIGH", self.id_high, "Its upper half.");
    }
};

struct Constant {
    std::string name;
    std::uint32_t value;
    std::string meaning;
};

struct ConstantGroup {
    std::string_view title;
    /// What its values are: "offset".
    std::string_view kind;
    std::string_view prefix;
    std::vector<Constant> constants;
};

std::vector<ConstantGroup> constant_groups();

std::string map_as_c_header();
std::string map_as_markdown();

}  // namespace obu::host
