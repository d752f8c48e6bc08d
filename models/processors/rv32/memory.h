#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "models/processors/rv32/instruction.h"

namespace obu::rv32 {

struct Image;

/// Loads may read every memory.
enum class Rights { Code, Data, CodeAndData };

/// The core's own memories, which answer without wait states.
class Memory {
public:
    class Region {
    public:
        Region(std::uint32_t base, std::uint32_t bytes, Rights rights);

        std::uint32_t base() const { return base_; }
        std::uint32_t bytes() const { return bytes_; }
        bool is_writable() const { return rights_ != Rights::Code; }
        bool holds(std::uint32_t address, std::uint32_t count) const {
            return std::uint64_t{address - base_} + count <= bytes_;
        }

        std::uint32_t read(std::uint32_t address, unsigned count) const {
            const std::uint8_t* cell = &cells_[address - base_];
            const std::uint32_t half = count == 1 ? cell[0] : cell[0] | cell[1] << 8;
            return count == 4 ? half | cell[2] << 16 | std::uint32_t{cell[3]} << 24 : half;
        }
        /// Whatever its rights.
        void write(std::uint32_t address, unsigned count, std::uint32_t value);
        /// One for each half-word, for the core to fill; a write clears those that it touches. Null unless
        /// the region holds code.
        Instruction* instructions() const { return instructions_.get(); }

    private:
        struct Free {
            void operator()(void* block) const { std::free(block); }
        };
        /// From calloc, so that what a program never touches costs the host nothing.
        template <typename Element>
        using Zeroed = std::unique_ptr<Element[], Free>;  // NOLINT(modernize-avoid-c-arrays)

        friend class Memory;
        void clear();

        std::uint32_t base_;
        std::uint32_t bytes_;
        Rights rights_;
        Zeroed<std::uint8_t> cells_;
        Zeroed<Instruction> instructions_;
    };

    /// Of zeros. Regions must not overlap, and their edges are multiples of four.
    void add(std::uint32_t base, std::uint32_t bytes, Rights rights) {
        regions_.emplace_back(base, bytes, rights);
    }
    /// Zeros, and the image's segments at their load addresses. Throws InputError if one does not fit.
    void load(const Image& image);

    /// The one that holds all these bytes, or null.
    Region* find(std::uint32_t address, std::uint32_t count) {
        for (Region& region : regions_) {
            if (region.holds(address, count)) {
                return &region;
            }
        }
        return nullptr;
    }
    const Region* find(std::uint32_t address, std::uint32_t count) const {
        return const_cast<Memory*>(this)->find(address, count);
    }
    /// Of 1, 2 or 4 bytes. Nothing outside the regions.
    std::optional<std::uint32_t> read(std::uint32_t address, unsigned count) const;
    /// Whatever the region's rights. False outside the regions.
    bool write(std::uint32_t address, unsigned count, std::uint32_t value);
    /// Nothing unless all of it lies in code.
    std::optional<Instruction> instruction_at(std::uint32_t address) const;

private:
    std::vector<Region> regions_;
};

/// What stores have overwritten, as long as they are few.
class Journal {
public:
    static constexpr std::size_t kMaxEntries = 256;

    void start() {
        entries_.clear();
        is_whole_ = true;
    }
    /// Before the store.
    void note(const Memory::Region& region, std::uint32_t address, unsigned count) {
        is_whole_ = is_whole_ && entries_.size() < kMaxEntries;
        if (is_whole_) {
            entries_.push_back({address, count, region.read(address, count)});
        }
    }
    void undo(Memory& memory) const;
    /// Whether the memory is known to hold what it did at start(). It stays as it is.
    bool is_as_at_start(Memory& memory) const;

private:
    struct Entry {
        std::uint32_t address;
        unsigned count;
        std::uint32_t value;
    };

    std::vector<Entry> entries_;
    bool is_whole_ = false;
};

}  // namespace obu::rv32
