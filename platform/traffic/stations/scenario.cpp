#include "platform/traffic/stations/scenario.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "platform/traffic/media/channel.h"
#include "platform/traffic/mobility/turn_order.h"
#include "platform/traffic/stations/beacon_rules.h"
#include "platform/traffic/stations/congestion.h"
#include "platform/traffic/stations/faults.h"
#include "platform/traffic/stations/own_vehicle.h"

namespace obu {
namespace {

/// A vehicle that enters at the edge of the range is within it, whatever the rounding.
constexpr double kRangeToleranceM = 1e-3;

class PoissonProcess {
public:
    PoissonProcess(double rate_hz, RandomStream random) : rate_hz_(rate_hz), random_(random) {
        time_ = rate_hz > 0 ? wait() : kNever;
    }

    SimTime next_time() const { return time_; }
    void advance() { time_ += wait(); }

private:
    SimTime wait() { return wait_of(random_.exponential(1 / rate_hz_)); }

    double rate_hz_;
    RandomStream random_;
    SimTime time_;
};

struct Sender {
    std::uint32_t tenure = 0;
    std::uint16_t sequence = 0;
    Time64 last_generated = 0;
    BeaconState beacons;
    std::shared_ptr<Pseudonym> pseudonym;
    SimTime pseudonym_end{};
    /// The last check at which it could not hear the OBU.
    SimTime out_of_range{};
    /// The OBU's pseudonym to which it has shown its certificate.
    std::optional<std::uint64_t> greeted;
};

struct Recording {
    SimTime due;
    FramePlan plan;
    Seat seat;
};

class Scenario final : public Planner {
public:
    Scenario(const TrafficParams& params, const TrafficRun& run, std::unique_ptr<Mobility> mobility,
             const FrameFactory& factory)
        : params_(params),
          is_poisson_(params.source == SourceKind::Poisson),
          end_(run.duration > SimTime{} ? run.duration : kNever),
          factory_(factory),
          mobility_(std::move(mobility)),
          world_(mobility_->world()),
          channel_(params.channel, run.warmup, run.seed),
          congestion_(params, channel_),
          rules_(params, is_poisson_ ? 0 : params.beacon_hz, run.seed, "beacons"),
          schedule_(params, run.seed),
          own_(params, run.seed, factory.epoch()),
          damage_(params.faults, run.seed),
          poisson_(is_poisson_ ? params.rate_hz : params.event_hz, {run.seed, "arrivals"}),
          flood_(params.faults.flood_hz, {run.seed, "flood"}),
          choice_(run.seed, "sender"),
          encryption_(run.seed, "encryption"),
          recording_(run.seed, "replay") {}

    std::optional<PlannedStimulus> next() override {
        // What is in the air may be overtaken by what is yet to happen.
        for (;;) {
            const auto [time, step] = next_step();
            if (!planned_.empty() && planned_.front().stimulus.time <= time) {
                return release();
            }
            if (time >= end_) {
                now_ = end_;
                return std::nullopt;
            }
            now_ = time;
            (this->*step)();
        }
    }

    Tally tally() const override {
        Tally tally = channel_.tally(now_);
        tally.neighbours = world_.neighbours;
        return tally;
    }

    SourceReport report(const Tally& tally) const override {
        SourceReport report;
        report.neighbours = tally.neighbours;
        mobility_->describe(report);
        channel_.describe(tally, report);
        return report;
    }

    std::string vehicle_name(VehicleIndex vehicle) const override { return mobility_->vehicle_name(vehicle); }
    std::optional<double> progress() const override { return mobility_->progress(); }

private:
    using Step = void (Scenario::*)();

