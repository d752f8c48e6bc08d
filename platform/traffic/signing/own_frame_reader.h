#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>

#include "platform/traffic/signing/frame_factory.h"

namespace obu {

/// Turns the bytes that the OBU sent into what a planner, which knows no ids, can use.
class OwnFrameReader {
public:
    /// The OBU may ask for the signer of any frame that it was offered.
    void note_offered(const Frame& frame, const FramePlan& plan);
    /// Nothing for an empty message.
    std::optional<OwnFrame> read(ByteSpan message, const FrameFactory& factory) const;

private:
    /// By HashedId3. A pseudonym that nobody holds any more cannot answer.
    std::unordered_map<std::uint32_t, std::weak_ptr<Pseudonym>> signers_;
    std::size_t next_purge_ = 0;
};

}  // namespace obu
