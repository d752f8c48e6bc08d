#include "models/processors/controller/controller.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/tlm/report_types.h"

namespace obu {
namespace {

/// How long an instruction waits for other processes at its own time. Without a bound, two controllers
/// would wait for each other for ever.
constexpr unsigned kMaxSettlingDeltas = 16;
/// Hands control back to the kernel now and then, even if nothing else is scheduled.
constexpr std::uint64_t kMaxSlotsAhead = 1U << 20;
/// How far a core that follows the kernel looks for its next access. An interrupt wastes that work.
constexpr std::uint64_t kMaxSlotsBehind = 256;
/// Firmware that never rests has its work reported in spans of about this length.
constexpr SimTime kLongSpan = std::chrono::microseconds(20);

void prepare_byte(tlm::tlm_generic_payload& payload, std::uint8_t& byte) {
    payload.set_data_ptr(&byte);
    payload.set_data_length(1);
    payload.set_streaming_width(1);
}

}  // namespace

Controller::Controller(const sc_core::sc_module_name& name, const Params& params,
                       std::unique_ptr<Processor> core)
    : sc_module(name),
      params_(params),
      clock_(params.clock_mhz),
      owned_core_(std::move(core)),
      core_(*owned_core_),
      long_span_slots_(slot_from(kLongSpan)),
      port_access_(new PortAccess) {
    payload_.set_extension(port_access_);

    SC_METHOD(run);
    sensitive << interrupt.pos() << ports_changed_;
    SC_METHOD(watch_interrupt);
}

void Controller::end_of_elaboration() {
    direct_ = dynamic_cast<DirectPorts*>(ports.operator->());
    disturbances_ = interrupt.value_changed_event() | ports_changed_;
}

void Controller::start_of_simulation() {
    are_ports_observed_ = port_events.connected();
    plain_ = are_ports_observed_ ? nullptr : direct_;
}

std::optional<std::uint8_t> Controller::peek(std::uint64_t port) {
    std::uint8_t value = 0;
    tlm::tlm_generic_payload payload;
    prepare_byte(payload, value);
    payload.set_read();
    payload.set_address(port);
    return ports->transport_dbg(payload) == 1 ? std::optional(value) : std::nullopt;
}

void Controller::allow_lead_until(SimTime time) {
    lead_until_ = time;
    lead_limit_ = slot_from(time);
}

void Controller::ports_changed() {
    quiet_until_ = {};
    if (is_behind_) {
        ports_changed_.notify(sc_core::SC_ZERO_TIME);
    }
}

void Controller::reset() {
    now_ = now();
    catch_up();
    if (sleep_ == Sleep::Awake) {
        count_as_work();
        report_work(core_.slot());
    }
    core_.reset();
    core_.idle_until(std::max(core_.slot(), slot_from(now_)));
    work_start_ = core_.slot();
    loops_.forget();
    sleep_ = Sleep::Awake;
    sleeps({local_time(), false});
    has_access_failed_ = is_stop_due_ = port_access_->sleep = false;
    port_access_->fault.clear();
    ports_changed_.notify(sc_core::SC_ZERO_TIME);
}

void Controller::run() {
    const bool is_settled = !sc_core::sc_pending_activity_at_current_time();
    if (!is_settled && deltas_waited_++ < kMaxSettlingDeltas) {
        next_trigger(sc_core::SC_ZERO_TIME);
        return;
    }
    deltas_waited_ = 0;
    now_ = now();
    catch_up();
    const bool was_high = std::exchange(line_, interrupt.read());
    if (std::exchange(quiet_until_, {}) <= now_ || line_ != was_high) {
        is_pass_unbroken_ = false;
        will_idle_on_ = false;
    }
    if (sleep_ != Sleep::Awake) {
        core_.idle_until(std::max(core_.slot(), slot_from(now_)));
    }
    const bool leads = now_ < lead_until_;
    if (leads && is_settled) {
        limit_ = std::min(core_.slot() + kMaxSlotsAhead, lead_limit_);
        look_ahead();
    } else {
        limit_ = slot_from(now_ + SimTime(1));
    }

    const bool is_observed = supervisor_ != nullptr || instructions.connected();
    while (!sleeps_on()) {
        if (core_.slot() >= limit_) {
            if (leads || is_observed || sleep_ != Sleep::Awake) {
                next_trigger(to_sc_time(local_time() - now_));
            } else {
                follow_kernel();
            }
            return;
        }
        if (sleep_ != Sleep::Awake) {
            wake();
        } else if (!is_observed) {
            step(limit_);
        } else if (tell_observers()) {
            step(core_.slot() + 1);
        }
    }
}

/// Runs the instructions that started before the kernel's time, with the inputs as they were then.
void Controller::catch_up() {
    if (is_behind_) {
        for (limit_ = slot_from(now_); core_.slot() < limit_;) {
            step(limit_);
        }
        is_behind_ = false;
    }
}

/// Waits until the core has something to do that shows outside, or until its inputs may have changed.
void Controller::follow_kernel() {
    quiet_until_ = next_activity();
    is_behind_ = true;
    if (!will_idle_on_ || !params_.skip_idle_loops) {
        const auto slot = core_.next_outward_slot(core_.slot() + kMaxSlotsBehind, line_);
        next_trigger(to_sc_time(time_of(slot) - now_), disturbances_);
    } else if (quiet_until_ == SimTime::max()) {
        next_trigger(disturbances_);
    } else {
        next_trigger(to_sc_time(std::max(quiet_until_, local_time()) - now_), disturbances_);
    }
}

void Controller::watch_interrupt() {
    if (!interrupt_events.connected()) {
        return;
    }
    next_trigger(interrupt.value_changed_event());
    if (interrupt.event() || interrupt.read()) {
        // An access that ran ahead moves the line at the kernel's time, but means its own.
        interrupt_events({interrupt.read() ? InterruptEvent::Kind::Rise : InterruptEvent::Kind::Fall,
                          std::max(now(), last_effect_)});
    }
}

void Controller::look_ahead() {
    const SimTime horizon = next_activity();
    if (horizon != horizon_) {
        horizon_ = horizon;
        horizon_slot_ = horizon == SimTime::max() ? UINT64_MAX : slot_from(horizon);
    }
    limit_ = std::min(limit_, horizon_slot_);
}

bool Controller::sleeps_on() const {
    return sleep_ != Sleep::Awake && (!line_ || sleep_ == Sleep::Halted ||
                                      (sleep_ == Sleep::InJump && !core_.interrupts().are_enabled));
}

void Controller::wake() {
    sleeps({local_time(), false});
    work_start_ = core_.slot();
    core_.wake_up();
    if (sleep_ == Sleep::UntilRequest && core_.interrupts().are_enabled) {
        core_.sample_interrupt();
    } else if (sleep_ == Sleep::UntilRequest && interrupt_events.connected()) {
        interrupt_events({InterruptEvent::Kind::Wake, local_time()});
    }
    sleep_ = Sleep::Awake;
}

void Controller::fall_asleep(Sleep how) {
    if (core_.interrupts().is_entry_due) {
        return;
    }
    loops_.forget();
    count_as_work();
    report_work(core_.slot());
    sleep_ = how;
    sleeps({local_time(), true});
}

/// False if the instruction has to wait for the kernel.
bool Controller::tell_observers() {
    if (core_.enters_handler(line_)) {
        return true;
    }
    const InstructionStart next{local_time(), core_.next_address()};
    if (is_stop_due_ || (supervisor_ != nullptr && supervisor_->wants_stop(next))) {
        is_stop_due_ = next.time > now_;
        if (is_stop_due_) {
            limit_ = core_.slot();
            return false;
        }
        supervisor_->stop();
    }
    instructions(next);
    return true;
}

void Controller::step(std::uint64_t limit) {
    switch (core_.run(limit, line_, *this)) {
        case Processor::Stop::InterruptEntry:
            ++entries_;
            is_in_idle_loop_ = will_idle_on_ = false;
            if (interrupt_events.connected()) {
                interrupt_events({InterruptEvent::Kind::Entry, time_of(core_.slot() - 1)});
            }
            break;
        case Processor::Stop::JumpToItself:
            fall_asleep(Sleep::InJump);
            break;
        case Processor::Stop::Wait:
            fall_asleep(Sleep::UntilRequest);
            break;
        case Processor::Stop::Loop:
            end_pass();
            break;
        case Processor::Stop::Fault:
            fail(core_.fault());
            break;
        case Processor::Stop::None:
            if (has_access_failed_) {
                fail(port_access_->fault);
            } else if (std::exchange(port_access_->sleep, false)) {
                fall_asleep(Sleep::UntilRequest);
            }
            break;
    }
}

bool Controller::transport(PortEvent::Kind kind, std::uint8_t port, std::uint8_t& value, SimTime time) {
    const bool is_read = kind == PortEvent::Kind::Input;
    prepare_byte(payload_, value);
    payload_.set_command(is_read ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND);
    payload_.set_address(port + (kind == PortEvent::Kind::ConstantOutput ? kConstantPortBase : 0));
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    payload_.set_dmi_allowed(false);
    sc_core::sc_time delay = to_sc_time(time - now_);
    ports->b_transport(payload_, delay);
    if (!payload_.is_response_ok() && port_access_->fault.empty()) {
        port_access_->fault = fmt::format("{} for the {} port {:02X}", payload_.get_response_string(),
                                          is_read ? "read of" : "write to", port);
    }
    return payload_.is_response_ok();
}

/// Whether the core may run on.
bool Controller::access(PortEvent::Kind kind, std::uint8_t port, std::uint8_t& value) {
    const SimTime time = time_of(core_.slot() - 1);
    PortAccess& effects = *port_access_;
    effects.is_steady = effects.is_silent = false;
    effects.origin = core_.last_address();
    const bool is_done = direct_ == nullptr               ? transport(kind, port, value, time)
                         : kind == PortEvent::Kind::Input ? direct_->read_port(port, value, time, effects)
                                                          : direct_->write_port(port, value, time, effects);
    if (!is_done) {
        has_access_failed_ = true;
        return false;
    }
    if (are_ports_observed_) {
        port_events({kind, time, port, value});
    }
    return (effects.is_steady || take_effect(time)) && !effects.sleep;
}

bool Controller::input(std::uint8_t port, std::uint8_t& value) {
    if (is_behind_) {
        value = last_read_[port];
        return true;
    }
    if (const std::uint8_t* plain = plain_ != nullptr ? plain_->plain_to_read(port) : nullptr) {
        value = last_read_[port] = *plain;
        return true;
    }
    const bool may_run_on = access(PortEvent::Kind::Input, port, last_read_[port]);
    value = last_read_[port];
    return may_run_on;
}

bool Controller::output(std::uint8_t port, std::uint8_t value, bool is_constant) {
    if (is_behind_) {
        return true;
    }
    std::uint8_t* plain = plain_ != nullptr ? plain_->plain_to_write(port) : nullptr;
    if (plain == nullptr) {
        return access(is_constant ? PortEvent::Kind::ConstantOutput : PortEvent::Kind::Output, port, value);
    }
    if (std::exchange(*plain, value) != value) {
        note_change(time_of(core_.slot() - 1));
    }
    return true;
}

void Controller::note_change(SimTime time) {
    last_effect_ = time;
    loops_.forget();
    count_as_work();
}

/// After an access that changed something. False if it may have moved the limit or the interrupt input.
bool Controller::take_effect(SimTime time) {
    note_change(time);
    const bool has_fallen = line_ && !interrupt.read();
    if (has_fallen) {
        line_ = false;
        interrupt_events({InterruptEvent::Kind::Fall, time});
    }
    if (!port_access_->is_silent) {
        look_ahead();
    }
    return port_access_->is_silent && !has_fallen;
}

void Controller::end_pass() {
    const auto finding = loops_.look(core_);
    if (finding == LoopFinder::Finding::Nothing) {
        return;
    }
    if (finding == LoopFinder::Finding::Marked) {
        count_as_work();
    } else if (const std::uint64_t entries = entries_ - entries_before_pass_; entries > 0) {
        const std::uint64_t skipped = skip_passes();
        entries_ += skipped * entries;
        passes({Pass::Kind::Storm, 1 + skipped});
        while (core_.slot() - work_start_ >= long_span_slots_) {
            report_work(work_start_ + long_span_slots_);
        }
    } else {
        report_work(pass_start_);
        passes({Pass::Kind::Idle, 1 + skip_passes()});
        work_start_ = core_.slot();
        is_in_idle_loop_ = true;
        will_idle_on_ = is_pass_unbroken_;
    }
    pass_start_ = core_.slot();
    entries_before_pass_ = entries_;
    is_pass_unbroken_ = true;
    skip_limit_ = UINT64_MAX;
}

/// The pass that has just ended would repeat until the kernel's next event. Returns how often.
std::uint64_t Controller::skip_passes() {
    const std::uint64_t end = std::min(limit_, skip_limit_);
    if (!is_pass_unbroken_ || !params_.skip_idle_loops || end <= core_.slot()) {
        return 0;
    }
    const std::uint64_t period = core_.slot() - pass_start_;
    const std::uint64_t skipped = (end - core_.slot()) / period;
    core_.idle_until(core_.slot() + skipped * period);
    return skipped;
}

/// Nothing so far can turn out to be part of an idle pass any more.
inline void Controller::count_as_work() {
    is_in_idle_loop_ = will_idle_on_ = false;
    passes({Pass::Kind::Work});
    if (core_.slot() - work_start_ >= long_span_slots_) {
        report_work(core_.slot());
    }
}

void Controller::report_work(std::uint64_t end) {
    if (end > work_start_) {
        activity({Block::Controller, 0, time_of(work_start_), time_of(end), kNoMessage, "firmware"});
        work_start_ = end;
    }
}

void Controller::fail(const std::string& what) {
    const auto message =
        fmt::format("{}: {} at {:.3f} ms", location(), what, to_milliseconds(time_of(core_.slot() - 1)));
    if (supervisor_ != nullptr) {
        supervisor_->fault(message);
    }
    SC_REPORT_ERROR(report_type::kFirmware, message.c_str());
    count_as_work();
    report_work(core_.slot());
    sleep_ = Sleep::Halted;
}

}  // namespace obu
