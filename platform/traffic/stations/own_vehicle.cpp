#include "platform/traffic/stations/own_vehicle.h"

#include <utility>

#include "platform/traffic/signing/frame_plan.h"

namespace obu {
namespace {

class AccompaniedSource final : public Source {
public:
    AccompaniedSource(std::unique_ptr<Source> source, const TrafficParams& params, SimTime duration,
                      std::uint64_t seed)
        : source_(std::move(source)), vehicle_(params, seed, source_->epoch()), duration_(duration) {
        world_.own.is_present = true;
        vehicle_.start(world_.own.motion, {});
    }

    std::optional<Stimulus> next() override {
        if (!waiting_ && !has_ended_) {
            waiting_ = source_->next();
            has_ended_ = !waiting_;
        }
        while (vehicle_.next_time() < (waiting_ ? waiting_->time : duration_)) {
            if (auto request = vehicle_.step(world_, {})) {
                return request;
            }
        }
        return std::exchange(waiting_, std::nullopt);
    }

    Time64 epoch() const override { return source_->epoch(); }
    std::string vehicle_name(VehicleIndex vehicle) const override { return source_->vehicle_name(vehicle); }
    std::optional<double> progress() const override { return source_->progress(); }
    SourceReport report() const override { return source_->report(); }

private:
    std::unique_ptr<Source> source_;
    World world_;
    OwnVehicle vehicle_;
    SimTime duration_;
    std::optional<Stimulus> waiting_;
    bool has_ended_ = false;
};

}  // namespace

SenderState station_of(const Motion& motion, const Plane& plane, SimTime now, Time64 epoch) {
    SenderState station;
    station.position = plane.position(motion.at(now));
    station.speed_mps = motion.speed_mps;
    station.heading_deg = motion.heading_deg;
    station.time = epoch + static_cast<Time64>(now / std::chrono::microseconds(1));
    return station;
}

SenderState station_of(const Broadcast& message, const Plane& plane, SimTime now) {
    SenderState station = station_of(message.motion, plane, now, 0);
    station.address = scramble(message.signer->serial);
    station.time = message.generated;
    station.sequence = message.sequence;
    return station;
}

OwnVehicle::OwnVehicle(const TrafficParams& params, std::uint64_t seed, Time64 epoch)
    : format_(MessageFormat::beacon(params)),
      rules_(params, params.own_beacon_hz, seed, "own beacons"),
      schedule_(params, seed),
      seed_(seed),
      epoch_(epoch) {}

void OwnVehicle::start(const Motion& motion, SimTime least_interval) {
    next_check_ = rules_.start(state_, {}, motion, least_interval);
    next_change_ = next_check_ == kNever ? kNever : schedule_.first_change(std::nullopt);
}

void OwnVehicle::restart_certificate_timer() {
    // A change of pseudonym since that beacon has made the certificate due at once.
    if (state_.certificate_due > SimTime{}) {
        state_.certificate_due = last_beacon_ + rules_.certificate_interval();
    }
}

std::optional<Stimulus> OwnVehicle::step(const World& world, SimTime least_interval) {
    const SimTime now = next_time();
    std::optional<Stimulus> request;
    if (next_change_ <= next_check_) {
        next_change_ += schedule_.period();
        ++pseudonym_;
        state_.certificate_due = {};
        request.emplace().time = now;
        request->content.emplace<OwnPseudonymChange>();
        return request;
    }
    const bool sends = world.own.is_present && rules_.check(state_, world.own.motion, world.plane);
    if (sends) {
        SenderState station = station_of(world.own.motion, world.plane, now, epoch_);
        station.address = RandomStream(seed_, "own address", pseudonym_).next();
        station.sequence = sequence_++;
        last_beacon_ = state_.check;
        request.emplace().time = now;
        request->content = OwnMessage{format_.payload(station, trail_), format_.psid(),
                                      rules_.take_certificate(state_), format_.network()};
    }
    next_check_ = rules_.advance(state_, now, sends, least_interval);
    return request;
}

std::unique_ptr<Source> with_own_vehicle(std::unique_ptr<Source> source, const TrafficParams& params,
                                         SimTime duration, std::uint64_t seed) {
    return std::make_unique<AccompaniedSource>(std::move(source), params, duration, seed);
}

}  // namespace obu
