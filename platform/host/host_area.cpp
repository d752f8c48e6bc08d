#include "models/fabric/host/host_map.h"
#include "obusim/host_interface.h"

namespace obu {

HostInterface::Area HostInterface::area(const Params& params) {
    using namespace ge;
    constexpr unsigned kWord = 8 * host::kWordBytes;
    constexpr unsigned kDescriptor = 8 * host::kDescriptorBytes;
    // A cell with a second port has eight transistors for six, and more wires.
    constexpr Estimate kSecondPort{8.0 / 6, 8.0 / 6, 2};
    constexpr Estimate kStateMachine = assumed(1500);

    // Four counters, the events with their enables, and the command and the completion in hand.
    const Estimate registers = (4 * kWord + 5 + 2 * kDescriptor) * kRegisterBit;
    // The counters' four differences, and a sum and a comparison for each of a command's two ranges.
    const Estimate checks = (4 + 2 * 2) * kWord * kAdderBit;
    // The host reads eleven registers and three memories.
    const Estimate port = kWord * ((11 + 3 - 1) * kMultiplexerBit + 2 * kRegisterBit);
    // One each for the port, for commands and for answers; four, as in the parser, to walk anchors and lists.
    const Estimate control = (3 + 4) * kStateMachine;

    const std::uint64_t ring_bits = std::uint64_t{params.ring_entries} * kDescriptor;
    const std::uint64_t data_bits = std::uint64_t{8} * params.data_bytes;
    // Of each command in the module: its tag, the place and room for its output, and a byte of state.
    const std::uint64_t open_bits = std::uint64_t{params.ring_entries} * (3 * kWord + 8);
    return {registers + checks + port + control,
            kSecondPort * (2 * memory(ring_bits) + memory(data_bits)) + memory(open_bits),
            2 * ring_bits + data_bits + open_bits};
}

}  // namespace obu
