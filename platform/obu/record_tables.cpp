#include "platform/obu/record_tables.h"

#include <fmt/format.h>

#include "models/fabric/slots/request_list.h"
#include "models/fabric/slots/slot.h"
#include "models/units/revocation/revocation_store.h"
#include "platform/obu/inventory.h"

namespace obu {
namespace {

constexpr std::string_view kRecordsIntroduction = R"(# Records

Memory sizes and the times of the DNA controller's transfers follow from the layouts on this page. To see them for your own design:

```sh
obusim records huang --set security.curve=sm2
```

A stored field is as wide as the widest scheme in use needs: those that the engines take, and those of the keys in the key container. An engine's job is as long as its own scheme needs. A transfer takes a cycle for the grant, and one for each `dna.width_bits`.
)";

std::string table_row(std::string_view record, const Layout& layout) {
    std::vector<std::string> fields;
    for (const Field& field : layout) {
        fields.push_back(fmt::format("{} ({})", field.name, field.bits));
    }
    return fmt::format("| {} | {} | {} |\n", record, bits_in(layout), fmt::join(fields, "; "));
}

std::string revocation_rows(const Records& records) {
    using namespace revocation_window;
    return table_row("added to a cache entry, and so to a slot", records.layout<RevocationTag>()) +
           table_row("added to a CA", {{"cracaId", 24}, {"crlSeries", 16}}) +
           table_row("heading of a list", list_heading_layout()) +
           table_row("row of revoked hashes", revoked_id_layout()) +
           table_row("seeds of a vehicle or a group", records.layout<Seeds>()) +
           table_row("row of linkage values", linkage_value_layout()) +
           table_row("query", records.layout<Query>()) + table_row("its answer", records.layout<Answer>()) +
           table_row("request for seeds", records.layout<Selection>()) +
           table_row("order to the cipher for linkage values", records.layout<cipher_window::Expansion>()) +
           table_row("news for a cache entry", records.layout<cache_window::Review>());
}

std::string job_rows(const Records& records, const Scheme& scheme) {
    const SchemeFacts& facts = scheme.facts();
    std::string rows;
    const auto add = [&](std::string_view name, Operation operation, bool exists) {
        const Job job{&scheme, operation};
        if (exists) {
            rows += table_row(name, records.layout(engine_window::Request{job}));
            rows += table_row("its answer",
                              records.layout(engine_window::Answer{engine_window::output_bytes(job)}));
        }
    };
    add("sign", Operation::Sign, true);
    add("verify", Operation::Verify, true);
    add("unpack a key", Operation::UnpackKey, facts.packed_key_bytes > 0);
    add("reconstruct a key", Operation::ReconstructKey, facts.has_implicit_certificates);
    add("agree a key", Operation::AgreeKey, facts.shared_secret_bytes > 0);
    return rows;
}

}  // namespace

std::string record_tables_in_markdown(const ObuParams& params, const Scheme& scheme) {
    const Records records = records_of(params);
    const std::size_t requests =
        params.certificate_requests > 0 ? params.certificate_requests : RequestList::kUsualEntries;
    const auto heading = [](std::string_view title) {
        return fmt::format("\n## {}\n\n| record | bits | fields, with their bits |\n|---|---|---|\n", title);
    };
    return std::string(kRecordsIntroduction) + heading("In memories") +
           table_row("slot", slot_layout(records)) +
           table_row("cache entry", records.layout<SignerRecord>()) +
           table_row("trust anchor or learned CA", records.layout<key_window::Issuer>()) +
           table_row("pseudonym, besides its certificate and private key",
                     records.layout<key_window::Identity>()) +
           table_row(fmt::format("request list of {}", requests), RequestList::layout(requests)) +
           heading("On the buses") +
           table_row("search for a certificate", records.layout<cache_window::Search>()) +
           table_row("the cache's answer", records.layout<cache_window::Answer>()) +
           table_row("order to the cipher, ahead of the message", records.layout<cipher_window::Request>()) +
           heading("Only with a revocation list") + revocation_rows(records) +
           heading("Engine jobs under " + scheme.facts().name) + job_rows(records, scheme);
}

}  // namespace obu
