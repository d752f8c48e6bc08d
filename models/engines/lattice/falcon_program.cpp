#include "models/engines/lattice/datapath.h"
#include "models/engines/lattice/programs.h"

namespace obu::lattice {

TaskRun run_falcon(const Design& design, const Task& task) {
    const Job& job = task.job;
    if (job.operation != Operation::Verify || !task.context.empty() || job.key.size() != falcon::kKeyBytes ||
        !falcon::is_signature_length(job.signature.size(), task.encoding)) {
        return {};
    }
    Datapath path(design, falcon::ring());
    const Datapath::Places places = path.allocate(3);
    const Datapath::Place h = places[0], s2 = places[1], s1 = places[2];
    const auto key = falcon::unpack_key(job.key);
    const auto signature = falcon::unpack_signature(job.signature, task.encoding);

    path.sample(s1, {falcon::point_stream(job.signature, job.digest)}, falcon::hash_to_point);
    path.load(h, key.value_or(Poly(falcon::kN)), 8 * job.key.size());
    // Where a compressed coefficient starts is known only once the one before it is read.
    path.load(s2, signature.value_or(Poly(falcon::kN)), 8 * job.signature.size(),
              task.encoding == falcon::Encoding::ConstantTime ? 0 : falcon::kN);
    path.scan({s2});
    std::uint64_t squares = falcon::squared_norm(path[s2]);

    path.transform(h, h);
    path.transform(s2, s2);
    path.multiply(h, h, s2);
    path.inverse(h, h);
    path.subtract(s1, s1, h);
    path.scan({s1});
    squares += falcon::squared_norm(path[s1]);

    TaskRun run{{key && signature && squares <= falcon::kLargestSquaredNorm}, path.cycles()};
    run.coefficients_held = path.polynomials() * falcon::kN;
    run.coefficients_moved = path.coefficients_moved();
    return run;
}

}  // namespace obu::lattice
