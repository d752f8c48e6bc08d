#include "platform/serve/served_obu.h"

#include "models/tlm/clock.h"
#include "obusim/errors.h"

namespace obu {

ServedObu::ServedObu(const ObuParams& params, SimTime start, std::unique_ptr<Source> own_messages,
                     std::vector<Decision>& decisions)
    : start_(start),
      own_messages_(std::move(own_messages)),
      next_own_(own_messages_->next()),
      scoreboard_(params, [this, &decisions](const Message& message) {
          if (!message.is_own) {
              --undecided_;
              decisions.push_back({message.number, message.outcome(), start_ + *message.done,
                                   message.outcome() == Outcome::Verified && message.verdict.assumed});
          }
      }) {
    const Kernel::Use use(kernel_);
    obu_ = std::make_unique<Obu>("obu", params);
    obu_->probes().verdict.connect([this](const Verdict& verdict) { scoreboard_.record(verdict); });
    obu_->probes().delivery.connect([this](const Delivery& delivery) { scoreboard_.record(delivery); });
}

ServedObu::~ServedObu() {
    const Kernel::Use use(kernel_);
    obu_.reset();
}

void ServedObu::receive(const Stimulus& arrival) {
    const Kernel::Use use(kernel_);
    const SimTime local = arrival.time - start_;
    send_own_before(local);
    run_to(local);
    if (arrival.own_position) {
        obu_->set_position(arrival.own_position);
    }
    obu_->set_clock(*arrival.clock);
    const auto& frame = std::get<Frame>(arrival.content);
    if (!scoreboard_.is_fragment(frame)) {
        ++undecided_;
        obu_->receive(scoreboard_.enter(local, frame), frame.message, frame.has_envelope, frame.network);
        return;
    }
    const auto joined = obu_->join(frame.message);
    if (const auto whole = scoreboard_.join(local, frame, joined)) {
        ++undecided_;
        const MessageId id = scoreboard_.enter(local, *whole);
        joined ? obu_->receive(id, *joined, true, frame.network)
               : scoreboard_.record(Verdict{id, local, Outcome::QueueFull});
    }
}

void ServedObu::advance(SimTime time) {
    const Kernel::Use use(kernel_);
    const SimTime local = time - start_;
    send_own_before(local);
    // Most steps of a fine lock step fall within an engine's job.
    if (sc_core::sc_time_to_pending_activity() <= to_sc_time(local - now())) {
        run_to(local);
        // sc_start stops short of what happens at its very end.
        while (sc_core::sc_pending_activity_at_current_time()) {
            run_kernel({});
        }
    }
    scoreboard_.advance(local);
    scoreboard_.check();
}

std::optional<std::string> ServedObu::stall() const {
    const Kernel::Use use(kernel_);
    return obu_->stall();
}

void ServedObu::send_own_before(SimTime local) {
    for (; next_own_ && next_own_->time < local; next_own_ = own_messages_->next()) {
        run_to(next_own_->time);
        if (const auto* own = std::get_if<OwnMessage>(&next_own_->content)) {
            obu_->send(scoreboard_.enter(now(), *own), own->payload, own->psid, own->attach_certificate);
        } else {
            obu_->change_pseudonym();
        }
    }
}

void ServedObu::run_to(SimTime local) {
    obu_->allow_lead_until(local);
    if (sc_core::sc_get_status() == sc_core::SC_ELABORATION) {
        run_kernel({});
    }
    // Firmware that ends a test pauses the kernel.
    while (now() < local) {
        run_kernel(local - now());
    }
    scoreboard_.advance(local);
    scoreboard_.check();
}

void ServedObu::run_kernel(SimTime span) {
    try {
        sc_core::sc_start(to_sc_time(span));
    } catch (const sc_core::sc_report& report) {
        obu_->flush_console();
        const std::string text = report.get_msg();
        throw SimulationError(text.empty() ? report.get_msg_type() : text);
    }
}

}  // namespace obu
