#include "platform/traffic/scenario.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "obusim/errors.h"
#include "platform/traffic/media/fragmenting_medium.h"
#include "platform/traffic/stations/faults.h"
#include "platform/traffic/stations/own_vehicle.h"

namespace obu {
namespace {

/// A vehicle that enters at the edge of the range is within it, whatever the rounding.
constexpr double kRangeToleranceM = 1e-3;
constexpr SimTime kCensusInterval = std::chrono::milliseconds(200);

class Scenario final : public Planner, private Scene, private Air {
public:
    Scenario(const TrafficParams& params, const TrafficRun& run, std::unique_ptr<Mobility> mobility,
             FrameFactory& factory)
        : range_m_(params.range_m),
          horizon_m_(params.horizon_m()),
          equipped_share_(params.equipped_share),
          equipment_phase_(RandomStream(run.seed, "equipment").uniform()),
          channels_(params.channels),
          has_fragments_(params.fragment_bytes > 0),
          warmup_(run.warmup),
          end_(run.duration > SimTime{} ? run.duration : kNever),
          factory_(factory),
          mobility_(std::move(mobility)),
          world_(mobility_->world()) {
        const auto on_frame = [this](const Transmission& frame, const Fate& fate) {
            settle_frame(frame, fate);
        };
        medium_ = has_fragments_ ? make_fragmenting_medium(*this, on_frame, params, run)
                                 : params.medium.create(*this, params, run);
        if (params.medium.horizon_m) {
            counted_.channel.bands.resize(band_of(std::nextafter(horizon_m_, 0)) + 1);
        }
        for (const StationType& type : params.stations) {
            if (auto station = type.create(*this, params, run)) {
                listens_ = listens_ || (run.reports_own_frames && station->listens_to_obu());
                stations_.push_back(std::move(station));
            }
        }
        is_complete_ = true;
    }

    std::optional<PlannedStimulus> next() override {
        reached_ = std::exchange(pause_end_, std::nullopt).value_or(reached_);
        // What is in the air may be overtaken by what is yet to happen.
        for (;;) {
            const Step step = next_step();
            const bool is_planned = !planned_.empty() && planned_.front().stimulus.time <= step.time;
            const SimTime due = is_planned ? planned_.front().stimulus.time : step.time;
            if (awaited_ > 0 && due > reached_ && reached_ < end_) {
                return pause_until(std::min(due, end_));
            }
            if (is_planned) {
                return release();
            }
            if (step.time >= end_) {
                now_ = end_;
                return std::nullopt;
            }
            require_not_past(step.time, "a step of the vehicles, the medium or a station");
            now_ = step.time;
            take(step);
        }
    }

    bool listens() const override { return listens_; }
    bool awaits_obu() const override { return awaited_ > 0; }

    void hear_obu(SimTime time, const std::optional<OwnFrame>& frame) override {
        require_not_past(time, "a frame of the OBU");
        pause_end_.reset();
        reached_ = time;
        --awaited_;
        if (frame && time < end_) {
            now_ = time;
            transmit_own(*frame);
        }
    }

    Tally tally() const override {
        Tally tally = counted_;
        tally.time = now_;
        tally.progress = mobility_->progress();
        tally.neighbours = world_.neighbours;
        mobility_->add_figures(tally.figures);
        medium_->add_figures(tally.figures);
        for (const auto& station : stations_) {
            station->add_figures(tally.figures);
        }
        return tally;
    }

    SourceReport report(const Tally& tally) const override {
        SourceReport report;
        report.neighbours = tally.neighbours;
        report.figures = tally.figures;
        mobility_->describe(report);
        if (const SimTime measured = tally.time - warmup_; measured > SimTime{}) {
            const double seconds = to_seconds(measured);
            const AirLoad load{static_cast<double>(tally.frames_sent) / seconds,
                               to_seconds(tally.airtime) / seconds};
            report.channel = tally.channel;
            report.channel->busy_ratio = load.busy / channels_;
            if (std::string notice = medium_->notice(load, measured); !notice.empty()) {
                report.notices.push_back(std::move(notice));
            }
        }
        return report;
    }

    std::string vehicle_name(VehicleIndex vehicle) const override { return mobility_->vehicle_name(vehicle); }

private:
    struct Step {
        enum class Kind { Move, Census, Medium, Station };

        SimTime time;
        Kind kind;
        Station* station = nullptr;
    };

