#include <algorithm>
#include <cmath>
#include <utility>

#include "obusim/traffic.h"
#include "platform/traffic/mobility/turn_order.h"
#include "platform/traffic/options.h"
#include "platform/traffic/registries.h"
#include "platform/traffic/stations/acquaintances.h"
#include "platform/traffic/stations/beacon_rules.h"
#include "platform/traffic/stations/congestion.h"
#include "platform/traffic/stations/faults.h"
#include "platform/traffic/stations/own_vehicle.h"
#include "platform/traffic/stations/poisson_process.h"
#include "platform/traffic/stations/second_curve.h"

namespace obu {
namespace {

constexpr const char* kSecondCurveShareKey = "traffic.second_curve_share";

/// What a profile adds to its BeaconRules.
struct Manners {
    /// Null: nobody slows down.
    std::unique_ptr<CongestionControl> congestion;
    /// Null: what a sender hears changes nothing in its messages.
    std::unique_ptr<Acquaintances> acquaintances = {};
};

/// The OBU's vehicle and its neighbours, which all follow one profile.
class Vehicles final : public Station {
public:
    Vehicles(Scene& scene, const TrafficParams& params, std::uint64_t seed, Manners manners)
        : scene_(scene),
          world_(scene.world()),
          manners_(std::move(manners)),
          send_at_random_(params.random_rate_hz.has_value()),
          event_hz_(params.event_hz),
          encrypted_fraction_(params.encrypted_fraction),
          beacon_(MessageFormat::beacon(params)),
          event_(MessageFormat::event(params)),
          seed_(seed),
          second_curve_share_(params.number(kSecondCurveShareKey)),
          range_m_(params.range_m),
          rules_(params, send_at_random_ ? 0 : params.beacon_hz, seed, "beacons"),
          schedule_(params, seed),
          own_(params, seed, scene.clock()),
          damage_(params, seed),
          random_sends_(params.random_rate_hz.value_or(params.event_hz), {seed, "arrivals"}),
          choice_(seed, "sender"),
          encryption_(seed, "encryption") {
        if (const Scheme* scheme = second_curve(params); scheme != nullptr && second_curve_share_ > 0) {
            second_kind_ = &scene.enrol(*scheme, {beacon_.psid(), event_.psid()}, std::nullopt);
        }
    }

    bool listens_to_obu() const override { return manners_.acquaintances != nullptr; }

    SimTime next_time() const override {
        return std::min({next_control_, own_.next_time(), checks_.next_time(), random_sends_.next_time()});
    }

    void step() override {
        now_ = scene_.now();
        if (next_control_ == now_) {
            manners_.congestion->update();
            take_least_interval();
        } else if (own_.next_time() == now_) {
            if (auto request = own_.step(world_, least_interval_)) {
                scene_.ask_obu(std::move(*request));
            }
        } else if (checks_.next_time() == now_) {
            check_sender();
        } else {
            send_from_anyone();
        }
    }

    void meet(const std::vector<Seat>& arrivals) override {
        now_ = scene_.now();
        if (!std::exchange(has_started_, true)) {
            if (manners_.congestion) {
                manners_.congestion->start([this](SimTime least) { return steady_load(least); });
                take_least_interval();
            }
            own_.start(world_.own.motion, least_interval_);
        }
        if (manners_.acquaintances) {
            manners_.acquaintances->note_moves();
        }
        senders_.resize(world_.seats.size());
        for (const Seat seat : arrivals) {
            Sender& sender = senders_[seat];
            sender = {sender.tenure + 1, scene_.new_transmitter()};
            const SimTime first =
                rules_.start(sender.beacons, now_, world_.seats[seat].motion, least_interval_);
            if (first != kNever) {
                checks_.add({first, seat, sender.tenure});
            }
            if (manners_.acquaintances) {
                manners_.acquaintances->seat(seat, sender.transmitter);
            }
        }
    }

    void hear(const Transmission& frame, const Fate& fate) override {
        if (manners_.congestion && fate.busy > SimTime{}) {
            manners_.congestion->sense(fate.busy);
        }
        if (manners_.acquaintances && fate.kind != Fate::Kind::LostToCongestion) {
            manners_.acquaintances->hear(frame);
            if (frame.from.id == Transmitter::kObu && frame.has_certificate) {
                own_.restart_certificate_timer();
            }
        }
    }

private:
    struct Sender {
        std::uint32_t tenure = 0;
        std::uint64_t transmitter = 0;
        std::uint16_t sequence = 0;
        Time64 last_generated = 0;
        BeaconState beacons;
        std::shared_ptr<Pseudonym> pseudonym;
        SimTime pseudonym_end{};
        Trail trail;
    };

    void take_least_interval() {
        least_interval_ = manners_.congestion->least_interval();
        next_control_ = now_ + CongestionControl::kUpdateInterval;
    }

