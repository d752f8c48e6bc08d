#include "platform/cli/config_arguments.h"

#include "obusim/parts.h"

namespace obu {

std::vector<Parameter> with_config_parameters(const std::vector<Parameter>& own) {
    std::vector<Parameter> all{{Parameter::Kind::Repeated, "CONFIG", "",
                                "A preset or a TOML file. Later ones override earlier ones"},
                               {Parameter::Kind::Repeated, "--set", "KEY=VALUE",
                                "Sets one key, over every CONFIG. May be repeated"}};
    all.insert(all.end(), own.begin(), own.end());
    return all;
}

Config config_from(const Arguments& arguments, Checks checks) {
    return load_config(arguments.values("CONFIG"), arguments.values("--set"), builtin_parts(), checks);
}

}  // namespace obu
