#include "models/processors/rv32/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "models/processors/rv32/image.h"
#include "obusim/errors.h"

namespace obu::rv32 {
namespace {

template <typename Element>
Element* zeroed(std::size_t count) {
    void* block = std::calloc(count, sizeof(Element));
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    return static_cast<Element*>(block);
}

}  // namespace

Memory::Region::Region(std::uint32_t base, std::uint32_t bytes, Rights rights)
    : base_(base), bytes_(bytes), rights_(rights) {
    clear();
}

void Memory::Region::clear() {
    cells_.reset(zeroed<std::uint8_t>(bytes_));
    instructions_.reset(rights_ == Rights::Data ? nullptr : zeroed<Instruction>(bytes_ / 2));
}

void Memory::Region::write(std::uint32_t address, unsigned count, std::uint32_t value) {
    const std::uint32_t offset = address - base_;
    for (unsigned byte = 0; byte < count; ++byte) {
        cells_[offset + byte] = static_cast<std::uint8_t>(value >> (8 * byte));
    }
    if (instructions_) {
        // An instruction that starts one half-word earlier may reach into these bytes.
        for (std::uint32_t half = std::max(offset / 2, 1U) - 1; half <= (offset + count - 1) / 2; ++half) {
            instructions_[half].op = Op::Undecoded;
        }
    }
}

void Memory::load(const Image& image) {
    for (Region& region : regions_) {
        region.clear();
    }
    for (const Segment& segment : image.segments) {
        if (segment.content.empty()) {
            continue;
        }
        Region* region = find(segment.load_address, segment.content.size());
        if (region == nullptr) {
            throw InputError(
                fmt::format("{}: no memory holds its {} bytes at {:#010x}; check the linker script",
                            image.name, segment.content.size(), segment.load_address));
        }
        std::copy(segment.content.begin(), segment.content.end(),
                  &region->cells_[segment.load_address - region->base_]);
    }
}

std::optional<std::uint32_t> Memory::read(std::uint32_t address, unsigned count) const {
    const Region* region = find(address, count);
    return region != nullptr ? std::optional(region->read(address, count)) : std::nullopt;
}

bool Memory::write(std::uint32_t address, unsigned count, std::uint32_t value) {
    Region* region = find(address, count);
    if (region != nullptr) {
        region->write(address, count, value);
    }
    return region != nullptr;
}

std::optional<Instruction> Memory::instruction_at(std::uint32_t address) const {
    const Region* region = find(address, 2);
    if (region == nullptr || region->instructions() == nullptr) {
        return std::nullopt;
    }
    const unsigned count = is_compressed(region->read(address, 2)) ? 2 : 4;
    return region->holds(address, count) ? std::optional(decode(region->read(address, count))) : std::nullopt;
}

void Journal::undo(Memory& memory) const {
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
        memory.write(entry->address, entry->count, entry->value);
    }
}

bool Journal::is_as_at_start(Memory& memory) const {
    if (!is_whole_) {
        return false;
    }
    // Stores may overlap, so only taking all of them back shows what was there.
    Journal present = *this;
    for (Entry& entry : present.entries_) {
        entry.value = memory.read(entry.address, entry.count).value_or(0);
    }
    undo(memory);
    const bool is_same = std::all_of(
        present.entries_.begin(), present.entries_.end(),
        [&](const Entry& entry) { return memory.read(entry.address, entry.count) == entry.value; });
    present.undo(memory);
    return is_same;
}

}  // namespace obu::rv32