    /// Of steps at the same time, the first listed goes first.
    Step next_step() const {
        Step first{next_move_, Step::Kind::Move};
        const auto consider = [&](const Step& step) {
            if (step.time < first.time) {
                first = step;
            }
        };
        consider({next_census_, Step::Kind::Census});
        consider({medium_->next_time(), Step::Kind::Medium});
        for (const auto& station : stations_) {
            consider({station->next_time(), Step::Kind::Station, station.get()});
        }
        return first;
    }

    void take(const Step& step) {
        switch (step.kind) {
            case Step::Kind::Move:
                move();
                break;
            case Step::Kind::Census:
                take_census();
                break;
            case Step::Kind::Medium:
                medium_->step();
                break;
            case Step::Kind::Station:
                step.station->step();
                break;
        }
    }

    void require_not_past(SimTime time, std::string_view what) const {
        if (time < now_) {
            throw SimulationError(fmt::format("traffic: at {} ms, {} was put in the past, at {} ms",
                                              to_milliseconds(now_), what, to_milliseconds(time)));
        }
    }

    PlannedStimulus pause_until(SimTime time) {
        pause_end_ = time;
        return {{time, std::nullopt, Pause{}}};
    }

    PlannedStimulus release() {
        PlannedStimulus planned = std::move(planned_.front());
        planned_.pop_front();
        if (auto* frame = std::get_if<Frame>(&planned.stimulus.content)) {
            frame->number = ++frames_;
        }
        planned.stimulus.own_position = world_.plane.position(world_.own.motion.at(planned.stimulus.time));
        planned.tally = tally();
        return planned;
    }

    /// To be filled in.
    PlannedStimulus& plan(SimTime time) {
        auto place = planned_.end();
        while (place != planned_.begin() && std::prev(place)->stimulus.time > time) {
            --place;
        }
        // emplace() would grow an empty deque at its front, and allocate each time.
        PlannedStimulus& planned =
            place == planned_.end() ? planned_.emplace_back() : *planned_.emplace(place);
        planned.stimulus.time = time;
        return planned;
    }

    void move() {
        arrivals_.clear();
        if (!mobility_->update(arrivals_)) {
            end_ = std::min(end_, now_ + SimTime{1});
        }
        next_move_ = mobility_->next_update();
        for (const auto& station : stations_) {
            station->meet(arrivals_);
        }
    }

    void take_census() {
        Census census;
        census.neighbours.reserve(world_.seats.size());
        for (const World::Vehicle& vehicle : world_.seats) {
            if (const auto metres = distance_m(vehicle)) {
                census.neighbours.push_back({vehicle.index, *metres});
            }
        }
        plan(now_).stimulus.content = std::move(census);
        next_census_ += kCensusInterval;
    }

    SimTime now() const override { return now_; }
    Time64 clock() const override {
        return factory_.epoch() + static_cast<Time64>(now_ / std::chrono::microseconds(1));
    }
    const World& world() const override { return world_; }

    bool is_equipped(const World::Vehicle& vehicle) const override {
        // Steps of an irrational length keep the count near the share, among few vehicles too.
        return equipped_share_ == 1 ||
               std::fmod(equipment_phase_ + M_SQRT2 * vehicle.index, 1) < equipped_share_;
    }

    std::optional<double> distance_m(const World::Vehicle& vehicle) const override {
        return distance_within(vehicle, range_m_);
    }

    std::optional<double> radio_distance_m(const World::Vehicle& vehicle) const override {
        return distance_within(vehicle, horizon_m_);
    }

    std::optional<double> distance_within(const World::Vehicle& vehicle, double limit_m) const {
        const double metres = world_.plane.distance_m(world_.own.motion.at(now_), vehicle.motion.at(now_));
        if (vehicle.is_present && world_.own.is_present && metres <= limit_m + kRangeToleranceM &&
            is_equipped(vehicle)) {
            return metres;
        }
        return std::nullopt;
    }

    std::uint64_t new_transmitter() override { return ++transmitters_; }
    std::shared_ptr<Pseudonym> new_pseudonym() override {
        return throwaway_pseudonym(CertificateDefect::None);
    }

    std::shared_ptr<Pseudonym> pseudonym_of(VehicleIndex vehicle, std::uint64_t changes) const override {
        return factory_.pseudonym(Pseudonym::serial_of(Pseudonym::Owner::Neighbour, vehicle, changes),
                                  factory_.is_implicit());
    }

