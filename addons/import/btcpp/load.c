// Reads a file and its includes, and collects their trees and models.
#include <string.h>

#include "btcpp.h"
#include "formats.h"
#include "project.h"

enum {
    MAX_PACKAGE_DISTANCE = 8
};

typedef struct file {
    const char *name;
    const struct file *includer;
    unsigned depth;
    bool is_v4, is_open;
} file;

static void load_file(bt_importer *bt, brm_source source, const file *includer);

bt_model *bri_bt_model_of(bt_importer *bt, const char *type)
{
    bt_model *model = bri_get(&bt->models, type);
    if (!model) {
        model = BRI_NEW(bt->job, bt_model);
        bri_put(bt->job, &bt->models, type, model);
    }
    return model;
}

static void count_nodes(bri_job *job, const bri_element *parent)
{
    for (size_t i = 0; i < parent->children.count; i++) {
        bri_count_node(job);
        count_nodes(job, parent->children.items[i]);
    }
}

static const char *include_chain(bri_job *job, const file *last, const file *first)
{
    return last == first || !last->includer
               ? last->name
               : bri_format(job, "%s -> %s", include_chain(job, last->includer, first), last->name);
}

static brm_source find_include(bri_job *job, const bri_element *element, const file *from)
{
    const char *path = bri_attribute_of(element, "path");
    const char *package = bri_attribute_of(element, "ros_pkg");
    if (bri_is_blank(path) || !job->def.include) {
        bri_fail(job, "", "%s",
                 job->def.include ? "<include> has no `path`" : "includes cannot be loaded here");
    }
    brm_source source = {0};
    if (!package || *path == '/') {
        const char *problem = job->def.include(job->def.context, path, from->name, &source);
        if (problem) {
            bri_fail(job, "a path is taken from the folder of the file that includes it",
                     "cannot include `%s`: %s", path, problem);
        }
        return source;
    }
    // There is no ROS to ask, but in a workspace packages lie side by side.
    const char *candidate = bri_format(job, "%s/%s", package, path);
    for (int i = 0; i <= MAX_PACKAGE_DISTANCE; i++) {
        if (!job->def.include(job->def.context, candidate, from->name, &source)) {
            return source;
        }
        candidate = bri_format(job, "../%s", candidate);
    }
    bri_fail(job, "put the package's folder beside this file's package, or give a plain path",
             "cannot find `%s` in the ROS package `%s`", path, package);
}

static void load_include(bt_importer *bt, const bri_element *element, const file *from)
{
    bri_job *job = bt->job;
    brm_source source = find_include(job, element, from);
    if (!source.name || !source.text) {
        bri_fail(job, "", "the include came back without a name or a text");
    }
    const file *known = bri_get(&bt->files, source.name);
    if (known && known->is_open) {
        bri_fail(job, "", "the includes form a cycle: %s -> %s", include_chain(job, from, known),
                 known->name);
    }
    if (from->depth >= BRI_MAX_DEPTH) {
        bri_fail_limit(job, "levels of includes", BRI_MAX_DEPTH);
    }
    if (!known) {
        load_file(bt, bri_own_source(job, source), from);
    }
}

static const char *key_in_file(bri_job *job, const char *id)
{
    return bri_format(job, "%s\n%s", job->at.file, id);
}

bt_tree *bri_bt_find_tree(bt_importer *bt, const char *id)
{
    bt_tree *first = bri_get(&bt->trees_by_id, id);
    if (!first || !first->has_namesake) {
        return first;
    }
    bt_tree *own = bri_get(&bt->trees_by_id, key_in_file(bt->job, id));
    if (!own) {
        bri_warn(bt->job, "several files have a tree `%s`; this calls the one in %s", id,
                 first->element->position.file);
    }
    return own ? own : first;
}

static void load_tree(bt_importer *bt, bri_element *element, const file *in)
{
    bri_job *job = bt->job;
    const char *id = bri_attribute_of(element, "ID");
    bt_tree *tree = BRI_NEW(job, bt_tree);
    tree->id = bri_is_blank(id) ? "main" : id;
    tree->element = element;
    tree->is_v4 = in->is_v4;

    bri_push(job, &bt->trees, tree);
    if (!in->includer) {
        job->counts.trees++;
        count_nodes(job, element);
    }
    bt_tree *namesake = bri_get(&bt->trees_by_id, tree->id);
    const char *own_key = key_in_file(job, tree->id);
    if (bri_is_blank(id)) {
        return;
    }
    if (!namesake) {
        bri_put(job, &bt->trees_by_id, id, tree);
    } else if (job->def.project && !bri_get(&bt->trees_by_id, own_key)) {
        namesake->has_namesake = true;
    } else {
        bri_place outer = bri_enter(job, element->position);
        bri_warn(job, "another tree has the ID `%s`; calls go to the first", id);
        bri_leave(job, outer, &element->comments);
        return;
    }
    bri_put(job, &bt->trees_by_id, own_key, tree);
}

static void load_models(bt_importer *bt, const bri_element *models)
{
    for (size_t i = 0; i < models->children.count; i++) {
        bri_element *entry = models->children.items[i];
        const char *id = bri_attribute_of(entry, "ID");
        bt_model *model = id ? bri_bt_model_of(bt, id) : NULL;
        if (entry->children.count > BRI_MAX_ATTRIBUTES) {
            bt->job->at = entry->position;
            bri_fail_limit(bt->job, "ports in a model", BRI_MAX_ATTRIBUTES);
        }
        if (model && !model->element) {
            model->kind = entry->tag;
            model->element = entry;
            bri_push(bt->job, &bt->model_entries, entry);
        }
    }
}

