#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "obusim/block_params.h"
#include "obusim/curve.h"
#include "obusim/time.h"

namespace obu {

inline constexpr std::array<std::string_view, 3> kNonceKindNames{"lfsr", "hmac_drbg", "rfc6979"};

struct NonceRequest {
    CurveId curve;
    /// The clock cycle of the request, which is all that a free-running generator goes by.
    Cycles cycle;
    /// The digest and the private key, for RFC 6979.
    U256 e;
    U256 d;
};

struct Nonce {
    /// From 1 to the order less one.
    U256 k;
    Cycles cycles;
};

class NonceSource {
public:
    virtual ~NonceSource() = default;
    virtual Nonce draw(const NonceRequest& request) = 0;
};

std::unique_ptr<NonceSource> make_nonce_source(NonceKind kind, std::uint64_t seed);

}  // namespace obu
