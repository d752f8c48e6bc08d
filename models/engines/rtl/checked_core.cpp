#include "models/engines/rtl/checked_core.h"

#include <fmt/format.h>
#include <unistd.h>

#include <future>

#include "models/engines/rtl/tools/cache.h"
#include "models/engines/rtl/tools/tool.h"
#include "models/engines/rtl/tools/verilator.h"
#include "models/lib/base/text.h"
#include "models/lib/crypto/signature_math.h"
#include "models/lib/files/files.h"

namespace obu::rtl {
namespace {

const Procedure& procedure_of(const Description& description, const Call& call) {
    return description.curves.at(call.job.curve).routines.at(call.routine);
}

std::string operand_lines(const Description& description, const Call& call) {
    std::string text;
    for (const auto& [operand, value] : call.operands()) {
        if (procedure_of(description, call).writes(operand)) {
            text += fmt::format("\n  {} = {}", kOperandNames[static_cast<std::size_t>(operand)],
                                value.to_hex(curve_of(call.job.curve).field_bytes()));
        }
    }
    return text;
}

}  // namespace

CheckedCore::CheckedCore(const Description& description, const Sources& sources)
    : description_(description),
      sources_(sources),
      library_(build_library(description.design, sources)),
      driver_(std::make_unique<Driver>(description, library_, sources)) {}

CheckedCore::Attempt CheckedCore::attempt(Driver& driver, const Call& call) const {
    const std::string job = fmt::format("{} on {}", name_of(call.routine), name_of(call.job.curve));
    Attempt outcome;
    Cycles start = driver.device().cycle();
    try {
        driver.make_ready(call.job.curve);
        start = driver.device().cycle();
        const auto [result, differences] =
            judge(description_, call, driver.run(procedure_of(description_, call), call.operands()));
        outcome.run.result = result;
        if (!differences.empty()) {
            outcome.failure = fmt::format("gave a wrong answer to {}, after {} cycles\n  {}", job,
                                          driver.device().cycle() - start, fmt::join(differences, "\n  "));
            if (const Step* poll = driver.hasty_poll()) {
                outcome.failure += fmt::format(
                    "\n  {} held at once; if that bit is left over from before, first "
                    "poll for it to clear",
                    poll->origin);
            }
        }
    } catch (const CoreFault& fault) {
        outcome.failure = fmt::format("did not finish {}: {}", job, fault.what());
    }
    outcome.run.cost.cycles = driver.device().cycle() - start;
    outcome.printed = outcome.failure.empty() ? "" : driver.device().printed();
    return outcome;
}

std::string CheckedCore::keep_waveform(const Call& call, const Attempt& failed) const try {
    const std::string stem = fmt::format(
        "{}/{}-{}-{}", cache_folder().string(), description_.design.top, name_of(call.routine),
        digest_of(sources_.digest + description_.essence + operand_lines(description_, call)).substr(0, 8));
    const std::string draft = fmt::format("{}.{}.part", stem, getpid());
    const Cycles window = description_.waveform_cycles;
    const Cycles length = failed.run.cost.cycles;
    Attempt again;
    {
        Driver driver(description_, library_, sources_);
        // What the last job left behind is the likeliest state to matter.
        if (previous_) {
            attempt(driver, *previous_);
        }
        if (!driver.device().record(draft, window, length > window ? length - window : 0)) {
            throw InputError(draft + ": cannot write");
        }
        again = attempt(driver, call);
    }
    std::filesystem::rename(draft, stem + ".vcd");
    std::string text = fmt::format("waveform: {}.vcd", stem);
    if (length > 2 * window) {
        text += fmt::format("\n  it has the job's first and last {} cycles (core.waveform_cycles)", window);
    }
    if (again.failure.empty()) {
        text +=
            "\n  there, after a reset and the job before it, the job succeeds: the cause lies further back";
    }
    if (const auto lines = lines_in(trim(failed.printed)); !lines.empty()) {
        write_file(stem + ".log", failed.printed);
        text += fmt::format("\nwhat the core printed: {}.log\n  {}", stem, lines.back());
    }
    return text;
} catch (const std::exception& error) {
    return fmt::format("no waveform: {}", error.what());
}

JobRun CheckedCore::call(const Call& call) {
    // A process of the SystemC kernel has too small a stack for someone else's code.
    return std::async(
               std::launch::async,
               [&] {
                   const Attempt outcome = attempt(*driver_, call);
                   if (!outcome.failure.empty()) {
                       throw SimulationError(fmt::format(
                           "{}: {} {}\noperands:{}\n{}", description_.path, description_.design.top,
                           outcome.failure, operand_lines(description_, call), keep_waveform(call, outcome)));
                   }
                   previous_ = call;
                   return outcome.run;
               })
        .get();
}

JobRun CheckedCore::execute(const EcJob& job) {
    if (!operands_in_range(job)) {
        return {{}, kRefusal};
    }
    const Plan plan = plan_for(description_, job.curve, job.op, job.p == curve_of(job.curve).generator);
    if (!plan.core_checks_points && !points_on_curve(job)) {
        return {{}, {0, description_.host.check_cycles}};
    }
    // The host's arithmetic is OpenSSL's, and each of the core's answers is known to equal it.
    JobRun whole{openssl_backend().compute(job), {0, plan.host_cycles}};
    for (const Call& part : calls_for(plan, job)) {
        const JobRun done = call(part);
        whole.cost.cycles += done.cost.cycles;
        whole.result = part.job == job ? done.result : whole.result;
    }
    return whole;
}

}  // namespace obu::rtl
