#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "obusim/obu_params.h"
#include "platform/results/scoreboard/message.h"
#include "platform/results/scoreboard/passed_messages.h"

namespace obu {

/// Says, from ground truth and the OBU's settings, which messages must never reach the IPM.
class AdmissionRules {
public:
    /// What the rules need of a frame once its bytes are gone.
    struct Evidence {
        /// The same for a message and its replay; nothing if replays are not checked.
        std::optional<std::uint64_t> fingerprint;
        /// 0 if the message does not show it.
        Time64 generated = 0;
        /// How long after the message has passed a copy could count as fresh; nothing if for ever.
        std::optional<SimTime> lifetime;
        bool is_past_freshness = false;
        Envelope envelope;
    };

    explicit AdmissionRules(const ObuParams& obu);

    Evidence examine(const Frame& frame, SimTime arrival) const;
    /// Takes each message that the OBU calls verified, in the order of the verdicts. Returns why it must
    /// not pass, or nothing.
    std::string_view objection(const Message& message, const Evidence& evidence);

    PassedMessages& passed() { return passed_; }

private:
    std::string_view fault_objection(const Message& message, const Evidence& evidence) const;

    Schemes schemes_;
    FirmwareSettings settings_;
    FreshnessLimits freshness_;
    Time64 epoch_;
    bool assume_all_;
    PassedMessages passed_;
};

}  // namespace obu
