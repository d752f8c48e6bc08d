#pragma once

#include <cstddef>
#include <initializer_list>

#include "obusim/bytes.h"

namespace obu::lattice {

/// The two functions of FIPS 202, by the bytes that one permutation takes in or gives out.
enum class Rate : std::size_t { Shake128 = 168, Shake256 = 136 };

/// The endless output for one input.
class Shake {
public:
    /// The input is the parts, one after another. `expected_bytes` only saves time.
    Shake(Rate rate, std::initializer_list<ByteSpan> parts, std::size_t expected_bytes);

    /// The next bytes, which last until the next call.
    ByteSpan squeeze(std::size_t count) {
        if (squeezed_ + count > output_.size()) {
            extend(2 * (squeezed_ + count));
        }
        squeezed_ += count;
        return ByteSpan(output_).subspan(squeezed_ - count, count);
    }

    std::size_t block_bytes() const { return static_cast<std::size_t>(rate_); }
    std::size_t absorbed_bytes() const { return input_.size(); }
    std::size_t squeezed_bytes() const { return squeezed_; }

private:
    void extend(std::size_t bytes);

    Rate rate_;
    Bytes input_;
    Bytes output_;
    std::size_t squeezed_ = 0;
};

Bytes shake256(std::initializer_list<ByteSpan> parts, std::size_t bytes);

}  // namespace obu::lattice
