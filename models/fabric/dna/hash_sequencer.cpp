#include "models/fabric/dna/hash_sequencer.h"

#include "models/tlm/record.h"

namespace obu {

void HashSequencer::hash_message(Slot& slot) {
    require_idle(slot, busy::kLookup);
    require(slot.busy != 0 || slot.results.lookup, slot, "COMMAND_LOOKUP first");
    dna_.slots.begin_work(slot, busy::kHash, Stage::Hash, dna_.time());
    enqueue({&slot, false});
}

void HashSequencer::hash_certificate(Slot& slot) {
    require_idle(slot);
    require(slot.descriptor.has(slot_flag::kNewCertificate), slot, "a certificate that missed the cache");
    dna_.slots.begin_work(slot, busy::kHash, Stage::CertificateCheck, dna_.time());
    enqueue({&slot, true});
}

void HashSequencer::enqueue(const Job& job) {
    jobs_.push_back(job);
    if (jobs_.size() == 1) {
        start_first();
    }
}

HashAlgorithm HashSequencer::algorithm() const {
    const auto& [slot, is_certificate] = jobs_.front();
    return is_certificate ? slot->descriptor.certificate().issuer_hash : slot->descriptor.signed_data().hash;
}

Port::Header HashSequencer::header(std::uint64_t offset) const {
    return {data_bus::kHash + offset, jobs_.front().slot->id()};
}

void HashSequencer::start_first() {
    const auto& [slot, is_certificate] = jobs_.front();
    const auto& descriptor = slot->descriptor;
    step_ = Step::First;
    const auto start = header(hash_window::kStart + static_cast<unsigned>(algorithm()));
    if (is_certificate) {
        dna_.data.write(start, canonical_to_be_signed(descriptor.certificate()));
    } else {
        dna_.data.write(start, descriptor.signed_data().to_be_signed);
    }
}

void HashSequencer::done_at(unsigned /*unit*/, SimTime time) {
    dna_.agenda.add(time, [this] { step_ == Step::First ? start_second() : read_result(); });
}

void HashSequencer::resume() {
    if (step_ == Step::AwaitingLookup) {
        start_second();
    }
}

void HashSequencer::start_second() {
    const auto& [slot, is_certificate] = jobs_.front();
    const auto& results = slot->results;
    if ((slot->busy & busy::kLookup) != 0) {
        step_ = Step::AwaitingLookup;
        return;
    }
    step_ = Step::Second;
    if (!results.signer) {
        finish(UnitStatus::UnknownSigner);
        return;
    }
    // With an unknown issuer the result means nothing, but the check that follows is still charged.
    const Digest suffix = is_certificate ? results.issuer.value_or(TrustAnchor{}).hash : results.signer->hash;
    dna_.data.write(header(hash_window::kChain + static_cast<unsigned>(algorithm())),
                    {suffix.data(), digest_bytes(algorithm())});
}

void HashSequencer::read_result() {
    dna_.data.read(header(hash_window::kResult), digest_bytes(algorithm()), [this](ByteSpan data) {
        const auto& [slot, is_certificate] = jobs_.front();
        (is_certificate ? slot->results.certificate_digest : slot->results.digest) =
            record_from<Digest>(data);
        finish(UnitStatus::Ok);
    });
}

void HashSequencer::finish(UnitStatus status) {
    dna_.finish(*jobs_.front().slot, busy::kHash, Unit::Hash, status);
    jobs_.pop_front();
    if (!jobs_.empty()) {
        start_first();
    }
}

}  // namespace obu
