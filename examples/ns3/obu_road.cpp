// Each sender of a capture becomes an 802.11p node on a road, and sends its frames at their times. ns-3
// decides who receives them, and each node's OBU when they are verified.
//
// Usage: obu_road CAPTURE.pcap obusim serve [CONFIG...] [--set KEY=VALUE]...

#include <ns3/double.h>
#include <ns3/mobility-helper.h>
#include <ns3/pcap-file.h>
#include <ns3/simulator.h>
#include <ns3/string.h>
#include <ns3/wifi-mac-helper.h>
#include <ns3/yans-wifi-helper.h>

#include <iostream>
#include <stdexcept>

#include "obu_link.h"

namespace {

using Bytes = std::vector<std::uint8_t>;

// Of an Ethernet header.
constexpr std::size_t kSourceOffset = 6;
constexpr std::size_t kTypeOffset = 12;
constexpr std::size_t kHeaderBytes = 14;

constexpr double kSpacingM = 20;

struct Recording {
    struct Frame {
        ns3::Time time;
        std::uint32_t sender;
        Bytes bytes;
    };

    /// The Unix time at which the simulation starts.
    std::int64_t epoch_s = 0;
    std::uint32_t senders = 0;
    std::vector<Frame> frames;
};

struct Tally {
    std::uint64_t received = 0;
    std::map<std::string, std::uint64_t> outcomes;
    ns3::Time total_wait;
};

Recording read_recording(const std::string& path) {
    constexpr std::uint32_t kEthernet = 1;
    ns3::PcapFile file;
    file.Open(path, std::ios::in);
    if (file.Fail() || file.GetDataLinkType() != kEthernet) {
        throw std::runtime_error(path + ": cannot read it as a pcap file of Ethernet frames");
    }
    Recording recording;
    std::map<Bytes, std::uint32_t> senders;
    Bytes buffer(65535);
    for (;;) {
        std::uint32_t seconds = 0;
        std::uint32_t fraction = 0;
        std::uint32_t kept = 0;
        std::uint32_t original = 0;
        std::uint32_t size = 0;
        file.Read(buffer.data(), buffer.size(), seconds, fraction, kept, original, size);
        if (file.Fail() || size < kHeaderBytes) {
            break;
        }
        recording.epoch_s = recording.frames.empty() ? seconds : recording.epoch_s;
        const Bytes address(&buffer[kSourceOffset], &buffer[kTypeOffset]);
        recording.frames.push_back(
            {ns3::Seconds(static_cast<double>(seconds - recording.epoch_s)) +
                 (file.IsNanoSecMode() ? ns3::NanoSeconds(fraction) : ns3::MicroSeconds(fraction)),
             senders.try_emplace(address, senders.size()).first->second,
             Bytes(buffer.data(), &buffer[size])});
    }
    if (recording.frames.empty()) {
        throw std::runtime_error(path + ": it holds no frame");
    }
    recording.senders = senders.size();
    return recording;
}

ns3::NetDeviceContainer make_road(std::uint32_t vehicles) {
    ns3::NodeContainer nodes;
    nodes.Create(vehicles);
    ns3::MobilityHelper places;
    places.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", ns3::DoubleValue(kSpacingM));
    places.Install(nodes);

    ns3::YansWifiChannelHelper channel;
    channel.SetPropagationDelay("ns3::ConstantSpeedPropagationDelayModel");
    channel.AddPropagationLoss("ns3::FriisPropagationLossModel", "Frequency", ns3::DoubleValue(5.9e9));
    ns3::YansWifiPhyHelper radio;
    radio.SetChannel(channel.Create());
    radio.Set("TxPowerStart", ns3::DoubleValue(23));
    radio.Set("TxPowerEnd", ns3::DoubleValue(23));
    ns3::WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    ns3::WifiHelper wifi;
    wifi.SetStandard(ns3::WIFI_STANDARD_80211p);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager", "NonUnicastMode",
                                 ns3::StringValue("OfdmRate6MbpsBW10MHz"));
    return wifi.Install(radio, mac, nodes);
}

void broadcast(const ns3::Ptr<ns3::NetDevice>& device, const Bytes& frame) {
    device->Send(ns3::Create<ns3::Packet>(frame.data() + kHeaderBytes, frame.size() - kHeaderBytes),
                 device->GetBroadcast(), frame[kTypeOffset] << 8 | frame[kTypeOffset + 1]);
}

Bytes ethernet_frame(const ns3::Packet& packet, std::uint16_t protocol, const ns3::Address& from) {
    Bytes frame(kHeaderBytes + packet.GetSize(), 0xFF);
    ns3::Mac48Address::ConvertFrom(from).CopyTo(&frame[kSourceOffset]);
    frame[kTypeOffset] = protocol >> 8;
    frame[kTypeOffset + 1] = protocol & 0xFF;
    packet.CopyData(frame.data() + kHeaderBytes, packet.GetSize());
    return frame;
}

Tally simulate(const Recording& recording, const std::vector<std::string>& server) {
    ObuLink link(server, static_cast<double>(recording.epoch_s), ns3::MicroSeconds(100));
    Tally tally;
    const auto on_frame = [&](const ns3::Ptr<ns3::NetDevice>& device,
                              const ns3::Ptr<const ns3::Packet>& packet, std::uint16_t protocol,
                              const ns3::Address& from) {
        ++tally.received;
        const ns3::Time arrival = ns3::Simulator::Now();
        link.receive(device->GetNode()->GetId(), ethernet_frame(*packet, protocol, from),
                     [&tally, arrival](const std::string& outcome, const ns3::Time& done) {
                         // Here a real stack would pass a verified packet on to its router.
                         ++tally.outcomes[outcome];
                         tally.total_wait += outcome == "verified" ? done - arrival : ns3::Time();
                     });
        return true;
    };

    const ns3::NetDeviceContainer devices = make_road(recording.senders);
    for (std::uint32_t i = 0; i < devices.GetN(); ++i) {
        devices.Get(i)->SetReceiveCallback(ns3::NetDevice::ReceiveCallback(on_frame));
    }
    for (const Recording::Frame& frame : recording.frames) {
        ns3::Simulator::Schedule(frame.time, [&] { broadcast(devices.Get(frame.sender), frame.bytes); });
    }
    // Time for the queues to drain, and an end even if firmware never decides.
    ns3::Simulator::Stop(recording.frames.back().time + ns3::Seconds(10));
    ns3::Simulator::Run();
    ns3::Simulator::Destroy();
    return tally;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) {
        std::cerr << "usage: obu_road CAPTURE.pcap obusim serve [CONFIG...] [--set KEY=VALUE]...\n";
        return 2;
    }
    try {
        const Recording recording = read_recording(argv[1]);
        const Tally tally = simulate(recording, {argv + 2, argv + argc});
        std::cout << "nodes " << recording.senders << "\nsent " << recording.frames.size() << "\nreceived "
                  << tally.received << '\n';
        for (const auto& [outcome, count] : tally.outcomes) {
            std::cout << outcome << ' ' << count << '\n';
        }
        if (const auto verified = tally.outcomes.find("verified"); verified != tally.outcomes.end()) {
            std::cout << "mean_wait_ms " << tally.total_wait.GetSeconds() * 1e3 / verified->second << '\n';
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
