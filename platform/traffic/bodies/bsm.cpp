#include "platform/traffic/bodies/bodies.h"
#include "platform/traffic/bodies/units.h"

namespace obu {
namespace {

// An open type starts with its length, so the sizes of the parts are needed ahead.
constexpr std::size_t kBitsBeforeExtensions = 3 + 290 + 3 + 6;
constexpr std::size_t kExtensionBitsWithoutPath = 5 + 25;
constexpr std::size_t kPathHeadBits = 8;
constexpr std::size_t kPathPointBits = 68;

void write_core_data(UperWriter& out, const SenderState& state) {
    out.bits(state.sequence, 7);
    out.bits(state.address, 32);
    out.integer<0, 65535>(ms_in_minute(state.time));
    write_sae_position(out, state.position);
    out.integer<-4096, 61439>(0);  // elevation
    out.integer<0, 255>(30);       // the accuracy's ellipse, in 5 cm
    out.integer<0, 255>(30);
    out.integer<0, 65535>(0);
    out.integer<0, 7>(2);  // a forward gear
    out.integer<0, 8191>(std::min<std::int64_t>(std::llround(state.speed_mps * 50), 8190));
    out.integer<0, 28800>(heading_in(state, 28800));
    out.integer<-126, 127>(0);    // steering wheel
    out.integer<-2000, 2001>(0);  // accelerations, and the yaw rate
    out.integer<-2000, 2001>(0);
    out.integer<-127, 127>(0);
    out.integer<-32767, 32767>(0);
    out.bits(0, 15);            // no brake is applied, and the assistants' state is unavailable
    out.integer<0, 1023>(180);  // width and length, in cm
    out.integer<0, 4095>(450);
}

/// Each point is given from the present position.
void write_sae_path(UperWriter& out, const SenderState& state, const PathPoints& path) {
    out.unextended();
    out.present({false, false});
    out.integer<1, 23>(static_cast<std::int64_t>(path.size()));
    for (const PathPoint& point : path) {
        out.unextended();
        out.bits(0, 3);  // no speed, accuracy or heading
        out.integer<-131072, 131071>(std::int64_t{point.position.latitude} - state.position.latitude);
        out.integer<-131072, 131071>(longitude_offset(state.position, point.position));
        out.integer<-2048, 2047>(0);  // elevation
        out.integer<1, 65535>(centiseconds_between(point.time, state.time));
    }
}

void write_safety_extensions(UperWriter& out, const SenderState& state, const PathPoints& path) {
    constexpr std::int64_t kStraightAhead = 32767;
    out.unextended();
    out.present({false, !path.empty(), true, false});  // path history and path prediction
    if (!path.empty()) {
        write_sae_path(out, state, path);
    }
    out.unextended();
    out.integer<-32767, 32767>(kStraightAhead);
    out.integer<0, 200>(200);  // confidence, in 0.5%
}

}  // namespace

Bytes encode_bsm(const SenderState& state, const PathPoints& path) {
    const std::size_t extension_bits =
        kExtensionBitsWithoutPath + (path.empty() ? 0 : kPathHeadBits + kPathPointBits * path.size());
    const std::size_t bits = kBitsBeforeExtensions + UperWriter::open_type_bits(extension_bits);
    UperWriter out(2 + UperWriter::open_type_bits(bits) / 8);
    write_message_frame(out, SaeMessage::Bsm, bits, [&] {
        out.unextended();
        out.present({true, false});  // part II
        write_core_data(out, state);
        out.integer<1, 8>(1);
        out.integer<0, 63>(0);  // VehicleSafetyExtensions
        out.open_type(extension_bits, [&] { write_safety_extensions(out, state, path); });
    });
    return out.finish();
}

}  // namespace obu
