// The memory that an import takes, and the files that it reads, in projects that are held in
// memory.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum {
    MAX_FILES = 400
};

typedef struct project {
    const char *paths[MAX_FILES + 1], *texts[MAX_FILES];
    size_t count, reads;
    size_t bytes_held, most_bytes_held;
    long allocations_left; // while it is negative, none fails
} project;

static void add_file(project *self, const char *path, const char *contents)
{
    self->paths[self->count] = path;
    self->texts[self->count++] = contents;
}

static const char *find_file(void *context, const char *path, const char *importer,
                             brm_source *source)
{
    (void)importer;
    project *self = context;
    self->reads++;
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->paths[i], path) == 0) {
            *source = (brm_source){path, self->texts[i], 0};
            return NULL;
        }
    }
    return "no such file";
}

static void *allocate(void *context, size_t size)
{
    project *self = context;
    if (self->allocations_left-- == 0) {
        return NULL;
    }
    self->bytes_held += size;
    self->most_bytes_held =
        self->bytes_held > self->most_bytes_held ? self->bytes_held : self->most_bytes_held;
    return malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    ((project *)context)->bytes_held -= size;
    free(block);
}

static bool ignore_brain(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

static brm_result import_in(project *self, const char *source, bool strict, brm_import_info *counts)
{
    brm_import_def def = {.size = sizeof def,
                          .source = {"main", source, 0},
                          .strict = strict,
                          .include = find_file,
                          .write = ignore_brain,
                          .context = self,
                          .project = self->paths,
                          .allocator = {allocate, release, self}};
    brm_result result = brm_import_trees(&def, counts);
    assert_int_equal(self->bytes_held, 0);
    return result;
}

TEST(any_allocation_may_fail)
{
    static const char *const samples[] = {"samples/guard.xml", "samples/hen.json",
                                          "samples/bat.asset"};
    for (size_t i = 0; i < COUNT(samples); i++) {
        const char *source = read_file(samples[i]).bytes;
        project self = {0};
        add_file(&self, "parts/round.xml", read_file("samples/parts/round.xml").bytes);
        for (long allowed = 0; self.allocations_left <= 0; allowed++) {
            self.allocations_left = allowed;
            brm_result result = import_in(&self, source, false, NULL);
            assert_int_equal(result, self.allocations_left < 0 ? BRM_ERROR_MEMORY : BRM_OK);
        }
    }
}

TEST(a_subtree_is_read_once_however_often_it_is_called_and_is_not_counted)
{
    project self = {.allocations_left = -1};
    add_file(&self, "trees/sub.json", requote("{'root': {'name': 'Go'}}"));
    const char *call = "{'path': 'sub.json'}";
    const char *source = requote(
        format("{'root': {'name': 'Sequence', 'children': [%s, %s, %s]}}", call, call, call));
    brm_import_info counts = {.size = sizeof counts};
    assert_int_equal(import_in(&self, source, true, &counts), BRM_OK);
    assert_int_equal(self.reads, 1);
    assert_int_equal(counts.trees, 1);
    assert_int_equal(counts.nodes, 4);
}

// The most memory held by the import of a tree that calls one in each of `count` files.
static size_t bytes_for_xml_files(int count)
{
    project self = {.allocations_left = -1};
    static char paths[MAX_FILES][16];
    static char trees[MAX_FILES][96];
    text calls = {0};
    for (int i = 0; i < count; i++) {
        snprintf(paths[i], sizeof paths[i], i % 2 ? "%d.xml" : "%d.XML", i);
        snprintf(trees[i], sizeof trees[i],
                 "<root><BehaviorTree name=\"it's\" ID='t%d'><Go/></BehaviorTree></root>", i);
        add_file(&self, paths[i], trees[i]);
        text_add(&calls, "<SubTree ID='t%d'/>", i);
    }
    const char *source = format("<root><BehaviorTree><Sequence>%s</Sequence></BehaviorTree></root>",
                                text_of(&calls));
    text_free(&calls);
    assert_int_equal(import_in(&self, source, true, NULL), BRM_OK);
    return self.most_bytes_held;
}

TEST(finding_subtrees_in_files_of_any_letter_case_takes_memory_in_step_with_their_number)
{
    assert_true(bytes_for_xml_files(MAX_FILES) < 5 * bytes_for_xml_files(MAX_FILES / 4));
}

TEST(each_meta_file_is_read_once)
{
    project self = {.allocations_left = -1};
    for (int i = 0; i < 10; i++) {
        add_file(&self, format("%d.asset.meta", i),
                 format("fileFormatVersion: 2\r\nguid: %032d\r\n", i));
    }
    const char *goat = read_file("samples/references/Goat.asset").bytes;
    assert_int_equal(import_in(&self, format("%s%s", goat, strstr(goat, "--- ")), false, NULL),
                     BRM_OK);
    assert_int_equal(self.reads, 10);
}
