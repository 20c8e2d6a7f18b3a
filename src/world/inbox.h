// Where posts wait. An agent's record counts its posts of each event. A *lone* post, which is its
// only one, is not kept and cannot be read before the next step, needs nothing more: its data goes
// straight into the event's fields. Any others are in the inbox of its page, which only the thread
// that sweeps the page touches.
#ifndef BRM_WORLD_INBOX_H
#define BRM_WORLD_INBOX_H

#include "world/world.h"

// Its data follows, packed as its event's fields are; and then, if it is kept, when it goes.
typedef struct brm_waiting_post {
    uint32_t next;  // of the same agent: an offset in the inbox, or 0
    uint32_t event; // an index in the agent's layout
    uint16_t size;  // of the whole
    uint8_t slot;
    bool has_arrived : 1;
    bool is_gone : 1;
} brm_waiting_post;

// Posts follow it, in the order of posting.
typedef struct brm_inbox {
    uint32_t size, capacity; // with this header
    uint32_t live;           // the bytes of the posts that are in a list
    uint32_t promised;       // room for the fan-out with the number `fan_out`
    uint64_t fan_out;
    uint32_t first[BRM_PAGE_AGENTS], last[BRM_PAGE_AGENTS];
} brm_inbox;

// Enough for any one post of a layout.
static inline size_t brm_room_for_post(const brm_layout *layout)
{
    return (sizeof(brm_waiting_post) + layout->largest_fields_size + sizeof(brm_time) + 3) / 4 * 4;
}

static inline brm_waiting_post *brm_post_at(const brm_inbox *inbox, uint32_t offset)
{
    return offset != 0 ? (brm_waiting_post *)((char *)inbox + offset) : NULL;
}

static inline brm_waiting_post *brm_first_post(const brm_page *page, uint32_t index)
{
    return page->inbox != NULL
               ? brm_post_at(page->inbox, page->inbox->first[index % BRM_PAGE_AGENTS])
               : NULL;
}

static inline char *brm_post_data(const brm_waiting_post *post)
{
    return (char *)(post + 1);
}

// Shows the post's data in the event's fields, or takes it back.
static inline void brm_swap_post_data(brm_record *record, const brm_event_slot *event,
                                      brm_waiting_post *post)
{
    brm_exchange_bytes(brm_field(record, event->fields), brm_post_data(post), event->fields_size);
}

static inline brm_time brm_post_deadline(const brm_waiting_post *post, const brm_event_slot *event)
{
    brm_time deadline;
    memcpy(&deadline, brm_post_data(post) + event->fields_size, sizeof deadline);
    return deadline;
}

static inline void brm_set_post_deadline(brm_waiting_post *post, const brm_event_slot *event,
                                         brm_time deadline)
{
    memcpy(brm_post_data(post) + event->fields_size, &deadline, sizeof deadline);
}

static inline void brm_count_post(brm_record *record, const brm_event_slot *event, int change)
{
    brm_store_u16(record, event->count, (uint16_t)(brm_load_u16(record, event->count) + change));
}

static inline void brm_set_has_posts(brm_page *page, uint32_t index, brm_record *record, bool has)
{
    brm_set_flags(record, BRM_AGENT_HAS_POSTS, has ? BRM_AGENT_HAS_POSTS : 0);
    page->with_posts = has ? page->with_posts | brm_bit(index) : page->with_posts & ~brm_bit(index);
}

// Makes room for `size` more bytes of posts, which may all move. False when out of memory.
bool brm_reserve_inbox(brm_core *core, brm_page *page, size_t size);
void brm_free_inbox(brm_core *core, brm_page *page);

// Adds a post to the agent's list, where there must be room for it. It is not counted.
brm_waiting_post *brm_append_post(brm_page *page, uint32_t index, const brm_event_slot *event,
                                  const void *data);

// The first event of which the record counts a post. There must be one.
static inline const brm_event_slot *brm_counted_event(const brm_record *record,
                                                      const brm_layout *layout)
{
    const brm_event_slot *event = layout->events;
    while (brm_load_u16(record, event->count) == 0) {
        event++;
    }
    return event;
}

// The event of the agent's lone post, or NULL if it has none.
const brm_event_slot *brm_lone_event(const brm_page *page, uint32_t index,
                                     const brm_layout *layout);

// Moves the agent's lone post, if it has one, to its list. There must be room.
void brm_list_lone_post(brm_page *page, uint32_t index, const brm_layout *layout);

// Takes the posts that are gone out of the agent's list. Returns whether any is left.
bool brm_unlink_gone_posts(brm_page *page, uint32_t index);

// Empties the agent's list, and leaves its record alone.
void brm_unlink_posts(brm_page *page, uint32_t index);

#endif
