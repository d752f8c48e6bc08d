#include "models/fabric/dna/engine_sequencer.h"

#include <cstddef>
#include <utility>

#include "models/fabric/slots/firmware_fault.h"
#include "models/tlm/record.h"

namespace obu {

using engine_window::Answer;

EngineSequencer::EngineSequencer(const DnaContext& dna, const std::vector<std::uint64_t>& addresses,
                                 bool assume_all)
    : dna_(dna), assume_all_(assume_all) {
    for (const auto address : addresses) {
        lanes_.push_back(
            {address, static_cast<Unit>(static_cast<std::size_t>(Unit::Engine) + lanes_.size())});
    }
}

void EngineSequencer::start(unsigned engine, EngineCommand command, Slot& slot) {
    auto& lane = lanes_[engine];
    if (is_busy(engine)) {
        throw FirmwareFault("to busy engine " + std::to_string(engine));
    }
    require_idle(slot);
    lane.order = order_for(command, slot);
    lane.order.is_assumed |= assume_all_ && !lane.order.uses_key;
    lane.command = command;
    lane.slot = &slot;
    dna_.slots.begin_work(slot, busy::kEngine, lane.order.stage, dna_.time());
    if (lane.order.is_mismatched) {
        finish(lane, {Answer::Kind::Failed});
    } else if (lane.command == EngineCommand::AgreeKey) {
        fetch_recipient(lane);
    } else {
        send(lane);
    }
}

void EngineSequencer::fetch_recipient(Lane& lane) {
    dna_.keys.read({key_bus::kKeyContainer + key_window::kRecipient, lane.slot->id()},
                   sizeof(key_window::Identity), [this, &lane](ByteSpan data) {
                       lane.slot->results.identity = record_from<key_window::Identity>(data);
                       send(lane);
                   });
}

void EngineSequencer::send(Lane& lane) {
    const auto& order = lane.order;
    const engine_window::Request request{order.job.op, order.job.curve, order.is_assumed, order.uses_key,
                                         lane.slot->results.identity.key_number};
    std::array<U256, 5> numbers;
    std::size_t count = 0;
    for (const U256* operand : engine_window::operands(order.job, order.uses_key)) {
        if (operand != nullptr) {
            numbers[count++] = *operand;
        }
    }
    dna_.data.write({lane.address, lane.slot->id()}, bytes_of(request),
                    bytes_of(numbers).subspan(0, count * sizeof(U256)));
}

void EngineSequencer::done_at(unsigned unit, SimTime time) {
    dna_.agenda.add(time, [this, unit] { collect(lanes_[unit]); });
}

void EngineSequencer::collect(Lane& lane) {
    const auto size = lane.order.job.op == EcOp::Verify ? offsetof(Answer, numbers) : sizeof(Answer);
    dna_.data.read({lane.address, lane.slot->id()}, size,
                   [this, &lane](ByteSpan data) { finish(lane, record_from<Answer>(data)); });
}

void EngineSequencer::finish(Lane& lane, const Answer& answer) {
    auto& slot = *std::exchange(lane.slot, nullptr);
    slot.books.engine_cycles += answer.cycles;
    if (answer.kind == Answer::Kind::Passed) {
        if (auto& signer = slot.results.signer) {
            // The mark goes into the cache with the certificate.
            signer->is_assumed |= lane.order.is_assumed;
            slot.books.assumed |= signer->is_assumed;
        }
        slot.books.assumed |= lane.order.is_assumed;
        keep_result(lane.command, answer.numbers, slot);
        lane.status = UnitStatus::Ok;
    } else {
        lane.status = answer.kind == Answer::Kind::Failed ? UnitStatus::Failed : UnitStatus::Unsupported;
    }
    dna_.finish(slot, busy::kEngine, lane.unit, lane.status);
}

}  // namespace obu
