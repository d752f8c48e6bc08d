#include "platform/traffic/pki/trust_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "models/lib/wire/base_types.h"
#include "obusim/errors.h"
#include "obusim/secured_message.h"

namespace obu {
namespace {

/// Each costs a signature's check.
constexpr std::size_t kMostItemsInAFile = 1000;

/// No binary item reads as hex: a certificate starts with 00, 02 or 80, and a list with 03.
Bytes binary_form(const std::string& content) {
    const std::string text = to_lower(without_bom(content));
    std::string digits;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (digits.size() % 2 == 0 && text[at] == '0' && text[at + 1] == 'x') {
            ++at;
        } else if (std::string_view(" \t\r\n:,").find(text[at]) == std::string_view::npos) {
            digits += text[at];
        }
    }
    return from_hex(digits).value_or(Bytes(content.begin(), content.end()));
}

std::string_view why_unreadable(ByteSpan bytes) {
    constexpr char kDerSequence = 0x30;
    const std::string content(bytes.begin(), bytes.end());
    if (content.empty()) {
        return "it is empty";
    }
    if (content.find("-----BEGIN") != std::string::npos || content.rfind({kDerSequence, '\x82'}, 0) == 0) {
        return "it looks like X.509";
    }
    return "it is cut short, damaged or something else";
}

/// Of the item at the front; 0 if there is none.
std::size_t item_size(ByteSpan bytes, bool is_list, const Schemes& schemes) {
    if (is_list) {
        const SecuredMessage message = parse_secured_message(bytes, schemes);
        return message.kind == SecuredMessage::Kind::Malformed ? 0 : message.size;
    }
    const ParsedCertificate parsed = parse_certificate(bytes, schemes);
    return parsed.status == CertificateStatus::Malformed ? 0 : parsed.certificate.encoded.size();
}

}  // namespace

std::vector<TrustItem> trust_items(std::string_view source, ByteSpan bytes, const Expected& expected,
                                   const Schemes& schemes) {
    std::vector<TrustItem> items;
    ByteSpan rest = bytes;
    do {
        const std::string name = items.empty()
                                     ? std::string(source)
                                     : fmt::format("{}, at byte {}", source, bytes.size() - rest.size());
        const bool is_list = !rest.empty() && rest[0] == dot2::kVersion;
        const std::size_t size = item_size(rest, is_list, schemes);
        if (size == 0) {
            throw InputError(fmt::format("{}: not {}: {}; {}", name,
                                         is_list ? "a signed list" : expected.what, why_unreadable(rest),
                                         expected.advice));
        }
        if (items.size() == kMostItemsInAFile) {
            throw InputError(fmt::format("{}: more than the limit of {} certificates and lists in one file",
                                         source, kMostItemsInAFile));
        }
        items.push_back({name, rest.subspan(0, size).copy(), is_list});
        // Editors and shells add line ends.
        const auto* next = std::find_if(rest.begin() + size, rest.end(),
                                        [](std::uint8_t byte) { return std::isspace(byte) == 0; });
        rest = rest.subspan(static_cast<std::size_t>(next - rest.begin()));
    } while (!rest.empty());
    return items;
}

void TrustItem::refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", name, cause));
}

std::vector<TrustItem> read_trust_files(const std::vector<std::filesystem::path>& files,
                                        const Expected& expected, const Schemes& schemes) {
    std::vector<TrustItem> all;
    for (const auto& path : files) {
        for (TrustItem& item : trust_items(path.string(), binary_form(read_file(path)), expected, schemes)) {
            all.push_back(std::move(item));
        }
    }
    return all;
}

}  // namespace obu
