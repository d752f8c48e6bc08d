#include "platform/validation/lattice_figures.h"

#include <map>

#include "models/engines/lattice/cost_model.h"
#include "models/engines/lattice/lattice_engine.h"
#include "models/engines/support/cost_model.h"
#include "models/lib/crypto/schemes/lattice.h"
#include "obusim/errors.h"

namespace obu {
namespace {

std::map<std::string_view, Moments> lattice_quantities(const lattice::Design& design, const Scheme& scheme) {
    constexpr int kSignatures = 4;
    RandomStream random(0, scheme.facts().name);
    std::map<std::string_view, Moments> cycles;
    for (int i = 0; i < kSignatures; ++i) {
        Job job{&scheme, Operation::DeriveKey, scheme.facts().hash(draw_secret(random, scheme))};
        job.private_key = draw_secret(random, scheme);
        job.nonce = draw_secret(random, scheme);
        const auto run = [&](Operation operation) {
            job.operation = operation;
            lattice::TaskRun done = lattice::run_task(design, {job});
            if (!done.result.ok || done.result.output != scheme.compute(job).output) {
                throw SimulationError("the lattice datapath's result differs from the reference");
            }
            return done;
        };
        const lattice::TaskRun key = run(Operation::DeriveKey), signature = run(Operation::Sign);
        job.key = key.result.output;
        job.signature = signature.result.output;
        cycles["keygen_cycles"].add(key.cycles);
        cycles["one_attempt_sign_cycles"].add(signature.cycles - key.cycles -
                                              (signature.attempts - 1) * signature.attempt_cycles);
        cycles["verify_cycles"].add(run(Operation::Verify).cycles);
    }
    return cycles;
}

}  // namespace

std::optional<double> measure_lattice(const KeyValues& design, std::string_view quantity,
                                      std::string_view scheme) {
    for (const Scheme* known : lattice_schemes()) {
        if (known->facts().name == scheme && ml_dsa_under(*known) != nullptr) {
            const auto cycles = lattice_quantities(lattice::design_from(design), *known);
            return cycles.count(quantity) > 0 ? std::optional(cycles.at(quantity).mean()) : std::nullopt;
        }
    }
    return std::nullopt;
}

}  // namespace obu
