#include "models/lib/trust/message_rules.h"

#include <cstring>

#include "models/lib/trust/costs.h"
#include "models/lib/trust/regions.h"

namespace obu::trust {
namespace {

bool lists_psid(const Ticket& ticket, Psid psid, Cycles& cycles) {
    for (std::size_t offset = 0; offset + sizeof psid <= ticket.psids.size(); offset += sizeof psid) {
        ++cycles;
        if (std::memcmp(ticket.psids.data() + offset, &psid, sizeof psid) == 0) {
            return true;
        }
    }
    return false;
}

void judge_place(const SignedData& data, const Standing& standing, Judgement& judgement, Cycles& cycles) {
    const auto& location = data.generation_location;
    const bool has_area = !standing.area.empty();
    judgement.assumed.add_if(standing.has_countries || (has_area && !location), Rule::Region);
    judgement.assumed.add_if(standing.is_nesting_assumed, Rule::NestedRegions);
    judgement.broken.add_if(
        has_area && location && !area_contains(region_in(standing.area), *location, cycles), Rule::Region);
}

}  // namespace

Judgement judge(const SignedData& data, Network network, const Ticket* ticket, Time64 arrival,
                Cycles& cycles) {
    Judgement judgement;
    RuleSet& broken = judgement.broken;
    const auto& generated = data.generation_time;
    // One cycle for all that only asks whether a field is there.
    ++cycles;
    broken.add_if(!generated, Rule::GenerationTime);
    broken.add_if(network == Network::GeoNetworking &&
                      !(data.fits_etsi_profile && (ticket == nullptr || ticket->fits_etsi_profile)),
                  Rule::EtsiProfile);
    if (generated && data.expiry_time) {
        cycles += kTimeCycles;
        broken.add_if(*data.expiry_time <= *generated, Rule::ExpiryTime);
    }
    if (ticket != nullptr) {
        broken |= ticket->standing.broken;
        cycles += 2 * kTimeCycles;
        broken.add_if(!ticket->standing.validity.contains(generated.value_or(arrival)), Rule::Period);
        judgement.assumed.add_if(!generated, Rule::Period);
        broken.add_if(!lists_psid(*ticket, data.psid, cycles), Rule::Permission);
        judge_place(data, ticket->standing, judgement, cycles);
    }
    return judgement;
}

}  // namespace obu::trust
