#include "models/engines/lattice/lattice_engine.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "models/engines/lattice/cost_model.h"
#include "models/engines/lattice/datapath.h"
#include "models/engines/support/cost_model.h"
#include "models/lib/crypto/schemes/lattice.h"

namespace obu::lattice {
namespace {

const Scheme& ml_dsa_44() {
    return *lattice_schemes().front();
}

const Scheme& falcon_512() {
    return *lattice_schemes().back();
}

Design adams_bridge() {
    Design design;
    design.keccak_rounds = 2;
    design.sampler_bits = 120;
    design.operand_bits = 160;
    design.overlaps = false;
    return design;
}

KeyValues random_keys(RandomStream& random) {
    KeyValues values;
    for (const KeySpec& key : design_keys()) {
        const std::string choice = key.choices.empty() ? "" : key.choices[random.below(key.choices.size())];
        if (key.type == KeySpec::Type::Flag) {
            values[key.name] = random.chance(0.5);
        } else if (key.type == KeySpec::Type::Choice) {
            values[key.name] = choice;
        } else {
            values[key.name] = static_cast<std::int64_t>(choice.empty() ? random.uniform(key.min, key.max + 1)
                                                                        : std::stod(choice));
        }
    }
    return values;
}

Job signing_job(const Scheme& scheme, RandomStream& random) {
    Job job{&scheme, Operation::Sign, scheme.facts().hash(draw_secret(random, scheme))};
    job.private_key = draw_secret(random, scheme);
    job.nonce = draw_secret(random, scheme);
    return job;
}

TEST(LatticeDatapath, AnyDesignGivesTheReferenceResults) {
    RandomStream random(1, "designs");
    for (int trial = 0; trial < 24; ++trial) {
        const Design design = design_from(random_keys(random));
        const Scheme& scheme = *lattice_schemes()[trial % 3];
        Job job = signing_job(scheme, random);
        job.signature = run_task(design, {job}).result.output;
        EXPECT_EQ(job.signature, scheme.compute(job).output);
        job.operation = Operation::DeriveKey;
        job.key = run_task(design, {job}).result.output;
        EXPECT_EQ(job.key, scheme.compute(job).output);
        job.operation = Operation::Verify;
        const TaskRun right = run_task(design, {job});
        EXPECT_TRUE(right.result.ok);
        job.signature[job.signature.size() - 1 - random.below(trial % 2 == 0 ? 40 : job.signature.size())] ^=
            4;
        const TaskRun wrong = run_task(design, {job});
        EXPECT_FALSE(wrong.result.ok);
        EXPECT_NEAR(wrong.cycles, right.cycles, 0.002 * right.cycles);
    }
}

TEST(LatticeDatapath, ATransformTakesTheCyclesThatAdamsBridgeDocuments) {
    const Design design = adams_bridge();
    Datapath path(design, ml_dsa::ring());
    const auto place = path.allocate(1)[0];
    path.load(place, Poly(256, 1), 0);
    const Cycles start = path.cycles();
    path.transform(place, place);
    EXPECT_EQ(path.cycles() - start, 312U);
    EXPECT_EQ(path[place], ml_dsa::ring().transform(Poly(256, 1)));
}

TEST(LatticeDatapath, ALongMessageCostsAPermutationABlock) {
    const Design design;
    const auto cycles_for = [&design](std::size_t blocks) {
        Datapath path(design, ml_dsa::ring());
        return path.hash({{Rate::Shake256, {Bytes(136 * blocks)}, 8}}, 8).ready;
    };
    EXPECT_EQ(cycles_for(15) - cycles_for(5), 10U * 24);
}

TEST(LatticeDatapath, AStepWaitsForItsOperandsAndForItsResultsLastReader) {
    const Design design;
    Datapath path(design, ml_dsa::ring());
    const auto places = path.allocate(3);
    constexpr Cycles kLoad = 64 + 2, kPass = 64 + 14;
    path.load(places[0], Poly(256), 0);
    path.add(places[1], places[0], places[0]);
    path.load(places[2], Poly(256), 0);
    EXPECT_EQ(path.cycles(), kLoad + kPass);
    path.load(places[0], Poly(256), 0);
    EXPECT_EQ(path.cycles(), kLoad + kPass + kLoad);
}

TEST(LatticeEngine, MoreOfAUnitCostsAreaAndSavesTimeWhereThatUnitIsShort) {
    const Workload workload{{&ml_dsa_44()}, false};
    const auto figures = [&](const Design& design) {
        const auto engine = make_engine(design, workload);
        return std::pair(engine->price({&ml_dsa_44()}).cycles, engine->facts().gates->value);
    };
    const auto [cycles, gates] = figures({4, 2, 4, 3, 2, 2, 128, 64, true});
    for (const Design& less :
         {Design{2, 2, 4, 3, 2, 2, 128, 64, true}, Design{4, 2, 2, 3, 2, 2, 128, 64, true},
          Design{4, 2, 4, 1, 2, 2, 128, 64, true}, Design{4, 2, 4, 3, 2, 2, 8, 64, true},
          Design{4, 2, 4, 3, 2, 2, 128, 16, true}, Design{4, 2, 4, 3, 2, 2, 128, 64, true, false}}) {
        EXPECT_GT(figures(less).first, cycles);
        EXPECT_LT(figures(less).second, gates);
    }
    const auto one_core = figures({16, 2, 16, 3, 1, 1, 256, 64, true});
    for (const Design& more :
         {Design{16, 2, 16, 3, 2, 1, 256, 64, true}, Design{16, 2, 16, 3, 1, 2, 256, 64, true}}) {
        EXPECT_LT(figures(more).first, one_core.first);
        EXPECT_GT(figures(more).second, one_core.second);
    }
}

TEST(LatticeEngine, IsBuiltForItsWorkloadAndTakesNoOtherJob) {
    const auto verifier = make_engine({}, {{&ml_dsa_44()}, false}),
               signer = make_engine({}, {{&ml_dsa_44()}, true});
    // l + k + 2 polynomials, the twiddle factors, and key, signature and digest.
    EXPECT_EQ(verifier->facts().memory_bits, 11U * 256 * 23 + 8 * (1312 + 2420 + 32));
    EXPECT_GT(signer->facts().memory_bits, verifier->facts().memory_bits);
    EXPECT_TRUE(signer->takes(ml_dsa_44(), Operation::Sign));
    EXPECT_FALSE(verifier->takes(ml_dsa_44(), Operation::Sign));
    EXPECT_FALSE(signer->takes(falcon_512(), Operation::Verify));
    EXPECT_FALSE(signer->takes(ecdsa_on(CurveId::P256), Operation::Verify));
    EXPECT_FALSE(make_engine({}, {{&falcon_512()}, true})->takes(falcon_512(), Operation::Sign));
    EXPECT_TRUE(make_falcon_signer(1000)->takes(falcon_512(), Operation::Sign));
}

TEST(LatticeEngine, ThePriceOfASignatureHasTheDatapathsMeanSpreadAndTail) {
    const auto engine = make_engine({}, {{&ml_dsa_44()}, true});
    RandomStream random(3, "prices");
    Moments counted, priced;
    std::set<Cycles> run_times, prices;
    for (int i = 0; i < 5000; ++i) {
        const Job job = signing_job(ml_dsa_44(), random);
        priced.add(engine->price(job).cycles);
        prices.insert(engine->price(job).cycles);
        if (i < 400) {
            const Cycles cycles = engine->run(job).cost.cycles;
            counted.add(cycles);
            run_times.insert(cycles);
        }
    }
    // Three standard errors of 400 runs.
    EXPECT_NEAR(priced.mean(), counted.mean(), 0.12 * counted.mean());
    EXPECT_NEAR(std::sqrt(priced.variance() / counted.variance()), 1, 0.22);
    EXPECT_NEAR(*prices.begin(), *run_times.begin(), 0.005 * *run_times.begin());
    // FIPS 204, table 1, expects 4.25 attempts.
    const double attempt = *std::next(prices.begin()) - *prices.begin();
    EXPECT_NEAR(1 + (priced.mean() - *prices.begin()) / attempt, 4.25, 0.2);
    EXPECT_GT(*prices.rbegin(), 20 * attempt);
}

}  // namespace
}  // namespace obu::lattice
