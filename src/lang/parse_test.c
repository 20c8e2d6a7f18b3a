// The lines of a test that are not written as nodes are.
#include "lang/parser.h"
#include "lang/test_syntax.h"

_Static_assert(sizeof(brm_test_syntax) <= sizeof(brm_node_syntax), "it must fit the spare");

static void require_word(brm_parser *parser, const char *word, const char *quoted,
                         const char *example)
{
    if (!brm_parser_accept_word(parser, word)) {
        brm_parser_expected(parser, quoted);
        brm_hint(parser->diagnostics, "for example, `%s`", example);
    }
}

// agent name(count) for tree in group
static void parse_agent(brm_parser *parser, brm_node_syntax *line, brm_test_syntax *parts)
{
    line->subject = brm_parser_name(parser, "a name for the agent");
    line->args = brm_parse_args(parser);
    if (brm_parser_accept_word(parser, "for")) {
        parts->tree = brm_parser_name(parser, "the name of a tree or graph");
    }
    if (brm_parser_accept_word(parser, "in")) {
        parts->group = brm_parser_name(parser, "a name for its group");
    }
}

// script leaf(args) "label" = result after child
static void parse_script(brm_parser *parser, brm_node_syntax *line, brm_test_syntax *parts)
{
    line->subject = brm_parser_name(parser, "the name of a leaf");
    line->args = brm_parse_args(parser);
    if (brm_parser_continues_with(parser, BRM_TOKEN_STRING)) {
        line->label = brm_parser_string(parser);
    }
    if (!brm_parser_accept(parser, BRM_TOKEN_ASSIGN)) {
        brm_parser_expected(parser, "`=`");
        brm_hint(parser->diagnostics, "for example, `script can_see = true`");
    }
    line->value = brm_parse_expr(parser);
    parts->is_after_child = brm_parser_accept_word(parser, "after");
    if (parts->is_after_child) {
        require_word(parser, "child", "`child`", "script shield = failure after child");
    }
}

static bool goes_on_with(const brm_token *token, brm_token_kind kind)
{
    return token->kind == kind && !token->starts_line;
}

// No expression has a name with another name or a string right after it, but `for` and a count.
static bool is_verb_and_node(const brm_token *tokens)
{
    bool is_count =
        brm_span_is(&tokens[1].span, "for") && !brm_span_is(&tokens[2].span, "for") &&
        (goes_on_with(&tokens[2], BRM_TOKEN_NUMBER) || goes_on_with(&tokens[2], BRM_TOKEN_NAME));
    return goes_on_with(&tokens[0], BRM_TOKEN_NAME) && !is_count &&
           (goes_on_with(&tokens[1], BRM_TOKEN_NAME) || goes_on_with(&tokens[1], BRM_TOKEN_STRING));
}

// Takes any `not` before the verb.
static bool finds_verb(brm_parser *parser, brm_node_syntax *line)
{
    brm_diagnostics muted = {.is_muted = true};
    brm_lexer lexer = parser->lexer;
    lexer.diagnostics = &muted;
    brm_token tokens[4] = {parser->token, parser->next, brm_lex(&lexer)};
    tokens[3] = brm_lex(&lexer);
    line->is_negated = is_verb_and_node(tokens + 1) && brm_parser_accept(parser, BRM_TOKEN_NOT);
    return line->is_negated || is_verb_and_node(tokens);
}

static void parse_count(brm_parser *parser, brm_count_syntax *count)
{
    if (brm_parser_accept_word(parser, "at")) {
        count->allows_more = brm_parser_accept_word(parser, "least");
        count->allows_fewer = !count->allows_more;
    }
    if (count->allows_fewer) {
        require_word(parser, "most", "`least` or `most`", "expect ran bite at least 2 times");
    }
    count->number = brm_parse_expr(parser);
}

