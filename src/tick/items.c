#include "tick/items.h"

#include "tick/aggregates.h"
#include "world/variables.h"

static char *content_of(const brm_thread *thread, const brm_local *local)
{
    return brm_field(thread->vm.record, local->place.offset);
}

static brm_value value_of(const brm_thread *thread, const brm_local *local)
{
    return brm_value_at(content_of(thread, local), &local->place.variable->info);
}

static void tell_of_item(brm_thread *thread, brm_node id, const brm_local *item)
{
    const brm_param_info *info = &item->place.variable->info;
    if (BRM_RARELY(thread->is_watched)) {
        brm_notify_named(thread, thread->vm.call.agent.index, BRM_NOTICE_WRITE, id, info->name,
                         info->enumeration, value_of(thread, item));
    }
}

bool brm_takes_next_item(brm_thread *thread, const brm_op *op)
{
    const brm_local *locals = brm_node_of(thread, op->node)->locals;
    uint32_t next = brm_u32_at(content_of(thread, &locals[BRM_EACH_INDEX]));
    brm_value item = brm_get_item(value_of(thread, &locals[BRM_EACH_ITEMS]), next);
    if (item.type == BRM_NONE) {
        return false;
    }
    brm_store_at(content_of(thread, &locals[BRM_EACH_ITEM]), &item);
    brm_put_u32_at(content_of(thread, &locals[BRM_EACH_INDEX]), next + 1);
    tell_of_item(thread, op->node, &locals[BRM_EACH_ITEM]);
    return true;
}

// An evaluation, as its registers have it.
typedef struct search {
    brm_thread *thread;
    const brm_plan_node *node;
    char *header, *keys;
    brm_value list;
    uint32_t count;
    float least;
} search;

static inline search search_of(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    brm_value *item = brm_register_at(thread, op, 0);
    char *header = (char *)(item + 1);
    const brm_aggregate *type = node->second->aggregate;
    return (search){thread,
                    node,
                    header,
                    header + sizeof(brm_search),
                    brm_view(header + brm_offset_in_search(type), type),
                    brm_u32_at(header + offsetof(brm_search, count)),
                    node->least != NULL ? item[-1].as_float : -INFINITY};
}

void brm_begin_search(brm_thread *thread, const brm_op *op)
{
    brm_value *item = brm_register_at(thread, op, 0);
    brm_value list = brm_view_at(thread, op, 1);
    const brm_aggregate *type = brm_node_of(thread, op->node)->second->aggregate;
    brm_store_at((char *)(item + 1) + brm_offset_in_search(type), &list);
    memset(item + 1, 0, sizeof(brm_search));
    item->type = type->fields->type;
}

bool brm_loads_next(brm_thread *thread, const brm_op *op)
{
    search s = search_of(thread, op);
    uint32_t next = brm_u32_at(s.header + offsetof(brm_search, next));
    brm_value *item = brm_register_at(thread, op, 0);
    *item = brm_get_item(s.list, next);
    brm_put_u32_at(s.header + offsetof(brm_search, next), next + 1);
    return item->type != BRM_NONE;
}

static uint64_t key_at(const search *s, uint32_t at)
{
    return brm_u64_at(s->keys + at * sizeof(uint64_t));
}

static uint64_t top_key(const search *s)
{
    return brm_u64_at(s->header + offsetof(brm_search, top));
}

static uint32_t index_of(uint64_t key)
{
    return ~(uint32_t)key - 1;
}

static float score_of(uint64_t key)
{
    uint32_t rank = (uint32_t)(key >> 32) ^ UINT32_C(0x80000000);
    uint32_t bits = rank > INT32_MAX ? (0U - rank) | UINT32_C(0x80000000) : rank;
    return brm_float_at(&bits);
}

// Puts a key at `at`, or below it, in a heap that has the least on top.
static void sift(const search *s, uint32_t at, uint32_t end, uint64_t key)
{
    for (uint32_t child; (child = 2 * at + 1) < end; at = child) {
        child += child + 1 < end && key_at(s, child + 1) < key_at(s, child);
        if (key_at(s, child) >= key) {
            break;
        }
        brm_put_u64_at(s->keys + at * sizeof key, key_at(s, child));
    }
    brm_put_u64_at(s->keys + at * sizeof key, key);
}

