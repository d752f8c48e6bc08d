#include "platform/traffic/media/sidelink_sensing.h"

#include <algorithm>
#include <tuple>

#include "models/lib/base/bits.h"

namespace obu {

SidelinkSensing::SidelinkSensing(const Propagation& propagation, unsigned subchannels, Subframe period)
    : propagation_(propagation), subchannels_(subchannels), period_(period) {}

std::shared_ptr<Reservation> SidelinkSensing::add(std::uint64_t sender) {
    return reservations_.emplace_back(std::make_shared<Reservation>(Reservation{sender}));
}

void SidelinkSensing::forget_old(Subframe now) {
    const auto is_old = [&](const std::shared_ptr<Reservation>& reservation) {
        return reservation.use_count() == 1 && now - reservation->latest.subframe > kWindow;
    };
    reservations_.erase(std::remove_if(reservations_.begin(), reservations_.end(), is_old),
                        reservations_.end());
}

SidelinkSensing::Booked SidelinkSensing::sense(const Transmitter& sender, const Plane& plane,
                                               Subframe earliest) {
    sensed_.assign(static_cast<std::size_t>(period_) * subchannels_, {});
    Booked deaf;
    const auto period = static_cast<std::uint32_t>(period_);
    const std::uint32_t periods_in_window = kWindow / period;
    for (std::size_t index = 0; index < reservations_.size(); ++index) {
        // They lie scattered in the host's memory.
        constexpr std::size_t kAhead = 8;
        __builtin_prefetch(&reservations_[std::min(index + kAhead, reservations_.size() - 1)]->latest);
        const Reservation* reservation = reservations_[index].get();
        const Resource& latest = reservation->latest;
        if (reservation->used == 0 || earliest - latest.subframe > periods_in_window * period_) {
            continue;
        }
        const auto age = static_cast<std::uint32_t>(earliest - 1 - latest.subframe);
        const std::uint32_t periods_ago = age / period;
        const std::size_t offset = period - 1 - age % period;
        if (reservation->sender == sender.id) {
            deaf.set(offset);
            continue;
        }
        const std::uint64_t in_window = reservation->used << (64 - (periods_in_window - periods_ago));
        const double metres = plane.distance_m(reservation->place, sender.place);
        const double energy =
            propagation_.mean_mw(metres) * static_cast<double>(count_ones(in_window)) / latest.width;
        const double reserved_mw = reservation->continues && periods_ago == 0
                                       ? propagation_.received_mw(metres, reservation->shadowing, sender.id)
                                       : 0;
        for (unsigned i = 0; i < latest.width; ++i) {
            Sensed& sensed = sensed_[offset * subchannels_ + latest.first + i];
            sensed = {sensed.energy + energy, std::max(sensed.reserved_mw, reserved_mw)};
        }
    }
    return deaf;
}

void SidelinkSensing::list_candidates(Subframe earliest, unsigned width, const Booked& barred,
                                      RandomStream& random) {
    candidates_.clear();
    for (std::size_t offset = 0; offset < static_cast<std::size_t>(period_); ++offset) {
        for (unsigned first = 0; first + width <= subchannels_ && !barred[offset]; ++first) {
            Sensed total;
            for (unsigned i = 0; i < width; ++i) {
                const Sensed& sensed = sensed_[offset * subchannels_ + first + i];
                total = {total.energy + sensed.energy, std::max(total.reserved_mw, sensed.reserved_mw)};
            }
            candidates_.push_back(
                {{earliest + static_cast<Subframe>(offset), first, width}, total, random.next()});
        }
    }
}

void SidelinkSensing::exclude_reserved(std::size_t wanted) {
    const double step = from_db(3);
    double threshold_mw = propagation_.threshold_mw();
    auto kept = candidates_.begin();
    while (static_cast<std::size_t>(kept - candidates_.begin()) < wanted) {
        kept = std::partition(kept, candidates_.end(), [&](const Candidate& candidate) {
            return candidate.sensed.reserved_mw < threshold_mw;
        });
        threshold_mw *= step;
    }
    candidates_.erase(kept, candidates_.end());
}

Resource SidelinkSensing::choose(const Transmitter& sender, const Plane& plane, Subframe earliest,
                                 unsigned width, const Booked& booked, RandomStream& random) {
    const Booked deaf = sense(sender, plane, earliest);
    list_candidates(earliest, width, booked | deaf, random);
    if (candidates_.empty()) {
        list_candidates(earliest, width, booked, random);
    }
    const std::size_t fifth = (static_cast<std::size_t>(period_) * (subchannels_ - width + 1) + 4) / 5;
    const std::size_t wanted = std::min(fifth, candidates_.size());
    exclude_reserved(wanted);

    // Any of the quietest fifth. The lots order equally quiet ones, the same way with every standard library.
    const auto chosen = candidates_.begin() + static_cast<std::ptrdiff_t>(random.below(wanted));
    std::nth_element(candidates_.begin(), chosen, candidates_.end(),
                     [](const Candidate& a, const Candidate& b) {
                         return std::tie(a.sensed.energy, a.lot) < std::tie(b.sensed.energy, b.lot);
                     });
    return chosen->resource;
}

}  // namespace obu
