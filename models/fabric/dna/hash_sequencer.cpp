#include "models/fabric/dna/hash_sequencer.h"

namespace obu {

void HashSequencer::hash_message(Slot& slot) {
    require_idle(slot, busy::kLookup);
    require(slot.busy != 0 || slot.results.lookup, slot, "COMMAND_LOOKUP first");
    dna_.slots.begin_work(slot, busy::kHash, Stage::Hash, dna_.time());
    enqueue({&slot, Subject::Message});
}

void HashSequencer::hash_certificate(Slot& slot) {
    require_idle(slot);
    require(slot.descriptor.has(slot_flag::kNewCertificate), slot, "a certificate that missed the cache");
    dna_.slots.begin_work(slot, busy::kHash, Stage::CertificateCheck, dna_.time());
    enqueue({&slot, Subject::Certificate});
}

void HashSequencer::hash_authority(Slot& slot) {
    require_idle(slot);
    require(slot.results.offer.has_value(), slot, "FLAG_NEW_AUTHORITY");
    dna_.slots.begin_work(slot, busy::kHash, Stage::CertificateCheck, dna_.time());
    enqueue({&slot, Subject::Authority});
}

void HashSequencer::enqueue(const Job& job) {
    jobs_.push_back(job);
    if (jobs_.size() == 1) {
        start_first();
    }
}

const Certificate* HashSequencer::certificate() const {
    const auto& [slot, subject] = jobs_.front();
    if (subject == Subject::Message) {
        return nullptr;
    }
    return subject == Subject::Authority ? &slot->offered().certificate : &slot->descriptor.certificate();
}

const Scheme& HashSequencer::scheme() const {
    return certificate() != nullptr ? certificate()->issuer_scheme() : *jobs_.front().slot->descriptor.scheme;
}

Digest HashSequencer::signer_hash() const {
    const auto& [slot, subject] = jobs_.front();
    const auto& results = slot->results;
    if (subject != Subject::Certificate) {
        return subject == Subject::Message ? results.signer->hash : results.offer->issuer.hash;
    }
    const HashFunction& hash = scheme().facts().hash;
    if (!results.issuer) {
        // The result means nothing, but the check that follows is still charged.
        return Digest(hash.digest_bytes);
    }
    return certificate()->issuer ? results.issuer->hash : hash({});
}

Port::Header HashSequencer::header(std::uint64_t offset) const {
    return dna_.header(data_bus::kHash + offset, *jobs_.front().slot);
}

void HashSequencer::start_first() {
    const Slot& slot = *jobs_.front().slot;
    const SignedData& data = slot.descriptor.signed_data();
    if (slot.is_own && !data.certificate_piece.empty() && (slot.busy & busy::kLookup) != 0) {
        step_ = Step::AwaitingPiece;
        return;
    }
    step_ = Step::First;
    const auto start = header(hash_window::start(dna_.records.schemes().number_of(scheme())));
    if (certificate() != nullptr) {
        dna_.data.write(start, canonical_to_be_signed(*certificate()));
    } else if (!data.noncanonical_key.empty()) {
        dna_.data.write(start, canonical_to_be_signed(data));
    } else {
        dna_.data.write(start, data.to_be_signed);
    }
}

void HashSequencer::done_at(unsigned /*unit*/, SimTime time) {
    dna_.agenda.add(time, [this] { step_ == Step::First ? start_second() : read_result(); });
}

void HashSequencer::resume() {
    if (step_ == Step::AwaitingLookup) {
        start_second();
    } else if (step_ == Step::AwaitingPiece) {
        start_first();
    }
}

void HashSequencer::start_second() {
    const auto& [slot, subject] = jobs_.front();
    if ((slot->busy & busy::kLookup) != 0) {
        step_ = Step::AwaitingLookup;
        return;
    }
    step_ = Step::Second;
    if (subject == Subject::Message && !slot->results.signer) {
        finish(UnitStatus::UnknownSigner);
        return;
    }
    if (certificate() != nullptr ? certificate()->is_older_format()
                                 : slot->descriptor.signed_data().is_older_format) {
        read_result();
        return;
    }
    dna_.data.write(header(hash_window::chain(dna_.records.schemes().number_of(scheme()))), signer_hash());
}

void HashSequencer::read_result() {
    dna_.data.read(header(hash_window::kResult), scheme().facts().hash.digest_bytes, [this](ByteSpan data) {
        const auto& [slot, subject] = jobs_.front();
        Results& results = slot->results;
        auto& digest = subject == Subject::Message       ? results.digest
                       : subject == Subject::Certificate ? results.certificate_digest
                                                         : results.offer->digest;
        digest = Digest(data);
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

void HashSequencer::reset() {
    jobs_.clear();
    step_ = Step::First;
}

}  // namespace obu
