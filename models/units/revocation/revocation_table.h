#pragma once

#include "models/tlm/bus_target.h"
#include "models/tlm/wires.h"
#include "models/units/revocation/revocation_store.h"

namespace obu {

/// Holds the revocation lists, and the linkage values that the cipher has made of their seeds. It says
/// whether a certificate or a CA above it is revoked. Its memories give one row a cycle, so an order takes as
/// many cycles as it reads and writes rows.
class RevocationTable : public BusTarget {
public:
    struct Params {
        double clock_mhz;
        /// Those whose linkage values it holds at once.
        unsigned periods;
        /// 0 in an OBU that has no table.
        std::uint64_t memory_bits;
    };

    sc_core::sc_port<DoneWire> done{"done"};
    sc_core::sc_port<AuthorityWire> authorities{"authorities"};

    RevocationTable(const sc_core::sc_module_name& name, const Params& params,
                    const std::vector<RevocationList>& lists, const Records& records);

    /// The host writes the lists, in no simulated time. Throws InputError, and changes nothing, if they do
    /// not fit.
    void load(const std::vector<RevocationList>& lists);
    /// 0 until lists are loaded.
    std::uint32_t edition() const { return store_.edition(); }
    /// Ends its order. The lists survive, and so do the periods that are fully expanded.
    void reset() override { ready_at_ = {}; }

private:
    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;
    std::vector<revocation_window::Query> chain_of(const revocation_window::Query& signer) const;

    Params params_;
    const Records& records_;
    Clock clock_;
    RevocationStore store_;
    Bytes answer_;
    Bytes seeds_;
    SimTime ready_at_{};
};

}  // namespace obu
