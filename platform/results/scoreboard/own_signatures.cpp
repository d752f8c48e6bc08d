#include "platform/results/scoreboard/own_signatures.h"

#include <algorithm>

#include "models/lib/wire/signed_digest.h"
#include "obusim/secured_message.h"

namespace obu {

OwnSignatures::OwnSignatures(const ObuParams& obu)
    : backend_(obu.backend != nullptr ? *obu.backend : openssl_backend()), pseudonyms_(obu.keys.pseudonyms) {}

OwnSignatures::Reading OwnSignatures::read(ByteSpan message) const {
    const SecuredMessage parsed = parse_secured_message(message);
    if (parsed.kind != SecuredMessage::Kind::Signed) {
        return {std::nullopt, "it is no signed message"};
    }
    const SignedData& data = parsed.signed_data;
    const HashedId8 signer = data.certificate ? hashed_id8(certificate_hash(*data.certificate),
                                                           hash_for(data.certificate->key.curve))
                                              : data.signer_digest;
    const auto pseudonym = std::find_if(pseudonyms_.begin(), pseudonyms_.end(),
                                        [signer](const Credential& own) { return own.id == signer; });
    if (pseudonym == pseudonyms_.end()) {
        return {signer, "its signer is none of the OBU's pseudonyms"};
    }
    const U256 e = signed_number(pseudonym->curve, data.to_be_signed, pseudonym->hash);
    const bool is_right = backend_.compute(verify_job(e, data.signature, pseudonym->public_key)).ok;
    return {signer, is_right ? "" : "its signature is wrong"};
}

}  // namespace obu
