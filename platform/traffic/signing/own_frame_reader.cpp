#include "platform/traffic/signing/own_frame_reader.h"

#include <algorithm>

#include "models/lib/wire/oer.h"

namespace obu {

void OwnFrameReader::note_offered(const Frame& frame, const FramePlan& plan) {
    constexpr HashedId8 kLastBytes = (HashedId8{1} << 8 * kRequestBytes) - 1;
    if (!frame.sender || plan.attach_certificate) {
        return;
    }
    signers_[static_cast<std::uint32_t>(*frame.sender & kLastBytes)] = plan.signer;
    if (signers_.size() > next_purge_) {
        for (auto place = signers_.begin(); place != signers_.end();) {
            place = place->second.expired() ? signers_.erase(place) : std::next(place);
        }
        next_purge_ = 2 * signers_.size();
    }
}

std::optional<OwnFrame> OwnFrameReader::read(ByteSpan message, const FrameFactory& factory) const {
    if (message.empty()) {
        return std::nullopt;
    }
    const SignedData data = parse_secured_message(message, factory.schemes()).signed_data;
    const auto& own = factory.keys().pseudonyms;
    const auto signer = std::find_if(own.begin(), own.end(),
                                     [id = data.signer()](const Credential& held) { return held.id == id; });
    const auto piece = read_piece(data.certificate_piece);
    OwnFrame frame{message.size(), static_cast<std::uint64_t>(signer - own.begin()),
                   data.certificate || (piece && piece->index + 1 == piece->count)};
    Signers requests;
    for (OerReader in(data.certificate_requests); in.remaining() > 0;) {
        const auto place = signers_.find(static_cast<std::uint32_t>(in.number(kRequestBytes)));
        if (auto pseudonym = place == signers_.end() ? nullptr : place->second.lock()) {
            requests.push_back(std::move(pseudonym));
        }
    }
    if (!requests.empty()) {
        frame.requests = std::make_shared<const Signers>(std::move(requests));
    }
    return frame;
}

}  // namespace obu