    const PseudonymKind& enrol(const Scheme& scheme, std::vector<Psid> psids,
                               std::optional<bool> is_implicit) override {
        if (is_complete_) {
            throw SimulationError("traffic: a station can enrol only while it is created");
        }
        return factory_.enrol(scheme, std::move(psids), is_implicit);
    }

    std::shared_ptr<Pseudonym> pseudonym_of(const PseudonymKind& kind, VehicleIndex vehicle,
                                            std::uint64_t changes) const override {
        return factory_.pseudonym(kind, Pseudonym::serial_of(Pseudonym::Owner::Neighbour, vehicle, changes));
    }

    std::shared_ptr<Pseudonym> signer_of(const Transmission& frame) const override {
        return frame.plan ? frame.plan->signer : factory_.own_pseudonym(frame.signer);
    }

    FramePlan plan_of(const Broadcast& message, std::uint64_t serial) const {
        return {message.signer,
                serial,
                station_of(message, world_.plane, now_),
                message.is_event,
                message.attach_certificate,
                false,
                Form::Signed,
                message.payload,
                message.requests};
    }

    std::shared_ptr<Pseudonym> throwaway_pseudonym(CertificateDefect defect) {
        return factory_.pseudonym(Pseudonym::serial_of(Pseudonym::Owner::Attacker, 0, throwaways_++),
                                  factory_.is_implicit(), defect);
    }

    void send(const Broadcast& message, const Transmitter& from) override {
        if (!message.signer || from.id == Transmitter::kObu) {
            throw SimulationError(
                "traffic: a station needs a pseudonym and a transmitter of its own to send");
        }
        auto frame = std::make_shared<FramePlan>(plan_of(message, messages_++));
        frame->form = message.is_encrypted ? Form::Encrypted : Form::Signed;
        if (const auto defect = defect_of(message.damage); defect != CertificateDefect::None) {
            frame->signer = throwaway_pseudonym(defect);
        } else if (factory_.pieces() > 1 && message.vehicle && !message.is_event && !message.is_encrypted &&
                   message.signer->kind == nullptr) {
            frame->piece = message.signer->piece_turns.take(message.attach_certificate, factory_.pieces());
            frame->attach_certificate = false;
        }
        const Fault damage = apply(message.damage, *frame);
        const Fault fault = damage == Fault::None && message.is_flood ? Fault::Flood : damage;
        transmit(std::move(frame), from, message.vehicle, fault);
    }

    void replay(const Transmission& frame, const Transmitter& from) override {
        if (!frame.plan) {
            throw SimulationError(
                "traffic: a station cannot replay the OBU's frames, as it lacks their bytes");
        }
        const Fault fault = frame.truth.fault;
        transmit(frame.plan, from, std::nullopt,
                 fault == Fault::None || fault == Fault::Flood ? Fault::Replay : fault);
    }

    bool is_last(std::optional<std::uint8_t> piece) const { return piece == factory_.pieces() - 1; }

    void transmit(std::shared_ptr<const FramePlan> frame, const Transmitter& from,
                  std::optional<VehicleIndex> vehicle, Fault fault) {
        if (world_.own.is_present) {
            auto requests = frame->requests;
            medium_->transmit({now_,
                               from,
                               factory_.message_bytes(*frame),
                               frame->signer->serial,
                               frame->attach_certificate || is_last(frame->piece),
                               {vehicle, from.distance_m, fault, frame->is_event},
                               std::move(frame),
                               std::move(requests)});
        }
    }

    void transmit_own(const OwnFrame& frame) {
        medium_->transmit({now_,
                           {Transmitter::kObu, 0, world_.own.motion.at(now_)},
                           frame.bytes,
                           frame.signer,
                           frame.has_certificate,
                           {},
                           nullptr,
                           frame.requests});
    }

    void ask_obu(Stimulus request) override {
        const auto* message = std::get_if<OwnMessage>(&request.content);
        if (message == nullptr) {
            ++own_changes_;
            own_piece_turns_ = {};
        } else if (listens_) {
            ++awaited_;
        } else {
            const bool is_split = factory_.pieces() > 1 && message->psid != kDenmPsid;
            const auto piece = is_split
                                   ? own_piece_turns_.take(message->attach_certificate, factory_.pieces())
                                   : std::nullopt;
            transmit_own({factory_.own_message_bytes(*message, piece), own_changes_,
                          is_split ? is_last(piece) : message->attach_certificate});
        }
        plan(now_).stimulus.content = std::move(request.content);
    }

