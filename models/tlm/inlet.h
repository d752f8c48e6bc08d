#pragma once

#include <vector>

#include "models/tlm/bus_target.h"
#include "models/tlm/has_process.h"
#include "models/tlm/recycling_queue.h"

namespace obu {

/// The receiving side of a NoC node: joins packets into messages and works through them one at a time.
class Inlet : public BusTarget {
public:
    /// One message is worked on while the next comes in. Any more hold up the bus.
    static constexpr std::size_t kBufferedMessages = 2;

    /// Gives up the messages that have arrived. One that is still crossing the bus arrives as usual.
    void reset() override;
    bool is_empty() const { return messages_.empty(); }

protected:
    struct Message {
        MessageId id = kNoMessage;
        /// The address offset, which says what kind of message it is.
        std::uint64_t mailbox = 0;
        SimTime arrival{};
        Bytes bytes;
    };

    Inlet(const sc_core::sc_module_name& name, unsigned mailboxes);

    /// The work on a message begins at `start`. Returns how long it takes.
    virtual SimTime begin(const Message& message, SimTime start) = 0;
    /// The work has ended. The message's bytes may be taken.
    virtual void end(Message& message) = 0;
    /// In place of end(), at a reset.
    virtual void abandon(Message& message) = 0;

private:
    OBU_HAS_PROCESS(Inlet);

    Status write(const Access& access, ByteSpan data) final;
    bool has_room() const final { return messages_.size() < kBufferedMessages; }
    void begin_first();
    void end_first();

    unsigned mailboxes_;
    /// By source.
    std::vector<Bytes> partial_;
    RecyclingQueue<Message> messages_;
    SimTime ends_at_{};
    sc_core::sc_event ended_;
};

}  // namespace obu
