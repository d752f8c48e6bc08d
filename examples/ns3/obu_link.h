#pragma once

#include <ns3/nstime.h>
#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

/// Holds each received frame until its node's OBU has decided it. One `obusim serve` runs all the OBUs.
class ObuLink {
public:
    /// Gets the outcome, and the time at which the OBU reached it.
    using Release = std::function<void(const std::string& outcome, ns3::Time done)>;

    /// Starts `command`. While frames are held, the link asks for decisions every `step`, and so releases a
    /// frame at most that late.
    ObuLink(std::vector<std::string> command, double epoch_s, ns3::Time step);
    ~ObuLink();
    ObuLink(const ObuLink&) = delete;
    ObuLink& operator=(const ObuLink&) = delete;

    /// An Ethernet frame reaches this node's radio now.
    void receive(std::uint32_t node, const std::vector<std::uint8_t>& frame, Release release);

private:
    void advance();
    std::string read_line();

    ns3::Time step_;
    pid_t server_ = 0;
    std::FILE* requests_ = nullptr;
    std::FILE* answers_ = nullptr;
    std::uint64_t last_id_ = 0;
    std::map<std::uint64_t, Release> held_;
    bool is_advance_due_ = false;
};
