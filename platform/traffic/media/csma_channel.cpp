#include "platform/traffic/media/csma_channel.h"

#include <algorithm>
#include <deque>
#include <list>
#include <utility>
#include <vector>

#include "platform/traffic/media/airtime.h"

namespace obu {
namespace {

/// The time to notice a carrier. Senders that start closer together collide.
constexpr SimTime kDetectionTime = std::chrono::microseconds(8);
/// A best-effort sender waits for 0 to 15 slots. A broadcast is never repeated, so that never grows.
constexpr std::uint64_t kBackoffChoices = 16;
/// A frame that has waited longer is not sent.
constexpr SimTime kLongestWait = std::chrono::milliseconds(100);
/// A frame whose preamble was missed keeps the channel busy only from this power.
constexpr double kEnergyThresholdDbm = -65;
/// By Eb/N0, after Goubet et al. (2015), as Sepulcre et al. (2021) use it.
constexpr ErrorCurve<7> kFrameErrors{5, 5, {1, 0.4, 0.015, 0.004, 0.003, 0.002, 0.001}};

class CsmaChannel final : public RadioChannel {
public:
    CsmaChannel(Air& air, const Propagation& propagation, const CsmaParams& params, RandomStream random)
        : air_(air), propagation_(propagation), params_(params), random_(random) {}

    SimTime airtime(std::size_t bytes) const override {
        return params_.has_plain_airtime ? plain_airtime(bytes, params_.data_rate_mbps)
                                         : payload_airtime(bytes, params_.data_rate_mbps);
    }

    double error_rate(std::size_t /*bytes*/, double power_mw) const override {
        return error_rate_at(power_mw / noise_mw_);
    }

    void transmit(const Transmission& frame, std::size_t bytes) override {
        auto sender = std::find_if(contenders_.begin(), contenders_.end(),
                                   [&](const Contender& other) { return other.id == frame.from.id; });
        if (sender == contenders_.end()) {
            sender = contenders_.insert(sender, wake(frame.from));
        }
        sender->place = frame.from.place;
        sender->queue.push_back({frame, airtime(bytes)});
        drop_stale(*sender);
        next_start_ = std::min(next_start_, sender->start());
    }

    SimTime next_time() const override { return std::min(next_start_, next_end_); }

    void step() override {
        if (next_end_ <= next_start_) {
            end_frame();
        } else {
            serve_contender();
        }
    }

private:
    /// What other radios can tell of a frame.
    struct Signal {
        std::uint64_t sender;
        Place place;
        SimTime start;
        SimTime end;
        std::uint64_t shadowing;
    };

    /// One radio's view of the channel.
    struct Carrier {
        /// Until then it sends or follows a frame, and misses every preamble.
        SimTime occupied_until = -kFrameGap;
        SimTime busy_until = -kFrameGap;
        /// Until it has detected the frame that it follows, a stronger one takes its place.
        SimTime detected_at{};
        double followed_mw = 0;
    };

    struct Waiting {
        Transmission frame;
        SimTime length;
    };

    /// A sender with a frame to send. Only these are followed, so the others cost nothing.
    struct Contender {
        std::uint64_t id = 0;
        Place place;
        Carrier carrier;
        SimTime counts_from{};
        std::int64_t slots = 0;
        std::list<Waiting> queue;

        SimTime start() const { return counts_from + slots * kSlot; }
    };

    /// A frame on the air, at the OBU's antenna.
    struct Incoming {
        Transmission frame;
        SimTime end;
        SimTime busy{};
        double power_mw = 0;
        /// The receiver follows it.
        bool is_followed = false;
        /// The most at any instant so far.
        double interference_mw = 0;
    };

    double error_rate_at(double sinr) const {
        constexpr double kBandwidthMhz = 10;
        return kFrameErrors.at(to_db(sinr * kBandwidthMhz / params_.data_rate_mbps));
    }

    /// Whether the radio follows the frame.
    bool detect(Carrier& carrier, const Signal& signal, double power_mw) const {
        const bool is_free = signal.start >= carrier.occupied_until;
        const bool follows = is_free ? power_mw >= propagation_.threshold_mw()
                                     : signal.start < carrier.detected_at && power_mw > carrier.followed_mw;
        if (follows) {
            carrier.occupied_until = signal.end;
            carrier.detected_at = is_free ? signal.start + kDetectionTime : carrier.detected_at;
            carrier.followed_mw = power_mw;
        }
        if (follows || power_mw >= energy_threshold_mw_) {
            carrier.busy_until = std::max(carrier.busy_until, signal.end);
        }
        return follows;
    }

    void listen(Contender& sender, const Signal& signal, const Plane& plane) const {
        Carrier& carrier = sender.carrier;
        if (signal.sender == sender.id) {
            carrier = {signal.end, std::max(carrier.busy_until, signal.end)};
        } else if (signal.start >= carrier.occupied_until || signal.end > carrier.busy_until) {
            const double metres = plane.distance_m(signal.place, sender.place);
            detect(carrier, signal, propagation_.received_mw(metres, signal.shadowing, sender.id));
        }
    }

    /// Catches up on what the sender has lately heard. Only one that finds the channel busy backs off.
    Contender wake(const Transmitter& from) {
        Contender sender{from.id, from.place};
        const Plane& plane = air_.world().plane;
        for (const Signal& signal : recent_) {
            listen(sender, signal, plane);
        }
        if (sender.carrier.busy_until > air_.now()) {
            back_off(sender);
        } else {
            sender.counts_from = std::max(air_.now(), sender.carrier.busy_until + kFrameGap);
        }
        return sender;
    }