// From the best down. It is a heap sort, since qsort() may allocate.
static void sort(const search *s)
{
    for (uint32_t at = s->count / 2; at-- > 0;) {
        sift(s, at, s->count, key_at(s, at));
    }
    for (uint32_t end = s->count; end-- > 1;) {
        uint64_t last = key_at(s, end);
        brm_put_u64_at(s->keys + end * sizeof last, key_at(s, 0));
        sift(s, 0, end, last);
    }
}

// Whether a struct's entities, strings and enums agree, in the structs within it too.
static bool names_agree(brm_value a, brm_value b, bool *has_entity)
{
    bool agree = true;
    for (uint32_t i = 0; agree && i < brm_count_items(a); i++) {
        brm_value fields[] = {brm_get_item(a, i), brm_get_item(b, i)};
        brm_type type = fields->type;
        *has_entity |= type == BRM_ENTITY && fields->as_entity != 0;
        agree = type == BRM_STRUCT
                    ? names_agree(fields[0], fields[1], has_entity)
                    : (type != BRM_ENTITY && type != BRM_STRING && type != BRM_ENUM) ||
                          brm_equal_values(&fields[0], &fields[1]);
    }
    return agree;
}

static bool is_same_candidate(brm_value a, brm_value b)
{
    bool has_entity = false;
    return (a.type == BRM_STRUCT && names_agree(a, b, &has_entity) && has_entity) ||
           brm_equal_values(&a, &b);
}

static bool has_any_failed(const search *s)
{
    return brm_u32_at(content_of(s->thread, &s->node->locals[BRM_BEST_FAILED])) > 0;
}

static bool has_failed(const search *s, brm_value item)
{
    brm_value failed = value_of(s->thread, &s->node->locals[BRM_BEST_FAILED]);
    for (uint32_t i = brm_count_items(failed); i-- > 0;) {
        if (is_same_candidate(brm_get_item(failed, i), item)) {
            return true;
        }
    }
    return false;
}

// The first is nearly always the last, so the others are sorted only when they are needed.
bool brm_picks_candidate(brm_thread *thread, const brm_op *op)
{
    search s = search_of(thread, op);
    for (uint32_t next; (next = brm_u32_at(s.header + offsetof(brm_search, taken))) < s.count;) {
        if (next == 1) {
            sort(&s);
        }
        uint64_t key = next == 0 ? top_key(&s) : key_at(&s, next);
        brm_value item = brm_get_item(s.list, index_of(key));
        brm_put_u32_at(s.header + offsetof(brm_search, taken), next + 1);
        if (score_of(key) >= s.least && !(has_any_failed(&s) && has_failed(&s, item))) {
            brm_store_at(content_of(thread, &s.node->locals[BRM_BEST_ITEM]), &item);
            tell_of_item(thread, op->node, &s.node->locals[BRM_BEST_ITEM]);
            return true;
        }
    }
    return false;
}

static inline uint64_t best_key_with_bytes(const search *s, const char *item, size_t size)
{
    const char *items = (const char *)s->list.as_aggregate.content + BRM_LIST_HEADER;
    uint64_t own = top_key(s);
    if (own == 0 || memcmp(items + index_of(own) * size, item, size) == 0) {
        return own;
    }
    own = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        uint64_t key = key_at(s, i);
        if (BRM_RARELY(memcmp(items + index_of(key) * size, item, size) == 0) && key > own) {
            own = key;
        }
    }
    return own;
}

