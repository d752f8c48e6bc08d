#include "platform/serve/kernel.h"

#include <utility>

namespace obu {

Kernel::Use::Use(const Kernel& kernel)
    : previous_(std::exchange(sc_core::sc_curr_simcontext, kernel.context_.get())) {}

Kernel::Use::~Use() {
    sc_core::sc_curr_simcontext = previous_;
}

Kernel::Kernel() : context_(std::make_unique<sc_core::sc_simcontext>()) {}

Kernel::~Kernel() {
    const Use use(*this);
    context_.reset();
}

}  // namespace obu
