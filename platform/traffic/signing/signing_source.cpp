#include "platform/traffic/signing/signing_source.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "obusim/traffic.h"
#include "platform/traffic/signing/own_frame_reader.h"

namespace obu {
namespace {

constexpr std::size_t kBatchSize = 32;
constexpr std::size_t kMaxBatches = kMaxFramesAhead / kBatchSize;
constexpr unsigned kMaxWorkers = kMaxBatches / 2;
/// A run that ends within so many stimuli is over before threads would pay.
constexpr std::uint64_t kStimuliBeforeThreads = 64;

void sign(const FrameFactory& factory, PlannedStimulus& planned, const Prefetch& prefetch) {
    if (auto* frame = std::get_if<Frame>(&planned.stimulus.content)) {
        factory.complete(*frame, planned.frame, prefetch);
    }
}

using Batch = std::vector<PlannedStimulus>;

/// Batches go in unsigned and come out signed, in the same order. One thread pushes and pops.
class SigningPool {
public:
    SigningPool(const FrameFactory& factory, unsigned workers, Prefetch prefetch)
        : factory_(factory), prefetch_(std::move(prefetch)) {
        try {
            while (workers_.size() < workers) {
                workers_.emplace_back([this] { work(); });
            }
        } catch (const std::system_error&) {
            // The host allows no more threads. pop() signs whatever no worker takes.
            workers_.shrink_to_fit();
        }
    }

    ~SigningPool() {
        {
            const std::lock_guard lock(mutex_);
            is_closing_ = true;
        }
        pushed_.notify_all();
        for (auto& worker : workers_) {
            worker.join();
        }
    }

    SigningPool(const SigningPool&) = delete;
    SigningPool& operator=(const SigningPool&) = delete;

    /// Needs no lock, since only the caller's thread changes it.
    std::size_t size() const { return jobs_.size(); }

    void push(Batch batch) {
        {
            const std::lock_guard lock(mutex_);
            jobs_.push_back({std::move(batch)});
        }
        pushed_.notify_one();
    }

    Batch pop() {
        std::unique_lock lock(mutex_);
        while (!jobs_.front().is_done) {
            if (claimed_ < jobs_.size()) {
                // No prefetch: this thread can as well compute a job when the OBU asks, if it ever does.
                sign_next(lock, {});
            } else {
                signed_.wait(lock);
            }
        }
        Job job = std::move(jobs_.front());
        jobs_.pop_front();
        --claimed_;
        if (job.error) {
            std::rethrow_exception(job.error);
        }
        return std::move(job.batch);
    }

private:
    struct Job {
        Batch batch;
        bool is_done = false;
        std::exception_ptr error;
    };

    void work() {
        std::unique_lock lock(mutex_);
        for (;;) {
            pushed_.wait(lock, [this] { return is_closing_ || claimed_ < jobs_.size(); });
            if (is_closing_) {
                return;
            }
            sign_next(lock, prefetch_);
            signed_.notify_one();
        }
    }

    void sign_next(std::unique_lock<std::mutex>& lock, const Prefetch& prefetch) {
        // A deque's other elements stay in place while its ends change.
        Job& job = jobs_[claimed_++];
        lock.unlock();
        try {
            for (PlannedStimulus& planned : job.batch) {
                sign(factory_, planned, prefetch);
            }
        } catch (...) {
            job.error = std::current_exception();
        }
        lock.lock();
        job.is_done = true;
    }

    const FrameFactory& factory_;
    const Prefetch prefetch_;
    std::mutex mutex_;
    std::condition_variable pushed_;
    std::condition_variable signed_;
    std::deque<Job> jobs_;
    /// The leading jobs that some thread has taken.
    std::size_t claimed_ = 0;
    bool is_closing_ = false;
    std::vector<std::thread> workers_;
};

class SigningSource final : public Source {
public:
    SigningSource(std::unique_ptr<Planner> planner, std::shared_ptr<const FrameFactory> factory,
                  unsigned threads, Prefetch prefetch)
        : planner_(std::move(planner)),
          factory_(std::move(factory)),
          workers_(std::min(std::max(threads, 1U) - 1, kMaxWorkers)),
          prefetch_(std::move(prefetch)),
          tally_(planner_->tally()),
          listens_(planner_->listens()) {}

    std::optional<Stimulus> next() override {
        if (position_ == batch_.size()) {
            take_batch();
        }
        if (position_ < batch_.size()) {
            return yield(&batch_[position_++]);
        }
        // Once all that was planned before an own message is used up, the planner keeps step with the OBU.
        auto planned = planner_->next();
        if (!planned) {
            return yield(nullptr);
        }
        sign(*factory_, *planned, {});
        return yield(&*planned);
    }

    Time64 epoch() const override { return factory_->epoch(); }
    std::string vehicle_name(VehicleIndex vehicle) const override { return planner_->vehicle_name(vehicle); }
    std::optional<double> progress() const override { return tally_.progress; }
    SourceReport report() const override { return planner_->report(tally_); }
    bool listens() const override { return listens_; }

    void hear_obu(SimTime time, ByteSpan message) override {
        planner_->hear_obu(time, own_frames_.read(message, *factory_));
    }

private:
    std::optional<Stimulus> yield(PlannedStimulus* planned) {
        if (planned == nullptr) {
            tally_ = planner_->tally();
            return std::nullopt;
        }
        const auto& content = planned->stimulus.content;
        if (const auto* frame = std::get_if<Frame>(&content); frame != nullptr && listens_) {
            own_frames_.note_offered(*frame, planned->frame);
        }
        if (!std::holds_alternative<Pause>(content)) {
            tally_ = std::move(planned->tally);
        }
        return std::move(planned->stimulus);
    }

    /// Even one thread gains by batches, as the code of each stage then stays in the host's cache.
    void take_batch() {
        batch_.clear();
        position_ = 0;
        if (workers_ > 0 && !pool_ && planned_ >= kStimuliBeforeThreads) {
            pool_.emplace(*factory_, workers_, prefetch_);
        }
        if (!pool_) {
            plan(batch_);
            for (PlannedStimulus& planned : batch_) {
                sign(*factory_, planned, {});
            }
            return;
        }
        for (Batch batch; pool_->size() < kMaxBatches && plan(batch);) {
            pool_->push(std::exchange(batch, {}));
        }
        if (pool_->size() > 0) {
            batch_ = pool_->pop();
        }
    }

    /// False if nothing can be planned yet.
    bool plan(Batch& batch) {
        while (!planner_->awaits_obu()) {
            auto planned = planner_->next();
            if (!planned) {
                break;
            }
            batch.reserve(kBatchSize);
            batch.push_back(std::move(*planned));
            // A census may be large, so a batch holds at most one.
            if (batch.size() == kBatchSize || std::holds_alternative<Census>(batch.back().stimulus.content)) {
                break;
            }
        }
        planned_ += batch.size();
        return !batch.empty();
    }

    std::unique_ptr<Planner> planner_;
    std::shared_ptr<const FrameFactory> factory_;
    unsigned workers_;
    Prefetch prefetch_;
    Tally tally_;
    bool listens_;
    OwnFrameReader own_frames_;
    std::uint64_t planned_ = 0;
    Batch batch_;
    std::size_t position_ = 0;
    std::optional<SigningPool> pool_;
};

}  // namespace

std::unique_ptr<Source> make_signing_source(std::unique_ptr<Planner> planner,
                                            std::shared_ptr<const FrameFactory> factory, unsigned threads,
                                            Prefetch prefetch) {
    return std::make_unique<SigningSource>(std::move(planner), std::move(factory), threads,
                                           std::move(prefetch));
}

}  // namespace obu
