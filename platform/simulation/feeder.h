#pragma once

#include <exception>
#include <optional>
#include <systemc>
#include <vector>

#include "models/tlm/has_process.h"
#include "obusim/obu.h"
#include "obusim/source.h"
#include "platform/results/recorder.h"

namespace obu {

/// Hands each stimulus to the recorder and the OBU at its time, and the OBU's frames to a source that
/// listens.
class Feeder : public sc_core::sc_module {
public:
    OBU_HAS_PROCESS(Feeder);
    /// With `drains`, it pauses the kernel once the source has ended and the OBU is idle or stuck. A
    /// firmware test then still gets time to end.
    Feeder(const sc_core::sc_module_name& name, Source& source, Recorder& recorder, Obu& obu, bool drains);

    bool has_drained() const { return has_drained_; }
    /// Throws SimulationError if the firmware is a test, and has not passed.
    void expect_test_ended() const;
    /// Throws what the source or the recorder threw. The kernel would have lost its type.
    void rethrow() const;

private:
    void wake();
    void listen();
    void feed();
    void report_own_frames();
    void deliver(const Stimulus& stimulus);
    void drain();

    Source& source_;
    Recorder& recorder_;
    Obu& obu_;
    bool drains_;
    std::optional<Stimulus> next_;
    /// Own messages of which the source has yet to hear.
    std::vector<MessageId> awaited_;
    /// Those of them that have ended: as sent, or empty if dropped.
    std::vector<Bytes> ended_;
    sc_core::sc_event sent_;
    bool has_source_ended_ = false;
    bool has_drained_ = false;
    /// The address of an instruction that can write TEST_PASSED, which makes the firmware a test.
    std::optional<std::uint32_t> test_end_;
    std::optional<SimTime> test_deadline_;
    std::exception_ptr error_;
};

}  // namespace obu
