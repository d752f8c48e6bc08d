#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>
#include <vector>

#include "obusim/traffic.h"

namespace obu {

/// Guesses which verification the OBU will run for each recorded message, and has workers prefetch it. A
/// wrong guess, or a message that they skip to stay ahead, costs time and nothing else.
class VerifyAhead {
public:
    /// `run` must have a prefetch.
    explicit VerifyAhead(TrafficRun run) : run_(std::move(run)) {}
    ~VerifyAhead();

    VerifyAhead(const VerifyAhead&) = delete;
    VerifyAhead& operator=(const VerifyAhead&) = delete;

    /// In about the order in which they will be played.
    void expect(ByteSpan message);
    /// One more has been played.
    void advance();

private:
    struct Signer {
        Digest hash;
        Blob key;
    };

    void start_workers();
    void work();
    void prefetch(ByteSpan message);
    std::optional<Signer> signer_of(const SignedData& data);
    std::optional<Blob> key_of(const Certificate& certificate) const;

    const TrafficRun run_;
    std::mutex mutex_;
    std::condition_variable has_work_;
    std::deque<Bytes> waiting_;
    /// The messages before those in `waiting_`.
    std::uint64_t taken_ = 0;
    std::uint64_t played_ = 0;
    bool is_closing_ = false;
    std::vector<std::thread> workers_;
    std::mutex signers_mutex_;
    std::unordered_map<HashedId8, Signer> signers_;
};

}  // namespace obu
