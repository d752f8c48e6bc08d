#include "obu_host.h"

/* Each job has an equal share of the data memory, in which its output replaces its input. The device knows
 * a job by its number. */
enum { JOB_FREE, JOB_OPEN, JOB_LOST };

static uint32_t get(const obu_host* host, uint32_t offset) {
    return host->bus.read(host->bus.context, offset);
}

static void put(const obu_host* host, uint32_t offset, uint32_t value) {
    host->bus.write(host->bus.context, offset, value);
}

static void copy_to_device(const obu_host* host, uint32_t offset, const uint8_t* data, uint32_t bytes) {
    for (uint32_t done = 0; done < bytes; done += 4) {
        uint32_t word = 0;
        for (uint32_t byte = 0; byte < 4 && done + byte < bytes; ++byte) {
            word |= (uint32_t)data[done + byte] << (8 * byte);
        }
        put(host, offset + done, word);
    }
}

static void copy_from_device(const obu_host* host, uint32_t offset, uint8_t* data, uint32_t bytes) {
    for (uint32_t done = 0; done < bytes; done += 4) {
        const uint32_t word = get(host, offset + done);
        for (uint32_t byte = 0; byte < 4 && done + byte < bytes; ++byte) {
            data[done + byte] = (uint8_t)(word >> (8 * byte));
        }
    }
}

static uint32_t descriptor_at(const obu_host* host, uint32_t ring, uint32_t count) {
    return ring + (count & (host->entries - 1)) * OBU_HOST_DESCRIPTOR_BYTES;
}

/* The device ignores both counters until the event is cleared, so nothing from before can reach it. */
static void start_anew(obu_host* host) {
    for (uint32_t number = 0; number < host->entries; ++number) {
        if (host->jobs[number].state == JOB_OPEN) {
            host->jobs[number].state = JOB_LOST;
            ++host->lost_jobs;
        }
    }
    host->command_tail = 0;
    host->completion_head = 0;
    put(host, OBU_HOST_REG_EVENTS, OBU_HOST_EVENT_RESET);
    put(host, OBU_HOST_REG_INTERRUPT_ENABLE, OBU_HOST_EVENT_RESET | OBU_HOST_EVENT_COMPLETION);
}

void obu_host_reset(obu_host* host) {
    put(host, OBU_HOST_REG_RESET, 1);
    start_anew(host);
}

obu_host_error obu_host_open(obu_host* host, const obu_host_bus* bus) {
    /* Field by field, since a compiler may turn the copy of a struct into a call of memcpy. */
    host->bus.read = bus->read;
    host->bus.write = bus->write;
    host->bus.context = bus->context;
    if (get(host, OBU_HOST_REG_IDENTITY) != OBU_HOST_IDENTITY ||
        get(host, OBU_HOST_REG_VERSION) != OBU_HOST_VERSION) {
        return OBU_HOST_NO_DEVICE;
    }
    host->entries = get(host, OBU_HOST_REG_RING_ENTRIES);
    if (host->entries == 0 || host->entries > OBU_HOST_MOST_RING_ENTRIES) {
        return OBU_HOST_NO_DEVICE;
    }
    host->data_bytes = get(host, OBU_HOST_REG_DATA_BYTES);
    host->job_bytes = host->data_bytes;
    /* Some processors divide only through a library. */
    for (uint32_t shares = 1; shares < host->entries; shares *= 2) {
        host->job_bytes /= 2;
    }
    host->job_bytes &= ~(uint32_t)3;
    host->next_serial = 0;
    host->open_jobs = 0;
    host->lost_jobs = 0;
    host->is_loading = false;
    for (uint32_t number = 0; number < host->entries; ++number) {
        host->jobs[number].state = JOB_FREE;
    }
    obu_host_reset(host);
    return OBU_HOST_OK;
}

