#include <fmt/core.h>

#include <algorithm>

#include "obusim/bytes.h"
#include "obusim/errors.h"
#include "sw/debugger/numbers.h"
#include "sw/gdb/gdb_server.h"

namespace obu {
namespace {

const std::string kDone = "OK";
const std::string kRefused = "E01";
/// The protocol's answer to a packet that the server does not know.
const std::string kUnknown;

/// Removes `prefix` from the text, if it is there.
bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool is_there = text.substr(0, prefix.size()) == prefix;
    text.remove_prefix(is_there ? prefix.size() : 0);
    return is_there;
}

/// Removes a hex number, and the separator that follows it.
std::optional<std::uint32_t> take_number(std::string_view& text) {
    const std::size_t end = std::min(text.find_first_of(",:;="), text.size());
    const auto number = parse_whole(text.substr(0, end), 16);
    text.remove_prefix(std::min(end + 1, text.size()));
    return number && *number <= UINT32_MAX ? std::optional<std::uint32_t>(*number) : std::nullopt;
}

std::string description_part(std::string_view range) {
    const std::string xml = GdbTarget::description();
    const auto offset = take_number(range);
    const auto length = take_number(range);
    if (!offset || !length || *offset > xml.size()) {
        return kRefused;
    }
    return (*length < xml.size() - *offset ? "m" : "l") + xml.substr(*offset, *length);
}

}  // namespace

void GdbServer::print(std::string_view text) {
    constexpr std::size_t kPartBytes = 256;
    for (std::size_t start = 0; is_attached_ && !stop_reply_.empty() && start < text.size();
         start += kPartBytes) {
        const std::string_view part = text.substr(start, kPartBytes);
        channel_.send('O' + to_hex(Bytes(part.begin(), part.end())));
    }
}

std::optional<std::string> GdbServer::answer(std::string_view packet) {
    std::string_view rest = packet.substr(packet.empty() ? 0 : 1);
    switch (packet.empty() ? ' ' : packet.front()) {
        case '?':
            return stop_reply_;
        case 's':
        case 'S':
            step_start_ = {target_.core().instructions(), target_.core().pc()};
            return std::nullopt;
        case 'c':
        case 'C':
            return std::nullopt;
        case 'k':
            was_killed_ = true;
            detach();
            return std::nullopt;
        case 'D':
            detach();
            return kDone;
        case 'H':
        case 'T':
            return kDone;
        case 'g':
            return read_registers(0, GdbTarget::kPc + 1);
        case 'G':
            return write_registers(0, rest);
        case 'p':
        case 'P': {
            const auto number = take_number(rest);
            return !number                 ? kRefused
                   : packet.front() == 'p' ? read_registers(*number, 1)
                                           : write_registers(*number, rest);
        }
        case 'm':
            return read_memory(rest);
        case 'M':
            return write_memory(rest);
        case 'Z':
        case 'z':
            return set_point(rest, packet.front() == 'Z');
        default:
            return answer_query(packet);
    }
}

std::string GdbServer::answer_query(std::string_view packet) {
    if (take_prefix(packet, "qSupported")) {
        return fmt::format("PacketSize={:x};qXfer:features:read+;QStartNoAckMode+", kMaxGdbPacketBytes);
    }
    if (take_prefix(packet, "qXfer:features:read:target.xml:")) {
        return description_part(packet);
    }
    if (take_prefix(packet, "qAttached")) {
        // GDB's quit then detaches, and the run writes its results.
        return "1";
    }
    if (take_prefix(packet, "QStartNoAckMode")) {
        channel_.stop_acknowledging();
        return kDone;
    }
    if (take_prefix(packet, "vKill")) {
        was_killed_ = true;
        detach();
        return kDone;
    }
    if (!take_prefix(packet, "qRcmd,")) {
        return kUnknown;
    }
    const Bytes command = from_hex(packet).value_or(Bytes{});
    try {
        print(monitor_.run(std::string(command.begin(), command.end())));
    } catch (const InputError& error) {
        // GDB would follow an error code with "Protocol error".
        print(std::string(error.what()) + '\n');
    }
    return kDone;
}

std::string GdbServer::read_registers(unsigned first, unsigned count) const {
    Bytes bytes;
    for (unsigned index = 0; index < count; ++index) {
        const unsigned number = first + index;
        const auto value =
            number == GdbTarget::kPc && fault_address_ ? fault_address_ : target_.read_register(number);
        if (!value) {
            return kRefused;
        }
        for (unsigned shift = 0; shift < 32; shift += 8) {
            bytes.push_back(static_cast<std::uint8_t>(*value >> shift));
        }
    }
    return to_hex(bytes);
}

std::string GdbServer::write_registers(unsigned first, std::string_view values) {
    const auto bytes = from_hex(values);
    if (!bytes || bytes->empty() || bytes->size() % 4 != 0) {
        return kRefused;
    }
    for (unsigned index = 0; index < bytes->size() / 4; ++index) {
        const std::uint8_t* word = bytes->data() + std::size_t{4} * index;
        if (!target_.write_register(first + index,
                                    word[0] | word[1] << 8 | word[2] << 16 | std::uint32_t{word[3]} << 24)) {
            return kRefused;
        }
    }
    return kDone;
}

std::string GdbServer::read_memory(std::string_view range) const {
    const auto address = take_number(range);
    const auto length = take_number(range);
    Bytes bytes;
    while (address && length && bytes.size() < std::min<std::size_t>(*length, kMaxGdbPacketBytes / 2)) {
        const auto byte = target_.read_byte(*address + bytes.size());
        if (!byte) {
            break;
        }
        bytes.push_back(*byte);
    }
    return bytes.empty() ? kRefused : to_hex(bytes);
}

std::string GdbServer::write_memory(std::string_view range_and_bytes) {
    auto address = take_number(range_and_bytes);
    const auto length = take_number(range_and_bytes);
    const auto bytes = from_hex(range_and_bytes);
    const bool is_written = address && bytes && length == bytes->size() &&
                            std::all_of(bytes->begin(), bytes->end(), [&](std::uint8_t byte) {
                                return target_.write_byte((*address)++, byte);
                            });
    return is_written ? kDone : kRefused;
}

std::string GdbServer::set_point(std::string_view arguments, bool inserts) {
    const auto type = take_number(arguments);
    const auto address = take_number(arguments);
    const auto length = take_number(arguments);
    if (!type || !address || !length) {
        return kRefused;
    }
    const auto update = [inserts](auto& points, const auto& point) {
        if (inserts) {
            points.insert(point);
        } else {
            points.erase(point);
        }
        return kDone;
    };
    if (*type < static_cast<unsigned>(Watch::Write)) {
        return update(breakpoints_, *address);
    }
    return *type <= static_cast<unsigned>(Watch::Access)
               ? update(watchpoints_, std::tuple(static_cast<Watch>(*type), *address, *length))
               : kUnknown;
}

}  // namespace obu
