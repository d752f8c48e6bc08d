#pragma once

#include <cstddef>
#include <vector>

#include "models/lib/trust/standing.h"

namespace obu {

/// The CAs that the OBU trusts: its anchors, which only a host replaces, and a few that it has learned on the
/// air. Each learned one has its whole chain here.
class AuthorityStore {
public:
    AuthorityStore(std::vector<trust::Authority> anchors, std::size_t learned_entries)
        : anchors_(std::move(anchors)), capacity_(learned_entries) {}

    /// Null if it is not here. Valid until the next call.
    const trust::Authority* find(HashedId8 id);
    /// Likewise, but it does not count as a use.
    const trust::Authority* peek(HashedId8 id) const;
    /// Makes room by dropping the least recently used CA that has issued none of the others. Does nothing
    /// if there is no such, if the id is taken, or if the issuer has gone.
    void learn(const trust::Authority& authority);
    void forget_learned() { learned_.clear(); }
    /// The learned ones go too, since they rested on the old anchors.
    void set_anchors(std::vector<trust::Authority> anchors) { *this = {std::move(anchors), capacity_}; }

private:
    std::vector<trust::Authority> anchors_;
    std::size_t capacity_;
    /// The most recently used is last.
    std::vector<trust::Authority> learned_;
};

}  // namespace obu
