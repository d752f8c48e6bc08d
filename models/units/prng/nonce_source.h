#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "obusim/block_params.h"
#include "obusim/scheme.h"
#include "obusim/time.h"

namespace obu {

inline constexpr std::array<std::string_view, 3> kNonceKindNames{"lfsr", "hmac_drbg", "rfc6979"};

struct Nonce {
    Blob value;
    Cycles cycles;
};

class NonceSource {
public:
    virtual ~NonceSource() = default;
    /// For a job that has its digest and private key. `cycle` is that of the request, which is all that a
    /// free-running generator goes by.
    virtual Nonce draw(const Job& job, Cycles cycle) = 0;
};

std::unique_ptr<NonceSource> make_nonce_source(NonceKind kind, std::uint64_t seed);

}  // namespace obu