    void back_off(Contender& sender) {
        sender.counts_from = std::max(air_.now(), sender.carrier.busy_until + kFrameGap);
        sender.slots = static_cast<std::int64_t>(random_.below(kBackoffChoices));
    }

    /// A busy channel stops the count, which goes on after the next gap.
    void defer(Contender& sender, const Signal& signal, const Plane& plane) const {
        const SimTime noticed = signal.start + kDetectionTime;
        if (sender.start() < noticed) {
            return;
        }
        const SimTime was_busy_until = sender.carrier.busy_until;
        listen(sender, signal, plane);
        if (sender.carrier.busy_until > was_busy_until) {
            sender.slots -= std::max(noticed - sender.counts_from, SimTime{}) / kSlot;
            sender.counts_from = sender.carrier.busy_until + kFrameGap;
        }
    }

    void drop_stale(Contender& sender) {
        const SimTime now = air_.now();
        while (!sender.queue.empty() && now - sender.queue.front().frame.sent > kLongestWait) {
            air_.settle(sender.queue.front().frame, {Fate::Kind::LostToCongestion, now});
            sender.queue.pop_front();
        }
    }

    void serve_contender() {
        const auto sender = std::find_if(contenders_.begin(), contenders_.end(), [&](const Contender& other) {
            return other.start() == next_start_;
        });
        drop_stale(*sender);
        if (!sender->queue.empty()) {
            start_frame(*sender);
        }
        if (sender->queue.empty()) {
            std::swap(*sender, contenders_.back());
            contenders_.pop_back();
        }
        next_start_ = kNever;
        for (const Contender& other : contenders_) {
            next_start_ = std::min(next_start_, other.start());
        }
    }

    void start_frame(Contender& sender) {
        const SimTime now = air_.now();
        Waiting& waiting = sender.queue.front();
        const Signal signal{sender.id, sender.place, now, now + waiting.length, random_.next()};
        receive(std::move(waiting.frame), signal);
        sender.queue.pop_front();

        // A frame that has ended may still be why a radio missed the preamble of one that has not.
        while (!recent_.empty() &&
               recent_.front().end + (recent_.front().end - recent_.front().start) + kFrameGap < now) {
            recent_.pop_front();
        }
        recent_.push_back(signal);
        const Plane& plane = air_.world().plane;
        for (Contender& other : contenders_) {
            if (other.id != sender.id) {
                defer(other, signal, plane);
            }
        }
        listen(sender, signal, plane);
        back_off(sender);
    }

    void receive(Transmission frame, const Signal& signal) {
        Incoming incoming{std::move(frame), signal.end};
        const SimTime idle_from = std::max(signal.start, obu_.busy_until);
        if (signal.sender == Transmitter::kObu) {
            obu_ = {signal.end, std::max(obu_.busy_until, signal.end)};
            for (Incoming& other : on_air_) {
                other.is_followed = false;
            }
        } else {
            incoming.power_mw =
                propagation_.received_mw(incoming.frame.from.distance_m, signal.shadowing, Transmitter::kObu);
            incoming.is_followed = detect(obu_, signal, incoming.power_mw);
            for (Incoming& other : on_air_) {
                other.is_followed = other.is_followed && !incoming.is_followed;
            }
            incoming.busy = std::max(obu_.busy_until - idle_from, SimTime{});
        }
        on_air_.push_back(std::move(incoming));
        next_end_ = std::min(next_end_, signal.end);

        double others_mw = 0;
        Incoming* followed = nullptr;
        for (Incoming& other : on_air_) {
            others_mw += other.is_followed ? 0 : other.power_mw;
            followed = other.is_followed ? &other : followed;
        }
        if (followed != nullptr) {
            followed->interference_mw = std::max(followed->interference_mw, others_mw);
        }
    }

    void end_frame() {
        const auto place = std::find_if(on_air_.begin(), on_air_.end(),
                                        [&](const Incoming& other) { return other.end == next_end_; });
        std::swap(*place, on_air_.back());
        const Incoming ended = std::move(on_air_.back());
        on_air_.pop_back();
        next_end_ = kNever;
        for (const Incoming& other : on_air_) {
            next_end_ = std::min(next_end_, other.end);
        }
        air_.settle(ended.frame, {fate_of(ended), ended.end, ended.busy});
    }

    Fate::Kind fate_of(const Incoming& incoming) {
        if (incoming.frame.from.id == Transmitter::kObu) {
            return Fate::Kind::Arrives;
        }
        const double luck = random_.uniform();
        if (incoming.power_mw < propagation_.threshold_mw() ||
            luck < error_rate_at(incoming.power_mw / noise_mw_)) {
            return Fate::Kind::LostToDistance;
        }
        const bool survives =
            incoming.is_followed &&
            luck >= error_rate_at(incoming.power_mw / (noise_mw_ + incoming.interference_mw));
        return survives ? Fate::Kind::Arrives : Fate::Kind::LostToCollision;
    }

    Air& air_;
    const Propagation& propagation_;
    const CsmaParams params_;
    const double noise_mw_ = from_db(kNoiseDbm);
    const double energy_threshold_mw_ = from_db(kEnergyThresholdDbm);
    RandomStream random_;

    std::vector<Contender> contenders_;
    SimTime next_start_ = kNever;
    /// In the order of their starts.
    std::deque<Signal> recent_;
    Carrier obu_;
    std::vector<Incoming> on_air_;
    SimTime next_end_ = kNever;
};

}  // namespace

std::unique_ptr<RadioChannel> make_csma_channel(Air& air, const Propagation& propagation,
                                                const CsmaParams& params, RandomStream random) {
    return std::make_unique<CsmaChannel>(air, propagation, params, random);
}

}  // namespace obu
