#include "models/engines/huang/measurements.h"

#include "models/engines/huang/cost_model.h"
#include "models/engines/support/random_jobs.h"

namespace obu::huang {
namespace {

constexpr int kSamples = 24;
/// The paper's signature times include a hash. In the OBU that is the hash unit's work.
constexpr Cycles kHashCycles = 80;

Cycles program_cycles(const Firmware& firmware, const CurveContext& context, const Program& program) {
    const Jacobian& p = context.generator_table[1];
    const Jacobian& q = context.generator_table[2];
    Registers registers{Value{}, p.x, p.y, p.z, q.x, q.y, q.z};
    return run_program(firmware, program, context.parameters, registers).cycles;
}

/// PM and DPM end in Jacobian coordinates.
double multiplication_cycles(const Firmware& firmware, const CurveContext& context, bool is_double,
                             bool with_tables) {
    RandomStream random(0, "multiplications");
    const Point point = random_point(context.curve.id, random);
    Syscomp builder(firmware, context.parameters);
    const Table table = builder.build_table(point);
    if (is_double) {
        builder.build_table(context.curve.generator);
    }
    Syscomp unit(firmware, context.parameters);
    for (int i = 0; i < kSamples; ++i) {
        const U256 k = random_below(random, context.curve.order);
        const U256 l = is_double ? random_below(random, context.curve.order) : U256{};
        unit.multiply({{k, table}, {l, context.generator_table}});
    }
    return static_cast<double>(unit.cycles()) / kSamples + (with_tables ? builder.cycles() : 0);
}

double signature_cycles(const Firmware& firmware, const CurveContext& context, EcOp op, bool with_tables) {
    RandomStream random(0, "signatures");
    const TablesBuilt tables = with_tables ? TablesBuilt::All : TablesBuilt::None;
    Moments cycles;
    for (int i = 0; i < kSamples; ++i) {
        cycles.add(run_job(firmware, context, tables, random_job(op, context.curve.id, random)).cost.cycles);
    }
    return cycles.mean() + kHashCycles;
}

}  // namespace

std::optional<double> measure(const Firmware& firmware, const CurveContext& context,
                              std::string_view quantity) {
    for (std::size_t i = 0; i < kPointRoutines; ++i) {
        if (quantity == std::string(kRoutineNames[i]) + "_cycles") {
            return program_cycles(firmware, context, program_of(firmware, static_cast<Routine>(i)));
        }
    }
    if (quantity == "example_cycles") {
        const Firmware example = example_firmware();
        return program_cycles(example, context, example.programs.at("example"));
    }
    if (quantity == "inversion_cycles") {
        return sample_inversions(context).mean();
    }
    for (const bool with_tables : {false, true}) {
        const std::string suffix = with_tables ? "_with_tables_cycles" : "_tables_ready_cycles";
        if (quantity == "pm" + suffix || quantity == "dpm" + suffix) {
            return multiplication_cycles(firmware, context, quantity.front() == 'd', with_tables);
        }
        for (const auto& [name, op] : {std::pair{"sign", EcOp::Sign},
                                       {"verify", EcOp::Verify},
                                       {"sm2_sign", EcOp::Sm2Sign},
                                       {"sm2_verify", EcOp::Sm2Verify}}) {
            if (quantity == name + suffix) {
                return signature_cycles(firmware, context, op, with_tables);
            }
        }
    }
    return std::nullopt;
}

}  // namespace obu::huang
