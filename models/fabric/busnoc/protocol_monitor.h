#pragma once

#include <map>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>
#include <vector>

namespace obu {

/// Sits on a link and reports an error at any breach of the TLM-2.0 base protocol: phase order, the
/// request and response exclusion rules, calls from inside calls, time running backwards, response
/// status and payload lifetime.
class ProtocolMonitor : public sc_core::sc_module,
                        protected tlm::tlm_fw_transport_if<>,
                        protected tlm::tlm_bw_transport_if<> {
public:
    tlm::tlm_target_socket<> from_initiator{"from_initiator"};
    tlm::tlm_initiator_socket<> to_target{"to_target"};

    explicit ProtocolMonitor(const sc_core::sc_module_name& name);

    /// Reports an error if a transaction has begun and not ended.
    void expect_finished() const;

private:
    using Payload = tlm::tlm_generic_payload;

    struct Transaction {
        Transaction(const Payload& payload, const sc_core::sc_time& start)
            : time(start),
              command(payload.get_command()),
              data(payload.get_data_ptr()),
              length(payload.get_data_length()) {}

        tlm::tlm_phase phase;
        sc_core::sc_time time;
        tlm::tlm_command command;
        const unsigned char* data;
        unsigned length;
    };

    void b_transport(Payload& payload, sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    unsigned transport_dbg(Payload& payload) override { return to_target->transport_dbg(payload); }
    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
        return to_target->get_direct_mem_ptr(payload, dmi);
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 start, sc_dt::uint64 end) override {
        from_initiator->invalidate_direct_mem_ptr(start, end);
    }

    template <typename Call>
    tlm::tlm_sync_enum watch(bool from_initiator_side, Payload& payload, tlm::tlm_phase& phase,
                             sc_core::sc_time& delay, Call call);
    void begin(Payload& payload, const sc_core::sc_time& delay);
    void advance(bool from_initiator_side, Payload& payload, const tlm::tlm_phase& phase,
                 const sc_core::sc_time& delay);
    Transaction& check_unchanged(const Payload& payload, const sc_core::sc_time& delay);
    bool any_in(const tlm::tlm_phase& phase) const;
    void require(bool rule_holds, const char* breach) const;

    std::map<const Payload*, Transaction> open_;
    bool is_in_call_ = false;
};

/// Binds sockets, with a monitor between them if asked to.
class Links {
public:
    explicit Links(bool monitored) : monitored_(monitored) {}

    template <typename Initiator, typename Target>
    void bind(Initiator& initiator, Target& target) {
        if (!monitored_) {
            initiator.bind(target);
            return;
        }
        auto& monitor = *monitors_.emplace_back(
            std::make_unique<ProtocolMonitor>(sc_core::sc_gen_unique_name("monitor")));
        initiator.bind(monitor.from_initiator);
        monitor.to_target.bind(target);
    }

    void expect_finished() const {
        for (const auto& monitor : monitors_) {
            monitor->expect_finished();
        }
    }

private:
    bool monitored_;
    std::vector<std::unique_ptr<ProtocolMonitor>> monitors_;
};

}  // namespace obu
