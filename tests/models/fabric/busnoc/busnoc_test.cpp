#include "models/fabric/busnoc/busnoc.h"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <map>

#include "models/fabric/busnoc/protocol_monitor.h"
#include "models/tlm/inlet.h"
#include "models/tlm/port.h"
#include "obusim/random.h"
#include "tests/support/simulate.h"

namespace obu {
namespace {

using test::simulate;

// A slow bus: 1 MHz, 8 bits, packets of up to 16 bytes. A full packet takes 1 + 4 + 16 = 21 µs.
constexpr BusParams kSlowBus{1, 8, 16};

SimTime us(std::int64_t count) {
    return std::chrono::microseconds(count);
}

class Mailbox : public Inlet {
public:
    Mailbox(const sc_core::sc_module_name& name, SimTime service) : Inlet(name, 1), service_(service) {}

    std::map<MessageId, SimTime> arrivals;
    std::map<MessageId, Bytes> contents;
    std::vector<MessageId> abandoned;

private:
    SimTime begin(const Message& /*message*/, SimTime /*start*/) override { return service_; }
    void end(Message& message) override {
        arrivals[message.id] = message.arrival;
        contents[message.id] = message.bytes;
    }

    void abandon(Message& message) override { abandoned.push_back(message.id); }

    SimTime service_;
};

/// Three initiators and two targets, with a monitor on every link.
struct Network : sc_core::sc_module {
    Network(const sc_core::sc_module_name& name, Timing timing, const BusParams& params, SimTime service = {})
        : sc_module(name),
          bus("bus", params, Block::NocSmall),
          a("a", {timing, params.packet_bytes}),
          b("b", {timing, params.packet_bytes}),
          c("c", {timing, params.packet_bytes}),
          first("first", service),
          second("second", {}) {
        for (auto* port : {&a, &b, &c}) {
            links.bind(port->socket, bus.initiators);
        }
        links.bind(bus.targets, first.socket);
        links.bind(bus.targets, second.socket);
        bus.activity.connect([this](const Activity& span) { busy += span.end - span.start; });
    }

    void run(const std::function<void()>& body) const {
        simulate(body);
        links.expect_finished();
    }