    bool reaches(const Transmission& frame, Place listener) override {
        return medium_->reaches(frame, listener);
    }

    std::size_t keep_reached(const Transmission& frame, Hearer* hearers, std::size_t count) override {
        return medium_->keep_reached(frame, hearers, count);
    }

    double sensed_share(double distance_m) const override { return medium_->sensed_share(distance_m); }

    SimTime airtime(bool is_event, bool attach_certificate) const override {
        FramePlan frame{pseudonym_of(0, 0)};
        frame.is_event = is_event;
        frame.attach_certificate = attach_certificate;
        return medium_->airtime(factory_.message_bytes(frame));
    }

    SimTime airtime(const Broadcast& message) const override {
        return medium_->airtime(factory_.message_bytes(plan_of(message, 0)));
    }

    AirLoad load_beside(const AirLoad& neighbours) const override {
        AirLoad total;
        for (const auto& station : stations_) {
            const AirLoad load = station->load_beside(neighbours);
            total = {total.frames_per_s + load.frames_per_s, total.busy + load.busy};
        }
        return total;
    }

    void settle(const Transmission& message, const Fate& fate) override {
        if (!has_fragments_) {
            settle_frame(message, fate);
        }
        for (const auto& station : stations_) {
            station->hear(message, fate);
        }
    }

    void settle_frame(const Transmission& frame, const Fate& fate) {
        if (fate.busy > SimTime{} && fate.end >= warmup_) {
            counted_.airtime += fate.busy;
            ++counted_.frames_sent;
        }
        if (frame.plan && fate.end >= warmup_) {
            count(frame, fate.kind);
        }
        if (frame.plan && fate.kind == Fate::Kind::Arrives && fate.end < end_) {
            require_not_past(fate.end, "a frame's arrival");
            PlannedStimulus& planned = plan(fate.end);
            std::get<Frame>(planned.stimulus.content).truth = frame.truth;
            planned.frame = *frame.plan;
        }
    }

    static std::size_t band_of(double distance_m) {
        using Band = ChannelReport::Band;
        return static_cast<std::size_t>(std::clamp<double>(distance_m / Band::kWidthM, 0, Band::kMost - 1));
    }

    void count(const Transmission& frame, Fate::Kind kind) {
        ChannelReport& channel = counted_.channel;
        channel.lost_to_distance += kind == Fate::Kind::LostToDistance ? 1 : 0;
        channel.lost_to_congestion += kind == Fate::Kind::LostToCongestion ? 1 : 0;
        channel.lost_to_collision += kind == Fate::Kind::LostToCollision ? 1 : 0;
        if (!channel.bands.empty()) {
            const std::size_t band = band_of(frame.from.distance_m);
            channel.bands.resize(std::max(channel.bands.size(), band + 1));
            ++channel.bands[band].sent;
            channel.bands[band].delivered += kind == Fate::Kind::Arrives ? 1 : 0;
        }
    }

    const double range_m_;
    const double horizon_m_;
    const double equipped_share_;
    const double equipment_phase_;
    const unsigned channels_;
    const bool has_fragments_;
    const SimTime warmup_;
    SimTime end_;
    FrameFactory& factory_;
    std::unique_ptr<Mobility> mobility_;
    const World& world_;
    std::unique_ptr<Medium> medium_;
    std::vector<std::unique_ptr<Station>> stations_;

    bool is_complete_ = false;
    bool listens_ = false;
    /// Own messages that the OBU has neither sent nor dropped. While there are any, nothing is planned past
    /// the time that the OBU is known to have reached.
    std::size_t awaited_ = 0;
    SimTime reached_{};
    std::optional<SimTime> pause_end_;

    SimTime now_{};
    SimTime next_move_{};
    SimTime next_census_{};
    std::vector<Seat> arrivals_;
    /// In order of time.
    std::deque<PlannedStimulus> planned_;
    /// Only what settle() counts.
    Tally counted_;
    std::uint64_t transmitters_ = Transmitter::kObu;
    std::uint64_t own_changes_ = 0;
    PieceTurns own_piece_turns_;
    std::uint64_t messages_ = 0;
    std::uint64_t throwaways_ = 0;
    std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Planner> make_scenario(const TrafficParams& params, const TrafficRun& run,
                                       std::unique_ptr<Mobility> mobility, FrameFactory& factory) {
    return std::make_unique<Scenario>(params, run, std::move(mobility), factory);
}

}  // namespace obu
