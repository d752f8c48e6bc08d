#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "obusim/pki.h"
#include "obusim/traffic.h"
#include "platform/traffic/signing/frame_plan.h"
#include "platform/traffic/signing/message_format.h"

namespace obu {

/// Turns plans into bytes. Every const call is a pure function of its arguments, and safe on any thread.
class FrameFactory {
public:
    /// `backend` must outlive it.
    FrameFactory(const TrafficParams& params, const Backend& backend, std::uint64_t seed, Time64 epoch);

    Time64 epoch() const { return epoch_; }
    /// Of an OBU that trusts the senders.
    const Provisioning& keys() const { return keys_; }
    const Bytes& ca_certificate() const { return ca_certificates_; }
    /// The lists in keys(), signed and end to end.
    Bytes ca_revocations() const;
    const MessageFormat& format(bool is_event) const { return is_event ? event_ : beacon_; }
    /// Whether the senders' certificates are implicit, unless a script says otherwise.
    bool is_implicit() const { return is_implicit_; }

    /// Before keys() is read. Each scheme has an authority of its own.
    const PseudonymKind& enrol(const Scheme& scheme, std::vector<Psid> psids,
                               std::optional<bool> is_implicit);
    std::shared_ptr<Pseudonym> pseudonym(const PseudonymKind& kind, std::uint64_t serial) const;
    /// The one that the OBU holds after so many changes.
    std::shared_ptr<Pseudonym> own_pseudonym(std::uint64_t changes) const;
    std::shared_ptr<Pseudonym> pseudonym(std::uint64_t serial, bool is_implicit,
                                         CertificateDefect defect = CertificateDefect::None) const;
    /// The size that complete() gives the message, with no curve arithmetic.
    std::size_t message_bytes(const FramePlan& plan) const;
    std::size_t own_message_bytes(const OwnMessage& message, std::optional<std::uint8_t> piece) const;
    /// The frames that the message takes.
    Fragmentation fragmentation(const FramePlan& plan) const {
        return {message_bytes(plan), fragment_bytes_};
    }
    /// Over how many beacons a certificate of the senders' authority is spread.
    std::uint8_t pieces() const { return pieces_; }
    const Schemes& schemes() const { return schemes_; }
    /// Fills in all but the frame's number and truth. `prefetch`, if set, gets the receiver's jobs.
    void complete(Frame& frame, const FramePlan& plan, const Prefetch& prefetch) const;

private:
    CertificateRequest request(std::uint64_t serial, bool is_implicit, CertificateDefect defect) const;
    void list_revoked_senders(const TrafficParams& params);
    CertificateRequest request(const Pseudonym& pseudonym) const;
    const CertificateAuthority& issuer_of(const Pseudonym& pseudonym) const;
    const Credential& credential(Pseudonym& pseudonym, const Prefetch& prefetch) const;
    void sign(Frame& frame, const FramePlan& plan, const Prefetch& prefetch) const;
    Bytes encrypt(const Bytes& message, const FramePlan& plan, const Prefetch& prefetch) const;

    const Backend& backend_;
    const Scheme& scheme_;
    const Scheme& issuer_scheme_;
    Schemes schemes_;
    std::size_t fragment_bytes_;
    std::uint8_t pieces_ = 1;
    std::uint64_t seed_;
    Time64 epoch_;
    bool is_implicit_;
    MessageFormat beacon_;
    MessageFormat event_;
    CertificateAuthority authority_;
    CertificateAuthority unknown_authority_;
    std::map<const Scheme*, CertificateAuthority> other_authorities_;
    std::deque<PseudonymKind> kinds_;
    Bytes ca_certificates_;
    Provisioning keys_;
    /// Someone else to whom a message may be encrypted.
    std::optional<Credential> stranger_;
};

}  // namespace obu