static void load_file(bt_importer *bt, brm_source source, const file *includer)
{
    bri_job *job = bt->job;
    bri_element *root = bri_read_xml(job, source);
    job->at = root->position;
    const char *format = bri_attribute_of(root, "BTCPP_format");
    int weight = bri_bt_weigh_format(root);
    file *this_file = BRI_NEW(job, file);
    *this_file = (file){
        .name = source.name,
        .includer = includer,
        .depth = includer ? includer->depth + 1 : 0,
        .is_v4 = format   ? !bri_is(format, "3")
                 : weight ? weight > 0
                          : includer && includer->is_v4,
        .is_open = true,
    };
    bri_put(job, &bt->files, source.name, this_file);

    const char *main_id = bri_attribute_of(root, "main_tree_to_execute");
    size_t first_tree = bt->trees.count;
    bri_list includes = {0};
    bool is_understood = bri_is(root->tag, "root");
    bri_list *remarks = includer ? &root->comments : &job->heading;
    if (!includer) {
        bri_push_all(job, remarks, &root->comments);
    }
    for (size_t i = 0; i < root->children.count; i++) {
        bri_element *child = root->children.items[i];
        bri_place outer = bri_enter(job, child->position);
        if (bri_is(child->tag, "BehaviorTree")) {
            load_tree(bt, child, this_file);
            is_understood = true;
        } else if (bri_is(child->tag, "TreeNodesModel")) {
            load_models(bt, child);
        } else if (bri_is(child->tag, "include")) {
            bri_push(job, &includes, child);
            bri_push_all(job, remarks, &child->comments);
        } else {
            bri_warn(job, "<%s> means nothing to BehaviorTree.CPP, and is left out", child->tag);
        }
        bri_leave(job, outer, &job->heading);
    }
    if (!is_understood) {
        bri_fail(job, "", "the outermost element is <%s>, and it holds no <BehaviorTree>",
                 root->tag);
    }
    bri_push_all(job, remarks, &root->trailing_comments);
    if (includer && first_tree < bt->trees.count) {
        bri_element *first = ((bt_tree *)bt->trees.items[first_tree])->element;
        bri_push_all(job, remarks, &first->comments);
        first->comments = *remarks;
    }

    for (size_t i = 0; i < includes.count; i++) {
        job->at = ((bri_element *)includes.items[i])->position;
        load_include(bt, includes.items[i], this_file);
    }
    this_file->is_open = false;
    if (!includer && bri_is_blank(main_id) && job->counts.trees == 1 && job->def.source.text) {
        ((bt_tree *)bt->trees.items[0])->is_main = true;
    } else if (!includer && !bri_is_blank(main_id)) {
        job->at = root->position;
        bt_tree *main_tree = bri_bt_find_tree(bt, main_id);
        if (main_tree) {
            main_tree->is_main = true;
        } else if (job->def.source.text) {
            bri_warn(job, "the main tree, `%s`, is not in this file or its includes", main_id);
        }
    }
}

// From each value in a <BehaviorTree> tag, and so from each ID, to the files that have it. The
// files are not parsed, since one that is broken matters only if it is needed.
static brm_name_table index_trees(bri_job *job, const bri_list *project)
{
    brm_name_table index = {0};
    for (size_t i = 0; i < project->count; i++) {
        const brm_source *source = project->items[i];
        for (const char *at = source->text; (at = strstr(at, "<BehaviorTree"));) {
            const char *tag = bri_copy(job, at, 1 + strcspn(at + 1, "<>"));
            at += strlen(tag);
            for (const char *end; (tag = strpbrk(tag, "\"'")) && (end = strchr(tag + 1, *tag));
                 tag = end + 1) {
                const char *value = bri_copy(job, tag + 1, (size_t)(end - tag - 1));
                if (!bri_get(&index, value)) {
                    bri_put(job, &index, value, BRI_NEW(job, bri_list));
                }
                bri_push(job, bri_get(&index, value), source);
            }
        }
    }
    return index;
}

// Loads the files of the project that have the trees which are called here, and are still missing.
static void load_callees(bt_importer *bt, const bri_element *element, const brm_name_table *index)
{
    const char *id = bri_is_one_of(element->tag, "SubTree SubTreePlus")
                         ? bri_peek_attribute(element, "ID")
                         : NULL;
    const bri_list *files = id && !bri_get(&bt->trees_by_id, id) ? bri_get(index, id) : NULL;
    for (size_t i = 0; files && i < files->count; i++) {
        const brm_source *source = files->items[i];
        if (!bri_get(&bt->files, source->name)) {
            load_file(bt, *source, bri_get(&bt->files, element->position.file));
        }
    }
    for (size_t i = 0; i < element->children.count; i++) {
        load_callees(bt, element->children.items[i], index);
    }
}

void bri_bt_load(bt_importer *bt, const bri_list *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        const brm_source *source = sources->items[i];
        if (!bri_get(&bt->files, source->name)) {
            load_file(bt, *source, NULL);
        }
    }
    if (!bt->job->def.source.text) {
        return;
    }
    bri_list project = bri_project_files(bt->job, "xml", "<BehaviorTree", "<TreeNodesModel");
    brm_name_table index = index_trees(bt->job, &project);
    for (size_t i = 0; project.count && i < bt->trees.count; i++) {
        load_callees(bt, ((bt_tree *)bt->trees.items[i])->element, &index);
    }
    const file *first = bri_get(&bt->files, ((brm_source *)sources->items[0])->name);
    for (size_t i = 0; i < project.count; i++) {
        const brm_source *models = project.items[i];
        if (!bri_get(&bt->files, models->name) && !strstr(models->text, "<BehaviorTree") &&
            !strstr(models->text, "<include")) {
            load_file(bt, *models, first);
        }
    }
}
