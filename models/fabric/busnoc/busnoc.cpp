#include "models/fabric/busnoc/busnoc.h"

#include <algorithm>
#include <utility>

namespace obu {
namespace {

constexpr std::string_view kRead = "read";
constexpr std::string_view kWrite = "write";

/// Removes the lowest node from the mask.
int take_node(std::uint64_t& nodes) {
    const int node = __builtin_ctzll(nodes);
    nodes &= nodes - 1;
    return node;
}

bool is_one_node(std::uint64_t nodes) {
    return nodes != 0 && (nodes & (nodes - 1)) == 0;
}

/// Of a multicast's responses, an error prevails.
void merge_response(tlm::tlm_generic_payload& payload, tlm::tlm_generic_payload& copy) {
    if (payload.is_response_ok() || payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
        payload.set_response_status(copy.get_response_status());
    }
    copy.release();
}

}  // namespace

BusNoc::BusNoc(const sc_core::sc_module_name& name, const BusParams& params, Block reported_as)
    : sc_module(name),
      params_(params),
      clock_(params.clock_mhz),
      block_(reported_as),
      arbiter_(params.arbitration) {
    initiators.register_b_transport(this, &BusNoc::b_transport);
    initiators.register_nb_transport_fw(this, &BusNoc::from_initiator);
    initiators.register_transport_dbg(this, &BusNoc::transport_dbg);
    targets.register_nb_transport_bw(this, &BusNoc::from_target);
    SC_METHOD(step);
    sensitive << step_due_;
    dont_initialize();
    SC_METHOD(send_responses);
    sensitive << response_ended_;
    dont_initialize();
}

void BusNoc::end_of_elaboration() {
    initiator_states_.resize(initiators.size());
    requests_.resize(initiators.size());
    target_count_ = targets.size();
    for (unsigned node = 0; node < target_count_; ++node) {
        direct_targets_.push_back(dynamic_cast<DirectTarget*>(targets[static_cast<int>(node)]));
    }
}

std::uint64_t BusNoc::route(Payload& payload) const {
    const std::uint64_t nodes = payload.get_address() >> kOffsetBits;
    if (nodes == 0 || (nodes >> target_count_) != 0) {
        payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
        return 0;
    }
    if (payload.is_read() && !is_one_node(nodes)) {
        payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
        return 0;
    }
    return nodes;
}

// The base protocol lets one transaction object reach only one target, so each target gets its own.
BusNoc::Payload& BusNoc::copy_for_target(const Payload& payload, std::size_t source) {
    auto info = packet_info(payload);
    info.source = static_cast<unsigned>(source);
    auto& copy = pool_.acquire(payload.get_command(), payload.get_address() & kOffsetMask,
                               payload.get_data_ptr(), payload.get_data_length(), info);
    copy.set_streaming_width(payload.get_streaming_width());
    copy.set_byte_enable_ptr(payload.get_byte_enable_ptr());
    copy.set_byte_enable_length(payload.get_byte_enable_length());
    return copy;
}

SimTime BusNoc::duration(const Payload& payload) const {
    return clock_.time(params_.message_cycles(payload.get_data_length()));
}

void BusNoc::report(const Payload& payload, SimTime start, SimTime end) const {
    activity({block_, 0, start, end, packet_info(payload).message, payload.is_read() ? kRead : kWrite});
}

void BusNoc::b_transport(int source, Payload& payload, sc_core::sc_time& delay) {
    auto time = now();
    const auto start = later_of(free_at_, time + to_sim_time(delay));
    auto end = free_at_ = start + duration(payload);
    const auto arrival = end;
    report(payload, start, end);
    const auto call = [&](int node, Payload& sent) {
        delay = to_sc_time(std::max(arrival, time) - time);
        targets[node]->b_transport(sent, delay);
        time = now();
        end = later_of(end, time + to_sim_time(delay));
    };
    auto nodes = route(payload);
    if (auto* info = payload.get_extension<PacketInfo>(); info != nullptr && is_one_node(nodes)) {
        const auto address = payload.get_address();
        info->source = static_cast<unsigned>(source);
        payload.set_address(address & kOffsetMask);
        call(take_node(nodes), payload);
        payload.set_address(address);
    }
    while (nodes != 0) {
        auto& copy = copy_for_target(payload, source);
        call(take_node(nodes), copy);
        merge_response(payload, copy);
    }
    free_at_ = std::max(free_at_, end);
    delay = to_sc_time(end - time);
}

SimTime BusNoc::carry(DirectTransfer& transfer, SimTime earliest) {
    const SimTime start = later_of(free_at_, next_tick(earliest));
    const SimTime end = free_at_ = start + clock_.time(params_.message_cycles(transfer.data.size()));
    activity({block_, 0, start, end, transfer.info.message, transfer.read_into != nullptr ? kRead : kWrite});
    if (std::uint64_t nodes = transfer.address >> kOffsetBits;
        is_one_node(nodes) && nodes >> target_count_ == 0) {
        direct_targets_[take_node(nodes)]->serve(transfer, next_tick(end));
    } else {
        transfer.status = tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    return next_tick(end);
}

unsigned BusNoc::transport_dbg(int /*source*/, Payload& payload) {
    const auto address = payload.get_address();
    unsigned bytes = 0;
    for (auto nodes = route(payload); nodes != 0;) {
        payload.set_address(address & kOffsetMask);
        bytes = targets[take_node(nodes)]->transport_dbg(payload);
    }
    payload.set_address(address);
    return bytes;
}

tlm::tlm_sync_enum BusNoc::from_initiator(int source, Payload& payload, tlm::tlm_phase& phase,
                                          sc_core::sc_time& delay) {
    auto& initiator = initiator_states_[source];
    if (phase == tlm::END_RESP) {
        initiator.response_is_open = false;
        initiator.responses.pop_front();
        payload.release();
        response_ended_.notify(delay);
        return tlm::TLM_COMPLETED;
    }
    if (phase == tlm::BEGIN_REQ) {
        payload.acquire();
        initiator.request = &payload;
        initiator.requested = now() + to_sim_time(delay);
        if (state_ == State::Arbitrating) {
            step_due_.notify(to_sc_time(std::max(*next_start() + clock_.time(1), now()) - now()));
        }
    }
    return tlm::TLM_ACCEPTED;
}

void BusNoc::step() {
    if (state_ == State::Arbitrating) {
        arbitrate();
    } else if (state_ == State::Carrying) {
        deliver();
    } else {
        end_request();
    }
}

std::optional<SimTime> BusNoc::next_start() const {
    std::optional<SimTime> start;
    for (const auto& initiator : initiator_states_) {
        if (initiator.request != nullptr) {
            start = std::min(start.value_or(SimTime::max()), later_of(free_at_, initiator.requested));
        }
    }
    return start;
}

// The grant comes at the end of a packet's first cycle, among the requests that stood when it began.
void BusNoc::arbitrate() {
    const auto start = next_start();
    if (!start) {
        return;
    }
    if (const auto grant = *start + clock_.time(1); grant > now()) {
        step_due_.notify(to_sc_time(grant - now()));
        return;
    }
    for (std::size_t i = 0; i < requests_.size(); ++i) {
        const auto& initiator = initiator_states_[i];
        requests_[i].reset();
        if (initiator.request != nullptr && initiator.requested <= next_tick(*start)) {
            requests_[i] = static_cast<unsigned>(packet_info(*initiator.request).priority);
        }
    }
    owner_ = arbiter_.grant(requests_);
    owned_since_ = *start;
    free_at_ = *start + duration(*initiator_states_[owner_].request);
    state_ = State::Carrying;
    step_due_.notify(to_sc_time(free_at_ - now()));
}

void BusNoc::deliver() {
    auto& payload = *initiator_states_[owner_].request;
    state_ = State::AwaitingTargets;
    report(payload, owned_since_, owned_since_ + duration(payload));
    const bool is_withdrawn = packet_info(payload).is_withdrawn;
    if (is_withdrawn) {
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
    for (auto nodes = is_withdrawn ? 0 : route(payload); nodes != 0;) {
        auto* target = targets[take_node(nodes)];
        auto& copy = copy_for_target(payload, owner_);
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        sc_core::sc_time delay;
        ++awaited_targets_;
        const auto status = target->nb_transport_fw(copy, phase, delay);
        const bool responded = status == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP;
        if (responded) {
            phase = tlm::END_RESP;
            target->nb_transport_fw(copy, phase, delay);
        }
        if (responded || status == tlm::TLM_COMPLETED) {
            take_response(copy, delay);
        }
    }
    end_request();
}

tlm::tlm_sync_enum BusNoc::from_target(int /*target*/, Payload& copy, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) {
    if (phase != tlm::BEGIN_RESP) {
        return tlm::TLM_ACCEPTED;
    }
    // The target may look at the payload until this call returns; the pool does not reuse it before.
    take_response(copy, delay);
    step_due_.notify(delay);
    phase = tlm::END_RESP;
    return tlm::TLM_UPDATED;
}

void BusNoc::take_response(Payload& copy, const sc_core::sc_time& delay) {
    merge_response(*initiator_states_[owner_].request, copy);
    free_at_ = later_of(free_at_, now() + to_sim_time(delay));
    --awaited_targets_;
}

void BusNoc::end_request() {
    if (awaited_targets_ > 0) {
        return;
    }
    if (free_at_ > now()) {
        step_due_.notify(to_sc_time(free_at_ - now()));
        return;
    }
    auto& initiator = initiator_states_[owner_];
    auto& payload = *std::exchange(initiator.request, nullptr);
    state_ = State::Arbitrating;
    tlm::tlm_phase phase = tlm::END_REQ;
    sc_core::sc_time delay;
    if (initiators[static_cast<int>(owner_)]->nb_transport_bw(payload, phase, delay) == tlm::TLM_COMPLETED) {
        payload.release();
    } else {
        initiator.responses.push_back(&payload);
    }
    send_responses();
    arbitrate();
}

void BusNoc::send_responses() {
    for (std::size_t i = 0; i < initiator_states_.size(); ++i) {
        auto& initiator = initiator_states_[i];
        while (!initiator.response_is_open && !initiator.responses.empty()) {
            auto& payload = *initiator.responses.front();
            tlm::tlm_phase phase = tlm::BEGIN_RESP;
            sc_core::sc_time delay;
            initiator.response_is_open = true;
            if (initiators[static_cast<int>(i)]->nb_transport_bw(payload, phase, delay) !=
                tlm::TLM_ACCEPTED) {
                initiator.response_is_open = false;
                initiator.responses.pop_front();
                payload.release();
            }
        }
    }
}

}  // namespace obu