    BusNoc bus;
    Port a, b, c;
    Mailbox first, second;
    Links links{true};
    SimTime busy{};
};

constexpr auto kFirst = node_address(0);
constexpr auto kSecond = node_address(1);

// A, of 40 bytes, starts at 0: packets of 21, 21 and 13 cycles. B, of 20 bytes and high priority, comes at
// 5: packets of 21 and 9 cycles.
void contend(Network& net) {
    net.run([&] {
        net.a.write({kFirst, 1, Priority::Low}, Bytes(40, 0xAA));
        sc_core::wait(to_sc_time(us(5)));
        net.b.write({kFirst, 2, Priority::High}, Bytes(20, 0xBB));
    });
    EXPECT_EQ(net.first.contents[1], Bytes(40, 0xAA));
    EXPECT_EQ(net.first.contents[2], Bytes(20, 0xBB));
    EXPECT_EQ(net.busy, us(85));
}

TEST(BusNoc, HighPriorityOvertakesAtThePacketBoundary) {
    Network net("net", Timing::Approximate, kSlowBus);
    contend(net);
    // A1 0-21, B1 21-42, B2 42-51, A2 51-72, A3 72-85.
    EXPECT_EQ(net.first.arrivals[2], us(51));
    EXPECT_EQ(net.first.arrivals[1], us(85));
}

TEST(BusNoc, RoundRobinAlternatesWhateverThePriority) {
    auto params = kSlowBus;
    params.arbitration = Arbitration::RoundRobin;
    Network net("net", Timing::Approximate, params);
    contend(net);
    // A1 0-21, B1 21-42, A2 42-63, B2 63-72, A3 72-85.
    EXPECT_EQ(net.first.arrivals[2], us(72));
    EXPECT_EQ(net.first.arrivals[1], us(85));
}

TEST(BusNoc, LooselyTimedItCarriesOneWholeMessageAtATime) {
    Network net("net", Timing::Loose, kSlowBus);
    contend(net);
    EXPECT_EQ(net.first.arrivals[1], us(55));
    EXPECT_EQ(net.first.arrivals[2], us(85));
}

TEST(BusNoc, AFullBufferHoldsUpTrafficToOtherTargetsToo) {
    Network net("net", Timing::Approximate, kSlowBus, us(100));
    net.run([&] {
        for (const MessageId id : {1, 2, 3}) {
            net.a.write({kFirst, id}, Bytes(5));
        }
        sc_core::wait(to_sc_time(us(25)));
        net.b.write({kSecond, 4, Priority::High}, Bytes(5));
    });
    // Each takes 10 cycles. The third is at the door at 30, and is let in when the first is done at 110.
    EXPECT_EQ(net.first.arrivals, (std::map<MessageId, SimTime>{{1, us(10)}, {2, us(20)}, {3, us(110)}}));
    EXPECT_EQ(net.second.arrivals[4], us(120));
}

class BusNocInEitherMode : public testing::TestWithParam<Timing> {};
INSTANTIATE_TEST_SUITE_P(, BusNocInEitherMode, testing::Values(Timing::Loose, Timing::Approximate),
                         [](const auto& mode) {
                             return mode.param == Timing::Loose ? "Loose" : "Approximate";
                         });

TEST_P(BusNocInEitherMode, AMulticastCrossesTheBusOnce) {
    Network net("net", GetParam(), {50, 32, 64});
    net.run([&] { net.a.write({kFirst | kSecond, 1}, Bytes(130, 7)); });
    // Two packets of 1 + 1 + 16 cycles, and one of 1 + 1 + 1.
    EXPECT_EQ(net.busy, 39 * test::kCycleAt50Mhz);
    EXPECT_EQ(net.first.arrivals[1], net.busy);
    EXPECT_EQ(net.second.arrivals[1], net.busy);
    EXPECT_EQ(net.second.contents[1], Bytes(130, 7));
}

TEST_P(BusNocInEitherMode, RandomTrafficArrivesWholeAndTakesTheCyclesOfItsPackets) {
    Network net("net", GetParam(), kSlowBus, us(40));
    RandomStream random(1, "bus traffic");
    std::map<MessageId, Bytes> for_first;
    std::map<MessageId, Bytes> for_second;
    std::int64_t cycles = 0;
    net.run([&] {
        for (MessageId id = 1; id <= 500; ++id) {
            Bytes bytes(1 + random.below(70));
            std::generate(bytes.begin(), bytes.end(),
                          [&] { return static_cast<std::uint8_t>(random.next()); });
            const auto nodes = (1 + random.below(3)) * kFirst;
            if ((nodes & kFirst) != 0) {
                for_first[id] = bytes;
            }
            if ((nodes & kSecond) != 0) {
                for_second[id] = bytes;
            }
            cycles += static_cast<std::int64_t>(bytes.size() + 5 * ((bytes.size() + 15) / 16));
            std::array{&net.a, &net.b, &net.c}[random.below(3)]->write(
                {nodes, id, static_cast<Priority>(random.below(2))}, bytes);
            sc_core::wait(to_sc_time(us(static_cast<std::int64_t>(random.below(100)))));
        }
    });
    EXPECT_EQ(net.first.contents, for_first);
    EXPECT_EQ(net.second.contents, for_second);
    EXPECT_EQ(net.busy, us(cycles));
}

TEST_P(BusNocInEitherMode, AResetTargetGivesUpWhatHasArrivedAndLetsInWhatWasHeldUp) {
    Network net("net", GetParam(), kSlowBus, us(1000));
    net.run([&] {
        for (const MessageId id : {1, 2, 3, 4}) {
            net.a.write({kFirst, id}, Bytes(40, id));
        }
        sc_core::wait(to_sc_time(us(500)));
        const auto waiting = net.a.take_back_waiting();
        ASSERT_EQ(waiting.size(), 1U);
        EXPECT_EQ(waiting.front().message, 4U);
        net.bus.reset();
        net.first.reset();
    });
    EXPECT_EQ(net.first.abandoned, (std::vector<MessageId>{1, 2}));
    EXPECT_EQ(net.first.contents, (std::map<MessageId, Bytes>{{3, Bytes(40, 3)}}));
}

TEST(BusNoc, APacketOfAResetPortTakesItsCyclesButReachesNoTarget) {
    Network net("net", Timing::Approximate, kSlowBus);
    net.run([&] {
        net.a.write({kFirst, 1}, Bytes(5), {}, [](ByteSpan) { ADD_FAILURE(); });
        sc_core::wait(to_sc_time(us(4)));
        net.a.reset();
        net.a.write({kFirst, 2}, Bytes(5));
    });
    EXPECT_EQ(net.first.arrivals, (std::map<MessageId, SimTime>{{2, us(20)}}));
}

/// Written with the standard's convenience sockets, and knowing nothing of this project's extension.
struct Stranger : sc_core::sc_module {
    explicit Stranger(const sc_core::sc_module_name& name) : sc_module(name) {
        in.register_b_transport(this, &Stranger::transport);
    }

    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        wait(std::exchange(delay, sc_core::SC_ZERO_TIME) + to_sc_time(us(3)));
        append(received, {payload.get_data_ptr(), payload.get_data_length()});
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    tlm::tlm_response_status send(tlm::tlm_command command, std::uint64_t address, Bytes bytes) {
        tlm::tlm_generic_payload payload;
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(bytes.data());
        payload.set_data_length(static_cast<unsigned>(bytes.size()));
        payload.set_streaming_width(payload.get_data_length());
        sc_core::sc_time delay;
        out->b_transport(payload, delay);
        wait(delay);
        return payload.get_response_status();
    }