// Of the running candidate, or 0 if it is no longer one.
static uint64_t key_of_running(const search *s, const brm_local *local, bool *may_have_changed)
{
    brm_type type = local->place.variable->info.type;
    if (type == BRM_ENTITY || type == BRM_INT || type == BRM_ENUM) {
        const char *item = content_of(s->thread, local);
        return type == BRM_ENTITY ? best_key_with_bytes(s, item, sizeof(brm_entity))
                                  : best_key_with_bytes(s, item, sizeof(int32_t));
    }
    brm_value item = value_of(s->thread, local);
    uint64_t own = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        uint64_t key = key_at(s, i);
        own =
            key > own && is_same_candidate(brm_get_item(s->list, index_of(key)), item) ? key : own;
    }
    *may_have_changed = true;
    return own;
}

static bool is_outscored(const search *s, uint64_t own, float score)
{
    uint64_t top = top_key(s);
    if (score_of(top) <= score) {
        return false;
    }
    if (top != own && !has_any_failed(s)) {
        return true;
    }
    for (uint32_t i = 0; i < s->count; i++) {
        uint64_t key = key_at(s, i);
        if (key != own && score_of(key) > score &&
            !has_failed(s, brm_get_item(s->list, index_of(key)))) {
            return true;
        }
    }
    return false;
}

bool brm_keeps_candidate(brm_thread *thread, const brm_op *op)
{
    search s = search_of(thread, op);
    const brm_local *local = &s.node->locals[BRM_BEST_ITEM];
    bool may_have_changed = false;
    uint64_t own = key_of_running(&s, local, &may_have_changed);
    float score = brm_tame_float(score_of(own) + brm_float_at(brm_operand_at(thread, op, 1)));
    bool is_best = own != 0 && score >= s.least && !is_outscored(&s, own, score);
    if (is_best && may_have_changed) {
        brm_change change = brm_whole_change(brm_get_item(s.list, index_of(own)), false);
        thread->vm.call.node = op->node;
        brm_change_variable(thread, &local->place, &change);
    }
    return is_best;
}

bool brm_rules_out_candidate(brm_thread *thread, const brm_op *op)
{
    const brm_local *locals = brm_node_of(thread, op->node)->locals;
    brm_change change = {BRM_CHANGE_APPEND, 0, locals[BRM_BEST_FAILED].value.aggregate,
                         value_of(thread, &locals[BRM_BEST_ITEM])};
    return brm_apply_change(content_of(thread, &locals[BRM_BEST_FAILED]), &change) == BRM_CHANGED;
}

void brm_score_best(brm_thread *thread, const brm_op *op)
{
    search s = search_of(thread, op);
    float score = score_of(top_key(&s));
    bool has_any = s.count > 0 && score >= s.least;
    brm_put_u32_at(brm_operand_at(thread, op, 1), has_any ? brm_u32_at(&score) : BRM_TRIED);
    brm_notify_value(thread, BRM_NOTICE_GUARD, op->node, NULL,
                     has_any ? brm_float(score) : brm_bool(false));
}

static void tell(const search *s, const brm_op *op, uint32_t index, brm_status status, float score)
{
    const brm_param_info *info = &s->node->locals[BRM_BEST_ITEM].place.variable->info;
    brm_notice *notice =
        brm_notify_named(s->thread, s->thread->vm.call.agent.index, BRM_NOTICE_CANDIDATE, op->node,
                         info->name, info->enumeration, brm_get_item(s->list, index));
    if (notice != NULL) {
        notice->status = status;
        notice->score = score;
    }
}

void brm_tell_candidates(brm_thread *thread, const brm_op *op)
{
    search s = search_of(thread, op);
    for (uint32_t index = 0, at = 0; index < brm_count_items(s.list); index++) {
        if (at < s.count && index_of(key_at(&s, at)) == index) {
            at++;
        } else {
            tell(&s, op, index, BRM_READY, 0);
        }
    }
    sort(&s);
    for (uint32_t at = 0; at < s.count; at++) {
        uint64_t key = key_at(&s, at);
        bool is_out = op->operands[1] != 0 && has_failed(&s, brm_get_item(s.list, index_of(key)));
        tell(&s, op, index_of(key),
             is_out                     ? BRM_FAILURE
             : score_of(key) >= s.least ? BRM_SUCCESS
                                        : BRM_RUNNING,
             score_of(key));
    }
}
