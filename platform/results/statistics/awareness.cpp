#include "platform/results/statistics/awareness.h"

#include <algorithm>

namespace obu {

Figure AwarenessFigures::max_age_ms() const {
    return in_range > TimeSum{} ? Figure(to_milliseconds(max_age)) : std::nullopt;
}

Awareness::Awareness(const AwarenessParams& params, SimTime warmup, const Source& source)
    : params_(params), warmup_(warmup), source_(source) {}

template <typename Update>
void Awareness::update(std::optional<double> distance_m, const Update& change) {
    change(overall_);
    if (distance_m) {
        const auto band = static_cast<std::size_t>(
            std::min<double>(kMaxBands - 1, std::max(0.0, *distance_m / params_.band_m)));
        if (band >= bands_.size()) {
            bands_.resize(band + 1);
        }
        change(bands_[band]);
    }
}

Awareness::Contact& Awareness::contact_with(VehicleIndex vehicle, SimTime time, double distance_m) {
    const auto [place, is_new] = places_.add(vehicle, static_cast<std::uint32_t>(contacts_.size()));
    if (is_new) {
        Contact& contact = contacts_.emplace_back();
        contact.vehicle = vehicle;
        contact.record.first_contact = time;
        contact.first_distance_m = distance_m;
    }
    return contacts_[*place];
}

void Awareness::count_neighbours(SimTime time, const Census& census) {
    ++censuses_;
    for (const auto& [vehicle, distance_m] : census.neighbours) {
        Contact& contact = contact_with(vehicle, time, distance_m);
        account(contact, time);
        if (contact.is_from_afar) {
            contact.is_from_afar = false;
            contact.record.first_contact = time;
            contact.first_distance_m = distance_m;
            contact.first_verified = time;
        }
        contact.distance_m = distance_m;
        contact.last_census = censuses_;
    }
    if (contacts_.size() == census.neighbours.size()) {
        return;
    }
    std::uint32_t kept = 0;
    for (Contact& contact : contacts_) {
        contact.is_from_afar =
            contact.last_census == 0 && contact.newest && time - *contact.newest <= params_.fresh;
        if (contact.last_census != censuses_ && !contact.is_from_afar) {
            end_contact(contact, time);
            places_.erase(contact.vehicle);
        } else if (Contact& place = contacts_[kept++]; &place != &contact) {
            *places_.find(contact.vehicle) = kept - 1;
            place = std::move(contact);
        }
    }
    contacts_.resize(kept);
}

void Awareness::hear_frame(SimTime time, const GroundTruth& truth) {
    if (censuses_ > 0 && truth.vehicle && truth.distance_m && truth.fault == Fault::None && !truth.is_event) {
        // Its message will soon need it.
        __builtin_prefetch(&contact_with(*truth.vehicle, time, *truth.distance_m).accounted_until);
    }
}

void Awareness::add(const Message& message, SimTime now) {
    if (!message.is_honest()) {
        return;
    }
    const bool is_verified = message.outcome() == Outcome::Verified;
    const bool is_beacon = !message.truth.is_event;
    if (message.arrival >= warmup_ && (message.done || now - message.arrival > params_.deadline)) {
        update(message.truth.distance_m, [&](AwarenessFigures& figures) {
            ++figures.due;
            figures.on_time += is_verified && message.latency() <= params_.deadline ? 1 : 0;
            figures.beacons += is_beacon && message.done ? 1 : 0;
            figures.unknown_signer += is_beacon && message.outcome() == Outcome::UnknownSigner ? 1 : 0;
        });
    }
    if (!is_verified || !is_beacon || !message.truth.vehicle) {
        return;
    }
    if (const std::uint32_t* place = places_.find(*message.truth.vehicle)) {
        Contact& contact = contacts_[*place];
        account(contact, now);
        contact.newest = std::max(contact.newest.value_or(message.arrival), message.arrival);
        contact.first_verified = contact.first_verified.value_or(now);
        contact.record.verified_beacons += now >= warmup_ ? 1 : 0;
    }
}

void Awareness::account(Contact& contact, SimTime now) {
    const SimTime from = std::max(contact.accounted_until, warmup_);
    contact.accounted_until = std::max(contact.accounted_until, now);
    if (contact.last_census == 0 || now <= from) {
        return;
    }
    PoorContact& record = contact.record;
    const SimTime span = now - from;
    const SimTime age = now - contact.newest.value_or(record.first_contact);
    const SimTime unheard = contact.newest ? std::clamp(age - params_.fresh, SimTime{}, span) : span;
    const double span_ms = to_milliseconds(span);
    const double age_integral_ms2 = (to_milliseconds(age) - span_ms / 2) * span_ms;
    update(contact.distance_m, [&](AwarenessFigures& figures) {
        figures.in_range += span;
        figures.unheard += unheard;
        figures.age_integral_ms2 += age_integral_ms2;
        figures.max_age = std::max(figures.max_age, age);
    });

    if (unheard > SimTime{}) {
        record.nearest_unheard_m = record.unheard > SimTime{}
                                       ? std::min(record.nearest_unheard_m, contact.distance_m)
                                       : contact.distance_m;
    }
    record.in_range += span;
    record.unheard += unheard;
    record.max_age = std::max(record.max_age, age);
}

void Awareness::end_contact(Contact& contact, SimTime now) {
    if (contact.last_census == 0) {
        return;
    }
    account(contact, now);
    const SimTime wait_ended = contact.first_verified.value_or(now);
    const SimTime wait = wait_ended - contact.record.first_contact;
    // A vehicle that was there for a moment may not even have sent a beacon.
    const bool never_heard = !contact.first_verified && wait > params_.fresh;
    if (wait_ended >= warmup_ && (contact.first_verified || never_heard)) {
        update(contact.first_distance_m, [&](AwarenessFigures& figures) {
            figures.first_verified.add(wait);
            figures.never_heard += never_heard ? 1 : 0;
        });
    }
    if (contact.record.max_age > params_.fresh) {
        rank(contact.vehicle, contact.record);
    }
}

void Awareness::rank(VehicleIndex vehicle, PoorContact record) {
    const auto place = std::find_if(worst_.begin(), worst_.end(), [&](const PoorContact& other) {
        return std::pair(other.unheard, -other.nearest_unheard_m) <
               std::pair(record.unheard, -record.nearest_unheard_m);
    });
    if (place == worst_.end() && worst_.size() == kWorstHeard) {
        return;
    }
    record.vehicle = source_.vehicle_name(vehicle);
    worst_.insert(place, std::move(record));
    worst_.resize(std::min(worst_.size(), kWorstHeard));
}

void Awareness::close(SimTime end) {
    count_neighbours(end, Census{});
}

}  // namespace obu
