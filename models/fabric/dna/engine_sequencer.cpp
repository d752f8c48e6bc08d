#include "models/fabric/dna/engine_sequencer.h"

#include <algorithm>
#include <utility>

#include "models/fabric/slots/firmware_fault.h"
#include "models/tlm/record.h"

namespace obu {

using engine_window::Answer;

namespace {

Answer answer_to(const EngineOrder& order) {
    return {engine_window::output_bytes(order.job)};
}

Hybrid::Part opposite_of(Hybrid::Part part) {
    return part == Hybrid::kEcdsa ? Hybrid::kOther : Hybrid::kEcdsa;
}

}  // namespace

EngineSequencer::EngineSequencer(const DnaContext& dna, const std::vector<EngineLane>& engines,
                                 bool assume_all)
    : dna_(dna), assume_all_(assume_all) {
    for (const EngineLane& engine : engines) {
        lanes_.push_back({engine,
                          static_cast<Unit>(static_cast<std::size_t>(Unit::Engine) + lanes_.size()),
                          {dna, engine.address, engine.table_bytes}});
    }
}

bool EngineSequencer::pool_can(const Ability& ability) const {
    return std::any_of(lanes_.begin(), lanes_.end(), [&](const Lane& lane) {
        return !lane.engine.is_reserved && lane.engine.takes(*ability.scheme, ability.operation);
    });
}

bool EngineSequencer::suits(const Lane& lane, const Ability& ability) const {
    if (const Hybrid* hybrid = as_hybrid(ability.scheme)) {
        return suits(lane, {&hybrid->part(Hybrid::kEcdsa), ability.operation}) ||
               suits(lane, {&hybrid->part(Hybrid::kOther), ability.operation});
    }
    return lane.engine.takes(*ability.scheme, ability.operation) || !pool_can(ability);
}

bool EngineSequencer::fits(unsigned engine, const Slot& slot) const {
    const auto needed = next_ability(slot);
    return !needed || suits(lanes_[engine], *needed);
}

void EngineSequencer::take_half(Lane& lane, const Hybrid& hybrid) {
    const Job& job = lane.whole.emplace(std::move(lane.order.job));
    if (const auto& first = lane.slot->results.first_half) {
        lane.part = opposite_of(first->part);
    } else {
        const bool starts_with_other = Hybrid::needs_both(job.operation) &&
                                       lane.engine.takes(hybrid.part(Hybrid::kOther), job.operation);
        lane.part = starts_with_other ? Hybrid::kOther : Hybrid::kEcdsa;
    }
    lane.order.job = hybrid.job_for(lane.part, job);
}

void EngineSequencer::start(unsigned engine, EngineCommand command, Slot& slot) {
    auto& lane = lanes_[engine];
    if (is_busy(engine)) {
        throw FirmwareFault("to busy engine " + std::to_string(engine));
    }
    require_idle(slot);
    lane.order = order_for(command, slot);
    lane.order.is_assumed |= assume_all_ && !engine_window::uses_private_key(lane.order.job.operation);
    slot.results.refused.reset();
    slot.descriptor.flags &= static_cast<std::uint8_t>(~slot_flag::kOtherEngine);
    lane.command = command;
    lane.points.forget();
    lane.slot = &slot;
    lane.whole.reset();
    if (auto& first = slot.results.first_half; first && first->command != command) {
        first.reset();
    }
    if (const Hybrid* hybrid = as_hybrid(lane.order.job.scheme);
        hybrid != nullptr && !lane.order.is_needless) {
        take_half(lane, *hybrid);
    }
    dna_.slots.begin_work(slot, busy::kEngine, lane.order.stage, dna_.time());
    // Firmware that does not know the finding must not pass a revoked message either.
    if (lane.order.is_mismatched || slot.results.revocation != Revocation::Clear) {
        finish(lane, {});
    } else if (lane.order.is_needless) {
        finish(lane, {0, Answer::Kind::Passed, lane.order.job.key});
    } else if (lane.command == EngineCommand::AgreeKey) {
        fetch_recipient(lane);
    } else if (lane.command == EngineCommand::Verify && lane.points.serves(slot) &&
               lane.engine.takes(*lane.order.job.scheme, Operation::Verify)) {
        lane.points.bring(slot, [this, &lane] { send(lane); });
    } else {
        send(lane);
    }
}

void EngineSequencer::fetch_recipient(Lane& lane) {
    dna_.keys.read(dna_.header(key_bus::kKeyContainer + key_window::kRecipient, *lane.slot),
                   dna_.records.bytes<key_window::Identity>(), [this, &lane](ByteSpan data) {
                       lane.slot->results.identity = dna_.records.unpack<key_window::Identity>(data);
                       send(lane);
                   });
}

void EngineSequencer::send(Lane& lane) {
    const engine_window::RequestFor<const Job&> request{lane.order.job, lane.order.is_assumed,
                                                        lane.slot->results.identity.key_number};
    dna_.data.write(dna_.header(lane.engine.address, *lane.slot), dna_.pack(request));
}

void EngineSequencer::note_cycles(unsigned unit, Cycles cycles) {
    dna_.slots.books(*lanes_[unit].slot).engine_cycles += cycles;
}

void EngineSequencer::done_at(unsigned unit, SimTime time) {
    dna_.agenda.add(time, [this, unit] { collect(lanes_[unit]); });
}

void EngineSequencer::collect(Lane& lane) {
    dna_.data.read(dna_.header(lane.engine.address, *lane.slot), dna_.records.bytes(answer_to(lane.order)),
                   [this, &lane](ByteSpan data) {
                       Answer answer = answer_to(lane.order);
                       dna_.records.unpack_into(answer, data);
                       if (lane.points.is_building() && answer.kind == Answer::Kind::Passed) {
                           lane.points.take_to_cache(*lane.slot,
                                                     [this, &lane, answer] { finish(lane, answer); });
                       } else {
                           finish(lane, answer);
                       }
                   });
}

void EngineSequencer::finish(Lane& lane, const Answer& answer) {
    auto& slot = *std::exchange(lane.slot, nullptr);
    if (answer.kind == Answer::Kind::Passed) {
        lane.status = lane.whole ? pass_half(lane, slot, answer.output) : pass(lane, slot, answer.output);
    } else if (answer.kind == Answer::Kind::Failed) {
        slot.results.first_half.reset();
        lane.status = UnitStatus::Failed;
    } else {
        slot.results.refused = {lane.order.job.scheme, lane.order.job.operation};
        slot.descriptor.flags |= pool_can(*slot.results.refused) ? slot_flag::kOtherEngine : 0;
        lane.status = UnitStatus::Unsupported;
    }
    dna_.finish(slot, busy::kEngine, lane.unit, lane.status);
}

UnitStatus EngineSequencer::pass_half(const Lane& lane, Slot& slot, const Blob& output) {
    const Job& job = *lane.whole;
    const Hybrid& hybrid = *as_hybrid(job.scheme);
    const auto first = std::exchange(slot.results.first_half, std::nullopt);
    if (!first && Hybrid::needs_both(job.operation)) {
        slot.results.first_half = {lane.command, lane.part, output};
        slot.results.refused = {&hybrid.part(opposite_of(lane.part)), job.operation};
        slot.descriptor.flags |= slot_flag::kOtherEngine;
        return UnitStatus::Halfway;
    }
    std::array<ByteSpan, 2> outputs;
    outputs[lane.part] = output;
    if (first) {
        outputs[first->part] = first->output;
    }
    return pass(lane, slot, hybrid.output_of(job, outputs[Hybrid::kEcdsa], outputs[Hybrid::kOther]));
}

UnitStatus EngineSequencer::pass(const Lane& lane, Slot& slot, const Blob& output) {
    keep_result(lane.command, output, slot);
    Verdict& books = dna_.slots.books(slot);
    books.assumed |= lane.order.is_assumed;
    const unsigned bits = (lane.whole ? *lane.whole : lane.order.job).scheme->facts().security_bits;
    books.security_bits = std::min(books.security_bits.value_or(bits), bits);
    if (auto& signer = slot.results.signer) {
        // The mark goes into the cache with the certificate.
        signer->is_assumed |= lane.order.is_assumed;
        books.assumed |= signer->is_assumed;
    }
    if (lane.command == EngineCommand::Verify) {
        books.authenticated = slot.results.signer->is_proven;
    }
    return UnitStatus::Ok;
}

void EngineSequencer::reset() {
    for (Lane& lane : lanes_) {
        lane.slot = nullptr;
        lane.status = UnitStatus::Ok;
    }
}

}  // namespace obu
