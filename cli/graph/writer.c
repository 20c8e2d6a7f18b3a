#include "writer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/util/utf8.h"
#include "../report.h"

#define LONGEST_LINE 200 // bytes; Graphviz refuses a very long string

static void print_line(const char *text, void (*print_byte)(const char *line, size_t at))
{
    cli_text escaped;
    cli_print_escaped(cli_open_text(&escaped), text);
    char *line = cli_close_text(&escaped);
    size_t at = 0;
    for (; at < escaped.length && (at < LONGEST_LINE || brm_is_continuation_byte(line[at])); at++) {
        print_byte(line, at);
    }
    fputs(at < escaped.length ? "..." : "", stdout);
    free(line);
}

static void print_caption(cli_caption caption, void (*print_byte)(const char *line, size_t at),
                          const char *line_break)
{
    putchar('"');
    print_line(caption.heading, print_byte);
    fputs(*caption.heading && *caption.text ? line_break : "", stdout);
    print_line(caption.text, print_byte);
    putchar('"');
}

// Graphviz reads HTML entities even in a quoted label.
static void print_dot_byte(const char *line, size_t at)
{
    if (line[at] == '&') {
        fputs("&amp;", stdout);
    } else {
        printf(line[at] == '"' || line[at] == '\\' ? "\\%c" : "%c", line[at]);
    }
}

static void open_dot_group(size_t id, const char *heading)
{
    printf("  subgraph cluster_%zu {\n  label=", id);
    print_caption((cli_caption){heading, ""}, print_dot_byte, "");
    puts("; style=rounded; color=gray");
}

static void print_dot_box(size_t id, cli_shape shape, cli_caption caption)
{
    static const char *const looks[] = {
        [CLI_SHAPE_ROOT] = "style=bold",
        [CLI_SHAPE_CONTROL] = "style=filled, fillcolor=gray92",
        [CLI_SHAPE_LEAF] = "style=rounded",
        [CLI_SHAPE_QUESTION] = "shape=ellipse",
        [CLI_SHAPE_CALL] = "peripheries=2",
        [CLI_SHAPE_STATE] = "style=\"rounded,filled\", fillcolor=lightblue",
        [CLI_SHAPE_END] = "shape=doublecircle",
    };
    printf("  n%zu [%s, label=", id, looks[shape]);
    print_caption(caption, print_dot_byte, "\\n");
    puts("]");
}

static void print_dot_link(size_t from, size_t to, cli_link link, cli_caption caption)
{
    static const char *const looks[] = {
        [CLI_LINK_CHILD] = "arrowhead=none",
        [CLI_LINK_PART] = "arrowhead=none, style=dotted",
        [CLI_LINK_TRANSITION] = "color=steelblue",
    };
    printf("  n%zu -> n%zu [%s", from, to, looks[link]);
    if (*caption.heading || *caption.text) {
        fputs(", label=", stdout);
        print_caption(caption, print_dot_byte, "\\n");
    }
    puts("]");
}

// Mermaid finds HTML, Markdown, icons, formulas and directives in labels, so all but a few signs
// are written as entity codes.
static void print_mermaid_byte(const char *line, size_t at)
{
    unsigned char byte = (unsigned char)line[at];
    bool follows_word = at > 0 && isalnum((unsigned char)line[at - 1]);
    bool starts_with_letter = isalpha((unsigned char)line[0]); // so that it is not a list
    bool is_plain = byte >= 0x80 || isalnum(byte) ||
                    (starts_with_letter && strchr(" (),+-=/", byte)) ||
                    (byte == '_' && follows_word && isalnum((unsigned char)line[at + 1]));
    printf(is_plain ? "%c" : "#%d;", byte);
}

static void open_mermaid_group(size_t id, const char *heading)
{
    printf("  subgraph g%zu[", id);
    print_caption((cli_caption){heading, ""}, print_mermaid_byte, "");
    puts("]");
}

static void print_mermaid_box(size_t id, cli_shape shape, cli_caption caption)
{
    static const char *const brackets[][2] = {
        [CLI_SHAPE_ROOT] = {"[/", "\\]"}, [CLI_SHAPE_CONTROL] = {"[", "]"},
        [CLI_SHAPE_LEAF] = {"(", ")"},    [CLI_SHAPE_QUESTION] = {"{{", "}}"},
        [CLI_SHAPE_CALL] = {"[[", "]]"},  [CLI_SHAPE_STATE] = {"([", "])"},
        [CLI_SHAPE_END] = {"(((", ")))"},
    };
    printf("  n%zu%s", id, brackets[shape][0]);
    print_caption(caption, print_mermaid_byte, "<br>");
    puts(brackets[shape][1]);
}

static void print_mermaid_link(size_t from, size_t to, cli_link link, cli_caption caption)
{
    static const char *const arrows[] = {
        [CLI_LINK_CHILD] = "---", [CLI_LINK_PART] = "-.-", [CLI_LINK_TRANSITION] = "-->"};
    printf("  n%zu %s", from, arrows[link]);
    if (*caption.heading || *caption.text) {
        putchar('|');
        print_caption(caption, print_mermaid_byte, "<br>");
        putchar('|');
    }
    printf(" n%zu\n", to);
}

const cli_graph_writer *cli_find_graph_writer(const char *name)
{
    static const cli_graph_writer writers[] = {
        {"dot",
         "digraph brain {\n  ordering=out; fontname=Helvetica\n"
         "  node [shape=box, fontname=Helvetica]\n  edge [fontname=Helvetica, fontsize=11]\n",
         "}\n", open_dot_group, "  }\n", print_dot_box, print_dot_link},
        {"mermaid", "flowchart TD\n", "", open_mermaid_group, "  end\n", print_mermaid_box,
         print_mermaid_link},
    };
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++) {
        if (strcmp(writers[i].name, name) == 0) {
            return &writers[i];
        }
    }
    return NULL;
}
