#include "models/fabric/register_set/register_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/slots/firmware_fault.h"

namespace obu {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr std::size_t kConsoleColumns = 200;

template <typename Code>
std::uint64_t value_of(Code code) {
    return static_cast<std::uint64_t>(code);
}

std::uint64_t bit_if(bool condition, std::uint8_t bit) {
    return condition ? bit : 0;
}

[[noreturn, gnu::cold, gnu::noinline]] void refuse_slot(std::uint8_t number) {
    throw FirmwareFault(fmt::format("while SLOT_SELECT is {:02X}, a slot that holds no message", number));
}

}  // namespace

RegisterSet::RegisterSet(const sc_core::sc_module_name& name, const Params& params, SlotBank& slots,
                         EventFifo& events, const Checker& checker, Dna& dna)
    : RegisterBank(name),
      slots_(slots),
      events_(events),
      checker_(checker),
      dna_(dna),
      engine_owners_(dna.engines().size(), kNoSlot),
      shared_engines_(engine_owners_.size() - (params.has_signing_engine ? 1 : 0)) {
    hook_events();
    hook_slot_window();
    hook_commands();
    hook_engine_window();
    hook_settings(params);
    hook_timer();
    hook_simulation_ports();
    SC_METHOD(tick);
    sensitive << tick_;
    dont_initialize();
    SC_METHOD(end_test);
    sensitive << test_end_;
    dont_initialize();
}

Slot& RegisterSet::slot() {
    auto* selected = slots_.open_slot(slot_select_);
    if (selected == nullptr) {
        refuse_slot(slot_select_);
    }
    if (present_access()) {
        touches_[slot_select_] = present_access();
    }
    return *selected;
}

const Slot& RegisterSet::slot_after(std::uint8_t work) {
    const auto& selected = slot();
    if (!selected.results.lookup || (selected.busy & work) != 0) {
        throw FirmwareFault(fmt::format("too early: the {} of slot {} has not ended",
                                        selected.results.lookup ? "hash" : "lookup", selected.number));
    }
    return selected;
}

unsigned RegisterSet::engine() const {
    if (engine_select_ >= engine_owners_.size()) {
        throw FirmwareFault(fmt::format("while ENGINE_SELECT is {:02X}, which is no engine", engine_select_));
    }
    return engine_select_;
}

template <typename Cell>
void RegisterSet::hook_cell(Reg reg, Cell cell) {
    on_read(reg, [cell](const Access&) { return cell(); });
    on_write(reg, [cell](const Access& access, std::uint8_t value) { write_cell(access, cell(), value); });
}

unsigned RegisterSet::transport_dbg(tlm::tlm_generic_payload& payload) {
    const std::uint64_t address = payload.get_address();
    const std::uint64_t shown = address >> kDebugSlotShift;
    if (shown == 0 || shown > kMaxSlots) {
        return RegisterBank::transport_dbg(payload);
    }
    const std::uint8_t selected = std::exchange(slot_select_, static_cast<std::uint8_t>(shown - 1));
    payload.set_address(address - (shown << kDebugSlotShift));
    const unsigned count = RegisterBank::transport_dbg(payload);
    payload.set_address(address);
    slot_select_ = selected;
    return count;
}

void RegisterSet::hook_events() {
    static_assert(sizeof event_.status == 1);
    on_read(Reg::EventUnit, [this](const Access& access) {
        const Unit unit = events_.next_unit();
        if (unit != Unit::None && !access.is_debug) {
            event_ = events_.pop();
            access.effects.is_steady = false;
        }
        return value_of(unit);
    });
    show(Reg::EventSlot, event_.slot);
    show(Reg::EventStatus, reinterpret_cast<const std::uint8_t&>(event_.status));
    on_read(Reg::EventCount, [this](const Access&) { return std::min<std::size_t>(events_.size(), 0xFF); });
    on_write(Reg::Wait, [](const Access& access, std::uint8_t) { access.effects.sleep = true; });
}

