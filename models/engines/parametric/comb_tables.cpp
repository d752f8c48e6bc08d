#include "models/engines/parametric/comb_tables.h"

namespace obu::parametric {
namespace {

constexpr std::size_t kCoordinateBytes = 32;
constexpr std::size_t kPointBytes = 2 * kCoordinateBytes;

}  // namespace

KeyTables::Shape CombTables::shape() const {
    constexpr std::uint64_t kTablesHeld = 2;
    return {comb_.points() - 1, kPointBytes, kTablesHeld * comb_.points() * kPointBytes * 8};
}

JobRun CombTables::execute(const EcJob& job, Bytes& table) const {
    const ByteSpan stored(table);
    CombTable points;
    if (!stored.empty()) {
        points.push_back(job.p);
    }
    for (std::size_t at = 0; at < stored.size(); at += kPointBytes) {
        points.push_back({U256::from_bytes(stored.subspan(at, kCoordinateBytes)),
                          U256::from_bytes(stored.subspan(at + kCoordinateBytes, kCoordinateBytes))});
    }
    const CurveSetup& setup = machine_.setup(job.curve);
    Datapath datapath(setup);
    const EcResult result =
        datapath.verify(job, comb_, generators_.get(job.curve, setup, comb_).table, points);
    if (table.empty() && !points.empty()) {
        table.resize(shape().bytes());
        for (std::size_t i = 1; i < points.size(); ++i) {
            points[i].x.to_bytes(&table[(i - 1) * kPointBytes], kCoordinateBytes);
            points[i].y.to_bytes(&table[(i - 1) * kPointBytes + kCoordinateBytes], kCoordinateBytes);
        }
    }
    return {result, {datapath.cycles()}};
}

JobCost CombTables::estimate(const EcJob& job, bool builds_table) const {
    return {machine_.cost_model(job.curve).estimate(job, comb_, builds_table)};
}

}  // namespace obu::parametric
