#pragma once

#include <cstddef>
#include <cstdint>
#include <tlm>

#include "obusim/bytes.h"
#include "obusim/packet.h"
#include "obusim/time.h"

// What DMI is to a memory: a loosely timed transfer as plain calls, with no transaction. It takes the same
// time, and has the same effects.

namespace obu {

struct DirectTransfer {
    std::uint64_t address;
    const PacketInfo& info;
    /// What is written or, for a read, its size alone.
    ByteSpan data;
    /// Null for a write.
    std::uint8_t* read_into;
    tlm::tlm_response_status status = tlm::TLM_INCOMPLETE_RESPONSE;
};

/// A target that never makes a blocking call wait.
class DirectTarget {
public:
    /// Sets the status. The last byte crosses the bus at `time`.
    virtual void serve(DirectTransfer& transfer, SimTime time) = 0;

protected:
    ~DirectTarget() = default;
};

class DirectBus {
public:
    /// To one node, from `earliest` on. Returns when it ends.
    virtual SimTime carry(DirectTransfer& transfer, SimTime earliest) = 0;

protected:
    ~DirectBus() = default;
};

}  // namespace obu
