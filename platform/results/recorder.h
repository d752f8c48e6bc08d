#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/lib/files/result_folder.h"
#include "obusim/events.h"
#include "obusim/key_spec.h"
#include "obusim/obu_params.h"
#include "obusim/probe.h"
#include "obusim/run_results.h"
#include "obusim/source.h"
#include "platform/results/results_params.h"

namespace obu {

class Controller;

struct RunEnd {
    SimTime time{};
    /// Every key, resolved. run.threads goes to host.json, the rest to summary.json.
    KeyValues config;
    SourceReport source;
    bool interrupted = false;
    /// Messages waited and the firmware did nothing about them.
    bool stalled = false;
    /// For host.json.
    double wall_s = 0;
    std::string version;
    /// Obu::is_idle(): a message that has not come out is then an error.
    bool obu_is_idle = false;
    /// The lost_cause() for which the run was interrupted.
    std::string stopped_by;
};

/// Watches one OBU: checks what it does, keeps the statistics and writes the result files.
///
///     ResultFolder folder(out);
///     Recorder recorder(params, obu_params, source, &folder);
///     recorder.connect(obu.probes());
///     ... obu.receive(recorder.observe(stimulus), ...) ...
///     const RunResults results = recorder.finish(end);
///     folder.commit();
class Recorder {
public:
    /// Without a folder no file is written. The source and the folder must outlive the recorder.
    /// Throws InputError, also for a requirement that is malformed or names no figure.
    Recorder(const ResultsParams& params, const ObuParams& obu, const Source& source, ResultFolder* folder);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// The observers never throw: what they find wrong comes out of the next observe() or finish().
    void connect(ObuProbes& probes);
    /// Has the traces, if there are any, show the firmware's routines and interrupts.
    void connect(Controller& controller);
    std::vector<std::string> warnings() const;

    /// Takes every stimulus, a census too, when the kernel has reached its time and just before the OBU gets
    /// it. Returns the id to give the OBU, or kNoMessage for what is not a message.
    /// Throws SimulationError if a self-check has failed, InputError if a file could not be written.
    MessageId observe(const Stimulus& stimulus);
    /// Such a frame goes to Obu::join() first, and then to observe_fragment() with what that gave.
    bool is_fragment(const Frame& frame) const;
    /// Returns the id for the joined message, if there is one.
    MessageId observe_fragment(SimTime time, const Frame& fragment, const std::optional<Bytes>& joined);

    /// The figure of a requirement that can no longer hold, now that `share` of the measured time has run.
    std::string lost_cause(double share) const;

    /// Closes the books and completes the files, which the caller then commits. Throws as observe() does.
    RunResults finish(const RunEnd& end);
    /// For a run that has failed: completes the traces alone, and checks nothing.
    void finish_traces(SimTime end);

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace obu