    /// Of steps at the same time, the first listed goes first.
    std::pair<SimTime, Step> next_step() const {
        std::pair<SimTime, Step> first{next_move_, &Scenario::move};
        const auto consider = [&](SimTime time, Step step) {
            if (time < first.first) {
                first = {time, step};
            }
        };
        consider(next_census_, &Scenario::take_census);
        consider(own_.next_time(), &Scenario::serve_own_vehicle);
        consider(checks_.next_time(), &Scenario::check_sender);
        consider(poisson_.next_time(), &Scenario::send_from_anyone);
        consider(flood_.next_time(), &Scenario::flood);
        consider(recordings_.empty() ? kNever : recordings_.front().due, &Scenario::replay);
        return first;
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
        if (!has_started_) {
            has_started_ = true;
            congestion_.start([this](SimTime least) { return steady_load(least); }, density_of(census_now()));
            least_interval_ = congestion_.least_interval();
            own_.start(world_.own.motion, least_interval_);
        }
        senders_.resize(world_.seats.size());
        for (const Seat seat : arrivals_) {
            Sender& sender = senders_[seat];
            sender = {sender.tenure + 1};
            sender.out_of_range = now_;
            const SimTime first =
                rules_.start(sender.beacons, now_, world_.seats[seat].motion, least_interval_);
            if (first != kNever) {
                checks_.add({first, seat, sender.tenure});
            }
            if (now_ == SimTime{}) {
                sender.greeted = own_.pseudonym();
            }
        }
    }

    SimTime airtime_of(bool is_event, bool attach_certificate) const {
        FramePlan plan{factory_.pseudonym(0, factory_.is_implicit())};
        plan.is_event = is_event;
        plan.attach_certificate = attach_certificate;
        return airtime(factory_.message_bytes(plan), params_.channel.data_rate_mbps);
    }

    AirLoad steady_load(SimTime least_interval) const {
        const SimTime with_certificate = airtime_of(false, true);
        const SimTime with_digest = airtime_of(false, false);
        AirLoad load;
        const auto add_beacons = [&](const BeaconRules& rules, SimTime interval, double senders) {
            if (interval != kNever) {
                const double rate_hz = senders / to_seconds(interval);
                const double certificates_hz =
                    rate_hz / static_cast<double>(rules.certificate_cycle(interval));
                load.add(certificates_hz, with_certificate);
                load.add(rate_hz - certificates_hz, with_digest);
            }
        };
        double in_range = 0;
        for (const World::Vehicle& vehicle : world_.seats) {
            if (distance_m(vehicle)) {
                ++in_range;
                add_beacons(rules_, rules_.steady_interval(vehicle.motion, least_interval), 1);
            }
        }
        if (in_range > 0) {
            const double events_hz =
                is_poisson_ ? std::min(params_.event_hz, params_.rate_hz) : params_.event_hz;
            load.add(events_hz, airtime_of(true, true));
            if (is_poisson_ && params_.rate_hz > events_hz) {
                add_beacons(rules_, wait_of(in_range / (params_.rate_hz - events_hz)), in_range);
            }
        }
        const AirLoad neighbours = load;
        add_beacons(own_.rules(), own_.rules().steady_interval(world_.own.motion, least_interval), 1);
        load.add(params_.faults.flood_hz, with_certificate);
        load.frames_per_s += neighbours.frames_per_s * params_.faults.replay_fraction;
        load.busy += neighbours.busy * params_.faults.replay_fraction;
        return load;
    }

    /// Nothing unless the OBU can hear the vehicle.
    std::optional<double> distance_m(const World::Vehicle& vehicle) const {
        const double metres = world_.plane.distance_m(world_.own.motion.at(now_), vehicle.motion.at(now_));
        if (vehicle.is_present && world_.own.is_present && metres <= params_.range_m + kRangeToleranceM) {
            return metres;
        }
        return std::nullopt;
    }

    Census census_now() const {
        Census census;
        census.neighbours.reserve(world_.seats.size());
        for (const World::Vehicle& vehicle : world_.seats) {
            if (const auto metres = distance_m(vehicle)) {
                census.neighbours.push_back({vehicle.index, *metres});
            }
        }
        return census;
    }

    static std::size_t density_of(const Census& census) {
        return std::count_if(census.neighbours.begin(), census.neighbours.end(), [](const auto& neighbour) {
            return neighbour.distance_m <= CongestionControl::kDensityRangeM;
        });
    }

