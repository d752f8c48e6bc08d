#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "obusim/block_params.h"

namespace obu {

/// Chooses whose packet goes next.
class Arbiter {
public:
    /// By initiator: the priority of its request, if it has one.
    using Requests = std::vector<std::optional<unsigned>>;

    explicit Arbiter(Arbitration arbitration) : arbitration_(arbitration) {}

    /// There must be a request. By priority, the lower number wins a tie; round robin ignores priority.
    std::size_t grant(const Requests& requests);

private:
    Arbitration arbitration_;
    std::size_t next_in_turn_ = 0;
};

}  // namespace obu
