#include "platform/traffic/media/sidelink_channel.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "platform/traffic/media/sidelink_sensing.h"

namespace obu {
namespace {

constexpr SimTime kSubframe = std::chrono::milliseconds(1);
/// Resource blocks: of a 10 MHz channel, and of the control message that goes with each packet.
constexpr unsigned kChannelBlocks = 50;
constexpr unsigned kControlBlocks = 2;

/// A modulation and code rate. The block error rates by SINR are those of 3GPP R1-160284, as Gonzalez-Martin
/// et al. (2019) use them.
struct Coding {
    static constexpr std::size_t kReferenceBytes = 190;

    /// That carry kReferenceBytes.
    unsigned blocks;
    ErrorCurve<13> errors;

    unsigned blocks_for(std::size_t bytes) const {
        return static_cast<unsigned>((bytes * blocks + kReferenceBytes - 1) / kReferenceBytes);
    }
};

constexpr Coding kQpskHalf{
    12, {-2, 2, {1, 0.9, 0.7, 0.3, 0.09, 0.02, 0.002, 0.001, 0.001, 0.001, 0.001, 0.001, 0.0001}}};
constexpr Coding kQpskSevenTenths{
    10, {-2, 2, {1, 1, 0.9, 0.7, 0.4, 0.13, 0.045, 0.017, 0.007, 0.001, 0.001, 0.001, 0.0001}}};

/// How a frame goes on the air: as one packet or, if no subframe holds it, as several equal ones.
struct PacketFormat {
    unsigned packets = 1;
    /// In subchannels.
    unsigned width = 1;
    const Coding* coding = nullptr;
    double noise_mw = 0;

    double error_rate(double power_mw, double interference_mw) const {
        return coding->errors.at(to_db(power_mw / (noise_mw + interference_mw)));
    }
};

Subframe period_for(double beacon_hz) {
    return static_cast<Subframe>(std::clamp<double>(
        1000 / std::max(beacon_hz, 1.0), SidelinkSensing::kShortestPeriod, SidelinkSensing::kLongestPeriod));
}

class SidelinkChannel final : public RadioChannel {
public:
    SidelinkChannel(Air& air, const Propagation& propagation, unsigned subchannels, double beacon_hz,
                    RandomStream random)
        : air_(air),
          propagation_(propagation),
          subchannels_(subchannels),
          period_(period_for(beacon_hz)),
          random_(random),
          sensing_(propagation, subchannels, period_) {}

    SimTime airtime(std::size_t bytes) const override {
        const PacketFormat format = format_for(bytes);
        return kSubframe * format.packets * format.width / subchannels_;
    }

    double error_rate(std::size_t bytes, double power_mw) const override {
        const PacketFormat format = format_for(bytes);
        const double one_arrives = 1 - format.error_rate(power_mw, 0);
        return 1 - (format.packets == 1 ? one_arrives : std::pow(one_arrives, format.packets));
    }

    void transmit(const Transmission& frame, std::size_t bytes) override {
        const Subframe earliest = air_.now() / kSubframe + 1;
        forget_old(earliest);
        const auto [entry, is_new] = senders_.try_emplace(frame.from.id);
        Sender& sender = entry->second;
        sender.booked >>= static_cast<std::size_t>(earliest - std::exchange(sender.booked_from, earliest));
        const PacketFormat format = format_for(bytes);
        if (sender.booked.count() + format.packets > static_cast<std::size_t>(period_)) {
            air_.settle(frame, {Fate::Kind::LostToCongestion, air_.now()});
            return;
        }
        const auto delivery = std::make_shared<Delivery>(Delivery{frame, format, format.packets});
        for (unsigned i = 0; i < format.packets; ++i) {
            if (sender.packets_left == 0 || sender.grant.width < format.width) {
                reselect(sender, frame.from, format.width);
                if (is_new && i == 0 && earliest <= SidelinkSensing::kWindow) {
                    backdate(sender, frame.from);
                }
            }
            if (grant_comes_in_time(sender)) {
                use_grant(sender, delivery);
            } else {
                // One more than the grant has room for goes by itself, and reserves nothing.
                const Resource resource = choose(sender, frame.from, format.width);
                book(sender, {delivery, sensing_.add(frame.from.id), resource, false});
            }
        }
    }

