#include <fmt/core.h>

#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/config_arguments.h"
#include "platform/cli/standard_output.h"
#include "platform/config/settings.h"
#include "platform/validation/job_table.h"

namespace obu {
namespace {

ExitStatus run_jobs(const Arguments& arguments) {
    const Config config = config_from(arguments, Checks::EachKey);
    if (!config.settings->obu.other_engines.empty()) {
        throw InputError("this command runs one engine; give engine.type in place of a mixed engine.pool");
    }
    Engine& engine = *config.settings->obu.engines.engine;
    const std::string path = *arguments.value("--jobs");
    const auto curve = curve_under(*config.settings->traffic.scheme);
    if (!curve) {
        throw InputError("no engine has a datapath for " + config.settings->traffic.scheme->facts().name +
                         "; choose another security.curve");
    }
    const JobTable table = parse_jobs(read_file(path), path, engine.facts(), *curve);
    for (const auto& warning : table.warnings) {
        print_warning(warning);
    }
    if (engine.facts().timing_is_typed_in) {
        print_warning("this engine has no datapath: its cycles are typed in, and OpenSSL gives the results");
    }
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
                  "Columns op,curve,digest,d,k,qx,qy,r,s in hex; op is sign, verify or mul, among others"}}),
            {"obusim engine huang --jobs jobs.csv",
             "obusim engine --set engine.glas.divider=fixed_2 --jobs jobs.csv"},
            run_jobs};
}

}  // namespace obu
