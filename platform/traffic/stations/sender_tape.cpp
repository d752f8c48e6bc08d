#include "platform/traffic/stations/sender_tape.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "obusim/errors.h"
#include "platform/traffic/inputs/capture/capture_source.h"

namespace obu {
namespace {

/// A sender that is silent for longer was out of range.
constexpr SimTime kLongestSilence = std::chrono::seconds(5);
/// Messages with one stamp must not make a sender endlessly fast.
constexpr SimTime kShortestGap = std::chrono::milliseconds(1);
/// If no sender was heard twice.
constexpr SimTime kGuessedGap = std::chrono::seconds(1);

/// The messages under one certificate, with their times in the capture.
struct Track {
    SenderTape::Kind kind;
    std::vector<SenderTape::Entry> entries;

    /// Nothing after the last, or before an absence.
    std::optional<SimTime> gap_after(std::size_t index) const {
        if (index + 1 == entries.size() || entries[index + 1].time - entries[index].time > kLongestSilence) {
            return std::nullopt;
        }
        return std::max(entries[index + 1].time - entries[index].time, kShortestGap);
    }
};

struct MeanGap {
    SimTime total{};
    std::int64_t count = 0;

    void add(const Track& track) {
        for (std::size_t i = 0; i < track.entries.size(); ++i) {
            if (const auto gap = track.gap_after(i)) {
                total += *gap;
                ++count;
            }
        }
    }
    SimTime value_or(SimTime other) const { return count > 0 ? total / count : other; }
};

std::vector<Track> tracks_in(const std::filesystem::path& capture, const Schemes& schemes) {
    const auto source = make_capture_source({capture});
    std::vector<Track> tracks;
    std::unordered_map<HashedId8, std::size_t> by_signer;
    for (std::size_t taken = 0; taken < SenderTape::kMostMessages;) {
        const auto stimulus = source->next();
        if (!stimulus) {
            break;
        }
        const auto& frame = std::get<Frame>(stimulus->content);
        const SecuredMessage message = parse_secured_message(frame.message, schemes);
        if (!frame.has_envelope || message.kind != SecuredMessage::Kind::Signed) {
            continue;
        }
        const SignedData& data = message.signed_data;
        const auto [place, is_new] = by_signer.try_emplace(data.signer(), tracks.size());
        if (is_new) {
            tracks.push_back({{data.signature.scheme}});
        }
        Track& track = tracks[place->second];
        if (data.certificate) {
            track.kind.is_implicit = data.certificate->is_implicit;
        }
        track.entries.push_back({stimulus->time, data.psid, static_cast<std::uint32_t>(frame.message.size()),
                                 0, frame.network, data.is_multi_hop, data.certificate.has_value()});
        ++taken;
    }
    return tracks;
}

std::uint16_t number_of_kind(SenderTape& tape, const SenderTape::Kind& kind) {
    auto place = std::find_if(tape.kinds.begin(), tape.kinds.end(), [&](const SenderTape::Kind& known) {
        return known.scheme == kind.scheme && (!kind.is_implicit || known.is_implicit == kind.is_implicit);
    });
    if (place == tape.kinds.end()) {
        place = tape.kinds.insert(place, kind);
    }
    return static_cast<std::uint16_t>(place - tape.kinds.begin());
}

}  // namespace

SenderTape read_sender_tape(const std::filesystem::path& capture, const Schemes& schemes) {
    std::vector<Track> tracks = tracks_in(capture, schemes);
    if (tracks.empty()) {
        throw InputError(
            fmt::format("{}: traffic.like needs signed messages, and none here can be read; "
                        "\"obusim run capture\" shows what the file holds",
                        capture.string()));
    }
    // Senders of one kind follow each other, so that an imitator seldom needs a second certificate. Those
    // whose certificate was never seen come last, and join a kind on their curve.
    std::stable_partition(tracks.begin(), tracks.end(),
                          [](const Track& track) { return track.kind.is_implicit.has_value(); });
    SenderTape tape;
    MeanGap of_all;
    for (Track& track : tracks) {
        track.entries.front().kind = number_of_kind(tape, track.kind);
        of_all.add(track);
    }
    std::stable_sort(tracks.begin(), tracks.end(), [](const Track& a, const Track& b) {
        return a.entries.front().kind < b.entries.front().kind;
    });
    for (const Track& track : tracks) {
        MeanGap own;
        own.add(track);
        const SimTime usual_gap = own.value_or(of_all.value_or(kGuessedGap));
        for (std::size_t i = 0; i < track.entries.size(); ++i) {
            SenderTape::Entry& entry = tape.entries.emplace_back(track.entries[i]);
            entry.kind = track.entries.front().kind;
            entry.time = tape.length;
            tape.length += track.gap_after(i).value_or(usual_gap);
        }
    }
    return tape;
}

}  // namespace obu
