#include "obusim/security_module.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/busnoc/busnoc.h"
#include "models/fabric/busnoc/protocol_monitor.h"
#include "models/fabric/register_set/register_set.h"
#include "models/fabric/slots/noc_interfaces.h"
#include "models/processors/controller/controller.h"
#include "models/tlm/report_types.h"
#include "models/units/cert_cache/cert_cache.h"
#include "models/units/cipher/cipher_unit.h"
#include "models/units/hash/hash_unit.h"
#include "models/units/key_container/key_container.h"
#include "models/units/prng/prng.h"
#include "models/units/revocation/revocation_table.h"
#include "models/units/signature/signature_unit.h"
#include "obusim/errors.h"
#include "platform/obu/firmware_watch.h"
#include "platform/obu/inventory.h"
#include "platform/obu/params_check.h"
#include "platform/obu/precomputation.h"
#include "platform/obu/processor_choice.h"
#include "platform/obu/reset_gate.h"
#include "platform/obu/software_engine.h"

namespace obu {
namespace {

BusParams local_bus(const ObuParams& params) {
    return {params.module_clock_mhz, params.dna_width_bits, kOffsetMask, Arbitration::Priority, 0};
}

std::vector<SignatureUnit::Params> engine_units(const ObuParams& params) {
    std::vector<SignatureUnit::Params> units;
    unsigned first_lane = 0;
    const auto software = software_engine(params.software, params.pool());
    for (const EngineGroup& group : params.pool()) {
        const unsigned lanes = lanes_of(*group.engine, params.schemes);
        const auto tables = key_tables_of(group, params);
        for (unsigned i = 0; i < group.count; ++i, first_lane += lanes) {
            units.push_back({group.engine, group.clock_mhz, params.backend, lanes, first_lane, Block::Engine,
                             static_cast<unsigned>(units.size()), software, tables});
        }
    }
    if (const auto& signing = params.signing_engine) {
        units.push_back({signing->engine, signing->clock_mhz, params.backend, 1, first_lane,
                         Block::SigningEngine, 0, software_engine(params.software, {*signing})});
    }
    return units;
}

Dna::Params dna_params(const ObuParams& params) {
    Dna::Params dna{params.timing,
                    params.module_clock_mhz,
                    params.wide_bus.packet_bytes,
                    params.small_bus.packet_bytes,
                    {},
                    params.assume_all};
    unsigned node = 0;
    for (const auto& unit : engine_units(params)) {
        const auto takes = [engine = unit.engine](const Scheme& scheme, Operation operation) {
            return engine->takes(scheme, operation);
        };
        for (unsigned lane = 0; lane < unit.lanes; ++lane) {
            dna.engines.push_back({data_bus::engine(node) + lane, takes, unit.block == Block::SigningEngine,
                                   unit.tables ? unit.tables->shape().bytes() : 0});
        }
        ++node;
    }
    return dna;
}

Parser::Params parser_params(const ObuParams& params) {
    Parser::Params parser{params.schemes, supported_schemes(params), longest_message_bytes(params)};
    parser.slot_bytes = params.slot_bytes;
    for (const Credential& pseudonym : params.keys.pseudonyms) {
        parser.own_certificate_bytes = std::max(parser.own_certificate_bytes, pseudonym.certificate.size());
    }
    parser.epoch = params.epoch;
    parser.learns_authorities = params.learned_authorities > 0;
    parser.certificate_requests = params.certificate_requests;
    // Without a pseudonym nothing is signed, but firmware may still have the message hashed.
    parser.own_scheme =
        params.keys.pseudonyms.empty() ? params.schemes.all().front() : params.keys.pseudonyms.front().scheme;
    parser.only_of_authorities = params.only_of_authorities;
    if (!params.only_of_authorities.empty() && !params.keys.pseudonyms.empty()) {
        parser.own_certificate_bytes = params.keys.pseudonyms.front().certificate.size();
        parser.own_pieces = certificate_pieces(parser.own_certificate_bytes, params.fragments.frame_bytes);
    }
    if (params.keys.decryption) {
        parser.recipient = params.keys.decryption->id;
    }
    return parser;
}

RegisterSet::Params register_params(const ObuParams& params) {
    auto settings = params.firmware;
    // Were the slots to run out before the queue is full, hardware would drop arrivals blindly and the
    // firmware's policy would never get to choose.
    settings.queue_depth = slot_counts(params).waiting;
    return {settings, params.signing_engine.has_value(), params.assume_all};
}

}  // namespace

struct SecurityModule::Parts {
    Parts(const ObuParams& params, const SecurityModule& module)
        : gate(module),
          records(records_of(params)),
          slots({slot_counts(params).received, slot_counts(params).own}),
          parser(parser_params(params)),
          checker({params.freshness, params.replay_entries, params.firmware}),
          frames("frames", params.module_clock_mhz, parser, slots, events),
          requests("requests", parser, slots, events),
          dna("dna", dna_params(params), slots, events, parser, checker, records),
          data_bus("data_bus", local_bus(params), Block::Dna),
          key_bus("key_bus", local_bus(params), Block::Cache),
          hash("hash", params.hash_clock_mhz, params.schemes, params.hash_rounds_per_cycle),
          cipher("cipher", {params.module_clock_mhz, params.cipher_cores}, records),
          cache("cache",
                {params.cache_entries, params.cache_policy, params.seed, key_table_shape(params).bytes()},
                records),
          keys("keys", params.keys, params.learned_authorities, records),
          revocation(
              "revocation",
              {params.module_clock_mhz, params.revocation_periods, revocation_list_bits(params, records)},
              params.keys.revocation_lists, records),
          prng("prng", {params.module_clock_mhz, params.nonces, params.seed}),
          registers("registers", register_params(params), slots, events, checker, dna),
          controller("controller", {params.controller.clock_mhz, params.controller.skip_idle_loops},
                     create_processor(params.controller)),
          watch(controller, registers, events, slots, dna.engines()),
          links(params.monitor_links) {
        for (const auto& unit : engine_units(params)) {
            engines.push_back(
                std::make_unique<SignatureUnit>(sc_core::sc_gen_unique_name("engine"), unit, records));
        }
        bind_units();
        bind_controller();
        if (!params.monitor_links) {
            dna.data.use_directly(data_bus);
            dna.keys.use_directly(key_bus);
        }
    }

