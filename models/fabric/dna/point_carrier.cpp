#include "models/fabric/dna/point_carrier.h"

#include <utility>

#include "models/tlm/point_table_window.h"

namespace obu {

bool PointCarrier::serves(const Slot& slot) const {
    return table_bytes_ > 0 && !slot.descriptor.has(slot_flag::kNewCertificate);
}

void PointCarrier::select(const Slot& slot) const {
    const SignerRecord& signer = *slot.results.signer;
    dna_->keys.write(dna_->header(key_bus::kCache + cache_window::kSelectPoints, slot),
                     dna_->pack(cache_window::Search{signer.scheme, signer.hash}));
}

void PointCarrier::bring(const Slot& slot, std::function<void()> then) {
    select(slot);
    dna_->keys.read(dna_->header(key_bus::kCache + cache_window::kPoints, slot), 1 + table_bytes_,
                    [this, &slot, then = std::move(then)](ByteSpan data) {
                        const PointTableState state{data[0]};
                        is_building_ = state == PointTableState::Wanted;
                        if (state != PointTableState::NotCached) {
                            dna_->data.write(dna_->header(engine_ + engine_window::kPoints, slot),
                                             is_building_ ? data.subspan(0, 1) : data);
                        }
                        then();
                    });
}

void PointCarrier::take_to_cache(const Slot& slot, std::function<void()> then) {
    dna_->data.read(dna_->header(engine_ + engine_window::kPoints, slot), table_bytes_,
                    [this, &slot, then = std::move(then)](ByteSpan data) {
                        select(slot);
                        dna_->keys.write(dna_->header(key_bus::kCache + cache_window::kPoints, slot), data);
                        then();
                    });
}

}  // namespace obu
