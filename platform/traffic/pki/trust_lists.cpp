#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "models/lib/wire/crl.h"
#include "models/lib/wire/etsi_lists.h"
#include "obusim/errors.h"
#include "platform/traffic/pki/signed_list.h"

namespace obu {
namespace {

using Added = TrustCommand::Kind;
using IdSet = std::set<HashedId8>;

constexpr std::size_t kMostTrustCommands = 1000;

struct TrustList {
    SignedList envelope;
    EtsiList content;

    bool is_of_roots() const { return content.kind == EtsiList::Kind::Roots; }
    auto age() const {
        return std::tuple(envelope.data().generation_time.value_or(0), content.sequence, content.is_full);
    }
};

TrustList trust_list_in(const TrustItem& item, const Schemes& schemes) {
    const SignedList envelope(item, schemes);
    const Psid psid = envelope.data().psid;
    if (psid == kCrlPsid || psid == kEtsiCrlPsid) {
        item.refuse("this is a revocation list; give it in security.revocation_lists");
    }
    if (psid != kTrustListPsid) {
        item.refuse(
            fmt::format("a message of PSID {} is no trust list; give the CA's certificate in OER", psid));
    }
    EtsiList content = parse_etsi_list(envelope.data().payload, schemes);
    if (!content.fault.empty() || content.kind == EtsiList::Kind::Revocations) {
        item.refuse(
            fmt::format("the list {}", content.fault.empty() ? "does not fit its PSID" : content.fault));
    }
    if (content.commands.size() > kMostTrustCommands) {
        item.refuse(fmt::format("the list has more than the limit of {} commands", kMostTrustCommands));
    }
    return {envelope, std::move(content)};
}

/// By the kind of list and, in TS 102 941's annex B, by a bit of the signer's permissions.
bool may_add(const TrustList& list, Added kind, ByteSpan permissions) {
    constexpr std::array<std::uint8_t, 5> kBits{0x40, 0x20, 0x10, 0x08, 0x80};
    const bool is_managers = kind == Added::AddRoot || kind == Added::AddManager;
    return (kind == Added::AddCentre || is_managers == list.is_of_roots()) &&
           (permissions.size() < 2 || (permissions[1] & kBits.at(static_cast<std::size_t>(kind))) != 0);
}

/// Plays the lists of each signer in order of their age.
class TrustLedger {
public:
    explicit TrustLedger(const Schemes& schemes) : certificates_(schemes) {}

    void give(const TrustItem& certificate) {
        const CertificateIndex::Entry& entry = certificates_.add(certificate);
        trust(entry.id);
        if (is_manager(entry.certificate)) {
            given_managers_.insert(entry.id);
        }
    }

    void play(const TrustList& list) {
        const CertificateIndex::Entry& signer = signer_of(list);
        const ByteSpan permissions =
            list.envelope.authenticate(signer, certificates_, list.envelope.data().generation_time);
        History& history = histories_[{signer.id, list.is_of_roots()}];
        history.follow(list);
        for (const TrustCommand& command : list.content.commands) {
            if (command.kind <= Added::AddManager && !may_add(list, command.kind, permissions)) {
                list.envelope.refuse(
                    "its signer may not add entries of that kind: a manager adds roots and "
                    "managers, a root its authorities, and each as its permissions say");
            }
            if (command.kind == Added::AddRoot || command.kind == Added::AddAuthority) {
                const HashedId8 id = add(list, command.certificate, signer);
                history.added.insert(id);
                history.deleted.erase(id);
            } else if (command.kind == Added::Delete) {
                history.added.erase(command.deleted);
                history.deleted.insert(command.deleted);
            }
        }
    }

    std::vector<TrustItem> trusted() const {
        for (const auto& history : histories_) {
            if (!history.second.gap.empty()) {
                throw InputError(history.second.gap);
            }
        }
        std::vector<TrustItem> items;
        for (const HashedId8 id : order_) {
            const auto chain = certificates_.chain_of(*certificates_.find(id));
            if (std::none_of(chain.begin(), chain.end(),
                             [this](const auto* link) { return is_deleted(*link); })) {
                items.push_back(chain.front()->item);
            }
        }
        return items;
    }

private:
    struct History {
        IdSet added;
        IdSet deleted;
        std::optional<std::uint8_t> sequence;
        /// The refusal of a delta that follows a missing list, until a full one makes up for it.
        std::string gap;

