#pragma once

#include <iosfwd>
#include <string_view>

// Commands write to standard output only through these, so that a failure keeps its cause.

namespace obu {

/// Writes at once. Throws InputError if it cannot.
void print_output(std::string_view text);

/// For writers that must not throw, such as those inside the kernel.
std::ostream& output_stream();
/// Flushes that stream. Throws InputError if any write has failed.
void finish_output();

/// Throws the InputError for a write that failed with this errno.
[[noreturn]] void refuse_output(int error);

}  // namespace obu
