// Knowing a node again after a reload. Its key alone is not enough: nodes that differ only in their
// arguments are told apart by their order, which an edit may change.
#include <string.h>

#include "../../src/util/hash.h"
#include "session.h"

void brm_add_node_name(brm_buffer *names, const brm_node_info *info)
{
    uint64_t words = brm_hash_bytes(BRM_HASH_START, info->text, strlen(info->text) + 1);
    brm_node_name name = {info->key, brm_hash_bytes(words, info->label, strlen(info->label)),
                          info->end};
    brm_buffer_add(names, &name, sizeof name);
}

static void name_nodes(brm_world *world, brm_tree tree, brm_buffer *names)
{
    brm_node_info info = {.size = sizeof info};
    brm_buffer_clear(names);
    for (brm_node node = 0; brm_describe_node(world, tree, node, &info) == BRM_OK; node++) {
        brm_add_node_name(names, &info);
    }
}

uint64_t brm_shape_of_names(const brm_buffer *names)
{
    return brm_hash_bytes(BRM_HASH_START, names->bytes, names->length);
}

// `words` may be 0, for any.
static brm_node find_name(const brm_buffer *names, uint64_t key, uint64_t words)
{
    const brm_node_name *name;
    for (brm_node node = 0; (name = brm_node_name_at(names, node)) != NULL; node++) {
        if (name->key == key && (words == 0 || name->words == words)) {
            return node;
        }
    }
    return BRM_NO_NODE;
}

brm_node brm_find_key(const brm_buffer *names, uint64_t key)
{
    return find_name(names, key, 0);
}

// The first that is written so, and is not simply where it was among `others`.
static brm_node find_moved(const brm_buffer *names, uint64_t words, const brm_buffer *others)
{
    const brm_node_name *name;
    for (brm_node node = 0; (name = brm_node_name_at(names, node)) != NULL; node++) {
        if (name->words == words && find_name(others, name->key, words) == BRM_NO_NODE) {
            return node;
        }
    }
    return BRM_NO_NODE;
}

brm_node brm_follow_node(const brm_buffer *before, brm_node node, const brm_buffer *after)
{
    const brm_node_name *old = brm_node_name_at(before, node);
    if (old == NULL) {
        return BRM_NO_NODE;
    }
    brm_node found = find_name(after, old->key, old->words);
    found = found != BRM_NO_NODE ? found : find_moved(after, old->words, before);
    if (found != BRM_NO_NODE) {
        return found;
    }
    // Its arguments were edited, unless another node has moved into its place.
    found = brm_find_key(after, old->key);
    const brm_node_name *successor = brm_node_name_at(after, found);
    return successor != NULL && find_moved(before, successor->words, after) == BRM_NO_NODE
               ? found
               : BRM_NO_NODE;
}

bool brm_take_node_ref(brm_request *request, brm_tree tree, brm_node_ref *ref)
{
    *ref = (brm_node_ref){.tree = tree};
    if (!brm_take_key(request, &ref->key)) {
        return false;
    }
    name_nodes(request->session->world, tree, &ref->names);
    ref->node = brm_find_key(&ref->names, ref->key);
    return ref->node != BRM_NO_NODE ||
           brm_refuse(request, "the brain that is running has no such node; save first");
}

bool brm_move_node_ref(brm_world *world, brm_node_ref *ref)
{
    brm_buffer names = {0};
    name_nodes(world, ref->tree, &names);
    ref->node = brm_follow_node(&ref->names, ref->node, &names);
    brm_buffer_free(&ref->names);
    ref->names = names;
    const brm_node_name *name = brm_node_name_at(&names, ref->node);
    ref->key = name != NULL ? name->key : 0;
    return name != NULL;
}

void brm_write_node_ref(brm_buffer *out, brm_world *world, const brm_node_ref *ref)
{
    brm_node_info info = {.size = sizeof info, .label = "", .text = ""};
    brm_describe_node(world, ref->tree, ref->node, &info);
    brm_json_number(out, "tree", ref->tree.id);
    brm_json_hex(out, "key", ref->key);
    brm_json_string(out, "title", *info.label != '\0' ? info.label : info.text);
}
