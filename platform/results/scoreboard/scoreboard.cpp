#include "platform/results/scoreboard/scoreboard.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "obusim/errors.h"

namespace obu {
namespace {

constexpr std::size_t kFirstCapacity = 256;

}  // namespace

Scoreboard::Scoreboard(const ObuParams& obu, Consumer on_closed)
    : rules_(obu),
      fragments_(obu),
      own_signatures_(obu),
      on_closed_(std::move(on_closed)),
      entries_(kFirstCapacity) {}

void Scoreboard::grow() {
    std::vector<Entry> smaller(entries_.size() * 2);
    entries_.swap(smaller);
    for (const Entry& entry : smaller) {
        if (entry.id != kNoMessage) {
            slot(entry.id) = entry;
        }
    }
}

Scoreboard::Entry& Scoreboard::open_entry(SimTime time) {
    if (++open_ * 2 > entries_.size()) {
        grow();
    }
    do {
        ++last_id_;
    } while (slot(last_id_).is_open);
    Entry& entry = slot(last_id_) = Entry{last_id_, true};
    entry.message.sequence = entered_++;
    entry.message.arrival = time;
    return entry;
}

MessageId Scoreboard::enter(SimTime time, const Frame& frame) {
    Entry& entry = open_entry(time);
    entry.message.number = frame.number;
    entry.message.network = frame.network;
    entry.message.sender = frame.sender;
    entry.message.psid = frame.psid;
    entry.message.truth = frame.truth;
    entry.evidence = rules_.examine(frame, time);
    entry.message.envelope = entry.evidence.envelope;
    entry.message.envelope.has_certificate |= fragments_.completes_certificate(time, frame);
    if (rules_.passed().is_crowded()) {
        // A copy is judged by its age on arrival, however long it then waits.
        rules_.passed().forget_before(oldest_arrival());
    }
    return entry.id;
}

MessageId Scoreboard::enter(SimTime time, const OwnMessage& own) {
    Entry& entry = open_entry(time);
    entry.message.is_own = true;
    entry.message.number = ++own_entered_;
    entry.message.network = own.network;
    entry.message.psid = own.psid;
    entry.message.truth.expected = own.expected;
    entry.message.truth.script_line = own.script_line;
    entry.expected_pseudonym = own.expected_pseudonym;
    return entry.id;
}

SimTime Scoreboard::oldest_arrival() const {
    SimTime oldest = SimTime::max();
    for (const Entry& entry : entries_) {
        if (entry.is_open) {
            oldest = std::min(oldest, entry.message.arrival);
        }
    }
    return oldest;
}

const Message* Scoreboard::find(MessageId id) const {
    const Entry& entry = entries_[id & (entries_.size() - 1)];
    return id != kNoMessage && entry.id == id ? &entry.message : nullptr;
}

Scoreboard::Entry* Scoreboard::entry_for(MessageId id, SimTime time, std::string_view event) {
    if (find(id) != nullptr) {
        return &slot(id);
    }
    if (breach_.empty()) {
        breach_ = fmt::format("{} at {:.3f} ms belongs to no message in flight (label {})", event,
                              to_milliseconds(time), id);
    }
    return nullptr;
}

void Scoreboard::record(const Verdict& verdict) {
    Entry* entry = entry_for(verdict.message, verdict.time, "a verdict");
    if (entry == nullptr) {
        return;
    }
    Message& message = entry->message;
    if (message.verdict.outcome != Outcome::InFlight) {
        fail(message, verdict.time,
             fmt::format("was decided twice, as {} and as {}", name_of(message.verdict.outcome),
                         name_of(verdict.outcome)));
        return;
    }
    if (verdict.outcome == Outcome::InFlight ||
        verdict.outcome == (message.is_own ? Outcome::Verified : Outcome::Signed)) {
        fail(message, verdict.time, fmt::format("cannot end as {}", name_of(verdict.outcome)));
        return;
    }
    message.verdict = verdict;
    if (verdict.outcome == Outcome::Verified) {
        entry->objection = rules_.objection(message, entry->evidence);
    } else if (verdict.outcome != Outcome::Signed) {
        complete(*entry, verdict.time);
    }
}

void Scoreboard::record(const Delivery& delivery) {
    if (delivery.is_notice) {
        return;
    }
    if (delivery.endpoint == Endpoint::Routing) {
        if (find(delivery.message) != nullptr) {
            slot(delivery.message).has_reached_routing = true;
        }
        return;
    }
    const bool at_radio = delivery.endpoint == Endpoint::Radio;
    Entry* entry = entry_for(delivery.message, delivery.time,
                             at_radio ? "a message to be sent" : "a payload for the IPM");
    if (entry == nullptr) {
        return;
    }
    Message& message = entry->message;
    if (at_radio) {
        const auto reading = own_signatures_.read(delivery.bytes);
        message.sender = reading.signer;
        entry->objection = reading.objection;
        entry->pseudonym = reading.pseudonym;
    }
    const auto refuse = [&](std::string_view reason) {
        fail(message, delivery.time,
             fmt::format("reached the {} although {}", at_radio ? "radio" : "IPM", reason));
    };
    if (message.verdict.outcome == Outcome::InFlight) {
        refuse("it had no verdict");
    } else if (message.verdict.outcome != (at_radio ? Outcome::Signed : Outcome::Verified)) {
        refuse(fmt::format("its verdict was {}", name_of(message.verdict.outcome)));
    } else if (message.done) {
        refuse("it had been there before");
    } else if (!entry->objection.empty()) {
        refuse(entry->objection);
    } else {
        complete(*entry, delivery.time);
    }
}

void Scoreboard::complete(Entry& entry, SimTime time) {
    Message& message = entry.message;
    const StageTimes& stages = message.verdict.stages;
    const SimTime staged = std::accumulate(stages.begin(), stages.end(), SimTime{});
    if (*std::min_element(stages.begin(), stages.end()) < SimTime{} || staged > time - message.arrival) {
        fail(message, time,
             fmt::format("has stages of {:.6f} ms that do not fit its latency of {:.6f} ms",
                         to_milliseconds(staged), to_milliseconds(time - message.arrival)));
        return;
    }
    message.done = time;
    done_.push(time, entry.id);
}

void Scoreboard::close_entry(Entry& entry) {
    entry.is_open = false;
    --open_;
    on_closed_(entry.message);
}

void Scoreboard::advance(SimTime now) {
    done_.release(now, [this](MessageId id) {
        Entry& entry = slot(id);
        check_expectations(entry, *entry.message.done);
        close_entry(entry);
    });
}

void Scoreboard::close(SimTime end, bool obu_is_idle, bool interrupted) {
    advance(obu_is_idle ? SimTime::max() : end);
    std::vector<MessageId> in_flight;
    for (const Entry& entry : entries_) {
        if (entry.is_open) {
            in_flight.push_back(entry.id);
        }
    }
    std::sort(in_flight.begin(), in_flight.end());
    for (const MessageId id : in_flight) {
        Entry& entry = slot(id);
        entry.message.done.reset();
        if (obu_is_idle) {
            fail(entry.message, end, "is lost: the OBU is idle, and the message has not come out");
        } else if (!interrupted) {
            check_expectations(entry, end);
        }
        close_entry(entry);
    }
}

void Scoreboard::check_expectations(const Entry& entry, SimTime time) {
    const Message& message = entry.message;
    if (message.truth.expected && *message.truth.expected != message.outcome()) {
        fail(message, time,
             fmt::format("ended as {}, but the script expects {}", name_of(message.outcome()),
                         name_of(*message.truth.expected)));
    }
    if (message.truth.expects_routing == !entry.has_reached_routing) {
        fail(message, time,
             fmt::format("ended as {} and {} Routing, but the script expects that it {}",
                         name_of(message.outcome()), entry.has_reached_routing ? "reached" : "did not reach",
                         entry.has_reached_routing ? "does not" : "does"));
    }
    if (entry.expected_pseudonym && entry.expected_pseudonym != entry.pseudonym) {
        fail(message, time,
             fmt::format("{}, but the script expects pseudonym {}",
                         entry.pseudonym ? fmt::format("was sent under pseudonym {}", *entry.pseudonym)
                                         : fmt::format("ended as {}", name_of(message.outcome())),
                         *entry.expected_pseudonym));
    }
}

void Scoreboard::fail(const Message& message, SimTime time, std::string_view what) {
    if (!breach_.empty()) {
        return;
    }
    const unsigned line = message.truth.script_line;
    breach_ = fmt::format("at {:.3f} ms, {} message {} ({}arrived at {:.3f} ms) {}", to_milliseconds(time),
                          message.direction(), message.number,
                          line > 0 ? fmt::format("script line {}, ", line) : "",
                          to_milliseconds(message.arrival), what);
}

void Scoreboard::check() const {
    if (!breach_.empty()) {
        throw SimulationError("scoreboard: " + breach_);
    }
}

}  // namespace obu
