#include "models/tlm/inlet.h"

#include <algorithm>

namespace obu {

Inlet::Inlet(const sc_core::sc_module_name& name, unsigned mailboxes)
    : BusTarget(name), mailboxes_(mailboxes) {
    SC_METHOD(end_first);
    sensitive << ended_;
    dont_initialize();
}

Inlet::Status Inlet::write(const Access& access, ByteSpan data) {
    if (access.offset >= mailboxes_) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    if (partial_.size() <= access.info.source) {
        partial_.resize(access.info.source + 1);
    }
    auto& partial = partial_[access.info.source];
    append(partial, data);
    if (access.info.is_last) {
        auto& message = messages_.push();
        message.id = access.info.message;
        message.mailbox = access.offset;
        message.arrival = access.time;
        message.bytes.swap(partial);
        partial.clear();
        if (messages_.size() == 1) {
            begin_first();
        }
    }
    return tlm::TLM_OK_RESPONSE;
}

void Inlet::begin_first() {
    const auto start = std::max(now(), messages_.front().arrival);
    ended_.notify(to_sc_time(start + begin(messages_.front(), start) - now()));
}

void Inlet::end_first() {
    end(messages_.front());
    messages_.pop();
    if (!messages_.empty()) {
        begin_first();
    }
    make_room();
}

}  // namespace obu
