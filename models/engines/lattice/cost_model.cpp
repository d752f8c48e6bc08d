#include "models/engines/lattice/cost_model.h"

#include "models/lib/crypto/fingerprint.h"
#include "models/lib/crypto/schemes/lattice.h"

namespace obu::lattice {
namespace {

/// That every coefficient of z and of r0 keeps β clear of its range's ends. The two other tests, on c·t0 and
/// on the number of hints, are left out.
double chance_to_pass(const ml_dsa::Params& params) {
    double chance = 1;
    // No maths library, whose last digits differ between systems.
    for (std::size_t i = 0; i < (params.l + params.k) * ml_dsa::kN; ++i) {
        const double range = 2.0 * (i < params.l * ml_dsa::kN ? params.gamma1() : params.gamma2);
        chance *= (range - 2 * params.beta() - 1) / range;
    }
    return chance;
}

}  // namespace

TaskRun run_task(const Design& design, const Task& task) {
    const ml_dsa::Params* params = ml_dsa_under(*task.job.scheme);
    return params != nullptr ? run_ml_dsa(design, *params, task) : run_falcon(design, task);
}

CostModel::CostModel(const Design& design, const Scheme& scheme, bool signs) {
    const SchemeFacts& facts = scheme.facts();
    Task task{{&scheme, Operation::Verify, Digest(facts.hash.digest_bytes), Blob(facts.signature_bytes),
               scheme.stand_in_key()}};
    verification_ = run_task(design, task);
    if (const ml_dsa::Params* params = ml_dsa_under(scheme); params != nullptr && signs) {
        task.job.operation = Operation::Sign;
        task.job.private_key = task.job.nonce = Blob(facts.secret_bytes());
        signature_ = run_task(design, task);
        pass_chance_ = chance_to_pass(*params);
    }
}

Cycles CostModel::price(const Job& job) const {
    if (job.operation == Operation::Verify) {
        return verification_.cycles;
    }
    RandomStream random(fingerprint_of({job.digest, job.private_key, job.nonce}), "");
    Cycles cycles = signature_.cycles - signature_.attempts * signature_.attempt_cycles;
    do {
        cycles += signature_.attempt_cycles;
    } while (!random.chance(pass_chance_));
    return cycles;
}

}  // namespace obu::lattice
