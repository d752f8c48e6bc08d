#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "obusim/ec_job.h"

namespace obu {

/// Lets worker threads compute a job before the simulation asks for it. A result is found only by the job's
/// complete inputs, so whatever is prefetched, compute() gives what the inner backend would.
class MemoBackend final : public EcBackend {
public:
    /// Keeps the last `capacity` prefetched jobs. `inner` must outlive it.
    MemoBackend(const EcBackend& inner, std::size_t capacity) : inner_(inner), capacity_(capacity) {}

    /// Computes the job on the caller's thread, unless it is kept already, and keeps it.
    EcResult prefetch(const EcJob& job);
    /// Does nothing for a scheme without curves.
    void prefetch(const Job& job);
    /// Never waits for a worker: a job that is not kept is computed here.
    EcResult compute(const EcJob& job) const override;

private:
    struct JobHash {
        std::size_t operator()(const EcJob& job) const;
    };

    std::optional<EcResult> find(const EcJob& job) const;

    const EcBackend& inner_;
    std::size_t capacity_;
    mutable std::mutex mutex_;
    std::unordered_map<EcJob, EcResult, JobHash> results_;
    /// The keys of results_, oldest first.
    std::deque<const EcJob*> arrivals_;
};

}  // namespace obu
