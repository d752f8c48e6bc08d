#include "platform/results/scoreboard/fragment_books.h"

#include <algorithm>

namespace obu {
namespace {

constexpr std::size_t kAmpleBytes = std::size_t{64} << 20;
constexpr SimTime kAmpleTimeout = std::chrono::seconds(1);

}  // namespace

FragmentBooks::FragmentBooks(const ObuParams& obu)
    : is_on_(obu.fragments.frame_bytes > 0),
      schemes_(obu.schemes),
      memory_({kAmpleBytes, std::max(obu.fragments.timeout, kAmpleTimeout), obu.seed, obu.schemes}) {}

std::optional<Frame> FragmentBooks::add_fragment(SimTime time, const Frame& frame,
                                                 const std::optional<Bytes>& joined) {
    const Fragment fragment = read_fragment(frame.message).value();
    std::optional<Bytes> message = joined;
    if (joined) {
        memory_.forget(fragment);
    } else {
        message = memory_.add_fragment(fragment, time);
    }
    if (!message) {
        return std::nullopt;
    }
    Frame whole = frame;
    whole.message = std::move(*message);
    if (const SecuredMessage parsed = parse_secured_message(whole.message, schemes_);
        parsed.kind == SecuredMessage::Kind::Signed) {
        whole.sender = parsed.signed_data.signer();
        whole.psid = parsed.signed_data.psid;
    }
    return whole;
}

}  // namespace obu
