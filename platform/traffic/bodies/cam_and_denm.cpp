#include "platform/traffic/bodies/bodies.h"
#include "platform/traffic/bodies/units.h"

// The types are those of ETSI TS 102 894-2 v1.3.1. The optional fields of a CAM are those that a production
// car fills in.

namespace obu {
namespace {

constexpr std::uint8_t kPassengerCarType = 5;
constexpr std::size_t kRoomForEtsiBody = 256;

void write_reference_position(UperWriter& out, const GeoPosition& position) {
    write_etsi_position(out, position);
    out.integer<0, 4095>(250);  // the confidence ellipse, in cm
    out.integer<0, 4095>(250);
    out.integer<0, 3601>(0);
    out.integer<-100'000, 800'001>(0);  // altitude
    out.integer<0, 15>(8);              // within 5 m
}

void write_heading(UperWriter& out, const SenderState& state) {
    out.integer<0, 3601>(heading_in(state, 3600));
    out.integer<1, 127>(10);  // within a degree
}

void write_speed(UperWriter& out, const SenderState& state) {
    out.integer<0, 16383>(std::min<std::int64_t>(std::llround(state.speed_mps * 100), 16382));
    out.integer<1, 127>(10);  // within 0.1 m/s
}

void write_zero_acceleration(UperWriter& out) {
    out.integer<-160, 161>(0);
    out.integer<0, 102>(102);  // confidence unavailable
}

/// Each point is given from the one before it.
void write_etsi_path(UperWriter& out, const SenderState& state, const PathPoints& path) {
    out.integer<0, 40>(static_cast<std::int64_t>(path.size()));
    PathPoint before{state.position, state.time};
    for (const PathPoint& point : path) {
        out.present({true});
        out.integer<-131071, 131072>(std::int64_t{point.position.latitude} - before.position.latitude);
        out.integer<-131071, 131072>(longitude_offset(before.position, point.position));
        out.integer<-12700, 12800>(0);  // altitude
        out.unextended();
        out.integer<1, 65535>(centiseconds_between(point.time, before.time));
        before = point;
    }
}

void write_high_frequency_container(UperWriter& out, const SenderState& state) {
    out.unextended();
    out.integer<0, 1>(0);  // of a vehicle
    // accelerationControl, steeringWheelAngle and lateralAcceleration.
    out.present({true, false, true, true, false, false, false});
    write_heading(out, state);
    write_speed(out, state);
    out.integer<0, 2>(0);      // forward
    out.integer<1, 1023>(45);  // length, in 0.1 m
    out.integer<0, 4>(0);      // no trailer
    out.integer<1, 62>(18);    // width
    write_zero_acceleration(out);
    out.integer<-1023, 1023>(0);  // curvature
    out.integer<0, 7>(7);         // confidence unavailable
    out.unextended();
    out.integer<0, 2>(0);           // from the yaw rate
    out.integer<-32766, 32767>(0);  // yaw rate
    out.integer<0, 8>(8);           // confidence unavailable
    out.bits(0, 7);                 // no pedal or assistant is engaged
    out.integer<-511, 512>(0);      // steering wheel
    out.integer<1, 127>(127);       // confidence unavailable
    write_zero_acceleration(out);
}

void write_management_container(UperWriter& out, const SenderState& state) {
    out.unextended();
    // relevanceDistance and relevanceTrafficDirection. It is valid for the default ten minutes.
    out.present({false, true, true, false, false});
    out.bits(state.address, 32);
    out.bits(state.sequence, 16);
    out.bits(state.time / 1000, 42);  // detected
    out.bits(state.time / 1000, 42);  // reported
    write_reference_position(out, state.position);
    out.integer<0, 7>(4);  // within 1,000 m
    out.integer<0, 3>(0);  // in all directions
    out.bits(kPassengerCarType, 8);
}

void write_situation_container(UperWriter& out) {
    constexpr std::uint8_t kDangerousSituation = 99;
    constexpr std::uint8_t kEmergencyBrakeLights = 1;
    out.unextended();
    out.present({false, false});
    out.integer<0, 7>(1);  // informationQuality
    out.unextended();
    out.bits(kDangerousSituation, 8);
    out.bits(kEmergencyBrakeLights, 8);
}

}  // namespace

Bytes encode_cam(const SenderState& state, const PathPoints& path) {
    UperWriter out(kRoomForEtsiBody);
    write_its_header(out, EtsiMessage::Cam, state);
    out.bits(state.time / 1000, 16);  // generationDeltaTime
    out.unextended();
    out.present({!path.empty(), false});
    out.unextended();  // the basic container
    out.bits(kPassengerCarType, 8);
    write_reference_position(out, state.position);
    write_high_frequency_container(out, state);
    if (!path.empty()) {
        out.unextended();
        out.integer<0, 15>(0);  // no special role
        out.bits(0x08, 8);      // daytime running lights
        write_etsi_path(out, state, path);
    }
    return out.finish();
}

Bytes encode_denm(const SenderState& state, const PathPoints& path) {
    UperWriter out(kRoomForEtsiBody);
    write_its_header(out, EtsiMessage::Denm, state);
    out.present({true, true, false});  // situation and location
    write_management_container(out, state);
    write_situation_container(out);
    out.unextended();
    out.present({true, true, false});  // speed and heading
    write_speed(out, state);
    write_heading(out, state);
    out.integer<1, 7>(1);  // traces
    write_etsi_path(out, state, path);
    return out.finish();
}

}  // namespace obu
