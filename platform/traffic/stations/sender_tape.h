#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "obusim/scheme.h"
#include "obusim/source.h"

namespace obu {

/// What the senders of a capture sent, one sender after another, with no content and no absences.
struct SenderTape {
    /// The rest of a capture is not read.
    static constexpr std::size_t kMostMessages = 1'000'000;

    /// How some senders sign.
    struct Kind {
        const Scheme* scheme = nullptr;
        /// Nothing if they showed no certificate.
        std::optional<bool> is_implicit;
    };

    struct Entry {
        /// From the start of the tape.
        SimTime time{};
        Psid psid = 0;
        std::uint32_t bytes = 0;
        std::uint16_t kind = 0;
        Network network = Network::GeoNetworking;
        bool is_multi_hop = false;
        bool has_certificate = false;
    };

    std::vector<Kind> kinds;
    /// Never empty.
    std::vector<Entry> entries;
    /// After this the tape starts again.
    SimTime length{};

    SimTime gap_after(std::size_t index) const {
        return (index + 1 < entries.size() ? entries[index + 1].time : length) - entries[index].time;
    }
};

/// Of the signed messages that the recording station received. Throws InputError.
SenderTape read_sender_tape(const std::filesystem::path& capture, const Schemes& schemes);

}  // namespace obu
