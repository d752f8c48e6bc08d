#pragma once

namespace obu {

/// A block with a reset. It acts at the kernel's present time and takes none, and may come from a process or
/// between two calls of sc_start. A transaction that is open still ends by the base protocol's rules.
class Resettable {
public:
    /// Each block says what survives it.
    virtual void reset() = 0;

protected:
    ~Resettable() = default;
};

}  // namespace obu
