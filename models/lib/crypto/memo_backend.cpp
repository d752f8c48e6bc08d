#include "models/lib/crypto/memo_backend.h"

namespace obu {

std::size_t MemoBackend::JobHash::operator()(const EcJob& job) const {
    return fingerprint({job.e ^ job.p.x ^ job.q.x, job.k ^ job.s});
}

std::optional<EcResult> MemoBackend::find(const EcJob& job) const {
    const std::lock_guard lock(mutex_);
    const auto found = results_.find(job);
    return found == results_.end() ? std::nullopt : std::optional(found->second);
}

EcResult MemoBackend::prefetch(const EcJob& job) {
    if (const auto kept = find(job)) {
        return *kept;
    }
    const EcResult result = inner_.compute(job);
    const std::lock_guard lock(mutex_);
    if (const auto [entry, is_new] = results_.emplace(job, result); is_new) {
        arrivals_.push_back(&entry->first);
    }
    if (arrivals_.size() > capacity_) {
        results_.erase(results_.find(*arrivals_.front()));
        arrivals_.pop_front();
    }
    return result;
}

void MemoBackend::prefetch(const Job& job) {
    if (curve_under(*job.scheme)) {
        prefetch(in_numbers(job));
    }
}

EcResult MemoBackend::compute(const EcJob& job) const {
    const auto kept = find(job);
    return kept ? *kept : inner_.compute(job);
}

}  // namespace obu