    SimTime next_time() const override {
        return schedule_.empty() ? kNever : (schedule_.begin()->first + 1) * kSubframe;
    }

    void step() override {
        std::vector<Packet> packets = std::move(schedule_.begin()->second);
        schedule_.erase(schedule_.begin());
        bool obu_sends = false;
        total_mw_.assign(subchannels_, 0);
        for (Packet& packet : packets) {
            const Transmitter& from = packet.delivery->frame.from;
            announce(packet);
            obu_sends = obu_sends || from.id == Transmitter::kObu;
            if (from.id != Transmitter::kObu) {
                packet.power_mw = propagation_.received_mw(from.distance_m, packet.reservation->shadowing,
                                                           Transmitter::kObu);
            }
            for (unsigned i = 0; i < packet.resource.width; ++i) {
                total_mw_[packet.resource.first + i] += packet.power_mw / packet.resource.width;
            }
        }
        std::uint32_t counted_busy = 0;
        for (const Packet& packet : packets) {
            Delivery& delivery = *packet.delivery;
            if (delivery.frame.from.id != Transmitter::kObu) {
                const Fate::Kind kind = fate_of(packet, obu_sends);
                delivery.kind = delivery.kind == Fate::Kind::Arrives ? kind : delivery.kind;
                delivery.busy += obu_sends ? SimTime{} : newly_busy(packet, counted_busy);
            }
            if (--delivery.packets_left == 0) {
                air_.settle(delivery.frame, {delivery.kind, air_.now(), delivery.busy});
            }
        }
    }

private:
    /// A frame, until its last packet has been sent.
    struct Delivery {
        Transmission frame;
        PacketFormat format;
        unsigned packets_left;
        Fate::Kind kind = Fate::Kind::Arrives;
        SimTime busy{};
    };

    struct Packet {
        std::shared_ptr<Delivery> delivery;
        std::shared_ptr<Reservation> reservation;
        Resource resource;
        bool continues;
        /// At the OBU.
        double power_mw = 0;
    };

    struct Sender {
        /// The first that it has not used.
        Resource grant;
        std::uint64_t packets_left = 0;
        std::shared_ptr<Reservation> reservation;
        /// The subframes in which it will send, from `booked_from`.
        SidelinkSensing::Booked booked;
        Subframe booked_from = 0;
    };

    PacketFormat format_for(std::size_t bytes) const {
        const unsigned subchannel_blocks = kChannelBlocks / subchannels_;
        const auto width_of = [&](const Coding& coding, std::size_t size) {
            return (coding.blocks_for(size) + kControlBlocks + subchannel_blocks - 1) / subchannel_blocks;
        };
        const std::size_t most_bytes = (subchannel_blocks * subchannels_ - kControlBlocks) *
                                       Coding::kReferenceBytes / kQpskSevenTenths.blocks;
        const std::size_t packets = (bytes + most_bytes - 1) / most_bytes;
        const std::size_t each = (bytes + packets - 1) / packets;
        const Coding& coding =
            width_of(kQpskSevenTenths, each) < width_of(kQpskHalf, each) ? kQpskSevenTenths : kQpskHalf;
        return {static_cast<unsigned>(packets), width_of(coding, each), &coding,
                block_noise_mw_ * coding.blocks_for(each)};
    }

    /// Moves the grant to its next turn. False if that is taken, or more than a period away.
    bool grant_comes_in_time(Sender& sender) const {
        Subframe& subframe = sender.grant.subframe;
        if (subframe < sender.booked_from) {
            subframe += (sender.booked_from - subframe + period_ - 1) / period_ * period_;
        }
        return subframe < sender.booked_from + period_ &&
               !sender.booked[static_cast<std::size_t>(subframe - sender.booked_from)];
    }

    Resource choose(const Sender& sender, const Transmitter& from, unsigned width) {
        return sensing_.choose(from, air_.world().plane, sender.booked_from, width, sender.booked, random_);
    }

    void reselect(Sender& sender, const Transmitter& from, unsigned width) {
        sender.grant = choose(sender, from, width);
        sender.reservation = sensing_.add(from.id);
        // For 0.5 to 1.5 s of packets (3GPP TS 36.321, 5.14.1.1).
        const auto least = static_cast<std::uint64_t>(500 / period_);
        sender.packets_left = least + random_.below(2 * least + 1);
    }

