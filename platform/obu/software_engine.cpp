#include "platform/obu/software_engine.h"

#include <algorithm>
#include <cmath>

namespace obu {
namespace {

class SoftwareEngine final : public Engine {
public:
    SoftwareEngine(HostSoftware software, std::vector<EngineGroup> engines)
        : software_(std::move(software)), engines_(std::move(engines)) {
        facts_.clock_mhz = facts_.host_clock_mhz = software_.clock_mhz;
        facts_.timing_is_typed_in = true;
    }

    const EngineFacts& facts() const override { return facts_; }

    bool takes(const Scheme& scheme, Operation operation) const override {
        return std::count(software_.schemes.begin(), software_.schemes.end(), &scheme) > 0 &&
               std::none_of(engines_.begin(), engines_.end(),
                            [&](const EngineGroup& group) { return group.engine->takes(scheme, operation); });
    }

    Run run(const Job& job) override { return {job.scheme->compute(job), price(job)}; }

    JobCost price(const Job& job) const override {
        // As many steps as bits, each with products whose time grows with the square.
        const double scale = std::pow(job.scheme->facts().secret_bits / 256.0, 3);
        return {0, static_cast<Cycles>(
                       std::llround(scale * static_cast<double>(cycles_at_256_bits(job.operation))))};
    }

private:
    Cycles cycles_at_256_bits(Operation operation) const {
        constexpr Cycles kSquareRootsPerVerification = 6;
        if (operation == Operation::UnpackKey) {
            return software_.verify_cycles / kSquareRootsPerVerification;
        }
        // Only a signature multiplies the generator, which has tables.
        return operation == Operation::Sign ? software_.sign_cycles : software_.verify_cycles;
    }

    HostSoftware software_;
    std::vector<EngineGroup> engines_;
    EngineFacts facts_;
};

}  // namespace

std::shared_ptr<Engine> software_engine(const HostSoftware& software,
                                        const std::vector<EngineGroup>& engines) {
    return std::make_shared<SoftwareEngine>(software, engines);
}

}  // namespace obu