        void follow(const TrustList& list) {
            const std::uint8_t next = list.content.sequence;
            if (list.content.is_full) {
                // What it leaves out is deleted.
                deleted.merge(added);
                added.clear();
                gap.clear();
            } else if (sequence && static_cast<std::uint8_t>(next - *sequence) > 1) {
                gap = fmt::format(
                    "{}: this delta list is number {}, and the one before it {}; add those between, "
                    "or a newer full list",
                    list.envelope.item().name, next, *sequence);
            }
            sequence = next;
        }
    };

    /// A root signs trust lists too, but it also issues certificates.
    static bool is_manager(const Certificate& certificate) {
        return !certificate.issuer && certificate.issue_permissions.empty() &&
               service_permissions(certificate, kTrustListPsid).has_value();
    }

    void trust(HashedId8 id) {
        if (trusted_.insert(id).second) {
            order_.push_back(id);
        }
    }

    const CertificateIndex::Entry& signer_of(const TrustList& list) {
        const HashedId8 id = list.envelope.data().signer();
        if (!list.is_of_roots()) {
            if (trusted_.count(id) == 0 || certificates_.find(id)->certificate.issuer) {
                list.envelope.refuse(
                    fmt::format("this list of CAs is signed by {:016x}, which is no trusted root; "
                                "add the root's certificate, or a trust list that has it",
                                id));
            }
            return *certificates_.find(id);
        }
        if (!given_managers_.empty() && given_managers_.count(id) == 0) {
            list.envelope.refuse(
                fmt::format("its signer, {:016x}, is not the trust list manager whose certificate is among "
                            "the trust anchors",
                            id));
        }
        list.envelope.add_signer_to(certificates_);
        for (const TrustCommand& command : list.content.commands) {
            if (command.kind == Added::AddManager) {
                certificates_.add({list.envelope.item().name + ", its manager", command.certificate.copy()});
            }
        }
        const CertificateIndex::Entry* signer = certificates_.find(id);
        if (signer == nullptr || signer->certificate.issuer) {
            list.envelope.refuse(fmt::format(
                "the self-signed certificate of its signer, {:016x}, is missing; add it to the trust anchors",
                id));
        }
        return *signer;
    }

    HashedId8 add(const TrustList& list, ByteSpan certificate, const CertificateIndex::Entry& signer) {
        const TrustItem& item = list.envelope.item();
        const auto& entry = certificates_.add(
            {fmt::format("{}, its entry at byte {}", item.name, certificate.begin() - item.bytes.data()),
             certificate.copy()});
        const bool belongs = list.is_of_roots() ? !entry.certificate.issuer
                                                : entry.certificate.issuer && root_of(entry) == signer.id;
        if (!belongs) {
            item.refuse(fmt::format("it adds {:016x}, which {}", entry.id,
                                    list.is_of_roots() ? "is not self-signed" : "is no CA under its signer"));
        }
        trust(entry.id);
        return entry.id;
    }

    HashedId8 root_of(const CertificateIndex::Entry& entry) const {
        return certificates_.chain_of(entry).back()->id;
    }

    /// A manager deletes roots, and a root what is below it.
    bool is_deleted(const CertificateIndex::Entry& entry) const {
        return std::any_of(histories_.begin(), histories_.end(), [&](const auto& history) {
            const auto [signer, is_of_roots] = history.first;
            return history.second.deleted.count(entry.id) > 0 &&
                   (is_of_roots ? !entry.certificate.issuer : root_of(entry) == signer);
        });
    }

    CertificateIndex certificates_;
    IdSet given_managers_;
    /// Given or added at some time.
    IdSet trusted_;
    std::vector<HashedId8> order_;
    /// By signer, and whether the lists are of roots.
    std::map<std::pair<HashedId8, bool>, History> histories_;
};

}  // namespace

std::vector<TrustItem> trusted_certificates(const std::vector<TrustItem>& items, const Schemes& schemes) {
    TrustLedger ledger(schemes);
    std::vector<TrustList> lists;
    for (const TrustItem& item : items) {
        if (item.is_list) {
            lists.push_back(trust_list_in(item, schemes));
        } else {
            ledger.give(item);
        }
    }
    // A root's own list may rest on a list of roots.
    std::stable_sort(lists.begin(), lists.end(), [](const TrustList& a, const TrustList& b) {
        return std::pair(!a.is_of_roots(), a.age()) < std::pair(!b.is_of_roots(), b.age());
    });
    for (const TrustList& list : lists) {
        ledger.play(list);
    }
    return ledger.trusted();
}

}  // namespace obu
