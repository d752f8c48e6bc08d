#include "platform/host/dispatcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "models/tlm/report_types.h"
#include "obusim/errors.h"
#include "obusim/message_writer.h"
#include "obusim/noc_map.h"
#include "platform/obu/inventory.h"

namespace obu {
namespace {

using host::Opcode;
using host::Status;

/// So that no sum of a reading and a period overflows.
constexpr Time64 kLatestClock = Time64{1} << 62;
/// How often a load looks whether the module has come to rest.
constexpr Cycles kRestPollCycles = 64;

/// With which the signed message, its certificate and a position included, fits a slot.
std::size_t most_payload_bytes(const ObuParams& params) {
    const std::size_t room = records_of(params).widths().message;
    if (params.keys.pseudonyms.empty()) {
        return room;
    }
    const Credential& pseudonym = params.keys.pseudonyms.front();
    const std::size_t whole = signed_message_bytes(room, {UINT32_MAX, 0, GeoPosition{}},
                                                   pseudonym.certificate.size(), *pseudonym.scheme);
    return room - std::min(room, whole - room);
}

Time64 microseconds_now() {
    return now() / std::chrono::microseconds(1);
}

void set_id(host::Completion& completion, HashedId8 id) {
    completion.id_low = static_cast<std::uint32_t>(id);
    completion.id_high = static_cast<std::uint32_t>(id >> 32);
}

const host::Constant& description_of(Status status) {
    static const std::vector<host::ConstantGroup> groups = host::constant_groups();
    const auto group = std::find_if(groups.begin(), groups.end(),
                                    [](const host::ConstantGroup& one) { return one.prefix == "STATUS_"; });
    return group->constants.at(static_cast<std::size_t>(status) - static_cast<std::size_t>(Status::Done));
}

}  // namespace

Dispatcher::Dispatcher(const sc_core::sc_module_name& name, const ObuParams& params, host::Window& window,
                       SecurityModule& module, ObuProbes& probes)
    : sc_module(name),
      secured_target_(secured_in_, [this](auto& packet, SimTime time) { return take_answer(packet, time); }),
      plain_target_(plain_in_, [this](auto& packet, SimTime time) { return take_answer(packet, time); }),
      window_(window),
      module_(module),
      loader_(params, module),
      clock_(params.module_clock_mhz),
      most_payload_bytes_(most_payload_bytes(params)),
      epoch_(params.epoch) {
    secured_out_.bind(module.wide_in);
    plain_out_.bind(module.small_in);
    module.wide_out.bind(secured_in_);
    module.small_out.bind(plain_in_);

    // These stand for three wires from the module.
    probes.activity.connect([this](const Activity& span) {
        parser_free_at_ = span.block == Block::Parser ? span.end : parser_free_at_;
    });
    probes.verdict.connect([this](const Verdict& verdict) {
        if (const auto found = pending_.find(verdict.message); found != pending_.end()) {
            found->second.is_assumed = verdict.assumed;
        }
    });
    module.pseudonym_changes().connect([this](SimTime time) {
        has_changed_pseudonym_ = true;
        pseudonym_changed_.notify(to_sc_time(time - now()));
    });

    SC_THREAD(run);
    // Lists are checked, and messages parsed, on this thread's stack.
    set_stack_size(std::size_t{1} << 20);
}

void Dispatcher::ring(SimTime time) {
    rung_at_ = std::max(rung_at_, time);
    rung_.notify(sc_core::SC_ZERO_TIME);
}

void Dispatcher::reset() {
    pending_.clear();
    agenda_.reset();
    port_free_at_ = parser_free_at_ = {};
    was_reset_ = true;
    pseudonym_changed_.cancel();
    cut_off_.notify(sc_core::SC_ZERO_TIME);
}

void Dispatcher::run() {
    for (;;) {
        try {
            while (!window_.has_command()) {
                pause_for(rung_);
            }
            pause_until(rung_at_);
            pause_until(occupy(now(), host::kDescriptorBytes));
            carry_out(window_.take_command());
        } catch (const CutOff&) {
            was_reset_ = false;
        }
    }
}

void Dispatcher::carry_out(const host::Command& command) {
    if (const auto fault = window_.fault_in(command)) {
        return fail(command, *fault);
    }
    // One copy, which the host cannot change between a check and its use.
    Bytes input = window_.input_of(command).copy();
    pause_until(occupy(now(), input.size()));
    switch (command.opcode) {
        case Opcode::Verify:
            return verify(command, input);
        case Opcode::Sign:
            return sign(command, input);
        case Opcode::ChangePseudonym:
            return change_pseudonym(command);
        case Opcode::LoadAnchors:
        case Opcode::LoadLists:
            return load(command, input);
        case Opcode::SetClock:
            return set_clock(command, input);
        case Opcode::SetPosition:
            return set_position(command, input);
    }
}

void Dispatcher::verify(const host::Command& command, Bytes& message) {
    const auto secured =
        (command.options & host::option::kEtsi) != 0 ? wide_noc::kSecuredByEtsi : wide_noc::kSecured;
    // A message that waited at the module's door would get in after a reset, with no one to take its answer.
    await_parser();
    send(secured_out_, (command.options & host::option::kNoEnvelope) != 0 ? wide_noc::kNoEnvelope : secured,
         enter(command), message);
}

void Dispatcher::sign(const host::Command& command, ByteSpan payload) {
    if (payload.size() > most_payload_bytes_) {
        return fail(command, Status::BadLength,
                    fmt::format("a slot has room for a payload of {} bytes", most_payload_bytes_));
    }
    Bytes request = bytes_of<small_noc::PsidField>(command.psid).copy();
    append(request, payload);
    const bool has_digest = (command.options & host::option::kDigest) != 0;
    send(plain_out_, has_digest ? small_noc::kSignWithDigest : small_noc::kSignWithCertificate,
         enter(command), request);
}

/// The module takes two changes that wait together for one, so no command follows before this one is made.
void Dispatcher::change_pseudonym(const host::Command& command) {
    Bytes nothing;
    has_changed_pseudonym_ = false;
    send(plain_out_, small_noc::kChangePseudonym, kNoMessage, nothing);
    while (!has_changed_pseudonym_) {
        pause_for(pseudonym_changed_);
    }
    const auto id = module_.pseudonym();
    if (!id) {
        return fail(command, Status::Refused, "the key container holds no pseudonym");
    }
    host::Completion completion;
    set_id(completion, *id);
    finish(command, completion, now());
}

/// Earlier messages are judged by the old content, and later ones by the new.
void Dispatcher::load(const host::Command& command, ByteSpan input) {
    while (!pending_.empty()) {
        pause_for(completed);
    }
    while (!module_.is_idle()) {
        pause_until(now() + clock_.time(kRestPollCycles));
    }
    std::optional<std::string> refusal;
    std::vector<std::string> gaps;
    try {
        const auto content =
            command.opcode == Opcode::LoadAnchors ? loader_.anchors(input) : loader_.lists(input);
        pause_until(now() + content.checks);
        gaps = content.commit(epoch_ + microseconds_now());
    } catch (const InputError& error) {
        refusal = error.what();
    }
    if (refusal) {
        return fail(command, Status::Refused, *refusal);
    }
    host::Completion completion;
    for (const std::string& gap : gaps) {
        completion.flags = host::flag::kOutdated;
        warn(command, gap);
    }
    finish(command, completion, now());
}

void Dispatcher::set_clock(const host::Command& command, ByteSpan input) {
    const Time64 reading = host::little_endian(input);
    if (reading > kLatestClock) {
        return fail(command, Status::BadValue);
    }
    await_parser();
    module_.set_clock(reading);
    epoch_ = reading - microseconds_now();
    finish(command, {}, now());
}

void Dispatcher::set_position(const host::Command& command, ByteSpan input) {
    const std::uint64_t words = host::little_endian(input);
    const GeoPosition position{static_cast<std::int32_t>(words), static_cast<std::int32_t>(words >> 32)};
    if (!is_known(position)) {
        return fail(command, Status::BadValue);
    }
    await_parser();
    module_.set_position(input.empty() ? std::nullopt : std::optional(position));
    finish(command, {}, now());
}

MessageId Dispatcher::enter(const host::Command& command) {
    pending_[++last_id_].command = command;
    return last_id_;
}

void Dispatcher::send(Outlet& outlet, unsigned mailbox, MessageId id, Bytes& data) {
    // TLM has no empty transaction.
    data.resize(std::max<std::size_t>(data.size(), 1));
    PacketInfo info;
    info.message = id;
    auto& packet = pool_.acquire(tlm::TLM_WRITE_COMMAND, mailbox, data.data(), data.size(), info);
    sc_core::sc_time delay;
    outlet->b_transport(packet, delay);
    packet.release();
}

SimTime Dispatcher::take_answer(tlm::tlm_generic_payload& packet, SimTime time) {
    packet.set_response_status(tlm::TLM_OK_RESPONSE);
    const PacketInfo& info = packet_info(packet);
    const SimTime end = occupy(time, packet.get_data_length());
    const auto found = pending_.find(info.message);
    if (found == pending_.end()) {
        return end;
    }
    append(found->second.answer, {packet.get_data_ptr(), packet.get_data_length()});
    if (!info.is_last) {
        return end;
    }

    const Pending pending = std::move(pending_.extract(found).mapped());
    ByteSpan output = pending.answer;
    host::Completion completion;
    if ((packet.get_address() & kOffsetMask) == small_noc::kNotice) {
        completion.outcome = output[0];
        set_id(completion, number_from<HashedId8>(output.subspan(1)));
        output = {};
    } else if (pending.command.opcode == Opcode::Sign) {
        completion.outcome = static_cast<std::uint32_t>(Outcome::Signed);
    } else {
        completion.outcome = static_cast<std::uint32_t>(Outcome::Verified);
        completion.flags = ((packet.get_address() & small_noc::kRouting) != 0 ? host::flag::kRoute : 0) |
                           (pending.is_assumed ? host::flag::kAssumed : 0);
        completion.psid = number_from<small_noc::PsidField>(output);
        output = output.subspan(sizeof(small_noc::PsidField));
    }
    finish(pending.command, completion, end, output.copy());
    return end;
}

void Dispatcher::finish(const host::Command& command, const host::Completion& completion, SimTime time,
                        Bytes output) {
    agenda_.add(occupy(time, host::kDescriptorBytes),
                [this, command, completion, output = std::move(output)] {
                    window_.complete(command, completion, output);
                    completed.notify(sc_core::SC_ZERO_TIME);
                });
}

void Dispatcher::fail(const host::Command& command, Status status, std::string_view cause) {
    const host::Constant& description = description_of(status);
    finish(command, {0, status}, now());
    warn(command,
         fmt::format("STATUS_{}: {}", description.name, cause.empty() ? description.meaning : cause));
}

void Dispatcher::warn(const host::Command& command, std::string_view text) const {
    const auto report = fmt::format("{}: opcode {} with tag {}: {}", name(),
                                    static_cast<std::uint32_t>(command.opcode), command.tag, text);
    SC_REPORT_WARNING(report_type::kHost, report.c_str());
}

SimTime Dispatcher::occupy(SimTime time, std::size_t bytes) {
    const Cycles words = (bytes + host::kWordBytes - 1) / host::kWordBytes;
    return port_free_at_ = later_of(port_free_at_, time) + clock_.time(words);
}

void Dispatcher::pause_until(SimTime time) {
    while (!was_reset_ && now() < time) {
        wait(to_sc_time(time - now()), cut_off_);
    }
    if (was_reset_) {
        throw CutOff();
    }
}

void Dispatcher::pause_for(const sc_core::sc_event& event) {
    if (!was_reset_) {
        wait(event | cut_off_);
    }
    pause_until({});
}

/// Until the cycle after the last message has taken its slot, with the clock and the position of that time.
void Dispatcher::await_parser() {
    pause_until(parser_free_at_ + clock_.time(1));
}

}  // namespace obu
