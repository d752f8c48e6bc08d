#pragma once

// The message types under which the models report to SystemC's handler. If the user's actions let an error
// return, the model goes on as docs/library.md says.

namespace obu::report_type {

inline constexpr const char* kFirmware = "obusim/firmware";
inline constexpr const char* kEngine = "obusim/engine";
inline constexpr const char* kTransport = "obusim/transport";
inline constexpr const char* kProtocol = "obusim/protocol";
inline constexpr const char* kParameters = "obusim/parameters";
inline constexpr const char* kHost = "obusim/host";
inline constexpr const char* kReset = "obusim/reset";

}  // namespace obu::report_type
