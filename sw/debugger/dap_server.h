#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace obu {

class Controller;

/// What a `launch` request adds to the command line.
struct LaunchArguments {
    std::vector<std::string> configs;
    /// Each is KEY=VALUE.
    std::vector<std::string> assignments;
    std::optional<std::string> out;
};

/// The debugger, driven by an editor through the Debug Adapter Protocol.
class DapServer {
public:
    /// Builds the simulation without starting it. What it throws is the client's answer.
    using Launcher = std::function<Controller&(const LaunchArguments&)>;

    DapServer(int input, int output, Launcher launcher);
    ~DapServer();

    /// Serves the client until the simulation may start. False if the client has left instead.
    bool configure();
    /// To be called between pieces of the simulation. Throws SimulationError to end a run that the client has
    /// left, as a halt inside the simulation does.
    void serve_while_running();
    /// As Debugger::stall().
    void stall(const std::string& message);
    /// `category` is the protocol's: "console", "stdout" or "stderr".
    void print(std::string_view category, std::string_view text);
    /// For a run that a SimulationError has ended: lets the client look at the failure. False if it was none,
    /// because the client itself ended the run.
    bool fail(const std::string& message);
    /// Reports the end of the run, and serves the client until it leaves.
    void finish(int exit_status);
    /// As DapChannel's.
    int write_error() const;

private:
    class Session;
    std::unique_ptr<Session> session_;
};

}  // namespace obu
