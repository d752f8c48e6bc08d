#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace obu {

/// Each register's first port. Those below 0x10 can also be written by OUTPUTK.
enum class Reg : std::uint8_t {
    Command = 0x01,
    EngineCommand = 0x02,
    Verdict = 0x03,
    Wait = 0x04,
    Console = 0x05,
    ConsoleHex = 0x06,
    TestEnd = 0x07,
    SlotSelect = 0x08,
    EngineSelect = 0x09,
    EngineOwner = 0x0A,
    SlotState = 0x0C,
    SlotRank = 0x0D,
    SlotNext = 0x0E,
    SlotPrevious = 0x0F,

    EventUnit = 0x10,
    EventSlot = 0x11,
    EventStatus = 0x12,
    EventCount = 0x13,

    SlotKind = 0x20,
    SlotFlags = 0x21,
    SlotDistance = 0x22,
    SlotFindings = 0x23,
    SlotCurve = 0x24,
    SlotBusy = 0x25,
    SlotWait = 0x26,
    SlotPsid = 0x28,
    SlotAge = 0x2C,
    SlotLookup = 0x2E,
    SlotSilence = 0x2F,
    SlotSigner = 0x30,

    EngineFree = 0x40,
    EngineBusy = 0x41,
    EngineResult = 0x42,
    EngineFit = 0x43,

    RepeatPenalty = 0x4F,
    MapVersion = 0x50,
    SlotCount = 0x51,
    EngineCount = 0x52,
    SigningEngine = 0x53,
    QueueDepth = 0x54,
    QueuePolicy = 0x55,
    Lookahead = 0x56,
    Relevance = 0x57,
    MaxWait = 0x58,
    Options = 0x5A,
    Checks = 0x5B,
    User = 0x5C,

    Timer = 0x60,
    TimerPeriod = 0x64,
};

/// Rises when registers are added. None is ever moved or removed.
inline constexpr std::uint8_t kMapVersion = 2;

/// The value of TEST_END that passes a test.
inline constexpr std::uint8_t kTestPassed = 0x00;

namespace option {
inline constexpr std::uint8_t kKeepNewest = 0x01;
inline constexpr std::uint8_t kAcceptUnknownIssuer = 0x02;
inline constexpr std::uint8_t kAssumeAll = 0x04;
}  // namespace option

enum class RegisterAccess { Read, Write, ReadWrite };

struct NamedValue {
    std::string_view name;
    std::uint8_t value;
    std::string_view meaning;
};

struct Register {
    std::string_view name;
    Reg first_port;
    RegisterAccess access;
    std::string_view meaning;
    std::vector<NamedValue> values;
    /// A wider one takes the ports NAME_0 (least significant), NAME_1 and so on.
    unsigned bytes = 1;
    /// The values are bits that combine.
    bool has_flags = false;
};

struct RegisterGroup {
    std::string_view title;
    std::vector<Register> registers;
};

/// The one description of the register map. The decoder, the include files and the manual come from it.
const std::vector<RegisterGroup>& register_groups();

/// One port of the map.
struct RegisterSpec {
    std::string name;
    std::uint8_t port;
    RegisterAccess access;
    std::string_view meaning;
    std::vector<NamedValue> values;
    bool has_flags;
};

std::vector<RegisterSpec> ports_of(const Register& reg);
/// Every port.
const std::vector<RegisterSpec>& register_map();

}  // namespace obu
