#include <algorithm>
#include <cmath>

#include "obusim/traffic.h"
#include "platform/traffic/mobility/turn_order.h"
#include "platform/traffic/options.h"
#include "platform/traffic/registries.h"
#include "platform/traffic/signing/message_format.h"
#include "platform/traffic/stations/faults.h"
#include "platform/traffic/stations/own_vehicle.h"
#include "platform/traffic/stations/sender_tape.h"

namespace obu {
namespace {

/// Neighbours that each play a capture's tape, round and round, from a point of their own. They hear nothing:
/// what the recorded senders heard is in their certificates and rates already.
class Imitators final : public Station {
public:
    Imitators(Scene& scene, const TrafficParams& params, std::uint64_t seed)
        : scene_(scene),
          world_(scene.world()),
          tape_(read_sender_tape(params.like, params.schemes)),
          schedule_(params, seed),
          damage_(params, seed),
          encrypted_fraction_(params.encrypted_fraction),
          encryption_(seed, "encryption"),
          first_phase_(RandomStream(seed, "tape").uniform()) {
        for (const SenderTape::Entry& entry : tape_.entries) {
            if (psids_.size() < kMostPsids && !permits(entry.psid)) {
                psids_.push_back(entry.psid);
            }
        }
        for (const SenderTape::Kind& kind : tape_.kinds) {
            kinds_.push_back(&scene.enrol(*kind.scheme, psids_, kind.is_implicit));
        }
    }

    SimTime next_time() const override { return turns_.next_time(); }

    void meet(const std::vector<Seat>& arrivals) override {
        players_.resize(world_.seats.size());
        for (const Seat seat : arrivals) {
            // Steps of the golden ratio spread any number of vehicles evenly over the tape.
            constexpr double kGoldenStep = 0.6180339887498949;
            const double phase = std::fmod(first_phase_ + kGoldenStep * world_.seats[seat].index, 1);
            const SimTime point(static_cast<std::int64_t>(phase * static_cast<double>(tape_.length.count())));
            const auto next = std::partition_point(tape_.entries.begin(), tape_.entries.end(),
                                                   [&](const auto& entry) { return entry.time < point; });
            const SimTime wait = (next == tape_.entries.end() ? tape_.length : next->time) - point;
            Player& player = players_[seat];
            player = {player.tenure + 1, scene_.new_transmitter(),
                      static_cast<std::size_t>(next - tape_.entries.begin()) % tape_.entries.size()};
            turns_.add({scene_.now() + wait, seat, player.tenure});
        }
    }

    void step() override {
        const auto [now, seat, tenure] = turns_.take();
        Player& player = players_[seat];
        if (tenure != player.tenure || !world_.seats[seat].is_present) {
            return;
        }
        if (const auto metres = scene_.radio_distance_m(world_.seats[seat])) {
            send(seat, *metres);
        }
        turns_.add({now + tape_.gap_after(player.position), seat, tenure});
        player.position = (player.position + 1) % tape_.entries.size();
    }

private:
    /// Messages of any further psid are sent under the first.
    static constexpr std::size_t kMostPsids = 8;

    struct Player {
        std::uint32_t tenure = 0;
        std::uint64_t transmitter = 0;
        std::size_t position = 0;
        std::uint16_t sequence = 0;
        PseudonymSchedule::Term term{};
        /// By kind; null until it is needed.
        Signers pseudonyms = {};
    };

    bool permits(Psid psid) const { return std::count(psids_.begin(), psids_.end(), psid) > 0; }

    const std::shared_ptr<Pseudonym>& pseudonym_of(Player& player, VehicleIndex vehicle, std::size_t kind) {
        if (scene_.now() >= player.term.end) {
            player.term = schedule_.term(vehicle, scene_.now());
            player.pseudonyms.assign(kinds_.size(), nullptr);
        }
        if (!player.pseudonyms[kind]) {
            player.pseudonyms[kind] = scene_.pseudonym_of(*kinds_[kind], vehicle, player.term.changes);
        }
        return player.pseudonyms[kind];
    }

    /// Filler that gives the signed message its recorded size.
    Payload payload_of(const SenderTape::Entry& entry, const Broadcast& message) const {
        const Psid psid = permits(entry.psid) ? entry.psid : psids_.front();
        const SenderState state = station_of(message, world_.plane, scene_.now());
        const auto size_with = [&](std::size_t payload_bytes) {
            return signed_message_bytes(payload_bytes, header_for(psid, state),
                                        entry.has_certificate ? message.signer->certificate_bytes : 0,
                                        *tape_.kinds[entry.kind].scheme);
        };
        std::size_t bytes = entry.bytes - std::min<std::size_t>(entry.bytes, size_with(0));
        // A longer payload takes more bytes to state its length.
        while (bytes > 0 && size_with(bytes) > entry.bytes) {
            --bytes;
        }
        return {entry.network, psid,
                entry.network == Network::Wsmp
                    ? bsm_payload(state, bytes)
                    : geonetworking_payload(state, entry.is_multi_hop ? Hops::Multi : Hops::Single, bytes)};
    }

    void send(Seat seat, double metres) {
        Player& player = players_[seat];
        const World::Vehicle& vehicle = world_.seats[seat];
        const SenderTape::Entry& entry = tape_.entries[player.position];
        Broadcast message{pseudonym_of(player, vehicle.index, entry.kind), vehicle.motion, scene_.clock(),
                          player.sequence++, entry.psid != kCamPsid && entry.psid != kBsmPsid};
        message.vehicle = vehicle.index;
        message.is_encrypted = encryption_.chance(encrypted_fraction_);
        message.damage = damage_.draw();
        message.attach_certificate =
            entry.has_certificate || defect_of(message.damage) != CertificateDefect::None;
        // A bad certificate is of the profile's kind, which permits only the profile's messages.
        if (defect_of(message.damage) == CertificateDefect::None) {
            message.payload = std::make_shared<const Payload>(payload_of(entry, message));
        }
        scene_.send(message, {player.transmitter, seat, vehicle.motion.at(scene_.now()), metres});
    }

    Scene& scene_;
    const World& world_;
    const SenderTape tape_;
    PseudonymSchedule schedule_;
    DamageLottery damage_;
    double encrypted_fraction_;
    RandomStream encryption_;
    double first_phase_;
    std::vector<Psid> psids_;
    std::vector<const PseudonymKind*> kinds_;
    std::vector<Player> players_;
    TurnOrder turns_;
};

}  // namespace

StationType imitating_vehicles() {
    return {"like", DamageLottery::keys(),
            [](Scene& scene, const TrafficParams& params, const TrafficRun& run) {
                return imitates_a_capture(params) ? std::make_unique<Imitators>(scene, params, run.seed)
                                                  : nullptr;
            }};
}

}  // namespace obu
