#include <fmt/core.h>

#include <algorithm>

#include "models/engines/lattice/cost_model.h"
#include "models/engines/lattice/lattice_engine.h"
#include "models/engines/support/measured_engine.h"
#include "models/lib/crypto/schemes/lattice.h"
#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/config_arguments.h"
#include "platform/cli/standard_output.h"
#include "platform/config/keys/keys.h"
#include "platform/validation/job_table.h"
#include "platform/validation/lattice_jobs.h"

namespace obu {
namespace {

ExitStatus run_lattice_jobs(const Settings& settings, std::string_view text, const std::string& path) {
    const auto& schemes = settings.obu.schemes.all();
    const auto chosen =
        std::find_if(schemes.begin(), schemes.end(), [](const Scheme* one) { return is_lattice(*one); });
    const LatticeJobTable table = parse_lattice_jobs(text, path, chosen == schemes.end() ? nullptr : *chosen);
    for (const auto& warning : table.warnings) {
        print_warning(warning);
    }
    const lattice::Design design = lattice::design_from(settings.lattice_design);
    print_output(fmt::format("{}\n", kLatticeResultHeader));
    for (const lattice::Task& task : table.tasks) {
        print_output(fmt::format("{}\n", lattice_result_row(task, lattice::run_task(design, task))));
    }
    return ExitStatus::Done;
}

ExitStatus run_jobs(const Arguments& arguments) {
    const Config config = config_from(arguments, Checks::EachKey);
    const std::string path = *arguments.value("--jobs");
    const std::string text = read_file(path);
    if (holds_lattice_jobs(text, path)) {
        return run_lattice_jobs(*config.settings, text, path);
    }
    const auto& others = config.settings->obu.other_engines;
    if (!std::all_of(others.begin(), others.end(), is_lattice_group)) {
        throw InputError("this command runs one engine; give engine.type in place of a mixed engine.pool");
    }
    Engine& engine = *config.settings->obu.engines.engine;
    const auto curve = curve_under(*config.settings->traffic.scheme);
    if (!curve) {
        throw InputError("no engine has a datapath for " + config.settings->traffic.scheme->facts().name +
                         " that takes jobs on a curve; choose another security.curve or security.scheme");
    }
    const JobTable table = parse_jobs(text, path, engine.facts(), *curve);
    for (const auto& warning : table.warnings) {
        print_warning(warning);
    }
    if (engine.facts().timing_is_typed_in) {
        print_warning("this engine has no datapath: its cycles are typed in, and OpenSSL gives the results");
    }
    prepare_if_measured(engine, MeasuredEngine::kDatapathAlone);
    print_output(fmt::format("{}\n", kJobResultHeader));
    for (const EcJob& job : table.jobs) {
        print_output(fmt::format("{}\n", job_result_row(job, engine.execute(job))));
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand engine_command() {
    return {"engine",
            "Run jobs on one engine's datapath; print results and cycles as CSV",
            with_config_parameters(
                {{Parameter::Kind::Required, "--jobs", "FILE.csv",
                  "Columns op,curve,digest,d,k,qx,qy,r,s in hex; op is sign, verify or mul, among others. "
                  "For ML-DSA and Falcon: op,scheme,seed,public_key,message,context,signature"}}),
            {"obusim engine huang --jobs jobs.csv",
             "obusim engine --set engine.glas.divider=fixed_2 --jobs jobs.csv",
             "obusim engine adams_bridge --jobs lattice.csv"},
            run_jobs};
}

}  // namespace obu
