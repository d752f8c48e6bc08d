#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "obusim/errors.h"
#include "obusim/secured_message.h"
#include "obusim/traffic.h"

namespace obu::test {

inline TrafficRun run_for(double seconds, const EcBackend& backend = tag_backend()) {
    TrafficRun run;
    run.backend = &backend;
    run.duration = from_seconds(seconds);
    return run;
}

/// A source, played to its end.
struct Played {
    struct Heard : Frame {
        double time_s;
        GeoPosition own_position;

        SignedData data() const { return parse_secured_message(message).signed_data; }
    };

    Traffic traffic;
    std::vector<Heard> frames;
    std::vector<std::pair<double, OwnMessage>> own;
    std::vector<double> own_changes_s;
    std::vector<std::pair<double, Census>> censuses;
    SourceReport report;

    Played(const TrafficParams& params, const TrafficRun& run) : traffic(make_traffic(params, run)) {
        SimTime previous{};
        while (auto stimulus = traffic.source->next()) {
            EXPECT_TRUE(stimulus->time >= previous &&
                        (stimulus->time < run.duration || run.duration == SimTime{}));
            previous = stimulus->time;
            const double time_s = to_seconds(stimulus->time);
            if (auto* frame = std::get_if<Frame>(&stimulus->content)) {
                frames.push_back({std::move(*frame), time_s, stimulus->own_position.value_or(GeoPosition{})});
            } else if (auto* message = std::get_if<OwnMessage>(&stimulus->content)) {
                own.emplace_back(time_s, std::move(*message));
            } else if (auto* census = std::get_if<Census>(&stimulus->content)) {
                censuses.emplace_back(time_s, std::move(*census));
            } else {
                own_changes_s.push_back(time_s);
            }
        }
        report = traffic.source->report();
    }

    Played(const TrafficParams& params, double seconds) : Played(params, run_for(seconds)) {}

    double count() const { return static_cast<double>(frames.size()); }

    template <typename Predicate>
    double share(const Predicate& predicate) const {
        double found = 0;
        for (const Heard& frame : frames) {
            found += predicate(frame) ? 1 : 0;
        }
        return found / count();
    }
};

/// The message with which the traffic is refused.
inline std::string refusal(const TrafficParams& params, double seconds = 0) {
    try {
        make_traffic(params, run_for(seconds));
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
    if (text.find(part) == std::string::npos) {
        return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
    }
    return testing::AssertionSuccess();
}

}  // namespace obu::test