    void bind_units() {
        links.bind(dna.keys.socket, key_bus.initiators);
        links.bind(key_bus.targets, cache.socket);
        links.bind(key_bus.targets, keys.socket);
        links.bind(key_bus.targets, revocation.socket);
        revocation.done.bind(dna.table_done);
        revocation.authorities.bind(keys);
        dna.note_revocation_lists(revocation.edition());

        links.bind(dna.data.socket, data_bus.initiators);
        links.bind(data_bus.targets, hash.socket);
        links.bind(data_bus.targets, cipher.socket);
        hash.done.bind(dna.hash_done);
        cipher.done.bind(dna.cipher_done);
        for (auto& engine : engines) {
            links.bind(data_bus.targets, engine->socket);
            engine->done.bind(dna.engine_done);
            engine->keys.bind(keys);
            engine->nonces.bind(prng);
        }
    }

    void bind_controller() {
        links.bind(controller.ports, registers.socket);
        controller.interrupt.bind(events.interrupt);
        // An arrival is the only way in which input from outside shows in the registers.
        events.posts.connect([this](const EventFifo::Event&) { controller.ports_changed(); });
    }

    void reset() {
        resets(now());
        // The controller is first, as it catches up on what it did before.
        for (Resettable* block : std::initializer_list<Resettable*>{
                 &controller, &registers, &events, &dna, &data_bus, &key_bus, &hash, &cipher, &cache, &keys,
                 &revocation, &prng, &checker, &slots, &frames, &requests}) {
            block->reset();
        }
        for (auto& engine : engines) {
            engine->reset();
        }
        watch.reset();
    }

