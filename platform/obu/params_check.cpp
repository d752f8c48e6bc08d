#include "platform/obu/params_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "models/fabric/endpoints/reassembly.h"
#include "models/fabric/slots/request_list.h"
#include "models/tlm/unit_windows.h"
#include "obusim/errors.h"
#include "obusim/packet.h"
#include "platform/obu/inventory.h"
#include "platform/obu/processor_choice.h"

namespace obu {
namespace {

/// Gathers what is wrong with the members of one struct.
class Fields {
public:
    Fields(std::string& faults, std::string prefix) : faults_(faults), prefix_(std::move(prefix)) {}

    Fields in(std::string_view member) const { return {faults_, fmt::format("{}{}.", prefix_, member)}; }

    void add(std::string_view fault) const {
        faults_ += fmt::format("{}{}", faults_.empty() ? "" : "; ", fault);
    }

    bool require(bool holds, std::string_view field, std::string_view fault) const {
        if (!holds) {
            add(fmt::format("{}{} {}", prefix_, field, fault));
        }
        return holds;
    }

    template <typename Number>
    void range(std::string_view field, Number value, double least, double most) const {
        const auto number = static_cast<double>(value);
        require(number >= least && number <= most, field,
                fmt::format("must be from {} to {}, not {}", least, most, value));
    }

    template <typename Enum>
    bool up_to(std::string_view field, Enum value, Enum last) const {
        return require(static_cast<unsigned>(value) <= static_cast<unsigned>(last), field,
                       "has a value that its enum lacks");
    }

