#pragma once

#include <stdexcept>

namespace obu {

/// A port access that silicon would get wrong in silence. The register set hands the text to the controller,
/// which adds the source line and the time.
class FirmwareFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace obu