static obu_host_error submit(obu_host* host, uint32_t tag, uint32_t opcode, uint32_t options, uint32_t psid,
                             const void* input, size_t bytes) {
    const bool is_load = opcode == OBU_HOST_OP_LOAD_ANCHORS || opcode == OBU_HOST_OP_LOAD_LISTS;
    if (bytes > (is_load ? host->data_bytes : host->job_bytes)) {
        return OBU_HOST_TOO_LONG;
    }
    if (host->is_loading || host->open_jobs >= (is_load ? 1 : host->entries)) {
        return OBU_HOST_BUSY;
    }
    uint32_t number = 0;
    while (host->jobs[number].state != JOB_FREE) {
        ++number;
    }
    obu_host_job* job = &host->jobs[number];
    job->tag = tag;
    job->serial = host->next_serial++;
    job->opcode = (uint8_t)opcode;
    job->state = JOB_OPEN;
    ++host->open_jobs;
    host->is_loading = is_load;

    const uint32_t share = number * host->job_bytes;
    const uint32_t command = descriptor_at(host, OBU_HOST_COMMAND_RING, host->command_tail);
    copy_to_device(host, OBU_HOST_DATA + share, (const uint8_t*)input, (uint32_t)bytes);
    put(host, command + OBU_HOST_COMMAND_OPCODE, opcode);
    put(host, command + OBU_HOST_COMMAND_OPTIONS, options);
    put(host, command + OBU_HOST_COMMAND_TAG, number);
    put(host, command + OBU_HOST_COMMAND_INPUT, share);
    put(host, command + OBU_HOST_COMMAND_INPUT_BYTES, (uint32_t)bytes);
    put(host, command + OBU_HOST_COMMAND_OUTPUT, share);
    put(host, command + OBU_HOST_COMMAND_OUTPUT_BYTES, host->job_bytes);
    put(host, command + OBU_HOST_COMMAND_PSID, psid);
    put(host, OBU_HOST_REG_COMMAND_TAIL, ++host->command_tail);
    return OBU_HOST_OK;
}

static obu_host_error submit_words(obu_host* host, uint32_t tag, uint32_t opcode, uint32_t low,
                                   uint32_t high) {
    uint8_t input[8];
    for (uint32_t byte = 0; byte < 4; ++byte) {
        input[byte] = (uint8_t)(low >> (8 * byte));
        input[byte + 4] = (uint8_t)(high >> (8 * byte));
    }
    return submit(host, tag, opcode, 0, 0, input, sizeof input);
}

obu_host_error obu_host_verify(obu_host* host, uint32_t tag, const void* message, size_t bytes,
                               uint32_t options) {
    return submit(host, tag, OBU_HOST_OP_VERIFY, options, 0, message, bytes);
}

obu_host_error obu_host_sign(obu_host* host, uint32_t tag, uint32_t psid, const void* payload, size_t bytes,
                             uint32_t options) {
    return submit(host, tag, OBU_HOST_OP_SIGN, options, psid, payload, bytes);
}

obu_host_error obu_host_change_pseudonym(obu_host* host, uint32_t tag) {
    return submit(host, tag, OBU_HOST_OP_CHANGE_PSEUDONYM, 0, 0, NULL, 0);
}

obu_host_error obu_host_set_clock(obu_host* host, uint32_t tag, uint64_t time64) {
    return submit_words(host, tag, OBU_HOST_OP_SET_CLOCK, (uint32_t)time64, (uint32_t)(time64 >> 32));
}

obu_host_error obu_host_set_position(obu_host* host, uint32_t tag, int32_t latitude, int32_t longitude) {
    return submit_words(host, tag, OBU_HOST_OP_SET_POSITION, (uint32_t)latitude, (uint32_t)longitude);
}

obu_host_error obu_host_forget_position(obu_host* host, uint32_t tag) {
    return submit(host, tag, OBU_HOST_OP_SET_POSITION, 0, 0, NULL, 0);
}