    void clock(std::string_view field, double mhz) const { range(field, mhz, 0.01, 100'000); }
    bool scheme(const Scheme* scheme, const Schemes& known) const {
        return require(std::count(known.all().begin(), known.all().end(), scheme) > 0, "scheme",
                       "must be one of ObuParams::schemes");
    }

private:
    std::string& faults_;
    std::string prefix_;
};

constexpr double kMostTableEntries = 1 << 20;

void check_engines(const Fields& fields, const EngineGroup& group, unsigned most, const Schemes& schemes) {
    if (fields.require(group.engine != nullptr, "engine", "is not set: create one of builtin_engines()")) {
        const auto& facts = group.engine->facts();
        const auto is_taken = [&group](const Scheme* scheme) {
            return group.engine->takes(*scheme, Operation::Verify) ||
                   group.engine->takes(*scheme, Operation::Sign);
        };
        fields.require(std::any_of(schemes.all().begin(), schemes.all().end(), is_taken), "engine",
                       "has no curve in its facts(), and takes none of ObuParams::schemes");
        if (facts.host_clock_mhz != 0) {
            fields.clock("engine->facts().host_clock_mhz", facts.host_clock_mhz);
        }
    }
    fields.range("count", group.count, 1, most);
    fields.clock("clock_mhz", group.clock_mhz);
}

void check_software(const Fields& fields, const HostSoftware& software) {
    const auto& ecdsa = ecdsa_schemes().all();
    const auto is_ecdsa = [&ecdsa](const Scheme* scheme) {
        return std::count(ecdsa.begin(), ecdsa.end(), scheme) > 0;
    };
    fields.require(std::all_of(software.schemes.begin(), software.schemes.end(), is_ecdsa), "schemes",
                   "must all be of ecdsa_schemes()");
    fields.clock("clock_mhz", software.clock_mhz);
    fields.range("verify_cycles", software.verify_cycles, 1000, 1e10);
    fields.range("sign_cycles", software.sign_cycles, 1000, 1e10);
}

void check_bus(const Fields& fields, const BusParams& bus) {
    fields.clock("clock_mhz", bus.clock_mhz);
    fields.range("width_bits", bus.width_bits, 1, 256);
    fields.range("packet_bytes", bus.packet_bytes, 4, 4096);
    fields.up_to("arbitration", bus.arbitration, Arbitration::RoundRobin);
    fields.range("header_bytes", bus.header_bytes, 0, 64);
}

void check_units(const Fields& fields, const ObuParams& params) {
    fields.clock("module_clock_mhz", params.module_clock_mhz);
    fields.range("dna_width_bits", params.dna_width_bits, 8, 256);
    fields.clock("hash_clock_mhz", params.hash_clock_mhz);
    fields.range("hash_rounds_per_cycle", params.hash_rounds_per_cycle, 1, 8);
    if (params.slot_bytes != 0) {
        fields.range("slot_bytes", params.slot_bytes, kLeastSlotBytes, kMostSlotBytes);
    }
    fields.range("anchor_entries", params.anchor_entries, 0, kMostKeyEntries);
    fields.range("pseudonym_entries", params.pseudonym_entries, 0, kMostKeyEntries);
    fields.require(params.keys.trust_anchors.size() <= key_room(params).anchors, "anchor_entries",
                   "must be at least the number of keys.trust_anchors");
    fields.require(params.keys.pseudonyms.size() <= key_room(params).pseudonyms, "pseudonym_entries",
                   "must be at least the number of keys.pseudonyms");
    fields.range("cipher_cores", params.cipher_cores, 1, 2);
    fields.range("revocation_periods", params.revocation_periods, 1, 8);
    fields.up_to("nonces", params.nonces, NonceKind::Rfc6979);
    fields.range("cache_entries", params.cache_entries, 0, kMostTableEntries);
    fields.range("precomputed_points", params.precomputed_points, 0, 128);
    fields.up_to("cache_policy", params.cache_policy, Replacement::Random);
    fields.range("learned_authorities", params.learned_authorities, 0, 256);
    if (params.firmware.check_replay) {
        fields.range("replay_entries", params.replay_entries, 1, kMostTableEntries);
    }
    fields.range("certificate_requests", params.certificate_requests, 0, RequestList::kMostEntries);
    fields.range("radio_frames", params.radio_frames, 1, 65536);
    fields.require(params.ipm_service >= SimTime() && params.ipm_service <= std::chrono::seconds(1),
                   "ipm_service", "must be from 0 to 1 s");
}

void check_fragments(const Fields& fields, const ObuParams& params) {
    const FragmentParams& fragments = params.fragments;
    if (fragments.frame_bytes > 0) {
        fields.range("fragments.frame_bytes", fragments.frame_bytes, kLeastFragmentBytes,
                     kUsualFragmentBytes);
        fields.range("fragments.memory_bytes", fragments.memory_bytes, 0, Reassembly::kMostBytes);
        fields.range("fragments.timeout", to_seconds(fragments.timeout), 0.001, 10);
    }
    const auto& own = params.keys.pseudonyms;
    const auto is_like_first = [&own](const Credential& pseudonym) {
        return pseudonym.certificate.size() == own.front().certificate.size();
    };
    fields.require(params.only_of_authorities.empty() || std::all_of(own.begin(), own.end(), is_like_first),
                   "keys.pseudonyms", "must have certificates of one length, to be sent in pieces");
}

void check_freshness(const Fields& fields, const FreshnessLimits& limits) {
    constexpr double kMostSeconds = 1e6;
    fields.range("beacon_age_s", limits.beacon_age_s, 0, kMostSeconds);
    fields.range("event_age_s", limits.event_age_s, 0, kMostSeconds);
    fields.range("ahead_s", limits.ahead_s, 0, kMostSeconds);
}

void check_controller(const Fields& fields, const ControllerParams& controller) {
    const auto& program = controller.program;
    const auto is_in_source = [&program](const SourceLine& place) {
        return place.line == 0 || place.file < program.files.size();
    };
    fields.clock("clock_mhz", controller.clock_mhz);
    fields.require(!program.words.empty() || !program.file_bytes.empty(), "program",
                   "is empty: use builtin_firmware() or load_program()");
    fields.require(std::all_of(program.lines.begin(), program.lines.end(), is_in_source), "program.lines",
                   "names a file that the program lacks");
    try {
        create_processor(controller);
    } catch (const InputError& error) {
        fields.add(error.what());
    }
}

void check_firmware(const Fields& fields, const FirmwareSettings& firmware) {
    fields.range("queue_depth", firmware.queue_depth, 0, 240);
    fields.up_to("policy", firmware.policy, QueuePolicy::Events);
    fields.range("repeat_penalty_m", firmware.repeat_penalty_m, 0, 508);
    fields.range("lookahead", firmware.lookahead, 0, 8);
    fields.range("own_queue_depth", firmware.own_queue_depth, 1, 8);
    fields.range("max_wait_ms", firmware.max_wait_ms, 0, 65535);
    fields.range("relevance_m", firmware.relevance_m, 0, 506);
}

bool check_credential(const Fields& fields, const Credential& credential, const Schemes& schemes) {
    return fields.require(!credential.certificate.empty(), "certificate", "is empty") &&
           fields.scheme(credential.scheme, schemes) &&
           fields.require(credential.hash.size() == credential.scheme->facts().hash.digest_bytes, "hash",
                          "must be its certificate's") &&
           fields.require(credential.private_key.size() == credential.scheme->facts().secret_bytes() &&
                              credential.scheme->is_secret(credential.private_key),
                          "private_key", "is none of its scheme");
}

/// Of each list, only the first bad entry is named.
void check_keys(const Fields& fields, const Provisioning& keys, const Schemes& schemes) {
    for (std::size_t index = 0; index < keys.trust_anchors.size(); ++index) {
        if (!fields.in(fmt::format("trust_anchors[{}]", index))
                 .scheme(keys.trust_anchors[index].scheme, schemes)) {
            break;
        }
    }
    // The key bus has an offset for each certificate.
    constexpr std::size_t kMostPseudonyms = kOffsetMask - key_window::kCertificate;
    fields.require(keys.pseudonyms.size() <= kMostPseudonyms, "pseudonyms",
                   fmt::format("may hold at most {}", kMostPseudonyms));
    for (std::size_t index = 0; index < keys.pseudonyms.size(); ++index) {
        const auto entry = fields.in(fmt::format("pseudonyms[{}]", index));
        const auto& pseudonym = keys.pseudonyms[index];
        if (!check_credential(entry, pseudonym, schemes) ||
            !entry.require(pseudonym.scheme == keys.pseudonyms[0].scheme, "scheme",
                           "must be that of the first")) {
            break;
        }
    }
    if (keys.decryption) {
        check_credential(fields.in("decryption"), *keys.decryption, schemes);
    }
}

}  // namespace

const ObuParams& checked(const ObuParams& params) {
    std::string faults;
    const Fields fields(faults, "");
    fields.up_to("timing", params.timing, Timing::Approximate);
    check_engines(fields.in("engines"), params.engines, 32, params.schemes);
    unsigned engines = params.engines.count;
    for (std::size_t index = 0; index < params.other_engines.size(); ++index) {
        check_engines(fields.in(fmt::format("other_engines[{}]", index)), params.other_engines[index], 32,
                      params.schemes);
        engines += params.other_engines[index].count;
    }
    fields.require(params.other_engines.empty() || engines <= 32, "other_engines",
                   "make more than 32 engines in all");
    if (params.signing_engine) {
        check_engines(fields.in("signing_engine"), *params.signing_engine, 1, params.schemes);
    }
    check_software(fields.in("software"), params.software);
    check_bus(fields.in("wide_bus"), params.wide_bus);
    check_bus(fields.in("small_bus"), params.small_bus);
    check_units(fields, params);
    check_fragments(fields, params);
    check_freshness(fields.in("freshness"), params.freshness);
    check_controller(fields.in("controller"), params.controller);
    check_firmware(fields.in("firmware"), params.firmware);
    check_keys(fields.in("keys"), params.keys, params.schemes);
    if (!faults.empty()) {
        throw InputError("ObuParams: " + faults);
    }
    return params;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the caller's expression
}

}  // namespace obu
