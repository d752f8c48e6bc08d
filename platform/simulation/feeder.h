#pragma once

#include <exception>
#include <optional>
#include <systemc>

#include "obusim/obu.h"
#include "obusim/source.h"
#include "platform/results/recorder.h"

namespace obu {

/// Hands each stimulus to the recorder and the OBU at its time.
class Feeder : public sc_core::sc_module {
public:
    SC_HAS_PROCESS(Feeder);
    /// With `drains`, it pauses the kernel once the source has ended and the OBU is idle or stalled.
    Feeder(const sc_core::sc_module_name& name, Source& source, Recorder& recorder, Obu& obu, bool drains);

    bool has_drained() const { return has_drained_; }
    /// The OBU's own warning, or one of firmware that keeps the units busy and would never drain.
    std::optional<std::string> stall() const;
    /// Throws what the source or the recorder threw. The kernel would have lost its type.
    void rethrow() const;

private:
    void wake();
    void feed();
    void deliver(const Stimulus& stimulus);
    void drain();

    Source& source_;
    Recorder& recorder_;
    Obu& obu_;
    bool drains_;
    std::optional<Stimulus> next_;
    bool has_source_ended_ = false;
    bool has_drained_ = false;
    std::uint64_t jobs_since_verdict_ = 0;
    std::exception_ptr error_;
};

}  // namespace obu
