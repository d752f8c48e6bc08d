#include "obusim/obu.h"

#include "models/fabric/busnoc/busnoc.h"
#include "models/fabric/busnoc/protocol_monitor.h"
#include "models/fabric/endpoints/endpoints.h"
#include "obusim/security_module.h"
#include "platform/obu/params_check.h"
#include "platform/obu/reset_gate.h"

namespace obu {
namespace {

Radio::Params radio_params(const ObuParams& params, std::function<bool(HashedId8)> knows) {
    Radio::Params radio{{params.timing, params.wide_bus.packet_bytes}, params.radio_frames};
    if (const FragmentParams& fragments = params.fragments; fragments.frame_bytes > 0) {
        radio.reassembly = {fragments.memory_bytes, fragments.timeout, params.seed, params.schemes,
                            std::move(knows)};
    }
    return radio;
}

}  // namespace

struct Obu::Parts {
    Parts(const ObuParams& params, const Obu& obu)
        : gate(obu),
          wide("wide_noc", params.wide_bus, Block::NocWide),
          small("small_noc", params.small_bus, Block::NocSmall),
          radio("radio", radio_params(params, [this](HashedId8 signer) { return security.knows(signer); })),
          ipm("ipm", {{params.timing, params.small_bus.packet_bytes}, params.ipm_service}),
          routing("routing", Endpoint::Routing),
          security("security", params, probes, SecurityModule::Drops::Silent),
          links(params.monitor_links) {
        // Targets in the order of obusim/noc_map.h.
        links.bind(radio.out.socket, wide.initiators);
        links.bind(security.wide_out, wide.initiators);
        links.bind(wide.targets, radio.socket);
        links.bind(wide.targets, security.wide_in);

        links.bind(ipm.out.socket, small.initiators);
        links.bind(security.small_out, small.initiators);
        links.bind(small.targets, ipm.socket);
        links.bind(small.targets, routing.socket);
        links.bind(small.targets, security.small_in);

        wide.activity.forward_to(probes.activity);
        small.activity.forward_to(probes.activity);
        radio.verdicts.forward_to(probes.verdict);
        ipm.verdicts.forward_to(probes.verdict);
        radio.deliveries.forward_to(probes.delivery);
        ipm.deliveries.forward_to(probes.delivery);
        routing.deliveries.forward_to(probes.delivery);
    }

    void reset() {
        security.reset();
        for (Resettable* block : std::initializer_list<Resettable*>{&wide, &small, &radio, &ipm, &routing}) {
            block->reset();
        }
    }

    ResetGate gate;
    ObuProbes probes;
    BusNoc wide;
    BusNoc small;
    Radio radio;
    Ipm ipm;
    Sink routing;
    SecurityModule security;
    Links links;
};

Obu::Obu(const sc_core::sc_module_name& name, const ObuParams& params)
    : sc_module(name), parts_(std::make_unique<Parts>(checked(params), *this)) {}

Obu::~Obu() = default;

ObuProbes& Obu::probes() {
    return parts_->probes;
}

Controller& Obu::controller() {
    return parts_->security.controller();
}

void Obu::receive(MessageId id, ByteSpan message, bool has_envelope, Network network) {
    parts_->radio.receive(id, message, has_envelope, network);
}

std::optional<Bytes> Obu::join(ByteSpan fragment) {
    return parts_->radio.join(fragment);
}

void Obu::send(MessageId id, ByteSpan payload, Psid psid, bool attach_certificate) {
    parts_->ipm.send(id, payload, psid, attach_certificate);
}

void Obu::change_pseudonym() {
    parts_->ipm.change_pseudonym();
}

void Obu::set_position(const std::optional<GeoPosition>& position) {
    parts_->security.set_position(position);
}

void Obu::set_clock(Time64 reading) {
    parts_->security.set_clock(reading);
}

void Obu::set_revocation_lists(const std::vector<RevocationList>& lists) {
    parts_->security.set_revocation_lists(lists);
}

void Obu::reset() {
    parts_->gate.pass([this] { parts_->reset(); });
}

void Obu::allow_lead_until(SimTime time) {
    parts_->security.allow_lead_until(time);
}

bool Obu::is_idle() const {
    return parts_->radio.out.backlog() + parts_->ipm.out.backlog() == 0 && parts_->radio.is_empty() &&
           parts_->ipm.is_empty() && parts_->routing.is_empty() && parts_->security.is_idle();
}

void Obu::expect_links_finished() const {
    parts_->links.expect_finished();
    parts_->security.expect_links_finished();
}

std::optional<std::string> Obu::stall() const {
    return parts_->security.stall();
}

bool Obu::is_stuck() const {
    return parts_->security.is_stuck();
}

bool Obu::is_dormant() const {
    return parts_->security.is_dormant();
}

void Obu::flush_console() {
    parts_->security.flush_console();
}

bool Obu::test_passed() const {
    return parts_->security.test_passed();
}

}  // namespace obu
