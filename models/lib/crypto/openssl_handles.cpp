#include "models/lib/crypto/openssl_handles.h"

#include <openssl/err.h>
#include <openssl/obj_mac.h>

#include <stdexcept>

namespace obu::openssl {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "limbs are handed over as little-endian bytes");

using Group = Handle<EC_GROUP, EC_GROUP_free>;

template <int Nid>
const EC_GROUP* named_group() {
    static const Group group(required(EC_GROUP_new_by_curve_name(Nid)));
    return group.get();
}

}  // namespace

void require(bool succeeded) {
    if (!succeeded) {
        std::array<char, 256> reason{};
        ERR_error_string_n(ERR_get_error(), reason.data(), reason.size());
        throw std::runtime_error(std::string("OpenSSL failed: ") + reason.data());
    }
}

const EC_GROUP* group_of(CurveId id) {
    constexpr std::array<const EC_GROUP* (*)(), kCurveNames.size()> kGroups{
        named_group<NID_X9_62_prime256v1>, named_group<NID_secp224r1>, named_group<NID_brainpoolP256r1>,
        named_group<NID_secp256k1>,        named_group<NID_sm2>,       named_group<NID_X9_62_c2tnb191v1>};
    return kGroups.at(static_cast<std::size_t>(id))();
}

BIGNUM* assign(BIGNUM* number, const U256& value) {
    return required(
        BN_lebin2bn(reinterpret_cast<const unsigned char*>(value.limbs.data()), sizeof(value.limbs), number));
}

U256 value_of(const BIGNUM* number) {
    U256 value;
    require(BN_bn2lebinpad(number, reinterpret_cast<unsigned char*>(value.limbs.data()),
                           sizeof(value.limbs)) > 0);
    return value;
}

}  // namespace obu::openssl
