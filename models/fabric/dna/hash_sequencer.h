#pragma once

#include <deque>

#include "models/fabric/dna/context.h"
#include "models/tlm/wires.h"

namespace obu {

/// Takes slots through the hash unit in turn, for H(H(what is signed) ‖ H(the signer's certificate)).
class HashSequencer : public DoneWire {
public:
    explicit HashSequencer(const DnaContext& dna) : dna_(dna) {}

    void hash_message(Slot& slot);
    void hash_certificate(Slot& slot);
    void hash_authority(Slot& slot);
    /// A lookup has ended; a hash may have been waiting for it.
    void resume();
    void reset();

    void done_at(unsigned unit, SimTime time) override;

private:
    enum class Subject { Message, Certificate, Authority };
    struct Job {
        Slot* slot;
        Subject subject;
    };
    enum class Step { AwaitingPiece, First, AwaitingLookup, Second };

    void enqueue(const Job& job);
    // Of the first job: its certificate, or null for a message; whose hash it takes; and what follows it
    // there.
    const Certificate* certificate() const;
    const Scheme& scheme() const;
    Digest signer_hash() const;
    Port::Header header(std::uint64_t offset) const;
    void start_first();
    void start_second();
    void read_result();
    void finish(UnitStatus status);

    const DnaContext& dna_;
    std::deque<Job> jobs_;
    Step step_ = Step::First;
};

}  // namespace obu