void RegisterSet::hook_slot_window() {
    keep(Reg::SlotSelect, slot_select_);
    for (const Reg note : {Reg::SlotState, Reg::SlotRank, Reg::SlotNext, Reg::SlotPrevious}) {
        const auto index = value_of(note) - value_of(Reg::SlotState);
        hook_cell(note, [this, index]() -> std::uint8_t& { return slot().notes[index]; });
    }
    on_read(Reg::SlotKind, [this](const Access&) { return value_of(slot().descriptor.kind); });
    on_read(Reg::SlotFlags, [this](const Access&) { return slot().descriptor.flags; });
    on_read(Reg::SlotDistance, [this](const Access&) { return slot().descriptor.distance; });
    on_read(Reg::SlotCurve, [this](const Access&) {
        const Scheme* scheme = slot().descriptor.scheme;
        return scheme == nullptr ? 0 : dna_.schemes().number_of(*scheme);
    });
    on_read(Reg::SlotBusy, [this](const Access&) { return slot().busy; });
    on_read(Reg::SlotPsid, [this](const Access&) { return slot().descriptor.signed_data().psid; });
    on_read(Reg::SlotSigner, [this](const Access&) { return slot().descriptor.signer; });
    on_read(Reg::SlotSilence, [this](const Access&) {
        return std::min<std::uint64_t>(checker_.silence(slot()).value_or(SimTime::max()) / milliseconds(100),
                                       0xFF);
    });
    on_read(Reg::SlotAge, [this](const Access&) {
        return static_cast<std::uint64_t>(std::clamp(1e3 * checker_.age_s(slot()), 0.0, 65535.0));
    });
    on_latching_read(Reg::SlotWait, [this](const Access& access) {
        return std::min<std::uint64_t>(std::chrono::ceil<milliseconds>(access.time - slot().arrival).count(),
                                       0xFFFF);
    });
    on_read(Reg::SlotLookup,
            [this](const Access&) { return value_of(*slot_after(busy::kLookup).results.lookup); });
    on_read(Reg::SlotFindings,
            [this](const Access&) { return checker_.findings(slot_after(busy::kLookup | busy::kHash)); });
}

void RegisterSet::hook_commands() {
    on_write(Reg::Command, [this](const Access& access, std::uint8_t value) {
        const auto command = static_cast<Command>(value);
        command == Command::NextPseudonym ? dna_.next_pseudonym(access.time)
                                          : dna_.command(command, slot(), access.time);
    });
    on_write(Reg::Verdict, [this](const Access& access, std::uint8_t value) {
        dna_.verdict(static_cast<VerdictCode>(value), slot(), access.time);
    });
}

void RegisterSet::hook_engine_window() {
    keep(Reg::EngineSelect, engine_select_);
    hook_cell(Reg::EngineOwner, [this]() -> std::uint8_t& { return engine_owners_[engine()]; });
    on_write(Reg::EngineCommand, [this](const Access& access, std::uint8_t value) {
        dna_.start_engine(engine(), static_cast<EngineCommand>(value), slot(), access.time);
    });
    on_read(Reg::EngineFree, [this](const Access&) {
        const auto* owners = engine_owners_.data();
        const auto first =
            static_cast<std::size_t>(std::find(owners, owners + shared_engines_, kNoSlot) - owners);
        return first < shared_engines_ ? first : kNoEngine;
    });
    on_read(Reg::EngineFit, [this](const Access&) {
        const Slot& selected = slot();
        for (unsigned number = 0; number < shared_engines_; ++number) {
            if (engine_owners_[number] == kNoSlot && dna_.engines().fits(number, selected)) {
                return static_cast<std::uint8_t>(number);
            }
        }
        return kNoEngine;
    });
    on_read(Reg::EngineBusy, [this](const Access&) { return bit_if(dna_.engines().is_busy(engine()), 1); });
    on_read(Reg::EngineResult, [this](const Access&) {
        if (dna_.engines().is_busy(engine())) {
            throw FirmwareFault(fmt::format("too early: engine {} is still busy", engine()));
        }
        return value_of(dna_.engines().last_status(engine()));
    });
}

