#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "models/lib/wire/network_headers.h"

namespace obu {

/// Counts a file's frames by kind, to say what it held if it cannot be replayed.
class CaptureContents {
public:
    /// `kind` follows "12 frames", as "of UDP to port 53" does.
    void add(const std::string& kind);
    /// By what its message is.
    void add(const V2xPacket& packet, const Schemes& schemes, bool joins_fragments);

    /// Whether a message was added that the OBU can parse.
    bool has_readable() const { return has_readable_; }
    /// The commonest kinds, each with its count.
    std::string text() const;

private:
    std::map<std::string, std::uint64_t> counts_;
    std::uint64_t total_ = 0;
    bool has_readable_ = false;
};

}  // namespace obu
