#include <fmt/core.h>

#include "tests/platform/obu/rig.h"
#include "tests/support/own_process.h"
#include "tests/support/test_files.h"

namespace obu::test {
namespace {

struct Injection {
    SimTime time;
    /// Empty for an own message.
    Bytes frame;
    bool follows_reset;
};

/// Most follow the one before so closely that the firmware is still at work on that.
std::vector<Injection> injections(Road& road, RandomStream& random) {
    std::vector<Injection> all;
    SimTime time = milliseconds(1);
    while (all.size() < 60) {
        time += SimTime(1) + from_seconds(random.exponential(random.chance(0.7) ? 4e-6 : 4e-4));
        all.push_back({time, random.chance(0.3) ? Bytes() : road.message(road.sender(random.below(3))),
                       random.chance(0.06)});
    }
    return all;
}

enum class Driver { OneRun, OneRunAhead, CallsBetweenSlices, ProcessInSlices, ProcessThatPauses };

/// Every verdict and delivery, with its time.
std::string play(const ObuParams& params, const std::vector<Injection>& all, Driver driver) {
    return in_own_process([&] {
        Rig rig("obu", params);
        const auto inject = [&](std::size_t index) {
            if (all[index].follows_reset) {
                rig.obu.reset();
            }
            const auto& frame = all[index].frame;
            frame.empty() ? rig.obu.send(index + 1, Road::payload(), kCam)
                          : rig.obu.receive(index + 1, frame);
        };
        if (driver == Driver::OneRunAhead) {
            rig.obu.allow_lead_until(milliseconds(300));
        }
        if (driver == Driver::CallsBetweenSlices) {
            for (std::size_t index = 0; index < all.size(); ++index) {
                run_until(all[index].time);
                inject(index);
            }
        } else {
            sc_core::sc_spawn([&] {
                for (std::size_t index = 0; index < all.size(); ++index) {
                    sc_core::wait(to_sc_time(all[index].time - now()));
                    driver == Driver::ProcessThatPauses ? sc_core::sc_pause() : inject(index);
                }
            });
        }
        for (std::size_t index = 0; driver == Driver::ProcessThatPauses && index < all.size(); ++index) {
            sc_core::sc_start();
            inject(index);
        }
        while (driver == Driver::ProcessInSlices && now() < all.back().time) {
            sc_core::sc_start(3333, sc_core::SC_NS);
        }
        run_until(milliseconds(300));

        std::string log;
        for (const auto& [id, verdict] : rig.verdicts) {
            log += fmt::format("{} {} {}", id, name_of(verdict.outcome), verdict.time.count());
            for (auto& [endpoint, arrivals] : rig.at) {
                log += fmt::format(" {}", arrivals[id].time.count());
            }
            log += '\n';
        }
        return log + fmt::format("firmware {}", rig.busy[Block::Controller].count());
    });
}

TEST_P(ObuInEitherMode, SlicesOfScStartGiveTheTimesOfOneRun) {
    Road road(tag_backend());
    RandomStream random(1, "injections");
    AssemblerOptions options;
    options.built_in = firmware_files();
    const auto polling = assemble_file(source_path("sw/examples/polling/polling.psm"), options);
    for (const auto& program : {builtin_firmware(), polling}) {
        auto params = road.obu(GetParam());
        params.engines = engines("huang");
        params.controller.program = program;
        params.firmware.queue_depth = 3;
        for (const double clock_mhz : {50.0, 3.3}) {
            params.controller.clock_mhz = clock_mhz;
            const auto all = injections(road, random);
            const auto expected = play(params, all, Driver::OneRun);
            EXPECT_NE(expected.find("verified"), std::string::npos);
            for (const auto driver : {Driver::OneRunAhead, Driver::CallsBetweenSlices,
                                      Driver::ProcessInSlices, Driver::ProcessThatPauses}) {
                EXPECT_EQ(play(params, all, driver), expected)
                    << program.name << " at " << clock_mhz << " MHz, driver " << static_cast<int>(driver);
            }
        }
    }
}

}  // namespace
}  // namespace obu::test
