#pragma once

#include <openssl/bn.h>
#include <openssl/ec.h>

#include <memory>

#include "obusim/curve.h"

// For this folder's sources alone.

namespace obu::openssl {

template <auto Free>
struct Deleter {
    template <typename T>
    void operator()(T* object) const {
        Free(object);
    }
};

template <typename T, auto Free>
using Handle = std::unique_ptr<T, Deleter<Free>>;

using Number = Handle<BIGNUM, BN_free>;

/// For calls that fail only if memory or an algorithm is missing. Throws with OpenSSL's reason.
void require(bool succeeded);

template <typename T>
T* required(T* object) {
    require(object != nullptr);
    return object;
}

/// Threads share it, so that its tables are built once.
const EC_GROUP* group_of(CurveId id);

/// Returns `number`.
BIGNUM* assign(BIGNUM* number, const U256& value);
U256 value_of(const BIGNUM* number);

}  // namespace obu::openssl
