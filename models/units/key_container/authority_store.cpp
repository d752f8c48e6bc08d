#include "models/units/key_container/authority_store.h"

#include <algorithm>

namespace obu {

const trust::Authority* AuthorityStore::find(HashedId8 id) {
    const auto has_id = [id](const trust::Authority& authority) { return authority.id() == id; };
    if (const auto anchor = std::find_if(anchors_.begin(), anchors_.end(), has_id);
        anchor != anchors_.end()) {
        return &*anchor;
    }
    const auto found = std::find_if(learned_.begin(), learned_.end(), has_id);
    if (found == learned_.end()) {
        return nullptr;
    }
    std::rotate(found, found + 1, learned_.end());
    return &learned_.back();
}

const trust::Authority* AuthorityStore::peek(HashedId8 id) const {
    for (const auto* held : {&anchors_, &learned_}) {
        for (const trust::Authority& authority : *held) {
            if (authority.id() == id) {
                return &authority;
            }
        }
    }
    return nullptr;
}

void AuthorityStore::learn(const trust::Authority& authority) {
    if (find(authority.id()) != nullptr || find(authority.issuer) == nullptr) {
        return;
    }
    if (learned_.size() >= capacity_) {
        const auto victim = std::find_if(learned_.begin(), learned_.end(), [&](const trust::Authority& held) {
            const auto is_below = [id = held.id()](const trust::Authority& other) {
                return other.issuer == id;
            };
            return !is_below(authority) && std::none_of(learned_.begin(), learned_.end(), is_below);
        });
        if (victim == learned_.end()) {
            return;
        }
        learned_.erase(victim);
    }
    learned_.push_back(authority);
}

}  // namespace obu
