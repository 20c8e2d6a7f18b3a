#include "world/inbox.h"

#define MAX_INBOX_BYTES ((size_t)1 << 30)

static void link_post(brm_inbox *inbox, uint32_t offset)
{
    brm_waiting_post *post = brm_post_at(inbox, offset);
    uint32_t *last = &inbox->last[post->slot];
    post->next = 0;
    *(*last != 0 ? &brm_post_at(inbox, *last)->next : &inbox->first[post->slot]) = offset;
    *last = offset;
}

static void compact(brm_inbox *inbox)
{
    uint32_t end = inbox->size;
    inbox->size = sizeof *inbox;
    memset(inbox->first, 0, sizeof inbox->first);
    memset(inbox->last, 0, sizeof inbox->last);
    for (uint32_t at = sizeof *inbox; at < end;) {
        const brm_waiting_post *post = brm_post_at(inbox, at);
        uint32_t size = post->size;
        if (!post->is_gone) {
            memmove(brm_post_at(inbox, inbox->size), post, size);
            link_post(inbox, inbox->size);
            inbox->size += size;
        }
        at += size;
    }
}

bool brm_reserve_inbox(brm_core *core, brm_page *page, size_t size)
{
    brm_inbox *inbox = page->inbox;
    if (inbox != NULL && size <= inbox->capacity - inbox->size) {
        return true;
    }
    size_t needed = size + (inbox != NULL ? inbox->live : 0);
    if (inbox != NULL) {
        compact(inbox);
        // With little to spare, it would soon be compacted again.
        if (sizeof *inbox + needed + needed / 4 <= inbox->capacity) {
            return true;
        }
    }
    size_t capacity = sizeof *inbox + 2 * needed;
    brm_inbox *grown = needed <= MAX_INBOX_BYTES ? brm_allocate(&core->allocator, capacity) : NULL;
    if (grown == NULL) {
        return inbox != NULL && size <= inbox->capacity - inbox->size;
    }
    grown->size = sizeof *grown;
    if (inbox != NULL) {
        memcpy(grown, inbox, inbox->size);
    }
    grown->capacity = (uint32_t)capacity;
    brm_free_inbox(core, page);
    page->inbox = grown;
    return true;
}

void brm_free_inbox(brm_core *core, brm_page *page)
{
    brm_release(&core->allocator, page->inbox, page->inbox != NULL ? page->inbox->capacity : 0);
    page->inbox = NULL;
}

brm_waiting_post *brm_append_post(brm_page *page, uint32_t index, const brm_event_slot *event,
                                  const void *data)
{
    brm_inbox *inbox = page->inbox;
    brm_waiting_post *post = brm_post_at(inbox, inbox->size);
    size_t size =
        sizeof *post + event->fields_size + (event->symbol->keep > 0 ? sizeof(brm_time) : 0);
    *post = (brm_waiting_post){.event = event->index,
                               .size = (uint16_t)((size + 3) / 4 * 4),
                               .slot = (uint8_t)(index % BRM_PAGE_AGENTS)};
    memcpy(brm_post_data(post), data, event->fields_size);
    link_post(inbox, inbox->size);
    inbox->size += post->size;
    inbox->live += post->size;
    return post;
}

const brm_event_slot *brm_lone_event(const brm_page *page, uint32_t index, const brm_layout *layout)
{
    if ((page->with_posts & brm_bit(index)) == 0 || brm_first_post(page, index) != NULL) {
        return NULL;
    }
    return brm_counted_event(brm_record_in(page, index), layout);
}

void brm_list_lone_post(brm_page *page, uint32_t index, const brm_layout *layout)
{
    const brm_event_slot *event = brm_lone_event(page, index, layout);
    if (event != NULL) {
        brm_append_post(page, index, event, brm_field(brm_record_in(page, index), event->fields));
    }
}

bool brm_unlink_gone_posts(brm_page *page, uint32_t index)
{
    brm_inbox *inbox = page->inbox;
    uint32_t slot = index % BRM_PAGE_AGENTS;
    if (inbox == NULL || inbox->first[slot] == 0) {
        return false;
    }
    inbox->last[slot] = 0;
    for (uint32_t *link = &inbox->first[slot]; *link != 0;) {
        brm_waiting_post *post = brm_post_at(inbox, *link);
        if (post->is_gone) {
            inbox->live -= post->size;
            *link = post->next;
        } else {
            inbox->last[slot] = *link;
            link = &post->next;
        }
    }
    inbox->size = inbox->live > 0 ? inbox->size : sizeof *inbox;
    return inbox->first[slot] != 0;
}

void brm_unlink_posts(brm_page *page, uint32_t index)
{
    for (brm_waiting_post *post = brm_first_post(page, index); post != NULL;
         post = brm_post_at(page->inbox, post->next)) {
        post->is_gone = true;
    }
    brm_unlink_gone_posts(page, index);
    page->with_posts &= ~brm_bit(index);
}
