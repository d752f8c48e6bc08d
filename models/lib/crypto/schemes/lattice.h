#pragma once

#include <vector>

#include "models/lib/crypto/lattice/ml_dsa_parts.h"
#include "obusim/scheme.h"

// ML-DSA and Falcon as schemes. They sign a job's digest as their message, with an empty context. A private
// key is the 32-byte seed of key generation, and a nonce is FIPS 204's rnd.

namespace obu {

/// ML-DSA-44, -65 and -87, and Falcon-512 with padded signatures.
const std::vector<const Scheme*>& lattice_schemes();
/// One for each of those.
SchemeRegistry lattice_scheme_types();

bool is_lattice(const Scheme& scheme);
/// Null unless the scheme is ML-DSA.
const lattice::ml_dsa::Params* ml_dsa_under(const Scheme& scheme);
/// False for Falcon, whose compute() only verifies.
bool has_real_signing(const Scheme& scheme);

}  // namespace obu
