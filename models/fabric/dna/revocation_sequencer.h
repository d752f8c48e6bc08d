#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "models/fabric/dna/cipher_sequencer.h"
#include "models/fabric/dna/context.h"

namespace obu {

/// Ends a lookup by asking the revocation table about the signer. Where the table lacks the linkage values of
/// the certificate's period, the slot waits as for another slot's certificate, and the list's seeds go
/// through the cipher one vehicle at a time.
class RevocationSequencer : public DoneWire {
public:
    using Conclusion = std::function<void(Slot&, UnitStatus)>;

    /// `conclude` ends a slot's lookup.
    RevocationSequencer(const DnaContext& dna, CipherSequencer& cipher, Conclusion conclude)
        : dna_(dna), cipher_(cipher), conclude_(std::move(conclude)) {}

    /// The lookup would end with `status`.
    void screen(Slot& slot, UnitStatus status);
    /// For a lookup that is repeated after such a wait. It goes on where it stopped.
    void resume(Slot& slot);
    /// The slot has its verdict.
    void forget(const Slot& slot);
    /// The table holds new lists. Until the first call there is no table.
    void set_edition(std::uint32_t edition) { edition_ = edition; }
    void reset();

    void done_at(unsigned unit, SimTime time) override;

private:
    using Answer = revocation_window::Answer;
    using Step = std::function<void()>;

    struct Waiter {
        Slot* slot;
        /// Tells it from a later message in the same slot.
        std::uint64_t ticket;
        /// Nothing if the table must be asked again.
        std::optional<Answer> need;
    };
    /// The seeds of all vehicles for a period, or of all groups for one certificate.
    struct Pass {
        Waiter waiter;
        RevocationMarks marks;
        revocation_window::Selection next;
        bool has_match = false;
    };
    struct Order {
        Port::Header header;
        Bytes data;
        Step done;
    };

    void order(const Port::Header& header, ByteSpan data, Step done);
    void send_first_order();
    void ask(const Slot& slot, std::function<void(const Answer&)> take);
    void settle(Slot& slot, const Answer& answer);

    void serve_waiters();
    void take_answer(std::uint64_t ticket, const Answer& answer);
    void start_pass(const Waiter& waiter);
    void fetch_seeds();
    void expand(const revocation_window::Seeds& seeds);
    void take_values(std::uint8_t list, ByteSpan values);
    void end_pass();

    const DnaContext& dna_;
    CipherSequencer& cipher_;
    Conclusion conclude_;
    std::uint32_t edition_ = 0;
    /// The table takes one at a time.
    std::deque<Order> orders_;
    std::deque<Waiter> waiters_;
    std::uint64_t tickets_ = 0;
    bool is_serving_ = false;
    Pass pass_{};
};

}  // namespace obu
