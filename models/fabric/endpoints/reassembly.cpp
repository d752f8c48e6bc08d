#include "models/fabric/endpoints/reassembly.h"

#include <algorithm>

#include "obusim/message_writer.h"

namespace obu {
namespace {

/// With more, the choice comes nearer to "the idlest of all", which a steady flood can defeat for good.
constexpr unsigned kVictimDraws = 3;

}  // namespace

Reassembly::Reassembly(Params params) : params_(std::move(params)), random_(params_.seed, "reassembly") {}

Layout Reassembly::page_layout() {
    return {{"bytes", 8 * kPageBytes},  {"signer's id and tag", 64 + 32},
            {"index and count", 2 * 8}, {"bytes in use, and group", 16},
            {"next page", 16},          {"times of the first and the last arrival", 2 * 16}};
}

std::size_t Reassembly::used_bytes() const {
    return kPageBytes * (groups_[kKnownSigners].pages + groups_[kStrangers].pages + groups_[kPieces].pages);
}

std::optional<Bytes> Reassembly::add_fragment(const Fragment& fragment, SimTime time) {
    return add(knows(fragment.signer) ? kKnownSigners : kStrangers, fragment, time);
}

std::optional<Bytes> Reassembly::add_piece_of(ByteSpan message, SimTime time) {
    const SecuredMessage parsed = parse_secured_message(message, params_.schemes);
    const SignedData& data = parsed.signed_data;
    auto piece = read_piece(data.certificate_piece);
    if (parsed.kind != SecuredMessage::Kind::Signed || !piece || data.certificate ||
        knows(data.signer_digest)) {
        return std::nullopt;
    }
    piece->signer = data.signer_digest;
    const auto certificate = add(kPieces, *piece, time);
    if (!certificate) {
        return std::nullopt;
    }
    return encode_signed_message(data.to_be_signed, *certificate, data.signer_digest, data.signature);
}

std::optional<Bytes> Reassembly::add(Group group, const Fragment& fragment, SimTime time) {
    expire(time);
    const auto [place, is_new] =
        entries_.try_emplace({group == kPieces, fragment.signer, fragment.tag, fragment.count});
    Entry& entry = place->second;
    if (is_new) {
        entry = {group, groups_[group].members.size()};
        groups_[group].members.push_back(place);
    }
    Holdings& holdings = groups_[entry.group];
    entry.touched = time;
    if (is_new || group == kPieces) {
        entry.deadline = time + (group == kPieces ? kPieceLifetime : params_.timeout);
        holdings.deadlines.emplace_back(entry.deadline, place->first);
    }
    if (!entry.parts.try_emplace(fragment.index, fragment.bytes.copy()).second) {
        return std::nullopt;
    }

    const std::size_t pages = (fragment.bytes.size() + kPageBytes - 1) / kPageBytes;
    entry.pages += pages;
    holdings.pages += pages;
    if (entry.pages * kPageBytes > params_.bytes) {
        erase(place);
        return std::nullopt;
    }
    while (used_bytes() > params_.bytes) {
        erase(choose_victim(place));
    }
    if (entry.parts.size() < fragment.count) {
        return std::nullopt;
    }
    Bytes whole;
    for (const auto& [index, bytes] : entry.parts) {
        append(whole, bytes);
    }
    erase(place);
    return whole;
}

void Reassembly::expire(SimTime time) {
    for (Holdings& holdings : groups_) {
        for (auto& due = holdings.deadlines; !due.empty() && due.front().first < time; due.pop_front()) {
            const auto entry = entries_.find(due.front().second);
            if (entry != entries_.end() && entry->second.deadline < time) {
                erase(entry);
            }
        }
    }
}

Reassembly::Entries::iterator Reassembly::choose_victim(Entries::iterator spared) {
    const Holdings& own = groups_[spared->second.group];
    const auto candidates = [&own](const Holdings& holdings) {
        return holdings.members.size() - (&holdings == &own ? 1 : 0);
    };
    const auto weight = [&](const Holdings& holdings) {
        return candidates(holdings) > 0 ? holdings.pages : 0;
    };
    const Holdings& largest = *std::max_element(
        groups_.begin(), groups_.end(),
        [&](const Holdings& one, const Holdings& other) { return weight(one) < weight(other); });
    auto victim = entries_.end();
    for (unsigned draw = 0; draw < kVictimDraws; ++draw) {
        const auto drawn = largest.members[random_.below(candidates(largest))];
        const auto candidate = drawn == spared ? largest.members.back() : drawn;
        if (victim == entries_.end() || candidate->second.touched < victim->second.touched) {
            victim = candidate;
        }
    }
    return victim;
}

void Reassembly::erase(Entries::iterator entry) {
    Holdings& holdings = groups_[entry->second.group];
    holdings.pages -= entry->second.pages;
    holdings.members.back()->second.place = entry->second.place;
    holdings.members[entry->second.place] = holdings.members.back();
    holdings.members.pop_back();
    entries_.erase(entry);
}

void Reassembly::forget(const Fragment& fragment) {
    if (const auto entry = entries_.find({false, fragment.signer, fragment.tag, fragment.count});
        entry != entries_.end()) {
        erase(entry);
    }
}

void Reassembly::clear() {
    entries_.clear();
    groups_ = {};
}

}  // namespace obu
