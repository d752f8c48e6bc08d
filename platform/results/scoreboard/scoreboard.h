#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platform/results/scoreboard/admission_rules.h"
#include "platform/results/scoreboard/deferred.h"
#include "platform/results/scoreboard/fragment_books.h"
#include "platform/results/scoreboard/message.h"
#include "platform/results/scoreboard/own_signatures.h"

namespace obu {

/// The books. Every message that is entered leaves them exactly once, done or in flight, and a breach of the
/// rules is kept for check().
class Scoreboard {
public:
    using Consumer = std::function<void(const Message&)>;

    Scoreboard(const ObuParams& obu, Consumer on_closed);

    MessageId enter(SimTime time, const Frame& frame);
    MessageId enter(SimTime time, const OwnMessage& own);
    bool is_fragment(const Frame& frame) const { return fragments_.is_fragment(frame); }
    /// Takes a fragment, and gives the message that is offered with it: as FragmentBooks::add_fragment().
    std::optional<Frame> join(SimTime time, const Frame& fragment, const std::optional<Bytes>& joined) {
        return fragments_.add_fragment(time, fragment, joined);
    }
    void record(const Verdict& verdict);
    void record(const Delivery& delivery);

    /// A message that is open or was closed a moment ago, else null. Valid until the next enter().
    const Message* find(MessageId id) const;

    /// Closes the messages that are done by `now`, in order of time.
    void advance(SimTime now);
    /// Closes the others as in flight. If the OBU is idle, there must be none.
    void close(SimTime end, bool obu_is_idle, bool interrupted);

    /// Throws SimulationError for the first breach.
    void check() const;

private:
    struct Entry {
        MessageId id = kNoMessage;
        bool is_open = false;
        Message message;
        AdmissionRules::Evidence evidence;
        std::string_view objection;
        bool has_reached_routing = false;
        std::optional<unsigned> pseudonym;
        std::optional<unsigned> expected_pseudonym;
    };

    Entry& slot(MessageId id) { return entries_[id & (entries_.size() - 1)]; }
    Entry* entry_for(MessageId id, SimTime time, std::string_view event);
    Entry& open_entry(SimTime time);
    void grow();
    SimTime oldest_arrival() const;
    void complete(Entry& entry, SimTime time);
    void close_entry(Entry& entry);
    void check_expectations(const Entry& entry, SimTime time);
    void fail(const Message& message, SimTime time, std::string_view what);

    AdmissionRules rules_;
    FragmentBooks fragments_;
    OwnSignatures own_signatures_;
    Consumer on_closed_;
    /// Indexed by the id's low bits. An id whose place is still taken is never given out.
    std::vector<Entry> entries_;
    std::size_t open_ = 0;
    MessageId last_id_ = kNoMessage;
    std::uint64_t entered_ = 0;
    std::uint64_t own_entered_ = 0;
    Deferred<MessageId> done_;
    std::string breach_;
};

}  // namespace obu
