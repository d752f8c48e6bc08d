#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <sstream>

#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "platform/traffic/generated.h"
#include "platform/traffic/inputs/script/script.h"
#include "platform/traffic/registries.h"
#include "platform/traffic/stations/own_vehicle.h"

namespace obu {
namespace {

/// Plans the script's rows and nothing else.
class ScriptPlanner final : public Planner {
public:
    ScriptPlanner(Script script, const FrameFactory& factory)
        : script_(std::move(script)),
          factory_(factory),
          senders_(script_.senders.size(), Sender{factory.is_implicit()}) {}

    std::optional<PlannedStimulus> next() override {
        while (frames_due_.empty() && position_ < script_.rows.size()) {
            const ScriptRow& row = script_.rows[position_++];
            const bool is_change = row.action == ScriptRow::Action::PseudonymChange;
            if (!row.sender) {
                return is_change ? planned(row, OwnPseudonymChange{}) : planned(row, own_message(row));
            }
            Sender& sender = senders_[*row.sender];
            sender.is_implicit = row.is_implicit.value_or(sender.is_implicit);
            sender.distance_m = row.distance_m.value_or(sender.distance_m);
            if (is_change) {
                ++sender.changes;
                continue;
            }
            if (!row.is_replay) {
                compose(row, sender);
            }
            const Fault fault =
                row.is_replay && sender.last_fault == Fault::None ? Fault::Replay : sender.last_fault;
            for (const FramePlan& plan :
                 in_frames(sender.last, factory_.fragmentation(sender.last).count())) {
                Frame frame{++frames_};
                frame.truth = {row.sender, sender.distance_m,  fault, plan.is_event, row.expected,
                               row.line,   row.expects_routing};
                frames_due_.push_back(*planned(row, std::move(frame), plan));
            }
        }
        if (frames_due_.empty()) {
            return std::nullopt;
        }
        std::optional<PlannedStimulus> first = std::move(frames_due_.front());
        frames_due_.pop_front();
        return first;
    }

    Tally tally() const override {
        Tally tally;
        tally.progress = static_cast<double>(position_) / static_cast<double>(script_.rows.size());
        return tally;
    }

    SourceReport report(const Tally& /*tally*/) const override { return {}; }
    std::string vehicle_name(VehicleIndex vehicle) const override { return script_.senders.at(vehicle); }

private:
    struct Sender {
        bool is_implicit = false;
        double distance_m = 50;
        std::uint64_t changes = 0;
        FramePlan last;
        Fault last_fault = Fault::None;
    };

    template <typename Content>
    std::optional<PlannedStimulus> planned(const ScriptRow& row, Content content,
                                           const FramePlan& frame = {}) const {
        std::optional<PlannedStimulus> result(std::in_place);
        result->stimulus.time = row.time;
        result->stimulus.own_position = plane_.position({});
        result->stimulus.content = std::move(content);
        result->frame = frame;
        result->tally = tally();
        return result;
    }

    SenderState station(const ScriptRow& row, double distance_m) const {
        SenderState station = station_of({{}, {distance_m, 0}}, plane_, row.time, factory_.epoch());
        station.sequence = static_cast<std::uint16_t>(position_);
        return station;
    }

    OwnMessage own_message(const ScriptRow& row) const {
        const MessageFormat& format = factory_.format(row.action == ScriptRow::Action::Event);
        return {format.payload(station(row, 0)),
                format.psid(),
                row.attach_certificate,
                format.network(),
                row.expected,
                row.line,
                row.expected_pseudonym};
    }

    void compose(const ScriptRow& row, Sender& sender) const {
        // The same fault brings the same bad certificate again, so a digest can name it.
        const CertificateDefect defect = defect_of(row.damage);
        const std::uint64_t serial = Pseudonym::serial_of(
            Pseudonym::Owner::Neighbour, *row.sender,
            sender.changes << 8 | static_cast<unsigned>(defect) << 1 | sender.is_implicit);
        FramePlan& plan = sender.last;
        if (!plan.signer || plan.signer->serial != serial) {
            plan.signer = factory_.pseudonym(serial, sender.is_implicit, defect);
        }
        plan = {plan.signer, position_, station(row, sender.distance_m),
                row.action == ScriptRow::Action::Event, row.attach_certificate};
        plan.station.address = scramble(serial);
        plan.form = row.is_encrypted ? Form::Encrypted : Form::Signed;
        sender.last_fault = apply(row.damage, plan);
    }

    const Script script_;
    const FrameFactory& factory_;
    const Plane plane_ = Plane::in_metres();
    std::vector<Sender> senders_;
    /// Of the last row's message.
    std::deque<PlannedStimulus> frames_due_;
    std::size_t position_ = 0;
    std::uint64_t frames_ = 0;
};

Traffic traffic_of_script(const TrafficParams& params, const TrafficRun& run) {
    std::istringstream text(read_file(params.file));
    Script script = read_script(text, params.file.string());
    const SimTime duration = run.duration;
    const ScriptRow& last = script.rows.back();
    if (duration > SimTime{} && last.time >= duration) {
        throw InputError(fmt::format(
            "{}:{}: this row comes at {} s, but the run ends at {} s; set run.duration_s = 0 to run them all",
            script.name, last.line, to_seconds(last.time), to_seconds(duration)));
    }
    TrafficParams with_list = params;
    if (std::any_of(script.rows.begin(), script.rows.end(),
                    [](const ScriptRow& row) { return row.damage == Damage::Revoked; })) {
        with_list.revocation_entries = std::max<std::size_t>(params.revocation_entries, 1);
    }
    return generated_traffic(
        [&](const FrameFactory& factory) {
            return std::make_unique<ScriptPlanner>(std::move(script), factory);
        },
        with_list, run);
}

}  // namespace

InputType script_input() {
    return {"script", InputKind::Script, true, {}, traffic_of_script};
}

}  // namespace obu