    tlm_utils::simple_initiator_socket<Stranger> out{"out"};
    tlm_utils::simple_target_socket<Stranger> in{"in"};
    Bytes received;
};

TEST_P(BusNocInEitherMode, AStrangersInitiatorAndTargetBindWithoutAnAdapter) {
    Network net("net", GetParam(), kSlowBus);
    Stranger stranger("stranger");
    net.links.bind(stranger.out, net.bus.initiators);
    net.links.bind(net.bus.targets, stranger.in);
    net.run([&] {
        EXPECT_EQ(stranger.send(tlm::TLM_WRITE_COMMAND, kFirst, Bytes(20, 1)), tlm::TLM_OK_RESPONSE);
        EXPECT_EQ(stranger.send(tlm::TLM_WRITE_COMMAND, node_address(3), Bytes(1)),
                  tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(stranger.send(tlm::TLM_WRITE_COMMAND, kFirst + 1, Bytes(1)),
                  tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(stranger.send(tlm::TLM_READ_COMMAND, kFirst | kSecond, Bytes(1)),
                  tlm::TLM_COMMAND_ERROR_RESPONSE);
        net.a.write({node_address(2)}, Bytes(40, 2));
    });
    EXPECT_EQ(net.first.arrivals[kNoMessage], us(30));
    EXPECT_EQ(stranger.received, Bytes(40, 2));
}

/// A four-phase initiator that ends each response late, when its next request is already waiting.
struct SlowResponder : sc_core::sc_module {
    explicit SlowResponder(const sc_core::sc_module_name& name) : sc_module(name) {
        out.register_nb_transport_bw(this, &SlowResponder::backward);
    }

    void forward(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase, SimTime ahead = {}) {
        auto delay = to_sc_time(ahead);
        is_calling = true;
        if (out->nb_transport_fw(payload, phase, delay) == tlm::TLM_UPDATED) {
            responses.push_back(now() + to_sim_time(delay));
        }
        is_calling = false;
    }

    tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                sc_core::sc_time& delay) {
        EXPECT_FALSE(is_calling) << "the target called back from inside nb_transport_fw";
        responses.push_back(now() + to_sim_time(delay));
        return tlm::TLM_ACCEPTED;
    }

    tlm_utils::simple_initiator_socket<SlowResponder> out{"out"};
    bool is_calling = false;
    std::vector<SimTime> responses;
};

TEST(BusTarget, AResponseBeginsAfterTheLastOneHasEndedAndOutsideTheCallThatEndsIt) {
    SlowResponder initiator("initiator");
    Mailbox target("target", {});
    initiator.out.bind(target.socket);
    PacketPool pool;
    std::uint8_t byte = 0;
    const auto fresh = [&] { return &pool.acquire(tlm::TLM_WRITE_COMMAND, 0, &byte, 1, {}); };
    const std::array payloads{fresh(), fresh(), fresh()};
    simulate([&] {
        initiator.forward(*payloads[0], tlm::BEGIN_REQ);
        initiator.forward(*payloads[1], tlm::BEGIN_REQ);
        sc_core::wait(to_sc_time(us(1)));
        initiator.forward(*payloads[0], tlm::END_RESP, us(2));
        sc_core::wait(to_sc_time(us(9)));
        initiator.forward(*payloads[1], tlm::END_RESP, us(5));
        initiator.forward(*payloads[2], tlm::BEGIN_REQ);
    });
    EXPECT_EQ(initiator.responses, (std::vector{us(0), us(3), us(15)}));
}

TEST(Clock, APeriodOfNoWholePicosecondsAddsUpNoError) {
    const Clock clock(300);
    EXPECT_NEAR(to_seconds(clock.time(3'000'000'000'000)), 10'000, 1e-6);
    for (const Cycles edge : {0ULL, 1ULL, 2ULL, 3ULL, 999'999'999'999ULL}) {
        EXPECT_EQ(clock.edge_from(clock.time(edge)), edge);
        EXPECT_EQ(clock.edge_from(clock.time(edge) + SimTime(1)), edge + 1);
    }
}

TEST_P(BusNocInEitherMode, ATransferStartsAtTheTimeOfACallerThatIsAhead) {
    Network net("net", GetParam(), kSlowBus);
    net.run([&] {
        net.a.catch_up(us(7));
        net.a.write({kFirst, 1}, Bytes(5));
    });
    EXPECT_EQ(net.first.arrivals[1], us(7 + 10));
}

/// One port and a target that never waits.
struct PrivateBus : BusTarget {
    PrivateBus(const sc_core::sc_module_name& name, bool runs_ahead)
        : BusTarget(name), bus("bus", kSlowBus, Block::Dna), port("port", {Timing::Loose, 16, runs_ahead}) {
        port.socket.bind(bus.initiators);
        bus.targets.bind(socket);
    }

    Status write(const Access& access, ByteSpan /*data*/) override {
        arrivals.push_back(access.time);
        return tlm::TLM_OK_RESPONSE;
    }

    void reset() override {}

    void send(std::size_t bytes, bool wants_end) {
        const Port::Done note_end = [this](ByteSpan) { ends.push_back(now()); };
        port.write({kFirst}, Bytes(bytes), {}, wants_end ? note_end : Port::Done());
    }

    BusNoc bus;
    Port port;
    std::vector<SimTime> arrivals, ends;
};

TEST(Port, RunningAheadChangesNoTime) {
    PrivateBus ahead("ahead", true);
    PrivateBus in_step("in_step", false);
    RandomStream random(1, "transfers");
    simulate([&] {
        for (int transfer = 0; transfer < 500; ++transfer) {
            const auto bytes = 1 + random.below(40);
            const bool wants_end = random.chance(0.5);
            ahead.send(bytes, wants_end);
            in_step.send(bytes, wants_end);
            sc_core::wait(to_sc_time(us(static_cast<std::int64_t>(random.below(80))) + SimTime(1)));
            EXPECT_EQ(ahead.port.is_idle(), in_step.port.is_idle());
        }
    });
    EXPECT_EQ(in_step.arrivals.size(), 500);
    EXPECT_EQ(ahead.arrivals, in_step.arrivals);
    EXPECT_EQ(ahead.ends, in_step.ends);
}

}  // namespace
}  // namespace obu
