#include <array>
#include <cmath>

#include "obusim/traffic.h"
#include "platform/traffic/bodies/bodies.h"
#include "platform/traffic/mobility/turn_order.h"
#include "platform/traffic/registries.h"
#include "platform/traffic/stations/own_vehicle.h"
#include "platform/traffic/stations/second_curve.h"

namespace obu {
namespace {

constexpr const char* kUnitsKey = "traffic.roadside_units";

/// One of the messages that every unit repeats.
struct Service {
    const char* rate_key;
    Bytes (*encode)(const SenderState&, Family);
    BtpPort port;
    Psid etsi_psid;
    Psid sae_psid;
};

constexpr std::array<Service, 2> kServices{{{"traffic.spat_hz", encode_spat, BtpPort::Spat, 137, 130},
                                            {"traffic.map_hz", encode_map, BtpPort::Map, 138, 0x204097}}};

/// Traffic lights beside the OBU's way, which always attach their certificates. One that falls out of range
/// is replaced by a new one at the opposite edge.
class RoadsideUnits final : public Station {
public:
    RoadsideUnits(Scene& scene, const TrafficParams& params, std::uint64_t seed)
        : scene_(scene),
          world_(scene.world()),
          family_(params.profile == Profile::Sae ? Family::Sae : Family::Etsi),
          range_m_(params.range_m),
          jitter_s_(params.jitter_ms / 1000),
          random_(seed, "roadside units"),
          units_(static_cast<std::size_t>(params.number(kUnitsKey))) {
        std::vector<Psid> psids;
        for (std::size_t i = 0; i < kServices.size(); ++i) {
            rates_hz_[i] = params.number(kServices[i].rate_key);
            psids.push_back(psid_of(kServices[i]));
        }
        const Scheme* second = units_.size() > 1 ? second_curve(params) : nullptr;
        kinds_ = {&scene.enrol(*params.scheme, psids, std::nullopt)};
        if (second != nullptr) {
            kinds_.push_back(&scene.enrol(*second, psids, std::nullopt));
        }
    }

    SimTime next_time() const override { return turns_.next_time(); }

    void meet(const std::vector<Seat>& /*arrivals*/) override {
        if (raised_ > 0) {
            return;
        }
        for (Seat seat = 0; seat < units_.size(); ++seat) {
            // One to each equal stretch of the road.
            const double along = 2 * (seat + random_.uniform()) / static_cast<double>(units_.size()) - 1;
            raise(seat, beside_the_road(along * kEdge * range_m_));
            for (std::uint32_t service = 0; service < kServices.size(); ++service) {
                if (rates_hz_[service] > 0) {
                    units_[seat].due[service] =
                        scene_.now() + wait_of(random_.uniform() / rates_hz_[service]);
                    turns_.add({units_[seat].due[service], seat, service});
                }
            }
        }
    }

    void step() override {
        const auto [now, seat, service] = turns_.take();
        Unit& unit = units_[seat];
        const Place own = world_.own.motion.at(now);
        if (const double metres = world_.plane.distance_m(own, unit.place); metres > range_m_) {
            const double scale = kEdge * range_m_ / metres;
            raise(seat, {own.x + (own.x - unit.place.x) * scale, own.y + (own.y - unit.place.y) * scale});
        }
        unit.last_generated = std::max(scene_.clock(), unit.last_generated + 1);
        scene_.send(message_of(unit, kServices[service]),
                    {unit.transmitter, seat, unit.place, world_.plane.distance_m(own, unit.place)});

        const double period_s = 1 / rates_hz_[service];
        unit.due[service] += wait_of(period_s);
        const SimTime off_grid = wait_of(random_.uniform(-1, 1) * std::min(jitter_s_, period_s / 2));
        turns_.add({std::max(now, unit.due[service] + off_grid), seat, service});
    }

    AirLoad load_beside(const AirLoad& /*neighbours*/) const override {
        Unit unit;
        unit.pseudonym = scene_.pseudonym_of(*kinds_.front(), 0, 0);
        AirLoad load;
        for (std::size_t i = 0; i < kServices.size(); ++i) {
            load.add(rates_hz_[i] * static_cast<double>(units_.size()),
                     scene_.airtime(message_of(unit, kServices[i])));
        }
        return load;
    }

private:
    /// Of the range: a new unit stands just inside it.
    static constexpr double kEdge = 0.99;

    struct Unit {
        std::uint64_t transmitter = 0;
        std::shared_ptr<Pseudonym> pseudonym;
        Place place;
        Time64 last_generated = 0;
        /// For each service, before jitter.
        std::array<SimTime, kServices.size()> due{};
    };

    Psid psid_of(const Service& service) const {
        return family_ == Family::Sae ? service.sae_psid : service.etsi_psid;
    }

    Place beside_the_road(double ahead_m) const {
        const double right_m = std::min(10.0, range_m_ / 10);
        const double heading = world_.own.motion.heading_deg * M_PI / 180;
        const Place own = world_.own.motion.at(scene_.now());
        const Place metres_per_unit = world_.plane.offset_m({}, {1, 1});
        return {own.x + (ahead_m * std::sin(heading) + right_m * std::cos(heading)) / metres_per_unit.x,
                own.y + (ahead_m * std::cos(heading) - right_m * std::sin(heading)) / metres_per_unit.y};
    }

    void raise(Seat seat, Place place) {
        Unit& unit = units_[seat];
        unit.transmitter = scene_.new_transmitter();
        unit.pseudonym = scene_.pseudonym_of(*kinds_[seat % kinds_.size()], raised_++, 0);
        unit.place = place;
    }

    Broadcast message_of(const Unit& unit, const Service& service) const {
        Broadcast message{unit.pseudonym, {{}, unit.place}, unit.last_generated, 0, true};
        SenderState state = station_of(message, world_.plane, scene_.now());
        state.is_roadside = true;
        Payload payload{Network::Wsmp, psid_of(service), service.encode(state, family_)};
        if (family_ == Family::Etsi) {
            payload.network = Network::GeoNetworking;
            payload.bytes = geonetworking_payload(state, Hops::Single, service.port, payload.bytes);
        }
        message.payload = std::make_shared<const Payload>(std::move(payload));
        return message;
    }

    Scene& scene_;
    const World& world_;
    Family family_;
    double range_m_;
    double jitter_s_;
    RandomStream random_;
    std::array<double, kServices.size()> rates_hz_{};
    std::vector<const PseudonymKind*> kinds_;
    std::vector<Unit> units_;
    VehicleIndex raised_ = 0;
    /// A turn's tenure names its service.
    TurnOrder turns_;
};

}  // namespace

StationType roadside_units() {
    const auto has_units = [](const TrafficParams& params) { return params.number(kUnitsKey) > 0; };
    const auto rate_key = [&](const Service& service, double usual_hz, const char* meaning) {
        return PartKey{number_key(service.rate_key, usual_hz, 0, 100, "Hz", meaning),
                       "traffic.roadside_units above 0", has_units};
    };
    return {"roadside",
            {{integer_key(
                 kUnitsKey, 0, 0, 1000, "",
                 "Traffic lights in range, which send SPaT and MAP. One that is left behind is replaced.")},
             rate_key(kServices[0], 10, "Each roadside unit's signal phase and timing."),
             rate_key(kServices[1], 1, "Each roadside unit's map of its crossing."),
             second_curve_key()},
            [has_units](Scene& scene, const TrafficParams& params, const TrafficRun& run) {
                return has_units(params) ? std::make_unique<RoadsideUnits>(scene, params, run.seed) : nullptr;
            }};
}

}  // namespace obu
