#include "platform/host/trust_loader.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/wire/signed_digest.h"
#include "models/tlm/clock.h"
#include "obusim/errors.h"
#include "obusim/pki.h"
#include "platform/obu/software_engine.h"

namespace obu {
namespace {

constexpr std::string_view kInputName = "the input";

/// An engine's price does not depend on whose key it is.
Job check_of(const WireSignature& signature, ByteSpan signed_bytes) {
    return verify_job(signature.scheme->facts().hash(signed_bytes), signature,
                      signature.scheme->stand_in_key());
}

void add_jobs(const Certificate& certificate, std::vector<Job>& jobs) {
    const Scheme* scheme = certificate.key.scheme;
    if (scheme != nullptr && certificate.key.is_packed) {
        jobs.push_back(unpack_job(certificate.key));
    }
    if (scheme != nullptr && certificate.is_implicit) {
        jobs.push_back(reconstruction_job(*scheme, scheme->facts().hash(certificate.encoded),
                                          scheme->stand_in_key(), scheme->stand_in_key()));
    } else if (certificate.signature.scheme != nullptr) {
        jobs.push_back(check_of(certificate.signature, certificate.encoded));
    }
}

}  // namespace

TrustLoader::TrustLoader(const ObuParams& params, SecurityModule& module)
    : module_(module),
      schemes_(params.schemes),
      hash_clock_mhz_(params.hash_clock_mhz),
      engines_(params.pool()) {
    engines_.push_back({software_engine(params.software, engines_), 1, params.software.clock_mhz});
    for (const TrustAnchor& anchor : params.keys.trust_anchors) {
        if (!anchor.certificate.empty()) {
            trusted_.push_back({fmt::format("the trust anchor {:016x}", anchor.id), anchor.certificate});
        }
    }
}

TrustLoader::Load TrustLoader::anchors(ByteSpan input) {
    const auto given = trust_items(kInputName, input, kAnchorsExpected, schemes_);
    auto certificates = trusted_certificates(given, schemes_);
    Load load;
    for (const TrustItem& item : given) {
        load.checks += item.is_list ? time_to_check(item) : SimTime::zero();
    }
    for (const TrustItem& item : certificates) {
        load.checks += time_to_check(item);
    }
    load.commit = [this, certificates = std::move(certificates)](Time64 /*clock*/) {
        module_.set_trust_anchors(anchors_of(certificates, schemes_));
        trusted_ = certificates;
        return std::vector<std::string>();
    };
    return load;
}

TrustLoader::Load TrustLoader::lists(ByteSpan input) {
    auto given = trust_items(kInputName, input, kListsExpected, schemes_);
    Load load;
    for (const TrustItem& item : given) {
        load.checks += time_to_check(item);
    }
    load.commit = [this, given = std::move(given)](Time64 clock) {
        const Revocations revocations = revocations_of(given, trusted_, schemes_);
        module_.set_revocation_lists(revocations.lists);
        return revocations.warnings(clock);
    };
    return load;
}

SimTime TrustLoader::time_to_check(const TrustItem& item) const {
    std::vector<Job> jobs;
    if (!item.is_list) {
        add_jobs(parse_certificate(item.bytes, schemes_).certificate, jobs);
    } else if (const SecuredMessage list = parse_secured_message(item.bytes, schemes_);
               list.kind == SecuredMessage::Kind::Signed) {
        if (list.signed_data.certificate) {
            add_jobs(*list.signed_data.certificate, jobs);
        }
        jobs.push_back(check_of(list.signed_data.signature, item.bytes));
    }
    if (jobs.empty()) {
        item.refuse("it is not signed in a way that is supported");
    }
    SimTime time = Clock(hash_clock_mhz_).time(jobs.back().scheme->facts().hash.cycles(item.bytes.size()));
    for (const Job& job : jobs) {
        time += time_of(job);
    }
    return time;
}

SimTime TrustLoader::time_of(const Job& job) const {
    const auto group = std::find_if(engines_.begin(), engines_.end(), [&job](const EngineGroup& one) {
        return one.engine->takes(*job.scheme, job.operation);
    });
    if (group == engines_.end()) {
        throw InputError(fmt::format("{} needs {}, which no engine takes; add it to ObuParams::software",
                                     kInputName, job.scheme->facts().name));
    }
    const JobCost cost = group->engine->price(job);
    const double host_clock_mhz = group->engine->facts().host_clock_mhz;
    return Clock(group->clock_mhz).time(cost.cycles) +
           Clock(host_clock_mhz > 0 ? host_clock_mhz : group->clock_mhz).time(cost.host_cycles);
}

}  // namespace obu
