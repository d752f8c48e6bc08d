#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/pki.h"

namespace obu {

/// A certificate or a signed list that the user gave.
struct TrustItem {
    /// Its file's, and its place there unless it is alone.
    std::string name;
    Bytes bytes;
    bool is_list = false;

    /// Throws InputError.
    [[noreturn]] void refuse(std::string_view cause) const;
};

/// What a file of trust anchors or of revocation lists is meant to hold, for its refusal.
struct Expected {
    std::string_view what;
    std::string_view advice;
};

inline constexpr Expected kAnchorsExpected{"an IEEE 1609.2 certificate", "give the CA's certificate in OER"};
inline constexpr Expected kListsExpected{"a revocation list", "give the signed list in OER"};

/// What these bytes hold, end to end. Each item can be parsed. Throws InputError.
std::vector<TrustItem> trust_items(std::string_view source, ByteSpan bytes, const Expected& expected,
                                   const Schemes& schemes);

/// What the files hold, end to end, in binary or in hex. Each item can be parsed. Throws InputError.
std::vector<TrustItem> read_trust_files(const std::vector<std::filesystem::path>& files,
                                        const Expected& expected, const Schemes& schemes);

/// The certificates among the items, as their trust lists add and delete them. Throws InputError.
std::vector<TrustItem> trusted_certificates(const std::vector<TrustItem>& items, const Schemes& schemes);

/// The sum of these lists, each of which must be rightly signed under a trusted certificate. Throws
/// InputError.
Revocations revocations_of(const std::vector<TrustItem>& lists, const std::vector<TrustItem>& trusted,
                           const Schemes& schemes);

/// Finds the keys, and checks each certificate against its issuer among them. Throws InputError.
std::vector<TrustAnchor> anchors_of(const std::vector<TrustItem>& certificates, const Schemes& schemes);

}  // namespace obu