    void forward_to(ObuProbes& probes) {
        for (auto* activity : {&frames.activity, &data_bus.activity, &key_bus.activity, &hash.activity,
                               &cipher.activity, &prng.activity, &controller.activity}) {
            activity->forward_to(probes.activity);
        }
        for (auto& engine : engines) {
            engine->activity.forward_to(probes.activity);
        }
        controller.sleeps.forward_to(probes.sleep);
        resets.forward_to(probes.reset);
        slots.verdicts.forward_to(probes.verdict);
        slots.levels.forward_to(probes.queue);
        cache.events.forward_to(probes.cache);
        registers.console.forward_to(probes.console);
    }

    ResetGate gate;
    Probe<SimTime> resets;
    Records records;
    SlotBank slots;
    Parser parser;
    Checker checker;
    EventFifo events{"events"};
    FrameInterface frames;
    RequestInterface requests;
    Dna dna;
    BusNoc data_bus;
    BusNoc key_bus;
    HashUnit hash;
    CipherUnit cipher;
    CertCache cache;
    KeyContainer keys;
    RevocationTable revocation;
    Prng prng;
    std::vector<std::unique_ptr<SignatureUnit>> engines;
    RegisterSet registers;
    Controller controller;
    FirmwareWatch watch;
    Links links;
};

SecurityModule::SecurityModule(const sc_core::sc_module_name& name, const ObuParams& params,
                               ObuProbes& probes, Drops drops)
    : sc_module(name), parts_(std::make_unique<Parts>(checked(params), *this)) {
    wide_in.bind(parts_->frames.socket);
    small_in.bind(parts_->requests.socket);
    parts_->dna.wide_out.socket.bind(wide_out);
    parts_->dna.small_out.socket.bind(small_out);
    parts_->forward_to(probes);
    if (drops == Drops::Answered) {
        parts_->slots.drops.connect([&dna = parts_->dna](const SlotBank::Drop& drop) { dna.notify(drop); });
    }
    if (const auto room = slot_counts(params).waiting; room < params.firmware.queue_depth) {
        const auto text =
            fmt::format("{}: firmware.queue_depth is {} in effect: the engines need the rest of the {} slots",
                        this->name(), room, kMaxSlots);
        SC_REPORT_WARNING(report_type::kParameters, text.c_str());
    }
}

SecurityModule::~SecurityModule() = default;

Controller& SecurityModule::controller() {
    return parts_->controller;
}

void SecurityModule::set_position(const std::optional<GeoPosition>& position) {
    parts_->parser.set_position(position);
}

void SecurityModule::set_clock(Time64 reading) {
    parts_->parser.set_clock(now(), reading);
}

void SecurityModule::set_trust_anchors(const std::vector<TrustAnchor>& anchors) {
    if (!is_idle()) {
        throw InputError("the trust anchors can be replaced only while the security module is idle");
    }
    parts_->keys.set_anchors(anchors);
    parts_->cache.reset();
}

std::optional<HashedId8> SecurityModule::pseudonym() const {
    return parts_->keys.pseudonym();
}

Probe<SimTime>& SecurityModule::pseudonym_changes() {
    return parts_->keys.changes;
}

bool SecurityModule::knows(HashedId8 signer) const {
    return parts_->cache.holds(signer);
}

void SecurityModule::set_revocation_lists(const std::vector<RevocationList>& lists) {
    parts_->revocation.load(lists);
    parts_->dna.note_revocation_lists(parts_->revocation.edition());
}

void SecurityModule::reset() {
    parts_->gate.pass([this] { parts_->reset(); });
}

void SecurityModule::allow_lead_until(SimTime time) {
    parts_->controller.allow_lead_until(time);
}

bool SecurityModule::is_idle() const {
    return parts_->slots.occupied() == 0 && parts_->frames.is_empty() && parts_->requests.is_empty() &&
           parts_->dna.is_idle();
}

void SecurityModule::expect_links_finished() const {
    parts_->links.expect_finished();
}

std::optional<std::string> SecurityModule::stall() const {
    return parts_->watch.stall();
}

bool SecurityModule::is_stuck() const {
    return parts_->watch.is_stuck();
}

bool SecurityModule::is_dormant() const {
    return parts_->watch.is_dormant();
}

void SecurityModule::flush_console() {
    parts_->registers.flush_console();
}

bool SecurityModule::test_passed() const {
    return parts_->registers.test_passed();
}

}  // namespace obu
