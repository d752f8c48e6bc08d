#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "obusim/bytes.h"
#include "obusim/ec_job.h"
#include "obusim/obu_params.h"

namespace obu {

/// Checks what the OBU sends as a receiver would: from the bytes and the public key, with no engine's help.
class OwnSignatures {
public:
    struct Reading {
        std::optional<HashedId8> signer;
        /// Why a receiver would refuse the message, or nothing.
        std::string_view objection;
        /// The signer's place in the key container, from 1.
        std::optional<unsigned> pseudonym = {};
    };

    explicit OwnSignatures(const ObuParams& obu);

    Reading read(ByteSpan message) const;

private:
    const Backend& backend_;
    Schemes schemes_;
    std::vector<Credential> pseudonyms_;
};

}  // namespace obu
