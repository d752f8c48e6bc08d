#include "models/processors/rv32/bare_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "obusim/errors.h"

namespace obu::rv32 {
namespace {

/// A program gets all of each such block in which it has anything, which leaves room for stack and heap.
constexpr std::uint64_t kBlockBytes = 16 << 20;
constexpr std::size_t kMaxBlocks = 16;

Memory memory_for(const Image& image, std::uint32_t tohost) {
    std::set<std::uint64_t> blocks;
    const auto cover = [&blocks](std::uint64_t address, std::uint64_t bytes) {
        for (auto block = address / kBlockBytes; bytes > 0 && block * kBlockBytes < address + bytes;
             ++block) {
            blocks.insert(block);
        }
    };
    for (const Segment& segment : image.segments) {
        cover(segment.load_address, segment.content.size());
        cover(segment.address, segment.bytes);
    }
    const Core::Params params = image.core_params();
    cover(params.stack_limit, params.stack_top - params.stack_limit);
    cover(tohost, 1);
    if (blocks.size() > kMaxBlocks) {
        throw InputError(fmt::format("{}: the program spreads over more than {} MiB; check the linker script",
                                     image.name, kMaxBlocks * kBlockBytes >> 20));
    }
    Memory memory;
    for (auto block = blocks.begin(); block != blocks.end();) {
        const std::uint64_t first = *block;
        std::uint64_t count = 0;
        for (; block != blocks.end() && *block == first + count; ++block) {
            ++count;
        }
        memory.add(first * kBlockBytes, count * kBlockBytes, Rights::CodeAndData);
    }
    memory.load(image);
    return memory;
}

class ConsoleBus final : public Bus {
public:
    explicit ConsoleBus(const BareSetup& setup) : setup_(setup) {}

    Access load(std::uint32_t, unsigned, std::uint32_t&) override { return Access::Refused; }
    Access store(std::uint32_t address, unsigned, std::uint32_t value) override {
        if (address != setup_.console_address || !setup_.print) {
            return Access::Refused;
        }
        setup_.print(static_cast<char>(value));
        return Access::Done;
    }

private:
    const BareSetup& setup_;
};

std::string exception_text(const Core& core, const Image& image) {
    const std::uint32_t pc = core.exception()->pc;
    return fmt::format("{}: {}{}", image.location(pc), core.fault(), image.whereabouts(pc));
}

}  // namespace

BareEnd run_bare(const Image& image, const BareSetup& setup) {
    const auto tohost = image.symbol("tohost");
    if (!tohost) {
        throw InputError(fmt::format(
            "{}: it has no symbol tohost, so it could never end; define one, and store 1 there to pass",
            image.name));
    }
    Memory memory = memory_for(image, *tohost);
    Core::Params params = image.core_params();
    params.handles_exceptions = true;
    params.watched_address = tohost;
    Core core(memory, params);
    ConsoleBus bus(setup);

    std::uint32_t result = 0;
    while (result == 0 && core.instructions() < setup.max_instructions) {
        // No instruction takes less than a cycle.
        const auto cycles = std::min<std::uint64_t>(setup.max_instructions - core.instructions(), UINT32_MAX);
        const Stop stop = core.run(core.cycle() + cycles, bus);
        if (stop == Stop::Yield) {
            result = memory.read(*tohost, 4).value_or(0);
        } else if (stop == Stop::Fault) {
            throw SimulationError(exception_text(core, image));
        } else if (stop != Stop::Limit) {
            throw SimulationError(fmt::format(
                "{}: the program waits for ever, and has not written tohost{}",
                image.location(core.last_pc()),
                core.exception() ? "; its last exception was at " + exception_text(core, image) : ""));
        }
    }
    return {result, core.instructions(), core.cycle(), core.last_pc()};
}

}  // namespace obu::rv32
