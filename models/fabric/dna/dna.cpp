#include "models/fabric/dna/dna.h"

#include "models/fabric/slots/firmware_fault.h"

namespace obu {
namespace {

// Inside the security module each transfer is one burst, and every unit takes it without waiting. If
// both buses end a transfer at once, the key bus is served first.
constexpr std::size_t kUncut = SIZE_MAX;

}  // namespace

Dna::Dna(const sc_core::sc_module_name& name, const Params& params, SlotBank& slots, EventFifo& events,
         Parser& parser, Checker& checker, const Records& records)
    : sc_module(name),
      data("data", {params.timing, kUncut, true, true}),
      keys("keys", {params.timing, kUncut, true}),
      wide_out("wide_out", {params.timing, params.wide_packet_bytes}),
      small_out("small_out", {params.timing, params.small_packet_bytes}),
      context_{slots, events, agenda_, data, keys, records},
      checker_(checker),
      requests_(parser.requests()),
      hashes_(context_),
      ciphers_(context_, parser, params.clock_mhz),
      revocation_(context_, ciphers_,
                  [this](Slot& slot, UnitStatus status) { lookups_.conclude(slot, status); }),
      lookups_(context_, checker, revocation_, params.clock_mhz, [this] { hashes_.resume(); }),
      engines_(context_, params.engines, params.assume_all),
      outlet_(context_, wide_out, small_out) {
    hash_done.bind(hashes_);
    cipher_done.bind(ciphers_);
    table_done.bind(revocation_);
    engine_done.bind(engines_);
}

void Dna::command(Command command, Slot& slot, SimTime time) {
    context_.catch_up(time);
    switch (command) {
        case Command::Lookup:
            return lookups_.look_up(slot);
        case Command::Hash:
            return hashes_.hash_message(slot);
        case Command::HashCertificate:
            return hashes_.hash_certificate(slot);
        case Command::HashAuthority:
            return hashes_.hash_authority(slot);
        case Command::Learn:
            return lookups_.learn(slot);
        case Command::Store:
            return lookups_.store(slot);
        case Command::RequestCertificate:
            require(slot.descriptor.kind == SlotKind::Signed, slot, "a received, signed message");
            return requests_.add(slot);
        case Command::Decrypt:
            return ciphers_.decrypt(slot);
        case Command::NextPseudonym:
            return lookups_.next_pseudonym();
    }
    throw FirmwareFault("is no command");
}

void Dna::next_pseudonym(SimTime time) {
    context_.catch_up(time);
    lookups_.next_pseudonym();
}

void Dna::start_engine(unsigned engine, EngineCommand command, Slot& slot, SimTime time) {
    context_.catch_up(time);
    engines_.start(engine, command, slot);
}

void Dna::verdict(VerdictCode code, Slot& slot, SimTime time) {
    context_.catch_up(time);
    const auto outcome = Outlet::outcome_of(code, slot);
    lookups_.forget(slot);
    revocation_.forget(slot);
    if (outcome == Outcome::Verified) {
        context_.slots.books(slot).assumed |= checker_.lacks_evidence(slot);
        checker_.remember(slot, time);
        requests_.note_passed(slot);
    } else if (outcome == Outcome::Signed) {
        requests_.note_sent(slot);
    } else if (outcome == Outcome::Replayed) {
        context_.slots.books(slot).predates_replay_filter =
            checker_.replay_answer(slot) == ReplayFilter::Answer::Forgotten;
    }
    if (is_rejected(outcome)) {
        context_.slots.books(slot).broken = checker_.enforced(slot.results.judgement.broken);
    }
    outlet_.carry_out(code, outcome, slot);
}

void Dna::reset() {
    agenda_.reset();
    data.reset();
    keys.reset();
    hashes_.reset();
    lookups_.reset();
    engines_.reset();
    ciphers_.reset();
    revocation_.reset();
    requests_.reset();
}

}  // namespace obu