    void take_census() {
        Census census = census_now();
        if (now_ > SimTime{}) {
            congestion_.update(density_of(census));
            least_interval_ = congestion_.least_interval();
        }
        plan(now_).stimulus.content = std::move(census);
        next_census_ += CongestionControl::kUpdateInterval;
    }

    void serve_own_vehicle() {
        auto request = own_.step(world_, least_interval_);
        if (!request) {
            return;
        }
        if (const auto* message = std::get_if<OwnMessage>(&request->content)) {
            channel_.occupy(now_, factory_.own_beacon_bytes(message->attach_certificate));
            last_own_beacon_ = now_;
            last_own_pseudonym_ = own_.pseudonym();
        }
        plan(now_).stimulus = std::move(*request);
    }

    void check_sender() {
        const TurnOrder::Turn turn = checks_.take();
        Sender& sender = senders_[turn.seat];
        const World::Vehicle& vehicle = world_.seats[turn.seat];
        if (turn.tenure != sender.tenure || !vehicle.is_present) {
            return;
        }
        const auto metres = distance_m(vehicle);
        if (!metres) {
            sender.out_of_range = now_;
        }
        const bool sends = rules_.check(sender.beacons, vehicle.motion, world_.plane);
        if (sends && metres) {
            send(turn.seat, *metres, false);
        } else if (sends) {
            rules_.take_certificate(sender.beacons);
        }
        checks_.add({rules_.advance(sender.beacons, now_, sends, least_interval_), turn.seat, turn.tenure});
    }

    /// An event message or, for the Poisson source, any message.
    void send_from_anyone() {
        poisson_.advance();
        const bool is_event = !is_poisson_ || choice_.chance(params_.event_hz / params_.rate_hz);
        // A trace's seats are not all in range. This many tries all but surely find a lone neighbour.
        for (std::size_t tries = 16 * senders_.size(); tries > 0; --tries) {
            const auto seat = static_cast<Seat>(choice_.below(senders_.size()));
            if (const auto metres = distance_m(world_.seats[seat])) {
                if (is_poisson_) {
                    senders_[seat].beacons.check = now_;
                }
                send(seat, *metres, is_event);
                return;
            }
        }
    }

    void renew_pseudonym(Sender& sender, VehicleIndex vehicle) const {
        const SimTime first = schedule_.first_change(vehicle);
        const std::int64_t changes = now_ < first ? 0 : (now_ - first) / schedule_.period() + 1;
        if (sender.pseudonym) {
            sender.beacons.certificate_due = {};
        }
        sender.pseudonym = factory_.pseudonym(
            Pseudonym::serial_of(Pseudonym::Owner::Neighbour, vehicle, static_cast<std::uint64_t>(changes)),
            factory_.is_implicit());
        sender.pseudonym_end = first + changes * schedule_.period();
    }

    bool take_certificate(Sender& sender) const {
        // ETSI TS 103 097: a station that hears an unknown signer shows its own certificate next.
        if (params_.profile == Profile::Etsi && last_own_beacon_ > sender.out_of_range &&
            sender.greeted != last_own_pseudonym_) {
            sender.greeted = last_own_pseudonym_;
            sender.beacons.certificate_due = {};
        }
        return rules_.take_certificate(sender.beacons);
    }

    FramePlan message_from(std::shared_ptr<Pseudonym> signer, const Motion& motion) {
        FramePlan frame{std::move(signer), messages_++,
                        station_of(motion, world_.plane, now_, factory_.epoch())};
        frame.station.address = scramble(frame.signer->serial);
        return frame;
    }

    std::shared_ptr<Pseudonym> throwaway_pseudonym(CertificateDefect defect) {
        return factory_.pseudonym(Pseudonym::serial_of(Pseudonym::Owner::Attacker, 0, throwaways_++),
                                  factory_.is_implicit(), defect);
    }

