#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <unordered_map>

#include "platform/serve/fleet.h"

namespace obu {

/// The protocol of `obusim serve`: one JSON object a line, in both directions.
class Server {
public:
    static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 18;
    static constexpr std::size_t kMaxNameBytes = 256;

    /// Takes whole lines, and must pass them on at once.
    using Writer = std::function<void(std::string_view)>;

    /// `fleet` must outlive it.
    Server(Fleet& fleet, Writer write) : fleet_(fleet), write_(std::move(write)) {}

    /// A bad line gets an error line, and changes nothing. So does an OBU's fault, which then throws
    /// SimulationError.
    void answer(std::string_view line);

private:
    void carry_out(const nlohmann::json& request);
    void take_frame(const nlohmann::json& request);
    void advance(SimTime time);
    void complain(std::string_view cause, const nlohmann::json& request);

    Fleet& fleet_;
    Writer write_;
    std::uint64_t line_ = 0;
    /// Written once the line is carried out, so that a failed write does not count as the line's fault.
    std::string answers_;
    /// How the answer to each undecided frame starts, by the frame's line.
    std::unordered_map<std::uint64_t, std::string> labels_;
};

}  // namespace obu
