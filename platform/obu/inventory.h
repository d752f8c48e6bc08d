#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/tlm/record.h"
#include "obusim/obu_params.h"

namespace obu {

inline constexpr std::size_t kLeastSlotBytes = 128;
inline constexpr std::size_t kMostSlotBytes = 65'535;
/// Of anchors, and of pseudonyms.
inline constexpr std::size_t kMostKeyEntries = 65'536;

/// How many engines firmware sees, the signing engine aside. Throws InputError if it cannot number them.
unsigned shared_lanes(const ObuParams& params);

/// The schemes whose messages the engines or their hosts can verify.
std::vector<const Scheme*> supported_schemes(const ObuParams& params);

/// As wide as those schemes need, and those of the keys that it holds. A message is as long as a slot.
Records records_of(const ObuParams& params);
/// A longer message is malformed.
std::size_t longest_message_bytes(const ObuParams& params);

struct KeyRoom {
    std::size_t anchors;
    std::size_t pseudonyms;
};

KeyRoom key_room(const ObuParams& params);
/// The key container's room for each own certificate.
std::size_t own_certificate_bytes(const Records& records);

/// The revocation table's room for lists; 0 if the OBU has no such table. Throws InputError past a limit.
std::uint64_t revocation_list_bits(const ObuParams& params, const Records& records);

struct SlotCounts {
    unsigned received;
    unsigned own;
    /// The depth of the queue for which `received` leaves room: what was asked for, or less.
    unsigned waiting;
};

/// Enough for the queue, for every message being worked on and for a few on their way in or out; but no
/// more than one byte can number.
SlotCounts slot_counts(const ObuParams& params);

/// Every memory of an OBU built from these parameters.
std::vector<MemoryBlock> memories_of(const ObuParams& params);

}  // namespace obu
