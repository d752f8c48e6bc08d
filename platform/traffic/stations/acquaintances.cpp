#include "platform/traffic/stations/acquaintances.h"

#include <algorithm>
#include <utility>

#include "platform/traffic/signing/frame_plan.h"

namespace obu {
namespace {

/// A CAM that a stranger can read, and would not refuse.
bool is_sound_beacon(const Transmission& frame) {
    const Fault fault = frame.truth.fault;
    return !frame.truth.is_event && (fault == Fault::None || fault == Fault::Flood) &&
           (!frame.plan || frame.plan->form == Form::Signed);
}

}  // namespace

Acquaintances::Acquaintances(Scene& scene, double horizon_m)
    : scene_(scene), world_(scene.world()), horizon_m_(horizon_m) {
    speakers_[Transmitter::kObu].was_there_at_start = true;
}

void Acquaintances::seat(Seat seat, std::uint64_t transmitter) {
    listeners_.resize(std::max<std::size_t>(listeners_.size(), seat + 1));
    const auto former = std::exchange(listeners_[seat], {transmitter}).transmitter;
    if (former) {
        holders_.erase(speakers_[*former].pseudonym.get());
        speakers_.erase(*former);
    }
    speakers_[transmitter] = {seat, scene_.now() == SimTime{}};
    if (seat >= kMostListeners) {
        return;
    }
    const std::size_t word = seat / kWordBits;
    const Word bit = Word{1} << seat % kWordBits;
    listening_.resize(std::max(listening_.size(), word + 1));
    listening_[word] =
        scene_.is_equipped(world_.seats[seat]) ? listening_[word] | bit : listening_[word] & ~bit;
    if (former) {
        for (auto& [id, speaker] : speakers_) {
            if (word < speaker.known_to.size()) {
                speaker.known_to[word] &= ~bit;
            }
        }
    }
}

bool Acquaintances::hears(Seat seat, const Transmission& frame) {
    const World::Vehicle& vehicle = world_.seats[seat];
    const Place place = vehicle.motion.at(now_);
    return vehicle.is_present && world_.plane.distance_m(frame.from.place, place) <= horizon_m_ &&
           scene_.reaches(frame, place);
}

void Acquaintances::change_signer(Speaker& speaker, const Transmission& frame) {
    holders_.erase(speaker.pseudonym.get());
    speaker.signer = frame.signer;
    speaker.pseudonym = scene_.signer_of(frame);
    speaker.known_to.clear();
    if (speaker.seat) {
        holders_[speaker.pseudonym.get()] = *speaker.seat;
    }
}

std::size_t Acquaintances::list_strangers(const Speaker& speaker, Place from) {
    strangers_.resize(listening_.size() * kWordBits);
    finder_.look_round(from, horizon_m_, now_);
    // Copies, which the compiler need not read again after each write to the list.
    const Plane plane = world_.plane;
    const SimTime now = now_;
    const double horizon_m = horizon_m_;
    std::size_t count = 0;
    for (std::size_t word = 0; word < listening_.size(); ++word) {
        const Word strangers = listening_[word] & ~speaker.known_to[word];
        for (Word seats = strangers != 0 ? strangers & finder_.near(word) : 0; seats != 0;
             seats &= seats - 1) {
            const auto seat = static_cast<Seat>(word * kWordBits + __builtin_ctzll(seats));
            const World::Vehicle& vehicle = world_.seats[seat];
            const Place place = vehicle.motion.at(now);
            const double metres = plane.distance_m(from, place);
            strangers_[count] = {seat, place, metres};
            count +=
                static_cast<std::size_t>(vehicle.is_present) & static_cast<std::size_t>(metres <= horizon_m);
        }
    }
    return count;
}

void Acquaintances::introduce(Speaker& speaker, const Transmission& frame, Seat seat, bool is_in_the_past) {
    Listener& listener = listeners_[seat];
    auto& wanted = listener.wanted;
    const std::pair stranger(frame.from.id, frame.signer);
    listener.show_certificate = listener.show_certificate || !is_in_the_past;
    if (frame.has_certificate || is_in_the_past) {
        speaker.known_to[seat / kWordBits] |= Word{1} << seat % kWordBits;
        wanted.erase(std::remove(wanted.begin(), wanted.end(), stranger), wanted.end());
    } else if (wanted.size() < kMostRequests &&
               std::find(wanted.begin(), wanted.end(), stranger) == wanted.end()) {
        wanted.push_back(stranger);
    }
}

void Acquaintances::hear(const Transmission& frame) {
    if (!is_sound_beacon(frame)) {
        return;
    }
    now_ = scene_.now();
    if (frame.requests) {
        for (const auto& pseudonym : *frame.requests) {
            const auto holder = holders_.find(pseudonym.get());
            if (holder != holders_.end() && hears(holder->second, frame)) {
                listeners_[holder->second].show_certificate = true;
            }
        }
    }
    // A vehicle may have left while its frame waited for the air.
    if (frame.truth.vehicle && speakers_.count(frame.from.id) == 0) {
        return;
    }
    Speaker& speaker = speakers_[frame.from.id];
    const bool is_in_the_past = std::exchange(speaker.was_there_at_start, false);
    if (!speaker.pseudonym || speaker.signer != frame.signer) {
        change_signer(speaker, frame);
    }
    speaker.known_to.resize(listening_.size());
    const std::size_t near = list_strangers(speaker, frame.from.place);
    const std::size_t reached = scene_.keep_reached(frame, strangers_.data(), near);
    for (std::size_t index = 0; index < reached; ++index) {
        if (const Seat seat = strangers_[index].seat; seat != speaker.seat) {
            introduce(speaker, frame, seat, is_in_the_past);
        }
    }
}

Acquaintances::Duties Acquaintances::take(Seat seat) {
    Listener& listener = listeners_[seat];
    Signers requests;
    for (const auto& [transmitter, signer] : listener.wanted) {
        const auto speaker = speakers_.find(transmitter);
        if (speaker != speakers_.end() && speaker->second.signer == signer) {
            requests.push_back(speaker->second.pseudonym);
        }
    }
    listener.wanted.clear();
    return {std::exchange(listener.show_certificate, false),
            requests.empty() ? nullptr : std::make_shared<const Signers>(std::move(requests))};
}

}  // namespace obu
