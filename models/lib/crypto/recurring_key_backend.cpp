#include "models/lib/crypto/recurring_key_backend.h"

#include <algorithm>
#include <utility>

#include "models/lib/crypto/signature_math.h"

namespace obu {
namespace {

constexpr unsigned kKeyWindowBits = 6;
constexpr unsigned kGeneratorWindowBits = 11;

}  // namespace

EcResult RecurringKeyBackend::compute(const EcJob& job) const {
    const Curve& curve = curve_of(job.curve);
    const bool may_have_table = job.op == EcOp::Verify && !curve.is_binary && operands_in_range(job);
    const Table key = may_have_table ? table_of(job.curve, job.p) : nullptr;
    if (!key) {
        return inner_.compute(job);
    }
    const auto index = static_cast<std::size_t>(job.curve);
    std::call_once(has_generator_[index], [&] {
        generators_[index] = std::make_shared<MultiplesTable>(curve, curve.generator, kGeneratorWindowBits);
    });
    const auto [u1, u2] = verification_scalars(job);
    return {MultiplesTable::sum_has_x(*generators_[index], u1, *key, u2, job.r)};
}

RecurringKeyBackend::Table RecurringKeyBackend::table_of(CurveId curve, const Point& point) const {
    std::unique_lock lock(mutex_);
    if (++verifications_ >= std::min(8 * capacity_, 16 * (keys_.size() + 16))) {
        verifications_ = 0;
        forget_idle_keys();
    }
    Key& key = keys_.try_emplace(point.x.limbs[0], Key{curve, point}).first->second;
    if (key.curve != curve || !(key.point == point)) {
        return nullptr;
    }
    key.is_recent = true;
    if (key.has_place || ++key.uses <= kUsesBeforeTable || tables_ == capacity_ ||
        !is_on_curve(curve_of(curve), point)) {
        return key.table;
    }
    key.has_place = true;
    ++tables_;
    lock.unlock();
    Table table = std::make_shared<MultiplesTable>(curve_of(curve), point, kKeyWindowBits);
    lock.lock();
    return key.table = std::move(table);
}

void RecurringKeyBackend::forget_idle_keys() const {
    for (auto place = keys_.begin(); place != keys_.end();) {
        Key& key = place->second;
        const bool is_being_built = key.has_place && !key.table;
        if (std::exchange(key.is_recent, false) || is_being_built) {
            ++place;
        } else {
            tables_ -= key.has_place ? 1 : 0;
            place = keys_.erase(place);
        }
    }
}

}  // namespace obu
