/* Hands what the modem offers to the security module, and reports the results. It keeps each item until its
 * result has come, so that it can submit it again after a reset. */

#include "board_map.h"
#include "obu_host.h"

enum { JOBS = 16, JOB_WORDS = 1024 };

typedef struct {
    /* ITEM_NONE while it is free. */
    uint32_t kind;
    uint32_t id;
    uint32_t options;
    uint32_t psid;
    uint32_t attempts;
    uint32_t bytes;
    uint32_t words[JOB_WORDS];
} job;

static obu_host host;
static job jobs[JOBS];
static uint32_t open_jobs;
static uint32_t output[JOB_WORDS];

static uint32_t read_module(void* context, uint32_t offset) {
    (void)context;
    return board_read(BOARD_SECURITY + offset);
}

static void write_module(void* context, uint32_t offset, uint32_t value) {
    (void)context;
    board_write(BOARD_SECURITY + offset, value);
}

static void finish(job* item, uint32_t status, uint32_t outcome, uint32_t bytes) {
    board_write(BOARD_MODEM + MODEM_RESULT_KIND, item->kind);
    board_write(BOARD_MODEM + MODEM_RESULT_ID, item->id);
    board_write(BOARD_MODEM + MODEM_RESULT_ATTEMPTS, item->attempts);
    board_write(BOARD_MODEM + MODEM_RESULT_BYTES, bytes);
    board_write(BOARD_MODEM + MODEM_RESULT_STATUS, status);
    board_write(BOARD_MODEM + MODEM_RESULT_OUTCOME, outcome);
    item->kind = ITEM_NONE;
    --open_jobs;
}

static obu_host_error give_command(const job* item, uint32_t tag) {
    switch (item->kind) {
        case ITEM_RECEIVED:
            return obu_host_verify(&host, tag, item->words, item->bytes, item->options);
        case ITEM_OWN:
            return obu_host_sign(&host, tag, item->psid, item->words, item->bytes, item->options);
        case ITEM_CLOCK:
            return obu_host_set_clock(&host, tag, item->words[0] | (uint64_t)item->words[1] << 32);
        case ITEM_POSITION:
            return item->bytes == 0
                       ? obu_host_forget_position(&host, tag)
                       : obu_host_set_position(&host, tag, (int32_t)item->words[0], (int32_t)item->words[1]);
        default:
            return obu_host_change_pseudonym(&host, tag);
    }
}

/* The rings are as long as `jobs`, so the driver is never busy. */
static void submit(uint32_t tag) {
    job* item = &jobs[tag];
    ++item->attempts;
    if (item->bytes > sizeof item->words || give_command(item, tag) != OBU_HOST_OK) {
        finish(item, OBU_HOST_STATUS_DONE, OBU_HOST_OUTCOME_TOO_LONG, 0);
    }
}

static void take_item(uint32_t kind) {
    uint32_t tag = 0;
    while (jobs[tag].kind != ITEM_NONE) {
        ++tag;
    }
    job* item = &jobs[tag];
    item->kind = kind;
    item->id = board_read(BOARD_MODEM + MODEM_ID);
    item->options = board_read(BOARD_MODEM + MODEM_OPTIONS);
    item->psid = board_read(BOARD_MODEM + MODEM_PSID);
    item->bytes = board_read(BOARD_MODEM + MODEM_BYTES);
    item->attempts = 0;
    for (uint32_t word = 0; word < JOB_WORDS && 4 * word < item->bytes; ++word) {
        item->words[word] = board_read(BOARD_MODEM + MODEM_DATA + 4 * word);
    }
    board_write(BOARD_MODEM + MODEM_NEXT, 1);
    ++open_jobs;
    submit(tag);
}

static void take_results(void) {
    obu_host_result result;
    while (obu_host_poll(&host, &result, output, sizeof output)) {
        if (result.status == OBU_HOST_STATUS_RESET) {
            submit(result.tag);
        } else {
            finish(&jobs[result.tag], result.status, result.outcome, result.output_bytes);
        }
    }
}

void application(void) {
    static const obu_host_bus bus = {read_module, write_module, NULL};
    if (obu_host_open(&host, &bus) != OBU_HOST_OK) {
        return;
    }
    for (;;) {
        take_results();
        const uint32_t kind = board_read(BOARD_MODEM + MODEM_KIND);
        const bool can_take = kind != ITEM_END && open_jobs < JOBS;
        if (kind == ITEM_END && open_jobs == 0) {
            board_write(BOARD_MODEM + MODEM_POWER_OFF, 1);
            return;
        }
        if (can_take && kind != ITEM_NONE) {
            take_item(kind);
        } else {
            board_write(BOARD_MODEM + MODEM_INTERRUPT_ENABLE, can_take);
            board_wait_for_interrupt();
        }
    }
}
