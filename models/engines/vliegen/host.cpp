#include "models/engines/vliegen/host.h"

#include "models/lib/crypto/signature_math.h"

namespace obu::vliegen {
namespace {

constexpr Cycles kOperandWords = 8;
/// The start offset, and a look at the status.
constexpr Cycles kStartWords = 2;
constexpr U256 kOne = U256::of(1);

U256 negated_inverse(std::uint64_t odd) {
    // Newton's iteration doubles the three bits that are right at first.
    std::uint64_t inverse = odd;
    for (int i = 0; i < 5; ++i) {
        inverse *= 2 - odd * inverse;
    }
    return U256::of(0 - inverse);
}

class Host {
public:
    Host(const Params& params, const CurveConstants& constants, Processor::Arithmetic arithmetic)
        : params_(params),
          constants_(constants),
          curve_(constants.curve),
          processor_(builtin_microcode(), params.word_bits, arithmetic) {
        const ModulusConstants& p = constants.field;
        start("load_curve", {p.m, p.m_dash, p.r_squared, p.m_minus_2, kOne, curve_.a, curve_.b});
    }

    JobRun run(const EcJob& job) {
        const EcResult result = job.op == EcOp::Sign         ? sign(job)
                                : job.op == EcOp::Verify     ? verify(job)
                                : job.op == EcOp::Decompress ? decompress(job.p)
                                                             : multiply(job);
        cost_.host_cycles += range_check_cost(params_, job.op).host_cycles;
        return {result.ok && points_are_on_curve_ ? result : EcResult{}, cost_};
    }

    /// The paper's ECPM.
    U256 x_of_multiple(const U256& k, const U256& x) {
        start("load_x", {x});
        start("ladder", {k});
        start("invert");
        return start("output_x")[0];
    }

    const JobCost& cost() const { return cost_; }

private:
    using Outputs = std::array<U256, 2>;

    EcResult sign(const EcJob& job) {
        const U256 x = x_of_multiple(job.k, curve_.generator.x);
        invert_scalar(job.k);
        const auto [r, s] = start_modulo(curve_.order, "finish_signature", {x, job.d, job.e});
        return {!r.is_zero() && !s.is_zero(), r, s};
    }

    EcResult verify(const EcJob& job) {
        invert_scalar(job.s);
        const U256 u1 = start_modulo(curve_.order, "divide_by_s", {job.e})[0];
        const U256 u2 = start_modulo(curve_.order, "divide_by_s", {job.r})[0];
        load(curve_.generator);
        multiply_loaded(u1);
        start("keep_point");
        load_checked(job.p);
        multiply_loaded(u2);
        start("add_points");
        start("invert_point");
        // Infinity gives x = 0, which no r equals.
        const U256 x = start("output_x")[0];
        return {start_modulo(curve_.order, "compare", {x, job.r})[0].is_zero()};
    }

    EcResult multiply(const EcJob& job) {
        const bool adds = job.op == EcOp::MultiplyAdd;
        if (adds) {
            load_checked(job.q);
            start("keep_p");
        }
        load_checked(job.p);
        multiply_loaded(job.k);
        if (adds) {
            start("add_points");
        }
        start("invert_point");
        return point_result({start("output_x")[0], start("output_y")[0]});
    }

    EcResult decompress(const Point& point) {
        start("load_x", {point.x});
        start("square_root", {constants_.root_exponent});
        const Outputs roots = start("output_roots");
        check_loaded();
        return point_result({point.x, roots[roots[0].bit(0) == point.y.bit(0) ? 0 : 1]});
    }

    void load(const Point& point) {
        start("load_x", {point.x});
        start("load_y", {point.y});
    }

    void check_loaded() { points_are_on_curve_ = start("check_point")[0].is_zero() && points_are_on_curve_; }

    void load_checked(const Point& point) {
        load(point);
        check_loaded();
    }

    void multiply_loaded(const U256& k) {
        start("ladder", {k});
        start("recover_y");
    }

