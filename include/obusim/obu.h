#pragma once

#include <memory>
#include <optional>
#include <string>
#include <systemc>

#include "obusim/obu_params.h"
#include "obusim/position.h"
#include "obusim/probe.h"
#include "obusim/secured_message.h"

namespace obu {

class Controller;

/// The whole on-board unit. Its inputs take effect at the kernel's present time.
class Obu : public sc_core::sc_module {
public:
    /// Throws InputError, naming each field of `params` that it cannot use.
    Obu(const sc_core::sc_module_name& name, const ObuParams& params);
    ~Obu() override;

    ObuProbes& probes();
    Controller& controller();

    /// A frame reaches the radio. Under GeoNetworking it must keep to ETSI's profile.
    void receive(MessageId id, ByteSpan message, bool has_envelope = true, Network network = Network::Wsmp);
    /// A fragment reaches the radio. Gives the message that it completes, for receive().
    std::optional<Bytes> join(ByteSpan fragment);
    /// The IPM asks for a payload to be signed and sent.
    void send(MessageId id, ByteSpan payload, Psid psid, bool attach_certificate = true);
    /// The IPM asks for the next pseudonym.
    void change_pseudonym();
    void set_position(const std::optional<GeoPosition>& position);
    /// Sets the vehicle's clock, which starts at ObuParams::epoch. It runs on from this reading.
    void set_clock(Time64 reading);
    /// Puts these in the place of all revocation lists. Throws InputError, and changes nothing, if they do
    /// not fit the memory that the OBU was built with.
    void set_revocation_lists(const std::vector<RevocationList>& lists);

    /// Drops the messages that have no verdict, empties the cache and starts the firmware again. Keys, the
    /// pseudonym, the nonce generator and the replay filter survive. Not for a probe's observer to call.
    void reset();

    /// A promise to call the OBU only from SystemC processes until `time`, and not between calls of sc_start.
    /// It makes the simulation quicker, and changes no result.
    void allow_lead_until(SimTime time);

    /// No message is anywhere in the OBU.
    bool is_idle() const;
    /// With ObuParams::monitor_links, reports an error if a transaction has begun and not ended.
    void expect_links_finished() const;
    /// If the firmware is to blame for messages that wait: a warning with source line, time, cause and slots.
    std::optional<std::string> stall() const;
    /// Messages wait, and none of them will get a verdict unless something new arrives.
    bool is_stuck() const;
    /// The firmware has long been waiting, and nothing is under way that could wake it.
    bool is_dormant() const;
    /// Whether the firmware has ended a test as passed. The kernel is then paused; a failure is a fault.
    bool test_passed() const;
    /// At the end of a run: gives out a console line that has no end.
    void flush_console();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace obu