obu_host_error obu_host_load_anchors(obu_host* host, uint32_t tag, const void* oer, size_t bytes) {
    return submit(host, tag, OBU_HOST_OP_LOAD_ANCHORS, 0, 0, oer, bytes);
}

obu_host_error obu_host_load_lists(obu_host* host, uint32_t tag, const void* oer, size_t bytes) {
    return submit(host, tag, OBU_HOST_OP_LOAD_LISTS, 0, 0, oer, bytes);
}

static void close_job(obu_host* host, obu_host_job* job, obu_host_result* result) {
    result->tag = job->tag;
    result->opcode = job->opcode;
    job->state = JOB_FREE;
    --host->open_jobs;
    host->is_loading = false;
}

static void give_oldest_lost(obu_host* host, obu_host_result* result) {
    obu_host_job* oldest = NULL;
    for (obu_host_job* job = host->jobs; job < host->jobs + host->entries; ++job) {
        if (job->state == JOB_LOST &&
            (oldest == NULL || host->next_serial - job->serial > host->next_serial - oldest->serial)) {
            oldest = job;
        }
    }
    result->status = OBU_HOST_STATUS_RESET;
    result->outcome = OBU_HOST_OUTCOME_NONE;
    result->flags = 0;
    result->output_bytes = 0;
    result->psid = 0;
    result->id = 0;
    --host->lost_jobs;
    close_job(host, oldest, result);
}

/* False if a reset has come in between, so that what was read means nothing. */
static bool take_completion(obu_host* host, obu_host_result* result, void* output, size_t room) {
    const uint32_t completion = descriptor_at(host, OBU_HOST_COMPLETION_RING, host->completion_head);
    const uint32_t number = get(host, completion + OBU_HOST_COMPLETION_TAG);
    if (number >= host->entries || host->jobs[number].state != JOB_OPEN) {
        /* Someone else has used the rings. */
        put(host, OBU_HOST_REG_RESET, 1);
        return false;
    }
    result->status = get(host, completion + OBU_HOST_COMPLETION_STATUS);
    result->outcome = get(host, completion + OBU_HOST_COMPLETION_OUTCOME);
    result->flags = get(host, completion + OBU_HOST_COMPLETION_FLAGS);
    result->output_bytes = get(host, completion + OBU_HOST_COMPLETION_OUTPUT_BYTES);
    result->psid = get(host, completion + OBU_HOST_COMPLETION_PSID);
    result->id = get(host, completion + OBU_HOST_COMPLETION_ID_LOW);
    result->id |= (uint64_t)get(host, completion + OBU_HOST_COMPLETION_ID_HIGH) << 32;
    if (result->output_bytes > room || result->output_bytes > host->job_bytes) {
        result->status = OBU_HOST_STATUS_OUTPUT_TOO_SMALL;
    } else {
        copy_from_device(host, OBU_HOST_DATA + number * host->job_bytes, (uint8_t*)output,
                         result->output_bytes);
    }
    if (get(host, OBU_HOST_REG_EVENTS) & OBU_HOST_EVENT_RESET) {
        return false;
    }
    put(host, OBU_HOST_REG_COMPLETION_HEAD, ++host->completion_head);
    close_job(host, &host->jobs[number], result);
    return true;
}

bool obu_host_poll(obu_host* host, obu_host_result* result, void* output, size_t room) {
    if (host->lost_jobs == 0) {
        const uint32_t events = get(host, OBU_HOST_REG_EVENTS);
        if (!(events & (OBU_HOST_EVENT_RESET | OBU_HOST_EVENT_COMPLETION))) {
            return false;
        }
        if (!(events & OBU_HOST_EVENT_RESET) && take_completion(host, result, output, room)) {
            return true;
        }
        start_anew(host);
    }
    if (host->lost_jobs == 0) {
        return false;
    }
    give_oldest_lost(host, result);
    return true;
}