    /// How often a vehicle hears a new signer, about: each neighbour changes its pseudonym, and passes by.
    double meetings_hz() const {
        double rate_hz = 0;
        for (const World::Vehicle& vehicle : world_.seats) {
            const auto metres = manners_.acquaintances ? scene_.radio_distance_m(vehicle) : std::nullopt;
            if (metres && schedule_.period() > SimTime{}) {
                rate_hz += scene_.sensed_share(*metres) / to_seconds(schedule_.period());
            }
            if (metres && *metres <= range_m_) {
                const Place passing =
                    world_.plane.offset_m(world_.own.motion.velocity, vehicle.motion.velocity);
                rate_hz += std::hypot(passing.x, passing.y) / (2 * range_m_);
            }
        }
        return rate_hz;
    }

    SimTime airtime_of_path() const {
        Broadcast beacon{scene_.pseudonym_of(0, 0), world_.own.motion, scene_.clock()};
        Trail trail;
        add_payload(beacon, trail);
        return scene_.airtime(beacon) - scene_.airtime(false, true);
    }

    AirLoad steady_load(SimTime least_interval) const {
        const SimTime with_certificate = scene_.airtime(false, true);
        const SimTime with_digest = scene_.airtime(false, false);
        const double path_s = to_seconds(airtime_of_path());
        const double new_signers_hz = meetings_hz();
        AirLoad load;
        const auto add_beacons = [&](const BeaconRules& rules, SimTime interval, double senders) {
            if (interval != kNever) {
                const double rate_hz = senders / to_seconds(interval);
                // A certificate ends a cycle early if a new signer was heard since the last beacon.
                const auto cycle = static_cast<double>(rules.certificate_cycle(interval));
                const double meetings = new_signers_hz * to_seconds(interval);
                const double certificates_hz =
                    meetings > 0 ? rate_hz * std::expm1(-meetings) / std::expm1(-meetings * cycle)
                                 : rate_hz / cycle;
                load.busy += rate_hz * beacon_.share_with_path(interval) * path_s;
                load.add(certificates_hz, with_certificate);
                load.add(rate_hz - certificates_hz, with_digest);
            }
        };
        double in_range = 0;
        for (const World::Vehicle& vehicle : world_.seats) {
            in_range += scene_.distance_m(vehicle) ? 1 : 0;
            if (const auto metres = scene_.radio_distance_m(vehicle)) {
                add_beacons(rules_, rules_.steady_interval(vehicle.motion, least_interval),
                            scene_.sensed_share(*metres));
            }
        }
        if (in_range > 0) {
            const double events_hz =
                send_at_random_ ? std::min(event_hz_, random_sends_.rate_hz()) : event_hz_;
            load.add(events_hz, scene_.airtime(true, true));
            if (random_sends_.rate_hz() > events_hz) {
                add_beacons(rules_, wait_of(in_range / (random_sends_.rate_hz() - events_hz)), in_range);
            }
        }
        const AirLoad others = scene_.load_beside(load);
        add_beacons(own_.rules(), own_.rules().steady_interval(world_.own.motion, least_interval), 1);
        return {load.frames_per_s + others.frames_per_s, load.busy + others.busy};
    }

    void check_sender() {
        const TurnOrder::Turn turn = checks_.take();
        Sender& sender = senders_[turn.seat];
        const World::Vehicle& vehicle = world_.seats[turn.seat];
        if (turn.tenure != sender.tenure || !vehicle.is_present) {
            return;
        }
        const auto metres = scene_.radio_distance_m(vehicle);
        const bool sends = rules_.check(sender.beacons, vehicle.motion, world_.plane);
        if (sends && metres) {
            send(turn.seat, *metres, false);
        } else if (sends) {
            rules_.take_certificate(sender.beacons);
        }
        checks_.add({rules_.advance(sender.beacons, now_, sends, least_interval_), turn.seat, turn.tenure});
    }

    /// An event message or, where all are sent at random, any message.
    void send_from_anyone() {
        random_sends_.advance();
        const bool is_event = !send_at_random_ || choice_.chance(event_hz_ / random_sends_.rate_hz());
        // A trace's seats are not all in range. This many tries all but surely find a lone neighbour.
        for (std::size_t tries = 16 * senders_.size(); tries > 0; --tries) {
            const auto seat = static_cast<Seat>(choice_.below(senders_.size()));
            if (const auto metres = scene_.distance_m(world_.seats[seat])) {
                if (send_at_random_) {
                    senders_[seat].beacons.check = now_;
                }
                send(seat, *metres, is_event);
                return;
            }
        }
    }

    void renew_pseudonym(Sender& sender, VehicleIndex vehicle) const {
        const auto [changes, end] = schedule_.term(vehicle, now_);
        if (sender.pseudonym) {
            sender.beacons.certificate_due = {};
        }
        const bool is_second =
            second_kind_ != nullptr && RandomStream(seed_, "curve", vehicle).chance(second_curve_share_);
        sender.pseudonym = is_second ? scene_.pseudonym_of(*second_kind_, vehicle, changes)
                                     : scene_.pseudonym_of(vehicle, changes);
        sender.pseudonym_end = end;
    }