    void invert_scalar(const U256& scalar) {
        const ModulusConstants& n = constants_.order;
        start("invert_scalar", {n.m, n.m_dash, n.r_squared, n.m_minus_2, scalar});
    }

    Outputs start(std::string_view program, std::initializer_list<U256> inputs = {}) {
        return start_modulo(curve_.p, program, inputs);
    }

    /// Each output is read, and then compared with the modulus, which stands for zero.
    Outputs start_modulo(const U256& modulus, std::string_view program, std::initializer_list<U256> inputs) {
        ProgramRun run = processor_.run(program, inputs);
        cost_.cycles += run.cycles;
        cost_.host_cycles +=
            params_.host_word_cycles * (kStartWords + kOperandWords * (inputs.size() + 2 * run.output_count));
        for (U256& output : run.outputs) {
            output = output == modulus ? U256{} : output;
        }
        return run.outputs;
    }

    const Params& params_;
    const CurveConstants& constants_;
    const Curve& curve_;
    Processor processor_;
    JobCost cost_;
    bool points_are_on_curve_ = true;
};

/// The instructions of one pass through the ladder's loop, without its control.
Cycles ladder_step_cycles(const Processor& processor) {
    const Microcode& code = builtin_microcode();
    Cycles cycles = 0;
    for (std::size_t pc = code.address_of("bit_is_one"); code.instructions[pc].opcode != Opcode::Djnz; ++pc) {
        cycles += processor.cycles_of(code.instructions[pc].opcode);
    }
    return cycles;
}

}  // namespace

ModulusConstants::ModulusConstants(const PrimeField& field, unsigned word_bits)
    : m(field.modulus()),
      m_dash(negated_inverse(m.limbs[0])),
      r_squared(field.pow(U256::of(2), U256::of(2 * (256 + word_bits)))),
      m_minus_2(field.negate(U256::of(2))) {}

CurveConstants::CurveConstants(CurveId id, unsigned word_bits)
    : curve(curve_of(id)),
      field(curve.mod_p, word_bits),
      order(curve.mod_n, word_bits),
      root_exponent(curve.mod_p.add(curve.p >> 2, kOne)) {}

JobRun run_job(const Params& params, const CurveConstants& constants, const EcJob& job,
               Processor::Arithmetic arithmetic) {
    if (!operands_in_range(job)) {
        return {{}, range_check_cost(params, job.op)};
    }
    return Host(params, constants, arithmetic).run(job);
}

JobCost range_check_cost(const Params& params, EcOp op) {
    const Cycles operands = op == EcOp::Decompress ? 1
                            : op == EcOp::Sign     ? 2
                            : op == EcOp::Multiply ? 3
                            : op == EcOp::Verify   ? 4
                                                   : 5;
    return {0, operands * kOperandWords * params.host_word_cycles};
}

std::optional<double> measure(const Params& params, const CurveConstants& constants,
                              std::string_view quantity) {
    Processor processor(builtin_microcode(), params.word_bits, Processor::Arithmetic::Skipped);
    if (quantity == "add_cycles") {
        return processor.cycles_of(Opcode::Add);
    }
    if (quantity == "multiply_cycles") {
        return processor.cycles_of(Opcode::Mm);
    }
    if (quantity == "ladder_step_cycles") {
        return ladder_step_cycles(processor);
    }
    if (quantity == "inversion_cycles") {
        const ModulusConstants& p = constants.field;
        processor.run("load_curve", {p.m, p.m_dash, p.r_squared, p.m_minus_2, kOne, {}, {}});
        return processor.run("invert").cycles;
    }
    if (quantity == "x_only_point_mul_cycles") {
        Host host(params, constants, Processor::Arithmetic::Computed);
        host.x_of_multiple(constants.order.m_minus_2, constants.curve.generator.x);
        return host.cost().cycles;
    }
    return std::nullopt;
}

}  // namespace obu::vliegen
