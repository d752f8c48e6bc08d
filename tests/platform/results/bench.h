#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "platform/results/recorder.h"

namespace obu::test {

constexpr SimTime ms(double milliseconds) {
    return from_seconds(milliseconds / 1000);
}

class NamedVehicles : public Source {
public:
    std::optional<Stimulus> next() override { return std::nullopt; }
    Time64 epoch() const override { return 0; }
    std::string vehicle_name(VehicleIndex vehicle) const override {
        return vehicle < names.size() ? names[vehicle] : "car" + std::to_string(vehicle);
    }
    SourceReport report() const override { return {}; }

    std::vector<std::string> names;
};

class DataSheetEngine : public Engine {
public:
    const EngineFacts& facts() const override { return sheet; }
    JobRun execute(const EcJob& /*job*/) override { return {}; }
    JobCost estimate(const EcJob& /*job*/) const override { return {}; }

    EngineFacts sheet;
};

/// A recorder with the test in the OBU's place. Times are in milliseconds. The recorder is made at the first
/// stimulus, so the parameters can be set until then.
class Bench {
public:
    Bench() { obu.engines.engine = engine; }

    MessageId show(double time, decltype(Stimulus::content) content) {
        return recorder().observe({ms(time), std::nullopt, std::move(content)});
    }

    MessageId arrive(double time, const GroundTruth& truth = {}, Bytes bytes = {}) {
        Frame frame;
        frame.number = ++frames_;
        frame.message = std::move(bytes);
        frame.truth = truth;
        return show(time, frame);
    }

    static Verdict verdict(MessageId id, double time, Outcome outcome) {
        Verdict result{id, ms(time), outcome};
        result.authenticated = outcome == Outcome::Verified;
        return result;
    }

    void decide(MessageId id, double time, Outcome outcome) const {
        probes.verdict(verdict(id, time, outcome));
    }
    void deliver(MessageId id, double time, Endpoint endpoint = Endpoint::Ipm) const {
        probes.delivery({id, ms(time), endpoint, false, {}});
    }
    void pass(MessageId id, double time) const {
        decide(id, time, Outcome::Verified);
        deliver(id, time);
    }
    void work(Block block, double start, double stop, MessageId id = kNoMessage, unsigned instance = 0) {
        recorder();
        probes.activity({block, instance, ms(start), ms(stop), id, "work"});
    }
    void cache(CacheEvent::Kind kind, double time, MessageId id, std::uint64_t certificate) const {
        probes.cache({kind, ms(time), id, certificate});
    }

    RunResults finish(double time) {
        end.time = ms(time);
        return recorder().finish(end);
    }

    Recorder& recorder() {
        if (!recorder_) {
            recorder_ = std::make_unique<Recorder>(params, obu, source, folder.get());
            recorder_->connect(probes);
        }
        return *recorder_;
    }

    std::shared_ptr<DataSheetEngine> engine = std::make_shared<DataSheetEngine>();
    ResultsParams params;
    ObuParams obu;
    NamedVehicles source;
    std::unique_ptr<ResultFolder> folder;
    ObuProbes probes;
    RunEnd end;

private:
    std::unique_ptr<Recorder> recorder_;
    std::uint64_t frames_ = 0;
};

inline GroundTruth faulty(Fault fault) {
    GroundTruth truth;
    truth.fault = fault;
    return truth;
}

/// The text of the Error that `action` throws, or "".
template <typename Error, typename Action>
std::string error_of(Action&& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

inline testing::AssertionResult contains(const std::string& text, std::string_view part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << "the text is: " << text;
}

}  // namespace obu::test