    void send(Seat seat, double metres, bool is_event) {
        Sender& sender = senders_[seat];
        const World::Vehicle& vehicle = world_.seats[seat];
        if (now_ >= sender.pseudonym_end) {
            renew_pseudonym(sender, vehicle.index);
        }
        FramePlan frame = message_from(sender.pseudonym, vehicle.motion);
        frame.station.sequence = sender.sequence++;
        // Two messages stamped with one microsecond would be the same message, and the second a replay.
        frame.station.time = sender.last_generated = std::max(frame.station.time, sender.last_generated + 1);
        frame.is_event = is_event;
        frame.form = encryption_.chance(params_.encrypted_fraction) ? Form::Encrypted : Form::Signed;

        const Damage damage = damage_.draw();
        if (const auto defect = defect_of(damage); defect != CertificateDefect::None) {
            frame.signer = throwaway_pseudonym(defect);
        } else if (!is_event) {
            frame.attach_certificate = take_certificate(sender);
        }
        const Fault fault = apply(damage, frame);

        if (fault == Fault::None && recording_.chance(params_.faults.replay_fraction)) {
            // Only what the OBU heard: a copy of anything else would be news to it, and no replay.
            if (transmit(frame, {vehicle.index, metres, fault, is_event}, seat)) {
                recordings_.push_back({now_ + wait_of(params_.faults.replay_delay_ms / 1000), frame, seat});
            }
        } else {
            transmit(std::move(frame), {vehicle.index, metres, fault, is_event}, seat);
        }
    }

    void flood() {
        flood_.advance();
        Motion motion = world_.own.motion;
        motion.start = world_.plane.north_of(motion.start, params_.faults.attacker_distance_m);
        attack(message_from(throwaway_pseudonym(CertificateDefect::None), motion), Fault::Flood, 0);
    }

    void replay() {
        Recording recording = std::move(recordings_.front());
        recordings_.pop_front();
        attack(std::move(recording.plan), Fault::Replay, recording.seat);
    }

    void attack(FramePlan frame, Fault fault, Seat channel_of) {
        if (world_.own.is_present) {
            const GroundTruth truth{std::nullopt, params_.faults.attacker_distance_m, fault, frame.is_event};
            transmit(std::move(frame), truth, channel_of);
        }
    }

    /// Whether the frame reaches the OBU.
    bool transmit(FramePlan frame, const GroundTruth& truth, Seat seat) {
        const auto arrival = channel_.transmit(now_, factory_.message_bytes(frame), seat, *truth.distance_m);
        if (arrival && *arrival < end_) {
            PlannedStimulus& planned = plan(*arrival);
            std::get<Frame>(planned.stimulus.content).truth = truth;
            planned.frame = std::move(frame);
        }
        return arrival.has_value();
    }

    const TrafficParams params_;
    const bool is_poisson_;
    SimTime end_;
    const FrameFactory& factory_;
    std::unique_ptr<Mobility> mobility_;
    const World& world_;
    Channel channel_;
    CongestionControl congestion_;
    BeaconRules rules_;
    PseudonymSchedule schedule_;
    OwnVehicle own_;
    DamageLottery damage_;
    PoissonProcess poisson_;
    PoissonProcess flood_;
    RandomStream choice_;
    RandomStream encryption_;
    RandomStream recording_;

    SimTime now_{};
    SimTime next_move_{};
    SimTime next_census_{};
    SimTime least_interval_{};
    bool has_started_ = false;
    std::vector<Seat> arrivals_;
    std::vector<Sender> senders_;
    TurnOrder checks_;
    SimTime last_own_beacon_{};
    std::uint64_t last_own_pseudonym_ = 0;
    std::deque<Recording> recordings_;
    /// In order of time.
    std::deque<PlannedStimulus> planned_;
    std::uint64_t messages_ = 0;
    std::uint64_t throwaways_ = 0;
    std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Planner> make_scenario(const TrafficParams& params, const TrafficRun& run,
                                       std::unique_ptr<Mobility> mobility, const FrameFactory& factory) {
    return std::make_unique<Scenario>(params, run, std::move(mobility), factory);
}

}  // namespace obu
