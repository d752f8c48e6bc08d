#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "models/lib/wire/fragments.h"
#include "models/tlm/record.h"
#include "obusim/random.h"
#include "obusim/time.h"

namespace obu {

/// The radio's memory for the fragments of messages and the pieces of certificates, in any order.
///
/// Nothing in it is authentic, so no rule may let a stranger decide who is served. Pages are taken as bytes
/// arrive, and never on a sender's word. When they run out, the group that holds most makes room, and in it
/// the idlest of a few entries that are drawn at random: under any flood, each message has a chance.
class Reassembly {
public:
    static constexpr std::size_t kPageBytes = 256;
    /// A page's number has 16 bits.
    static constexpr std::size_t kMostBytes = kPageBytes << 16;
    /// From a certificate's last piece: three beacons at the lowest rate.
    static constexpr SimTime kPieceLifetime = std::chrono::seconds(3);

    struct Params {
        std::size_t bytes = 0;
        /// From a message's first fragment.
        SimTime timeout{};
        std::uint64_t seed = 0;
        Schemes schemes;
        /// Whether the signer's certificate is in the cache. If unset, none is.
        std::function<bool(HashedId8)> knows = {};
    };

    explicit Reassembly(Params params);
    // The groups point into the entries.
    Reassembly(const Reassembly&) = delete;
    Reassembly& operator=(const Reassembly&) = delete;

    static Layout page_layout();
    static std::uint64_t memory_bits(std::size_t bytes) {
        return bytes / kPageBytes * bits_in(page_layout());
    }

    /// Gives the message that the fragment completes.
    std::optional<Bytes> add_fragment(const Fragment& fragment, SimTime time);
    /// Keeps the piece that a message may carry, unless its signer is known. If that completes the
    /// certificate, gives the message with the certificate in the place of its id.
    std::optional<Bytes> add_piece_of(ByteSpan message, SimTime time);
    /// Drops what it holds of this fragment's message.
    void forget(const Fragment& fragment);
    void clear();

    std::size_t used_bytes() const;

private:
    enum Group : std::size_t { kKnownSigners, kStrangers, kPieces };
    /// Whether it is of a certificate, and the signer, tag and count.
    using Key = std::tuple<bool, HashedId8, std::uint32_t, std::uint8_t>;

    struct Entry {
        Group group = kStrangers;
        /// Among its group's members.
        std::size_t place = 0;
        std::size_t pages = 0;
        SimTime touched{};
        SimTime deadline{};
        std::map<std::uint8_t, Bytes> parts;
    };
    using Entries = std::map<Key, Entry>;

    struct Holdings {
        std::vector<Entries::iterator> members;
        std::size_t pages = 0;
        /// In order of time. One that is not its entry's present deadline is void.
        std::deque<std::pair<SimTime, Key>> deadlines;
    };

    bool knows(HashedId8 signer) const { return params_.knows && params_.knows(signer); }
    std::optional<Bytes> add(Group group, const Fragment& fragment, SimTime time);
    void expire(SimTime time);
    /// Never `spared`. There must be another entry.
    Entries::iterator choose_victim(Entries::iterator spared);
    void erase(Entries::iterator entry);

    Params params_;
    RandomStream random_;
    Entries entries_;
    std::array<Holdings, 3> groups_;
};

}  // namespace obu
