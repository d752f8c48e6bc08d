#include "models/fabric/slots/request_list.h"

#include <algorithm>

#include "models/lib/wire/oer.h"

namespace obu {
namespace {

constexpr Psid kPsidWithRequests = 36;
constexpr unsigned kShortIdBits = 8 * kRequestBytes;

std::uint32_t short_id_of(const Slot& slot) {
    return static_cast<std::uint32_t>(slot.descriptor.signer) & ((1U << kShortIdBits) - 1);
}

}  // namespace

Layout RequestList::layout(std::size_t entries) {
    if (entries == 0) {
        return {};
    }
    return {{"each signer's HashedId3, and a bit for its use", entries * (kShortIdBits + 1)},
            {"the own HashedId3, and a bit for its use", kShortIdBits + 1},
            {"whether the own certificate is due", 1}};
}

bool RequestList::concerns(Psid psid) const {
    return entries_ > 0 && psid == kPsidWithRequests;
}

void RequestList::add(const Slot& slot) {
    if (!concerns(slot.descriptor.signed_data().psid)) {
        return;
    }
    is_certificate_due_ = true;
    if (wanted_.size() < entries_ && std::count(wanted_.begin(), wanted_.end(), short_id_of(slot)) == 0) {
        wanted_.push_back(short_id_of(slot));
    }
}

void RequestList::note_passed(const Slot& slot) {
    const SignedData& data = slot.descriptor.signed_data();
    if (!concerns(data.psid)) {
        return;
    }
    wanted_.erase(std::remove(wanted_.begin(), wanted_.end(), short_id_of(slot)), wanted_.end());
    is_certificate_due_ = is_certificate_due_ || slot.results.lookup != UnitStatus::Ok;
    for (OerReader in(data.certificate_requests); in.remaining() > 0 && !is_certificate_due_;) {
        is_certificate_due_ = own_ == in.number(kRequestBytes);
    }
}

void RequestList::note_sent(const Slot& slot) {
    own_ = short_id_of(slot);
}

RequestList::Additions RequestList::take(Psid psid) {
    Additions added;
    if (concerns(psid)) {
        for (const ShortId id : wanted_) {
            OerWriter(added.requests).number(id, kRequestBytes);
        }
        added.certificate = is_certificate_due_;
        wanted_.clear();
        is_certificate_due_ = false;
    }
    return added;
}

}  // namespace obu
