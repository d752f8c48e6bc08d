#include "platform/results/scoreboard/own_signatures.h"

#include <algorithm>

#include "models/lib/wire/signed_digest.h"
#include "obusim/secured_message.h"

namespace obu {

OwnSignatures::OwnSignatures(const ObuParams& obu)
    : backend_(obu.backend != nullptr ? *obu.backend : openssl_backend()),
      schemes_(obu.schemes),
      pseudonyms_(obu.keys.pseudonyms) {}

OwnSignatures::Reading OwnSignatures::read(ByteSpan message) const {
    const SecuredMessage parsed = parse_secured_message(message, schemes_);
    if (parsed.kind != SecuredMessage::Kind::Signed) {
        return {std::nullopt, "it is no signed message"};
    }
    const SignedData& data = parsed.signed_data;
    const HashedId8 signer = data.signer();
    const auto pseudonym = std::find_if(pseudonyms_.begin(), pseudonyms_.end(),
                                        [signer](const Credential& own) { return own.id == signer; });
    if (pseudonym == pseudonyms_.end()) {
        return {signer, "its signer is none of the OBU's pseudonyms"};
    }
    const Digest digest = signed_digest(*pseudonym->scheme, data.to_be_signed, pseudonym->hash);
    const bool is_right = data.signature.scheme == pseudonym->scheme &&
                          backend_.run(verify_job(digest, data.signature, pseudonym->public_key)).ok;
    return {signer, is_right ? "" : "its signature is wrong",
            static_cast<unsigned>(pseudonym - pseudonyms_.begin()) + 1};
}

}  // namespace obu