static void parse_node_or_post(brm_parser *parser, brm_node_syntax *line, brm_test_syntax *parts)
{
    parts->is_of_post = brm_parser_at_word(parser, "posted");
    bool is_never = brm_parser_at_word(parser, "never");
    line->verb = brm_parser_name(parser, "a word such as `running`");
    if (is_never && brm_parser_name_follows(parser) && !brm_span_is(&parser->next.span, "for")) {
        parts->is_of_post = brm_parser_accept_word(parser, "posted");
    }
    if (brm_parser_at(parser, BRM_TOKEN_STRING) && !parts->is_of_post) {
        line->label = brm_parser_string(parser);
        return;
    }
    line->subject =
        brm_parser_name(parser, parts->is_of_post ? "the name of an event" : "the name of a node");
    line->args = brm_parse_args(parser);
    if (parts->is_of_post && brm_parser_accept_word(parser, "to")) {
        line->audience = brm_parser_name(parser, "`self`, `group` or `world`");
    }
}

// expect not verb node(args) 2 times for 3 agents, or expect expression for 3 agents
static void parse_expectation(brm_parser *parser, brm_node_syntax *line, brm_test_syntax *parts)
{
    if (finds_verb(parser, line)) {
        parse_node_or_post(parser, line, parts);
    } else {
        line->value = brm_parse_expr(parser);
    }
    bool has_count = brm_parser_continues_with(parser, BRM_TOKEN_NUMBER) ||
                     brm_parser_continues_with(parser, BRM_TOKEN_NAME);
    if (has_count && line->verb.text != NULL && !brm_parser_at_word(parser, "for")) {
        parse_count(parser, &parts->times);
        if (!brm_parser_accept_word(parser, "time")) {
            require_word(parser, "times", "`times`", "expect ran bite 2 times");
        }
    }
    if (brm_parser_accept_word(parser, "for")) {
        parse_count(parser, &parts->agents);
        if (!brm_parser_accept_word(parser, "agent")) {
            require_word(parser, "agents", "`agents`", "expect running bite for 2 agents");
        }
    }
}

static const struct line_form {
    const char *keyword, *example;
    void (*parse)(brm_parser *parser, brm_node_syntax *line, brm_test_syntax *parts);
} line_forms[] = {
    {"agent", "agent alpha for wolf in pack", parse_agent},
    {"script", "script can_see = true", parse_script},
    {"expect", "expect running wander", parse_expectation},
};

static const struct line_form *form_at(const brm_parser *parser)
{
    for (size_t i = 0; i < sizeof line_forms / sizeof *line_forms; i++) {
        if (brm_parser_at_word(parser, line_forms[i].keyword)) {
            return &line_forms[i];
        }
    }
    return NULL;
}

static brm_node_syntax *parse_form(brm_parser *parser, const struct line_form *form,
                                   brm_test_syntax *parts)
{
    brm_node_syntax *line = brm_parser_allocate(parser, sizeof *line);
    line->keyword = brm_parser_name(parser, "a line of a test");
    if (parser->token.starts_line) {
        brm_complain(parser->diagnostics, &line->keyword.span, "syntax", "this line is unfinished");
        brm_hint(parser->diagnostics, "for example, `%s`", form->example);
        parser->is_lost = true;
    } else {
        form->parse(parser, line, parts);
    }
    return line;
}

brm_node_syntax *brm_parse_test_line(brm_parser *parser)
{
    bool is_aimed =
        brm_parser_at(parser, BRM_TOKEN_NAME) && goes_on_with(&parser->next, BRM_TOKEN_COLON);
    if (!is_aimed && form_at(parser) == NULL) {
        return NULL;
    }
    brm_span span = parser->token.span;
    brm_test_syntax *parts = brm_parser_allocate(parser, sizeof *parts);
    if (is_aimed) {
        parts->aim = brm_parser_name(parser, "an agent");
        brm_parser_advance(parser);
    }
    const struct line_form *form = form_at(parser);
    brm_node_syntax *line =
        form != NULL ? parse_form(parser, form, parts) : brm_parse_call(parser, "a line of a test");
    line->test = parts;
    line->span = span;
    line->span.end = line->head_end = parser->previous.span.end;
    return line;
}
