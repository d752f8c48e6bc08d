// The end of every message.
#include "firmware.h"

/// The first that applies names the verdict. The first three come with one of the next two.
static const struct {
    enum obu_slot_findings finding;
    enum obu_verdict verdict;
} rejections[] = {
    {FINDING_REVOKED, VERDICT_REVOKED},
    {FINDING_BAD_CERTIFICATE, VERDICT_BAD_CERTIFICATE},
    {FINDING_OUT_OF_REGION, VERDICT_OUT_OF_REGION},
    {FINDING_EXPIRED, VERDICT_EXPIRED},
    {FINDING_NOT_PERMITTED, VERDICT_NOT_PERMITTED},
    {FINDING_STALE, VERDICT_STALE},
    {FINDING_REPLAYED, VERDICT_REPLAYED},
};

/// Never inlined, so that one breakpoint sees every verdict.
__attribute__((noinline)) void give_verdict(slot_t slot, enum obu_verdict verdict) {
    OBU->SLOT_SELECT = slot;
    OBU->VERDICT = verdict;
}

void finish(slot_t slot, enum obu_verdict verdict) {
    --active;
    give_verdict(slot, verdict);
}

static enum obu_verdict verdict_for_findings(unsigned findings) {
    for (unsigned row = 0; row < sizeof(rejections) / sizeof(rejections[0]); ++row) {
        if ((findings & rejections[row].finding) != 0) {
            return rejections[row].verdict;
        }
    }
    return VERDICT_UNSUPPORTED;  // a finding that this firmware does not know rejects too
}

bool reject_on_findings(slot_t slot) {
    const unsigned findings = slot_findings(slot);
    if (findings != 0) {
        finish(slot, verdict_for_findings(findings));
    }
    return findings != 0;
}
