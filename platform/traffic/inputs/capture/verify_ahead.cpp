#include "platform/traffic/inputs/capture/verify_ahead.h"

#include <algorithm>
#include <system_error>

#include "models/lib/wire/signed_digest.h"

namespace obu {
namespace {

/// The OBU would reach a nearer message before a worker had done with it.
constexpr std::uint64_t kLeastLead = 24;
constexpr std::size_t kMessagesAtOnce = 8;
/// Workers are woken this often. A shorter capture is over before they would pay.
constexpr std::uint64_t kMessagesBetweenCalls = 64;
/// Two keep up with the kernel on P-256, and other curves take longer.
constexpr unsigned kMostVerifiers = 8;
constexpr std::size_t kMostSigners = 16384;

}  // namespace

VerifyAhead::~VerifyAhead() {
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& worker : workers_) {
        worker.join();
    }
}

void VerifyAhead::expect(ByteSpan message) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(message.copy());
}

void VerifyAhead::advance() {
    const std::lock_guard lock(mutex_);
    ++played_;
    for (; !waiting_.empty() && taken_ < played_ + kLeastLead; ++taken_) {
        waiting_.pop_front();
    }
    if (played_ == kMessagesBetweenCalls) {
        start_workers();
    } else if (played_ % kMessagesBetweenCalls == 0) {
        has_work_.notify_all();
    }
}

void VerifyAhead::start_workers() try {
    while (workers_.size() < std::min(run_.threads - 1, kMostVerifiers)) {
        workers_.emplace_back([this] { work(); });
    }
} catch (const std::system_error&) {
    // The host allows no more threads, and the OBU computes what no worker has.
    workers_.shrink_to_fit();
}

void VerifyAhead::work() {
    std::vector<Bytes> messages;
    for (;; messages.clear()) {
        {
            std::unique_lock lock(mutex_);
            has_work_.wait(lock, [this] {
                return is_closing_ || (!waiting_.empty() && taken_ < played_ + kMaxFramesAhead);
            });
            if (is_closing_) {
                return;
            }
            for (; !waiting_.empty() && messages.size() < kMessagesAtOnce; ++taken_) {
                messages.push_back(std::move(waiting_.front()));
                waiting_.pop_front();
            }
        }
        for (const Bytes& message : messages) {
            prefetch(message);
        }
    }
}

void VerifyAhead::prefetch(ByteSpan message) {
    const SecuredMessage parsed = parse_secured_message(message);
    const SignedData& data = parsed.signed_data;
    if (parsed.kind != SecuredMessage::Kind::Signed || data.is_older_format) {
        return;
    }
    const Scheme& scheme = *data.signature.scheme;
    if (const auto signer = signer_of(data); signer && signer->key.size() == scheme.facts().key_bytes) {
        const Digest digest = signed_digest(scheme, canonical_to_be_signed(data), signer->hash);
        run_.prefetch(verify_job(digest, data.signature, signer->key));
    }
}

std::optional<VerifyAhead::Signer> VerifyAhead::signer_of(const SignedData& data) {
    const HashedId8 id = data.signer();
    std::unique_lock lock(signers_mutex_);
    if (const auto known = signers_.find(id); known != signers_.end()) {
        return known->second;
    }
    lock.unlock();
    const auto key = data.certificate ? key_of(*data.certificate) : std::nullopt;
    if (!key) {
        return std::nullopt;
    }
    lock.lock();
    if (signers_.size() == kMostSigners) {
        signers_.clear();
    }
    return signers_[id] = {certificate_hash(*data.certificate), *key};
}

std::optional<Blob> VerifyAhead::key_of(const Certificate& certificate) const {
    const Scheme* scheme = certificate.key.scheme;
    auto value = scheme != nullptr ? whole_key(*run_.backend, certificate.key) : std::nullopt;
    if (!value || !certificate.is_implicit) {
        return value;
    }
    for (const TrustAnchor& anchor : run_.trust_anchors) {
        if (anchor.id == certificate.issuer && anchor.scheme == scheme) {
            const Digest digest = signed_digest(*scheme, canonical_to_be_signed(certificate), anchor.hash);
            const JobResult key = run_.backend->run(reconstruction_job(*scheme, digest, *value, anchor.key));
            return key.ok ? std::optional(key.output) : std::nullopt;
        }
    }
    return std::nullopt;
}

}  // namespace obu
