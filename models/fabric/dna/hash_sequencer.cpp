#include "models/fabric/dna/hash_sequencer.h"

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

const Scheme& HashSequencer::scheme() const {
    const auto& [slot, is_certificate] = jobs_.front();
    return is_certificate ? slot->descriptor.certificate().issuer_scheme() : *slot->descriptor.scheme;
}

Port::Header HashSequencer::header(std::uint64_t offset) const {
    return dna_.header(data_bus::kHash + offset, *jobs_.front().slot);
}

void HashSequencer::start_first() {
    const auto& [slot, is_certificate] = jobs_.front();
    const auto& descriptor = slot->descriptor;
    step_ = Step::First;
    const auto start = header(hash_window::start(dna_.records.schemes().number_of(scheme())));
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
    const Digest suffix = !is_certificate  ? results.signer->hash
                          : results.issuer ? results.issuer->hash
                                           : Digest(scheme().facts().hash.digest_bytes);
    dna_.data.write(header(hash_window::chain(dna_.records.schemes().number_of(scheme()))), suffix);
}

void HashSequencer::read_result() {
    dna_.data.read(header(hash_window::kResult), scheme().facts().hash.digest_bytes, [this](ByteSpan data) {
        const auto& [slot, is_certificate] = jobs_.front();
        (is_certificate ? slot->results.certificate_digest : slot->results.digest) = Digest(data);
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
