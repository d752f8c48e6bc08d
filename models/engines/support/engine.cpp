#include "obusim/engine.h"

#include <algorithm>
#include <stdexcept>

namespace obu {

bool Engine::takes(const Scheme& scheme, Operation /*operation*/) const {
    const auto& curves = facts().curves;
    return std::count(curves.begin(), curves.end(), curve_under(scheme)) > 0;
}

Engine::Run Engine::run(const Job& job) {
    const JobRun done = execute(in_numbers(job));
    return {in_bytes(job, done.result), done.cost};
}

JobCost Engine::price(const Job& job) const {
    return estimate(in_numbers(job));
}

JobRun Engine::execute(const EcJob& /*job*/) {
    throw std::logic_error("an engine that lists curves must override execute()");
}

JobCost Engine::estimate(const EcJob& /*job*/) const {
    throw std::logic_error("an engine that lists curves must override estimate()");
}

}  // namespace obu
