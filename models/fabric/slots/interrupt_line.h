#pragma once

#include <systemc>

namespace obu {

/// A level that reads as it was last set, without waiting for a delta cycle. Only a rise is an event: the
/// controller, whose own read lowers the line, can then run on ahead of the kernel.
class InterruptLine : public sc_core::sc_signal<bool> {
public:
    explicit InterruptLine(const char* name) : sc_signal(name) {}

    const bool& read() const override { return level_; }
    const sc_core::sc_event& posedge_event() const override { return rise_; }
    const sc_core::sc_event& value_changed_event() const override { return rise_; }

    void lower() { level_ = false; }

    void raise() {
        level_ = true;
        rise_.notify(sc_core::SC_ZERO_TIME);
    }

private:
    bool level_ = false;
    sc_core::sc_event rise_;
};

}  // namespace obu
