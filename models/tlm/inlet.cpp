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

void Inlet::reset() {
    std::vector<Message> arrived;
    messages_.erase_if([&arrived](Message& message) {
        const bool has_arrived = message.arrival <= now();
        if (has_arrived) {
            arrived.push_back(message);
        }
        return has_arrived;
    });
    ended_.cancel();
    if (!messages_.empty()) {
        begin_first();
    }
    for (auto& message : arrived) {
        abandon(message);
    }
    make_room_after(sc_core::SC_ZERO_TIME);
}

void Inlet::begin_first() {
    const auto start = std::max(now(), messages_.front().arrival);
    ends_at_ = start + begin(messages_.front(), start);
    ended_.notify(to_sc_time(ends_at_ - now()));
}

void Inlet::end_first() {
    // A reset cannot cancel an event that has already made this process runnable.
    if (messages_.empty()) {
        return;
    }
    if (ends_at_ > now()) {
        ended_.notify(to_sc_time(ends_at_ - now()));
        return;
    }
    end(messages_.front());
    messages_.pop();
    if (!messages_.empty()) {
        begin_first();
    }
    make_room();
}

}  // namespace obu
