#pragma once

#include <memory>
#include <optional>
#include <string>
#include <systemc>
#include <tlm>

#include "obusim/obu_params.h"
#include "obusim/position.h"
#include "obusim/probe.h"

namespace obu {

class Controller;

/// Everything between the two BusNoCs. obusim/noc_map.h says what its sockets carry; any base-protocol
/// initiator or target can be bound to them.
class SecurityModule : public sc_core::sc_module {
public:
    /// Secured messages.
    tlm::tlm_target_socket<> wide_in{"wide_in"};
    tlm::tlm_initiator_socket<> wide_out{"wide_out"};
    /// Plain messages.
    tlm::tlm_target_socket<> small_in{"small_in"};
    tlm::tlm_initiator_socket<> small_out{"small_out"};

    /// Whether a dropped message gets a notice on small_out. In the OBU of Glas et al. it gets none.
    enum class Drops { Answered, Silent };

    /// `probes` must outlive it. Throws InputError, naming each field of `params` that it cannot use.
    SecurityModule(const sc_core::sc_module_name& name, const ObuParams& params, ObuProbes& probes,
                   Drops drops = Drops::Answered);
    ~SecurityModule() override;

    Controller& controller();
    void set_position(const std::optional<GeoPosition>& position);
    /// Sets the vehicle's clock, which starts at ObuParams::epoch. It runs on from this reading.
    void set_clock(Time64 reading);

    /// Puts these in the place of all trust anchors, and forgets the cache and the learned CAs. Throws
    /// InputError, and changes nothing, unless the module is idle and they fit its key container.
    void set_trust_anchors(const std::vector<TrustAnchor>& anchors);
    /// With which it signs. Nothing if it holds none.
    std::optional<HashedId8> pseudonym() const;
    /// The time at which firmware carries out each change of pseudonym.
    Probe<SimTime>& pseudonym_changes();
    /// Whether the signer's certificate is in the cache.
    bool knows(HashedId8 signer) const;

    // As in Obu.
    void set_revocation_lists(const std::vector<RevocationList>& lists);
    void reset();
    void allow_lead_until(SimTime time);
    bool is_idle() const;
    void expect_links_finished() const;
    std::optional<std::string> stall() const;
    bool is_stuck() const;
    bool is_dormant() const;
    bool test_passed() const;
    /// At the end of a run: gives out a console line that has no end.
    void flush_console();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace obu
