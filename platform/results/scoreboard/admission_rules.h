#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "obusim/obu_params.h"
#include "platform/results/scoreboard/message.h"

namespace obu {

/// Says, from ground truth and the OBU's settings, which messages must never reach the IPM.
class AdmissionRules {
public:
    /// What the rules need of a frame once its bytes are gone.
    struct Evidence {
        /// The same for a message and its replay.
        std::uint64_t fingerprint = 0;
        bool is_past_freshness = false;
    };

    explicit AdmissionRules(const ObuParams& obu);

    Evidence examine(const Frame& frame, SimTime arrival) const;
    /// Takes each message that the OBU calls verified, in the order of the verdicts. Returns why it must
    /// not pass, or nothing.
    std::string_view objection(const Message& message, const Evidence& evidence);

private:
    std::string_view fault_objection(const Message& message, const Evidence& evidence) const;
    void remember(std::uint64_t fingerprint);

    FirmwareSettings settings_;
    FreshnessLimits freshness_;
    Time64 epoch_;
    bool assume_all_;
    std::size_t replay_entries_;
    /// A ring of the verified messages that the replay filter should still know.
    std::vector<std::uint64_t> verified_;
    std::size_t oldest_ = 0;
};

}  // namespace obu
