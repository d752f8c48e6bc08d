#include "platform/traffic/inputs/capture/capture_contents.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "models/lib/wire/fragments.h"

namespace obu {

void CaptureContents::add(const std::string& kind) {
    ++counts_[kind];
    ++total_;
}

void CaptureContents::add(const V2xPacket& packet, const Schemes& schemes, bool joins_fragments) {
    if (packet.has_envelope && read_fragment(packet.message)) {
        has_readable_ = has_readable_ || joins_fragments;
        add(joins_fragments
                ? "with a fragment of a message"
                : "with a fragment of a post-quantum message (set security.scheme and security.hybrid)");
        return;
    }
    using Kind = SecuredMessage::Kind;
    const Kind kind =
        packet.has_envelope ? parse_secured_message(packet.message, schemes).kind : Kind::Unsecured;
    has_readable_ = has_readable_ || (kind != Kind::Malformed && kind != Kind::Unsupported);
    add(kind == Kind::Malformed     ? "with a message that is malformed or cut short"
        : kind == Kind::Unsupported ? "with an algorithm or a content that is not supported"
        : kind == Kind::Unsecured   ? "with no security"
        : kind == Kind::Encrypted   ? "with an encrypted message"
                                    : "with a signed message");
}

std::string CaptureContents::text() const {
    constexpr std::size_t kMostKinds = 4;
    std::vector<std::pair<std::string, std::uint64_t>> kinds(counts_.begin(), counts_.end());
    std::stable_sort(kinds.begin(), kinds.end(),
                     [](const auto& a, const auto& b) { return a.second > b.second; });
    kinds.resize(std::min(kinds.size(), kMostKinds));
    std::string text;
    std::uint64_t others = total_;
    for (const auto& [kind, count] : kinds) {
        text +=
            fmt::format("{}{} {} {}", text.empty() ? "" : ", ", count, count == 1 ? "frame" : "frames", kind);
        others -= count;
    }
    return total_ == 0 ? "no whole frame" : others == 0 ? text : fmt::format("{}, and {} more", text, others);
}

}  // namespace obu