    void add_certificate_and_requests(Broadcast& beacon, Seat seat) {
        BeaconState& state = senders_[seat].beacons;
        if (manners_.acquaintances) {
            Acquaintances::Duties duties = manners_.acquaintances->take(seat);
            state.certificate_due = duties.show_certificate ? SimTime{} : state.certificate_due;
            beacon.requests = std::move(duties.requests);
        }
        beacon.attach_certificate = rules_.take_certificate(state);
    }

    void add_payload(Broadcast& message, Trail& trail) const {
        if (const MessageFormat& format = message.is_event ? event_ : beacon_; !format.is_filler()) {
            message.payload = std::make_shared<const Payload>(
                Payload{format.network(), format.psid(),
                        format.payload(station_of(message, world_.plane, now_), trail)});
        }
    }

    void send(Seat seat, double metres, bool is_event) {
        Sender& sender = senders_[seat];
        const World::Vehicle& vehicle = world_.seats[seat];
        if (now_ >= sender.pseudonym_end) {
            renew_pseudonym(sender, vehicle.index);
        }
        sender.last_generated = std::max(scene_.clock(), sender.last_generated + 1);
        Broadcast message{sender.pseudonym, vehicle.motion, sender.last_generated, sender.sequence++,
                          is_event};
        message.vehicle = vehicle.index;
        message.is_encrypted = encryption_.chance(encrypted_fraction_);
        message.damage = damage_.draw();
        if (!is_event && defect_of(message.damage) == CertificateDefect::None) {
            add_certificate_and_requests(message, seat);
        }
        add_payload(message, sender.trail);
        scene_.send(message, {sender.transmitter, seat, vehicle.motion.at(now_), metres});
    }

    Scene& scene_;
    const World& world_;
    Manners manners_;
    const bool send_at_random_;
    const double event_hz_;
    const double encrypted_fraction_;
    const MessageFormat beacon_;
    const MessageFormat event_;
    const std::uint64_t seed_;
    const double second_curve_share_;
    const double range_m_;
    const PseudonymKind* second_kind_ = nullptr;
    BeaconRules rules_;
    PseudonymSchedule schedule_;
    OwnVehicle own_;
    DamageLottery damage_;
    PoissonProcess random_sends_;
    RandomStream choice_;
    RandomStream encryption_;

    SimTime now_{};
    SimTime next_control_ = kNever;
    SimTime least_interval_{};
    bool has_started_ = false;
    std::vector<Sender> senders_;
    TurnOrder checks_;
};

StationType vehicles_of(Profile profile, Manners (*manners_of)(Scene&, const TrafficParams&)) {
    auto keys = DamageLottery::keys();
    keys.insert(keys.begin(),
                {flag_key("traffic.congestion_control", true,
                          "Whether senders slow down in dense traffic, as the profile says."),
                 "traffic.profile = etsi or sae, and an empty traffic.like", [](const TrafficParams& params) {
                     return params.profile != Profile::Paper && !imitates_a_capture(params);
                 }});
    keys.push_back(second_curve_key());
    keys.push_back({number_key(kSecondCurveShareKey, 0, 0, 1, "",
                               "Of the vehicles, those that sign on the second curve."),
                    "a traffic.second_curve, and an empty traffic.like", [](const TrafficParams& params) {
                        return second_curve(params) != nullptr && !imitates_a_capture(params);
                    }});
    const auto create = [=](Scene& scene, TrafficParams params,
                            const TrafficRun& run) -> std::unique_ptr<Station> {
        if (params.profile != profile) {
            return nullptr;
        }
        Manners manners = manners_of(scene, params);
        if (!std::get<bool>(params.option("traffic.congestion_control"))) {
            manners.congestion.reset();
        }
        if (imitates_a_capture(params)) {
            // The neighbours are another station's, and only the OBU's vehicle is left.
            params.beacon_hz = params.event_hz = 0;
            manners = {};
        }
        return std::make_unique<Vehicles>(scene, params, run.seed, std::move(manners));
    };
    return {std::string(kProfileNames[static_cast<std::size_t>(profile)]), keys, create};
}

}  // namespace

StationType paper_vehicles() {
    return vehicles_of(Profile::Paper, [](Scene&, const TrafficParams&) { return Manners{}; });
}

StationType etsi_vehicles() {
    return vehicles_of(Profile::Etsi, [](Scene& scene, const TrafficParams& params) {
        return Manners{make_duty_cycle_control(params.channels),
                       std::make_unique<Acquaintances>(scene, params.horizon_m())};
    });
}

StationType sae_vehicles() {
    return vehicles_of(Profile::Sae, [](Scene& scene, const TrafficParams&) {
        return Manners{make_density_control(scene)};
    });
}

}  // namespace obu
