#pragma once

#include <cstdint>
#include <optional>

#include "models/fabric/host/host_map.h"
#include "obusim/bytes.h"

namespace obu::host {

/// All that the host can address: the registers, the two rings and the data memory. It holds nothing but what
/// the host wrote and what commands gave back. No SystemC.
class Window {
public:
    enum class Access {
        Done,
        /// The host asks for a reset.
        Reset,
        /// Done, and ignored: see event::kBadIndex.
        BadIndex,
        Unmapped,
        ReadOnly,
        /// A register takes only one whole, aligned word.
        NotAWord,
    };

    /// Throws InputError.
    Window(std::uint32_t ring_entries, std::uint32_t data_bytes);

    // The host's side. `enables` are TLM's byte enables, or empty. A read changes nothing.
    Access read(std::uint64_t offset, std::uint8_t* data, std::size_t size, ByteSpan enables = {}) const;
    Access write(std::uint64_t offset, ByteSpan data, ByteSpan enables = {});
    bool interrupt() const { return !is_held_ && (events() & state_.interrupt_enable) != 0; }

    void reset();
    /// While it is held in reset, writes are ignored.
    void hold(bool is_held) { is_held_ = is_held; }

    /// One waits, and the completion ring will have room for its answer.
    bool has_command() const;
    Command take_command();
    /// Nothing if the descriptor is well formed.
    std::optional<Status> fault_in(const Command& command) const;
    /// Of a well-formed command.
    ByteSpan input_of(const Command& command) const {
        return ByteSpan(data_).subspan(command.input, command.input_bytes);
    }
    /// Exactly once for each command that was taken.
    void complete(const Command& command, Completion completion, ByteSpan output = {});

private:
    struct State {
        std::uint32_t latched_events = 0;
        std::uint32_t interrupt_enable = event::kReset;
        // They count on for ever, and wrap.
        std::uint32_t command_tail = 0;
        std::uint32_t command_head = 0;
        std::uint32_t completion_tail = 0;
        std::uint32_t completion_head = 0;
    };

    std::uint32_t events() const;
    std::optional<std::uint32_t> read_register(Reg reg) const;
    Access write_register(Reg reg, std::uint32_t value);
    Access advance(std::uint32_t& counter, std::uint32_t value, std::uint32_t limit);
    /// Null unless one memory holds all these bytes.
    const std::uint8_t* cells_at(std::uint64_t offset, std::size_t size) const;
    std::size_t place_of(std::uint32_t count) const { return count % entries_ * kDescriptorBytes; }

    std::uint32_t entries_;
    Bytes commands_;
    Bytes completions_;
    Bytes data_;
    State state_;
    bool is_held_ = false;
};

/// Of up to eight bytes.
std::uint64_t little_endian(ByteSpan bytes);

}  // namespace obu::host
