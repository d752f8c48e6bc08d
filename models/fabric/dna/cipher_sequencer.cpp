#include "models/fabric/dna/cipher_sequencer.h"

#include "models/tlm/record.h"

namespace obu {

void CipherSequencer::decrypt(Slot& slot) {
    require_idle(slot);
    require(slot.results.shared_secret.has_value(), slot, "ENGINE_AGREE_KEY first");
    dna_.slots.begin_work(slot, busy::kCipher, Stage::Decryption, dna_.time());
    enqueue({&slot});
}

void CipherSequencer::expand(const LinkageJob& job, Port::Done done) {
    enqueue({nullptr, job, std::move(done)});
}

void CipherSequencer::enqueue(Turn turn) {
    turns_.push_back(std::move(turn));
    if (turns_.size() == 1) {
        start();
    }
}

void CipherSequencer::start() {
    if (turns_.front().slot == nullptr) {
        dna_.data.write(header(cipher_window::kExpand),
                        dna_.pack(cipher_window::Expansion{turns_.front().seeds}));
        return;
    }
    const auto& slot = *turns_.front().slot;
    const cipher_window::Request request{slot.descriptor.scheme, *slot.results.shared_secret,
                                         slot.results.identity.hash};
    dna_.data.write(header(cipher_window::kDecrypt), dna_.pack(request), slot.bytes);
}

void CipherSequencer::done_at(unsigned /*unit*/, SimTime time) {
    dna_.agenda.add(time, [this] {
        if (turns_.front().slot == nullptr) {
            read_values();
            return;
        }
        dna_.data.read(header(cipher_window::kLength), sizeof(std::uint32_t),
                       [this](ByteSpan data) { read_plaintext(number_from<std::uint32_t>(data)); });
    });
}

void CipherSequencer::read_values() {
    dna_.data.read(header(cipher_window::kOutput), turns_.front().seeds.count * kLinkageValueBytes,
                   [this](ByteSpan data) {
                       turns_.front().expanded(data);
                       end_turn();
                   });
}

void CipherSequencer::read_plaintext(std::uint32_t length) {
    if (length == 0) {
        finish(UnitStatus::Failed);
        return;
    }
    dna_.data.read(header(cipher_window::kOutput), length, [this](ByteSpan data) { parse(data); });
}

void CipherSequencer::parse(ByteSpan plaintext) {
    auto& slot = *turns_.front().slot;
    slot.bytes.assign(plaintext.begin(), plaintext.end());
    slot.results = {};
    const auto duration =
        parser_clock_.time(parser_.describe(slot.bytes, slot.descriptor.network, slot.descriptor));
    dna_.agenda.add(now() + duration, [this] { finish(UnitStatus::Ok); });
}

void CipherSequencer::finish(UnitStatus status) {
    dna_.finish(*turns_.front().slot, busy::kCipher, Unit::Cipher, status);
    end_turn();
}

void CipherSequencer::end_turn() {
    turns_.pop_front();
    if (!turns_.empty()) {
        start();
    }
}

}  // namespace obu
