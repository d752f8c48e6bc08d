#include "models/fabric/host/host_window.h"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "obusim/errors.h"

namespace obu::host {
namespace {

constexpr std::uint32_t kLeastDataBytes = 1024;
constexpr std::uint32_t kMostDataBytes = 64 << 20;
/// Of SET_CLOCK and SET_POSITION.
constexpr std::uint32_t kSettingBytes = 8;

void store_word(std::uint32_t value, std::uint8_t* cells) {
    for (unsigned byte = 0; byte < kWordBytes; ++byte) {
        cells[byte] = static_cast<std::uint8_t>(value >> (8 * byte));
    }
}

void copy_enabled(const std::uint8_t* from, std::uint8_t* to, std::size_t size, ByteSpan enables) {
    for (std::size_t index = 0; index < size; ++index) {
        if (enables.empty() || enables[index % enables.size()] != 0) {
            to[index] = from[index];
        }
    }
}

bool is_whole_word(std::uint64_t offset, std::size_t size, ByteSpan enables) {
    return offset % kWordBytes == 0 && size == kWordBytes &&
           std::count(enables.begin(), enables.end(), 0) == 0;
}

std::uint32_t options_of(Opcode opcode) {
    if (opcode == Opcode::Verify) {
        return option::kEtsi | option::kNoEnvelope;
    }
    return opcode == Opcode::Sign ? option::kDigest : 0;
}

bool takes_length(Opcode opcode, std::uint32_t bytes) {
    switch (opcode) {
        case Opcode::ChangePseudonym:
            return bytes == 0;
        case Opcode::LoadAnchors:
        case Opcode::LoadLists:
            return bytes > 0;
        case Opcode::SetClock:
            return bytes == kSettingBytes;
        case Opcode::SetPosition:
            return bytes == 0 || bytes == kSettingBytes;
        default:
            return true;
    }
}

}  // namespace

std::uint64_t little_endian(ByteSpan bytes) {
    std::uint64_t value = 0;
    for (std::size_t index = bytes.size(); index-- > 0;) {
        value = value << 8 | bytes[index];
    }
    return value;
}

Window::Window(std::uint32_t ring_entries, std::uint32_t data_bytes) : entries_(ring_entries) {
    if (entries_ == 0 || entries_ > kMostRingEntries || (entries_ & (entries_ - 1)) != 0) {
        throw InputError(
            fmt::format("HostInterface::Params: ring_entries must be a power of two up to {}, not {}",
                        kMostRingEntries, entries_));
    }
    if (data_bytes < kLeastDataBytes || data_bytes > kMostDataBytes || data_bytes % kWordBytes != 0) {
        throw InputError(
            fmt::format("HostInterface::Params: data_bytes must be a multiple of 4 from {} to {}, not {}",
                        kLeastDataBytes, kMostDataBytes, data_bytes));
    }
    commands_.resize(entries_ * kDescriptorBytes);
    completions_.resize(entries_ * kDescriptorBytes);
    data_.resize(data_bytes);
}

const std::uint8_t* Window::cells_at(std::uint64_t offset, std::size_t size) const {
    for (const auto& [base, memory] : {std::pair(kCommandRing, &commands_),
                                       std::pair(kCompletionRing, &completions_), std::pair(kData, &data_)}) {
        if (offset >= base && offset - base < memory->size() && size <= memory->size() - (offset - base)) {
            return memory->data() + (offset - base);
        }
    }
    return nullptr;
}

Window::Access Window::read(std::uint64_t offset, std::uint8_t* data, std::size_t size,
                            ByteSpan enables) const {
    if (const std::uint8_t* cells = cells_at(offset, size)) {
        copy_enabled(cells, data, size, enables);
        return Access::Done;
    }
    const auto value =
        offset < kCommandRing ? read_register(static_cast<Reg>(offset - offset % kWordBytes)) : std::nullopt;
    if (!value) {
        return Access::Unmapped;
    }
    if (!is_whole_word(offset, size, enables)) {
        return Access::NotAWord;
    }
    store_word(*value, data);
    return Access::Done;
}

Window::Access Window::write(std::uint64_t offset, ByteSpan data, ByteSpan enables) {
    if (const std::uint8_t* cells = cells_at(offset, data.size())) {
        if (offset >= kCompletionRing && offset < kData) {
            return Access::ReadOnly;
        }
        copy_enabled(data.data(), const_cast<std::uint8_t*>(cells), is_held_ ? 0 : data.size(), enables);
        return Access::Done;
    }
    const auto reg = static_cast<Reg>(offset - offset % kWordBytes);
    if (offset >= kCommandRing || !read_register(reg)) {
        return Access::Unmapped;
    }
    if (!is_whole_word(offset, data.size(), enables)) {
        return Access::NotAWord;
    }
    return is_held_ ? Access::Done : write_register(reg, static_cast<std::uint32_t>(little_endian(data)));
}

std::uint32_t Window::events() const {
    return state_.latched_events |
           (state_.completion_head != state_.completion_tail ? event::kCompletion : 0);
}

std::optional<std::uint32_t> Window::read_register(Reg reg) const {
    switch (reg) {
        case Reg::Identity:
            return kIdentity;
        case Reg::Version:
            return kVersion;
        case Reg::RingEntries:
            return entries_;
        case Reg::DataBytes:
            return static_cast<std::uint32_t>(data_.size());
        case Reg::Reset:
            return 0;
        case Reg::Events:
            return events();
        case Reg::InterruptEnable:
            return state_.interrupt_enable;
        case Reg::CommandTail:
            return state_.command_tail;
        case Reg::CommandHead:
            return state_.command_head;
        case Reg::CompletionTail:
            return state_.completion_tail;
        case Reg::CompletionHead:
            return state_.completion_head;
    }
    return std::nullopt;
}

Window::Access Window::write_register(Reg reg, std::uint32_t value) {
    switch (reg) {
        case Reg::Reset:
            return (value & 1) != 0 ? Access::Reset : Access::Done;
        case Reg::Events:
            state_.latched_events &= ~value;
            return Access::Done;
        case Reg::InterruptEnable:
            state_.interrupt_enable = value & (event::kCompletion | event::kReset | event::kBadIndex);
            return Access::Done;
        case Reg::CommandTail:
            return advance(state_.command_tail, value, state_.command_head + entries_);
        case Reg::CompletionHead:
            return advance(state_.completion_head, value, state_.completion_tail);
        default:
            return Access::ReadOnly;
    }
}

Window::Access Window::advance(std::uint32_t& counter, std::uint32_t value, std::uint32_t limit) {
    // The host may not have noticed yet, and still counts from before the reset.
    if ((state_.latched_events & event::kReset) != 0) {
        return Access::Done;
    }
    if (value - counter > limit - counter) {
        state_.latched_events |= event::kBadIndex;
        return Access::BadIndex;
    }
    counter = value;
    return Access::Done;
}

void Window::reset() {
    for (Bytes* memory : {&commands_, &completions_, &data_}) {
        std::fill(memory->begin(), memory->end(), 0);
    }
    state_ = {event::kReset};
}

bool Window::has_command() const {
    return state_.command_head != state_.command_tail &&
           state_.command_head - state_.completion_head < entries_;
}

Command Window::take_command() {
    ByteSpan rest = ByteSpan(commands_).subspan(place_of(state_.command_head++));
    Command command;
    Command::fields(command, [&rest](std::string_view /*name*/, auto& value, std::string_view /*meaning*/) {
        value =
            static_cast<std::remove_reference_t<decltype(value)>>(little_endian(rest.subspan(0, kWordBytes)));
        rest = rest.subspan(kWordBytes);
    });
    return command;
}

std::optional<Status> Window::fault_in(const Command& command) const {
    if (command.opcode < Opcode::Verify || command.opcode > Opcode::SetPosition) {
        return Status::BadOpcode;
    }
    if ((command.options & ~options_of(command.opcode)) != 0 ||
        (command.psid != 0 && command.opcode != Opcode::Sign)) {
        return Status::BadOption;
    }
    if (std::uint64_t{command.input} + command.input_bytes > data_.size() ||
        std::uint64_t{command.output} + command.output_bytes > data_.size()) {
        return Status::BadRange;
    }
    return takes_length(command.opcode, command.input_bytes) ? std::nullopt
                                                             : std::optional(Status::BadLength);
}

void Window::complete(const Command& command, Completion completion, ByteSpan output) {
    completion.tag = command.tag;
    completion.output_bytes = static_cast<std::uint32_t>(output.size());
    if (output.size() > command.output_bytes) {
        completion.status = Status::OutputTooSmall;
    } else if (!output.empty()) {
        std::copy(output.begin(), output.end(), &data_[command.output]);
    }
    std::uint8_t* cells = &completions_[place_of(state_.completion_tail++)];
    Completion::fields(completion,
                       [&cells](std::string_view /*name*/, auto value, std::string_view /*meaning*/) {
                           store_word(static_cast<std::uint32_t>(value), cells);
                           cells += kWordBytes;
                       });
}

}  // namespace obu::host
