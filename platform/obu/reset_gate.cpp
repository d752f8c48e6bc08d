#include "platform/obu/reset_gate.h"

#include <string>

#include "models/tlm/report_types.h"

namespace obu {

void ResetGate::pass(const std::function<void()>& reset) {
    if (is_resetting_ || is_in_own_process()) {
        const auto text =
            std::string(module_.name()) +
            ": reset() was called from inside its own work; notify an event, and call it from a "
            "process of your own";
        SC_REPORT_ERROR(report_type::kReset, text.c_str());
        return;
    }
    is_resetting_ = true;
    reset();
    is_resetting_ = false;
}

bool ResetGate::is_in_own_process() const {
    if (sc_core::sc_get_status() != sc_core::SC_RUNNING) {
        return false;
    }
    // Only through modules: a process that an observer has spawned is the user's.
    const sc_core::sc_object* owner = sc_core::sc_get_current_process_handle().get_parent_object();
    while (owner != &module_ && dynamic_cast<const sc_core::sc_module*>(owner) != nullptr) {
        owner = owner->get_parent_object();
    }
    return owner == &module_;
}

}  // namespace obu