    /// A run starts in mid-traffic: a sender's first grant is partly used, and known to the others.
    void backdate(Sender& sender, const Transmitter& from) {
        const std::uint64_t used = random_.below(sender.packets_left);
        sender.packets_left -= used;
        Resource latest = sender.grant;
        latest.subframe -= period_;
        const std::uint64_t periods = std::min<std::uint64_t>(used + 1, 63);
        *sender.reservation = {from.id, from.place, latest, random_.next(), true, (1ULL << periods) - 1};
    }

    void use_grant(Sender& sender, const std::shared_ptr<Delivery>& delivery) {
        const Resource resource{sender.grant.subframe, sender.grant.first, delivery->format.width};
        --sender.packets_left;
        book(sender, {delivery, sender.reservation, resource, sender.packets_left > 0});
        sender.grant.subframe += period_;
    }

    void book(Sender& sender, Packet packet) {
        const Subframe subframe = packet.resource.subframe;
        sender.booked.set(static_cast<std::size_t>(subframe - sender.booked_from));
        schedule_[subframe].push_back(std::move(packet));
    }

    void announce(const Packet& packet) {
        Reservation& reservation = *packet.reservation;
        const Subframe periods = (packet.resource.subframe - reservation.latest.subframe) / period_;
        reservation.used = (periods < 64 ? reservation.used << periods : 0) | 1U;
        reservation.place = packet.delivery->frame.from.place;
        reservation.latest = packet.resource;
        reservation.shadowing = random_.next();
        reservation.continues = packet.continues;
    }

    Fate::Kind fate_of(const Packet& packet, bool obu_sends) {
        const PacketFormat& format = packet.delivery->format;
        const double luck = random_.uniform();
        if (packet.power_mw < propagation_.threshold_mw() || luck < format.error_rate(packet.power_mw, 0)) {
            return Fate::Kind::LostToDistance;
        }
        double interference_mw = -packet.power_mw;
        for (unsigned i = 0; i < packet.resource.width; ++i) {
            interference_mw += total_mw_[packet.resource.first + i];
        }
        return obu_sends || luck < format.error_rate(packet.power_mw, std::max(interference_mw, 0.0))
                   ? Fate::Kind::LostToCollision
                   : Fate::Kind::Arrives;
    }

    /// The packet's part of the subframe, less the subchannels in `counted`, to which it adds its own.
    SimTime newly_busy(const Packet& packet, std::uint32_t& counted) const {
        if (packet.power_mw < propagation_.threshold_mw()) {
            return {};
        }
        const std::uint32_t own = ((1U << packet.resource.width) - 1) << packet.resource.first;
        const std::bitset<32> added = own & ~std::exchange(counted, counted | own);
        return kSubframe * static_cast<std::int64_t>(added.count()) / subchannels_;
    }

    void forget_old(Subframe now) {
        if (now < next_sweep_) {
            return;
        }
        next_sweep_ = now + SidelinkSensing::kLongestPeriod;
        for (auto sender = senders_.begin(); sender != senders_.end();) {
            const bool has_left = now - sender->second.booked_from > 2 * SidelinkSensing::kWindow;
            sender = has_left ? senders_.erase(sender) : std::next(sender);
        }
        sensing_.forget_old(now);
    }

    Air& air_;
    const Propagation& propagation_;
    const unsigned subchannels_;
    const Subframe period_;
    const double block_noise_mw_ = from_db(kNoiseDbm) / kChannelBlocks;
    RandomStream random_;
    SidelinkSensing sensing_;

    std::unordered_map<std::uint64_t, Sender> senders_;
    Subframe next_sweep_ = 0;
    std::map<Subframe, std::vector<Packet>> schedule_;
    /// At the OBU, by subchannel, in the subframe that ends.
    std::vector<double> total_mw_;
};

}  // namespace

std::unique_ptr<RadioChannel> make_sidelink_channel(Air& air, const Propagation& propagation,
                                                    unsigned subchannels, double beacon_hz,
                                                    RandomStream random) {
    return std::make_unique<SidelinkChannel>(air, propagation, subchannels, beacon_hz, random);
}

}  // namespace obu