void RegisterSet::hook_settings(const Params& params) {
    const auto& settings = params.settings;
    const auto steps = [](unsigned metres) {
        return (metres + kMetresPerDistanceStep - 1) / kMetresPerDistanceStep;
    };
    set_constant(Reg::RepeatPenalty, steps(settings.repeat_penalty_m));
    set_constant(Reg::MapVersion, kMapVersion);
    set_constant(Reg::SlotCount, slots_.size());
    set_constant(Reg::EngineCount, shared_engines_);
    set_constant(Reg::SigningEngine, params.has_signing_engine ? shared_engines_ : kNoEngine);
    set_constant(Reg::QueueDepth, settings.queue_depth);
    set_constant(Reg::QueuePolicy, value_of(settings.policy));
    set_constant(Reg::Lookahead, settings.lookahead);
    set_constant(Reg::Relevance, settings.relevance_m == 0 ? 0xFF : steps(settings.relevance_m));
    set_constant(Reg::MaxWait, settings.max_wait_ms == 0 ? 0xFFFF : settings.max_wait_ms);
    set_constant(Reg::Options, bit_if(settings.keep_newest, option::kKeepNewest) |
                                   bit_if(settings.accept_unknown_issuer, option::kAcceptUnknownIssuer) |
                                   bit_if(params.assume_all, option::kAssumeAll));
    set_constant(Reg::Checks, bit_if(settings.check_validity, finding::kExpired | finding::kOutOfRegion) |
                                  bit_if(settings.check_permissions, finding::kNotPermitted) |
                                  bit_if(settings.check_freshness, finding::kStale) |
                                  bit_if(settings.check_replay, finding::kReplayed) |
                                  finding::kBadCertificate | finding::kRevoked);
    on_read(Reg::User, [user = settings.user](const Access& access) {
        return value_of(user[access.byte]) << (8 * access.byte);
    });
}

void RegisterSet::hook_timer() {
    const auto period = [this] { return timer_period_[0] | value_of(timer_period_[1]) << 8; };
    on_latching_read(Reg::Timer, [](const Access& access) {
        return std::chrono::floor<microseconds>(access.time).count();
    });
    on_read(Reg::TimerPeriod, [period](const Access&) { return period(); });
    on_write(Reg::TimerPeriod, [this, period](const Access& access, std::uint8_t value) {
        timer_period_[access.byte] = value;
        if (access.byte == 1) {
            tick_interval_ = milliseconds(period());
            tick_.cancel();
            if (period() > 0) {
                tick_.notify(to_sc_time(access.time + tick_interval_ - now()));
            }
        }
    });
}

void RegisterSet::tick() {
    // A reset at the moment of a tick comes too late to cancel it.
    if (tick_interval_ == SimTime::zero()) {
        return;
    }
    events_.post_once(Unit::Timer, UnitStatus::Ok);
    tick_.notify(to_sc_time(tick_interval_));
}

void RegisterSet::hook_simulation_ports() {
    on_write(Reg::Console, [this](const Access& access, std::uint8_t value) {
        write_console(static_cast<char>(value), access.time);
    });
    on_write(Reg::ConsoleHex, [this](const Access& access, std::uint8_t value) {
        for (const char digit : fmt::format("{:02X}", value)) {
            write_console(digit, access.time);
        }
    });
    on_write(Reg::TestEnd, [this](const Access& access, std::uint8_t value) {
        flush_console();
        if (value != kTestPassed) {
            throw FirmwareFault("ends the firmware's test as failed");
        }
        test_end_.notify(to_sc_time(access.time - now()));
    });
}

void RegisterSet::write_console(char character, SimTime time) {
    console_time_ = time;
    if (character != '\n' && character != '\r') {
        // Control codes would reach the user's terminal.
        console_line_ += character >= ' ' && character <= '~' ? character : '?';
    }
    if (character == '\n' || console_line_.size() == kConsoleColumns) {
        console({time, console_line_});
        console_line_.clear();
    }
}

void RegisterSet::flush_console() {
    if (!console_line_.empty()) {
        write_console('\n', console_time_);
    }
}

void RegisterSet::end_test() {
    test_passed_ = true;
    sc_core::sc_pause();
}

void RegisterSet::reset() {
    RegisterBank::reset();
    flush_console();
    event_ = {};
    slot_select_ = kNoSlot;
    engine_select_ = 0;
    std::fill(engine_owners_.begin(), engine_owners_.end(), kNoSlot);
    timer_period_ = {};
    tick_interval_ = {};
    tick_.cancel();
}

}  // namespace obu
