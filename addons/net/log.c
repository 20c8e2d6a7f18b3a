// Adding to the log, searching it and trimming it.
#include "log.h"

#include "message.h"

#define KEPT ((size_t)2 << 20)

void brm_log_restart(net_log *log, log_position position)
{
    brm_buffer_clear(&log->frames);
    log->start = log->end = position;
}

byte_reader brm_log_append(net_log *log, uint64_t term, byte_reader entry)
{
    size_t start = log->frames.length;
    brm_frame_put(&log->frames, term, entry);
    if (log->frames.failed) {
        return (byte_reader){0};
    }
    log->end = (log_position){term, log->end.index + 1};
    return (byte_reader){(const uint8_t *)log->frames.bytes + start, log->frames.length - start,
                         false};
}

static void skip_entry(byte_reader *frames, log_position *position)
{
    byte_reader entry = take_blob(frames);
    *position = (log_position){take_number(&entry, MAX_TERM), position->index + 1};
}

bool brm_log_after(const net_log *log, log_position position, byte_reader *frames)
{
    log_position reached = log->start;
    *frames = buffer_reader(&log->frames);
    while (reached.index < position.index && frames->left > 0) {
        skip_entry(frames, &reached);
    }
    return reached.index == position.index && reached.term == position.term;
}

void brm_log_trim(net_log *log, uint64_t stable_index)
{
    byte_reader frames = buffer_reader(&log->frames);
    log_position reached = log->start;
    if (frames.left < 2 * KEPT) {
        return;
    }
    while (frames.left > KEPT && reached.index < stable_index) {
        skip_entry(&frames, &reached);
    }
    // A cut moves all the rest, so a small one is not worth making.
    size_t cut = log->frames.length - frames.left;
    if (cut >= frames.left / 2) {
        brm_buffer_cut(&log->frames, 0, cut);
        log->start = reached;
    }
}

void brm_log_put_position(brm_buffer *out, log_position position)
{
    put_number(out, position.term);
    put_number(out, position.index);
}

log_position brm_log_take_position(byte_reader *in)
{
    uint64_t term = take_number(in, MAX_TERM);
    return (log_position){term, take_number(in, INT64_MAX)};
}
