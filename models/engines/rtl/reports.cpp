#include "models/engines/rtl/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/engines/rtl/checked_core.h"
#include "models/engines/rtl/tools/yosys.h"
#include "models/engines/support/double_and_add.h"
#include "models/engines/support/random_jobs.h"

namespace obu::rtl {
namespace {

/// In the order of EcOp, as `obusim engine` has them.
constexpr std::array<std::string_view, kEcdsaOps.size()> kJobNames{"sign", "verify", "mul", "mul_add",
                                                                   "decompress"};

/// A core that always says yes must not pass.
std::vector<EcJob> failing_jobs(EcOp op, const Curve& curve, RandomStream& random) {
    std::vector<EcJob> jobs;
    const EcJob good = random_job(op, curve.id, random);
    if (op == EcOp::Verify) {
        jobs.emplace_back(good).e.limbs[0] ^= 1;
    }
    if (op == EcOp::Decompress) {
        for (EcJob& job = jobs.emplace_back(good); openssl_backend().compute(job).ok;) {
            ++job.p.x.limbs[0];
        }
    } else if (op != EcOp::Sign) {
        jobs.emplace_back(good).p.y.limbs[0] ^= 1;
    }
    return jobs;
}

/// Right jobs that random operands never give.
std::vector<EcJob> edge_jobs(EcOp op, const Curve& curve, RandomStream& random) {
    const U256 one = U256::of(1);
    const U256 last = curve.mod_n.negate(one);
    std::vector<EcJob> jobs;
    for (const U256& scalar : {one, U256::of(2), last}) {
        EcJob job = random_job(op == EcOp::Verify ? EcOp::Sign : op, curve.id, random);
        if (op == EcOp::Verify) {
            // Under the keys G, 2G and -G, and once with a digest of zero.
            job.d = scalar;
            job.e = scalar == U256::of(2) ? U256() : job.e;
            const EcResult signature = openssl_backend().compute(job);
            const Point key =
                openssl_backend()
                    .compute({EcOp::Multiply, curve.id, {}, {}, scalar, {}, {}, curve.generator})
                    .point;
            jobs.push_back({op, curve.id, job.e, {}, {}, signature.r, signature.s, key});
        } else if (op != EcOp::Decompress) {
            job.k = scalar;
            // The sum is then a doubling, or infinity.
            job.q = op == EcOp::MultiplyAdd ? job.p : job.q;
            jobs.push_back(job);
        }
    }
    return jobs;
}

std::string route_of(const Plan& plan) {
    std::vector<std::string_view> parts;
    std::transform(plan.routines.begin(), plan.routines.end(), std::back_inserter(parts),
                   [](Routine routine) { return name_of(routine); });
    if (plan.host_cycles > 0 || parts.empty()) {
        parts.emplace_back("host");
    }
    return fmt::format("{}", fmt::join(parts, " + "));
}

class Check {
public:
    Check(const Description& description, const Sources& sources, const CheckOptions& options)
        : description_(description), options_(options), core_(description, sources) {}

    std::string row(const Curve& curve, EcOp op) {
        const std::string_view name = kJobNames[static_cast<std::size_t>(op)];
        RandomStream random(1, name, static_cast<std::uint64_t>(curve.id));
        const Plan plan = plan_for(description_, curve.id, op, false);
        const bool compares = options_.model != nullptr && !plan.routines.empty();
        std::vector<double> cycles;
        std::vector<double> errors;
        for (unsigned count = 0; count < options_.jobs; ++count) {
            const EcJob job = random_job(op, curve.id, random);
            cycles.push_back(run(job));
            if (compares) {
                errors.push_back(
                    100 *
                    (static_cast<double>(options_.model->execute(job).cost.cycles) / cycles.back() - 1));
            }
        }
        for (const auto& jobs :
             {failing_jobs(op, curve, random),
              options_.has_edge_cases ? edge_jobs(op, curve, random) : std::vector<EcJob>()}) {
            std::for_each(jobs.begin(), jobs.end(), [this](const EcJob& job) { run(job); });
        }
        double mean = 0;
        for (const double one : cycles) {
            mean += one / options_.jobs;
        }
        const double microseconds = mean / description_.clock_mhz +
                                    static_cast<double>(plan.host_cycles) / description_.host.clock_mhz;
        const auto [least, most] = std::minmax_element(cycles.begin(), cycles.end());
        std::string text =
            fmt::format("{:<16}{:<12}{:<22}{:>10.0f}{:>10.0f}{:>10.0f}{:>13}{:>12.1f}", curve.name, name,
                        route_of(plan), mean, *least, *most, plan.host_cycles, 1e6 / microseconds);
        if (compares) {
            const auto [low, high] = std::minmax_element(errors.begin(), errors.end());
            text += fmt::format("  {:+.2f}% to {:+.2f}%", *low, *high);
        }
        return text + "\n";
    }

    unsigned jobs_on_core() const { return jobs_on_core_; }

private:
    double run(const EcJob& job) {
        const Cycles cycles = core_.execute(job).cost.cycles;
        jobs_on_core_ += cycles > 0 ? 1 : 0;
        return static_cast<double>(cycles);
    }

    const Description& description_;
    const CheckOptions& options_;
    CheckedCore core_;
    unsigned jobs_on_core_ = 0;
};

}  // namespace

std::string check_report(const std::string& path, const CheckOptions& options) {
    const Description description = read_description(path);
    for (const auto& entry : description.curves) {
        if (options.model != nullptr && !options.model->takes(ecdsa_on(entry.first), Operation::Verify)) {
            throw InputError(
                fmt::format("the engine to compare with lacks the curve {}", name_of(entry.first)));
        }
    }
    const Sources sources = find_sources(description.design);
    Check check(description, sources, options);
    std::string table = fmt::format("{:<16}{:<12}{:<22}{:>10}{:>10}{:>10}{:>13}{:>12}{}\n", "curve", "job",
                                    "runs as", "cycles", "least", "most", "host cycles", "per second",
                                    options.model ? "  model's error" : "");
    for (const auto& entry : description.curves) {
        for (const EcOp op : kEcdsaOps) {
            table += check.row(curve_of(entry.first), op);
        }
    }
    return fmt::format("{} at {:g} MHz: all {} jobs on the core agree with OpenSSL\n\n{}",
                       description.design.top, description.clock_mhz, check.jobs_on_core(), table);
}

std::string area_report(const std::string& path) {
    const Description description = read_description(path);
    const Synthesis synthesis = synthesise(description.design, find_sources(description.design));
    if (!synthesis.area) {
        throw InputError(fmt::format("{}: the core's area is unknown: {}", path, synthesis.obstacle));
    }
    return fmt::format("{}: {:.2f} kGE, with {} flip-flops; and {} bits of RAM\n", description.design.top,
                       synthesis.area->gates / 1000, synthesis.flip_flops, synthesis.area->memory_bits);
}

}  // namespace obu::rtl
