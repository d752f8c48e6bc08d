#include "models/fabric/dna/revocation_sequencer.h"

#include <algorithm>
#include <utility>

namespace obu {
namespace {

Port::Header to_table(std::uint64_t offset, MessageId message = kNoMessage) {
    return {key_bus::kRevocation + offset, message};
}

bool is_final(const revocation_window::Answer& answer) {
    return answer.kind <= revocation_window::Answer::Kind::Clear;
}

}  // namespace

void RevocationSequencer::screen(Slot& slot, UnitStatus status) {
    const auto& signer = slot.results.signer;
    // A miss is asked about anew once a CA above it has been learned.
    if (edition_ == 0 || slot.is_own || !signer ||
        (status == UnitStatus::Ok && signer->revocation.cleared_by == edition_)) {
        conclude_(slot, status);
        return;
    }
    ask(slot, [this, &slot, status](const Answer& answer) {
        slot.results.held_lookup = status;
        if (is_final(answer)) {
            settle(slot, answer);
            resume(slot);
            return;
        }
        slot.results.revocation = Revocation::Waiting;
        waiters_.push_back({&slot, ++tickets_, answer});
        resume(slot);
        if (!is_serving_) {
            serve_waiters();
        }
    });
}

void RevocationSequencer::resume(Slot& slot) {
    Results& results = slot.results;
    if (results.revocation == Revocation::Waiting) {
        // Firmware would turn to a CA on offer before it looks at the status.
        slot.descriptor.flags &= static_cast<std::uint8_t>(~slot_flag::kNewAuthority);
        conclude_(slot, UnitStatus::Pending);
        return;
    }
    slot.descriptor.flags |= results.offer ? slot_flag::kNewAuthority : 0;
    conclude_(slot, std::exchange(results.held_lookup, std::nullopt).value());
}

void RevocationSequencer::forget(const Slot& slot) {
    const auto is_it = [&slot](const Waiter& waiter) { return waiter.slot == &slot; };
    waiters_.erase(std::remove_if(waiters_.begin(), waiters_.end(), is_it), waiters_.end());
}

void RevocationSequencer::reset() {
    orders_.clear();
    waiters_.clear();
    is_serving_ = false;
}

void RevocationSequencer::order(const Port::Header& header, ByteSpan data, Step done) {
    orders_.push_back({header, data.copy(), std::move(done)});
    if (orders_.size() == 1) {
        send_first_order();
    }
}

void RevocationSequencer::send_first_order() {
    dna_.keys.write(orders_.front().header, orders_.front().data);
}

void RevocationSequencer::done_at(unsigned /*unit*/, SimTime time) {
    dna_.agenda.add(time, [this] {
        // What it reads goes on the bus ahead of the next order.
        std::exchange(orders_.front().done, nullptr)();
        orders_.pop_front();
        if (!orders_.empty()) {
            send_first_order();
        }
    });
}

void RevocationSequencer::ask(const Slot& slot, std::function<void(const Answer&)> take) {
    const SignerRecord& signer = *slot.results.signer;
    const MessageId message = dna_.slots.label(slot);
    order(to_table(revocation_window::kQuery, message),
          dna_.pack(revocation_window::Query{hashed_id10(signer.hash), signer.revocation}),
          [this, message, take = std::move(take)] {
              dna_.keys.read(to_table(revocation_window::kAnswer, message), dna_.records.bytes<Answer>(),
                             [this, take](ByteSpan data) { take(dna_.records.unpack<Answer>(data)); });
          });
}

void RevocationSequencer::settle(Slot& slot, const Answer& answer) {
    Results& results = slot.results;
    SignerRecord& signer = *results.signer;
    const bool is_hit = results.held_lookup == UnitStatus::Ok;
    const bool is_clear = answer.kind == Answer::Kind::Clear;
    // The key container has dropped the CA that vouched for it, so whether that is revoked cannot be told.
    const bool is_orphan =
        is_clear && !answer.has_chain && (is_hit ? !signer.is_assumed : results.issuer.has_value());
    results.revocation = is_clear ? Revocation::Clear : Revocation::Revoked;
    signer.revocation.cleared_by = is_clear && !is_orphan ? answer.edition : 0;
    if (is_hit) {
        dna_.keys.write(
            dna_.header(key_bus::kCache + cache_window::kReview, slot),
            dna_.pack(cache_window::Review{hashed_id8(signer.hash), signer.revocation.cleared_by}));
    }
    if (is_orphan && is_hit) {
        results.signer.reset();
        results.has_key = false;
        results.held_lookup = UnitStatus::UnknownSigner;
    } else if (is_orphan) {
        results.issuer.reset();
        results.held_lookup = UnitStatus::UnknownIssuer;
    }
}

void RevocationSequencer::serve_waiters() {
    is_serving_ = !waiters_.empty();
    // All that a period's values can answer go before the next period takes a bank.
    const auto unasked = std::find_if(waiters_.begin(), waiters_.end(), [this](const Waiter& waiter) {
        return !waiter.need || waiter.need->edition != edition_;
    });
    if (unasked != waiters_.end()) {
        ask(*unasked->slot,
            [this, ticket = unasked->ticket](const Answer& answer) { take_answer(ticket, answer); });
    } else if (is_serving_) {
        start_pass(waiters_.front());
    }
}

void RevocationSequencer::take_answer(std::uint64_t ticket, const Answer& answer) {
    const auto waiter = std::find_if(waiters_.begin(), waiters_.end(),
                                     [ticket](const Waiter& one) { return one.ticket == ticket; });
    if (waiter != waiters_.end() && is_final(answer)) {
        Slot& slot = *waiter->slot;
        waiters_.erase(waiter);
        settle(slot, answer);
        dna_.slots.end_certificate_wait(slot, now());
        dna_.events.post({Unit::Cache, slot.number, UnitStatus::Retry});
    } else if (waiter != waiters_.end()) {
        waiter->need = answer;
    }
    serve_waiters();
}

void RevocationSequencer::start_pass(const Waiter& waiter) {
    pass_ = {waiter,
             waiter.slot->results.signer->revocation.marks,
             {waiter.need->kind == Answer::Kind::NeedsGroups}};
    if (pass_.next.is_group) {
        fetch_seeds();
    } else {
        order(to_table(revocation_window::kOpenPeriod), bytes_of(pass_.marks.period),
              [this] { fetch_seeds(); });
    }
}

void RevocationSequencer::fetch_seeds() {
    using revocation_window::Seeds;
    if (pass_.waiter.need->edition != edition_) {
        serve_waiters();
        return;
    }
    order(to_table(revocation_window::kSelectSeeds), dna_.pack(pass_.next), [this] {
        dna_.keys.read(to_table(revocation_window::kSeeds), dna_.records.bytes<Seeds>(),
                       [this](ByteSpan data) { expand(dna_.records.unpack<Seeds>(data)); });
    });
    ++pass_.next.index;
}

void RevocationSequencer::expand(const revocation_window::Seeds& seeds) {
    const LinkageSeeds& entry = seeds.entry;
    const RevocationMarks& marks = pass_.marks;
    const bool is_group = pass_.next.is_group;
    if (seeds.list == 0) {
        end_pass();
    } else if (marks.period < entry.first_period || marks.period > entry.last_period ||
               (is_group && seeds.list != pass_.waiter.need->list)) {
        fetch_seeds();
    } else {
        cipher_.expand(
            {entry.authorities, entry.seeds, static_cast<std::uint16_t>(marks.period - entry.first_period),
             is_group ? marks.group_index : 0, static_cast<std::uint16_t>(entry.last_index + 1)},
            [this, list = seeds.list](ByteSpan values) { take_values(list, values); });
    }
}

void RevocationSequencer::take_values(std::uint8_t list, ByteSpan values) {
    if (pass_.next.is_group) {
        const LinkageValue& wanted = pass_.marks.group_value;
        pass_.has_match |= std::equal(wanted.begin(), wanted.end(), values.begin());
        fetch_seeds();
        return;
    }
    Bytes data{list};
    append(data, values);
    order(to_table(revocation_window::kAddValues), data, [this] { fetch_seeds(); });
}

void RevocationSequencer::end_pass() {
    Answer answer = *pass_.waiter.need;
    if (answer.edition != edition_) {
        serve_waiters();
    } else if (pass_.next.is_group) {
        answer.kind = pass_.has_match ? Answer::Kind::Revoked : Answer::Kind::Clear;
        take_answer(pass_.waiter.ticket, answer);
    } else {
        order(to_table(revocation_window::kClosePeriod), {}, [this] {
            for (Waiter& waiter : waiters_) {
                waiter.need.reset();
            }
            serve_waiters();
        });
    }
}

}  // namespace obu
