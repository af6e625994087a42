#include "verifier/audit/tally.h"

#include "report/statement.h"
#include "verifier/audit/groups.h"
#include "verifier/audit/seen.h"
#include "verifier/judge/rule.h"
#include "verifier/judge/verdict.h"

#include <stdlib.h>
#include <string.h>

/* The results of findings, the gravest first, and what each makes of an attempt. */
static const char *const FINDING_RESULTS[] = {"untrusted", "error",   "fail",
                                              "missing",   "unknown", NULL};
static const enum wc_attempt_outcome FINDING_OUTCOMES[] = {WC_ATTEMPT_UNTRUSTED, WC_ATTEMPT_MISSING,
                                                           WC_ATTEMPT_FAILED, WC_ATTEMPT_MISSING,
                                                           WC_ATTEMPT_INCONCLUSIVE};

enum {
    MAX_EVIDENCE = 20, /* different observations for one finding */
    MAX_NAMES = 20,    /* for one observation */
    MAX_TEXTS = 200,   /* opt-outs, notes, declarations */
};

struct wc_tally {
    bool complete;
    size_t rule_count;
    size_t outcomes[WC_ATTEMPT_OUTCOMES];
    size_t (*results)[WC_RULE_RESULTS];
    size_t reports;
    size_t carried_over;
    struct wc_seen nonces;
    struct wc_seen cleared; /* the labels of pre reports in files */
    json_t *uncleared;      /* labels to the name of a post report that has no pre report yet */
    json_t *findings, *opt_outs, *notes, *declarations, *kernels, *keys, *skipped;
    struct wc_grid *grid; /* or NULL */
    json_t *first, *last; /* times of sealing */
};

/* One attempt, while it is added. */
struct row {
    const char *name;
    enum wc_attempt_outcome outcome;
    unsigned char *results;
    json_t *counted; /* the findings that it was counted in */
};

struct wc_tally *wc_tally_new(const struct wc_keyring *trusted, bool complete, struct wc_grid *grid)
{
    struct wc_tally *t = wc_alloc(1, sizeof *t);
    t->complete = complete;
    while (wc_rules[t->rule_count])
        t->rule_count++;
    t->results = wc_alloc(t->rule_count, sizeof *t->results);
    t->uncleared = json_object();
    t->findings = json_object();
    t->opt_outs = json_object();
    t->notes = json_object();
    t->declarations = json_object();
    t->kernels = json_object();
    t->keys = json_object();
    t->skipped = json_pack("{s:i, s:[]}", "count", 0, "where");
    t->grid = grid;
    for (size_t i = 0; i < trusted->count; i++) {
        struct wc_digest id = wc_public_key_id(&trusted->keys[i]);
        json_object_set_new(t->keys, id.hex, json_pack("{s:i, s:s}", "count", 0, "id", id.hex));
    }
    return t;
}

void wc_tally_free(struct wc_tally **tally)
{
    struct wc_tally *t = *tally;
    if (!t)
        return;
    json_t *owned[] = {t->uncleared, t->findings, t->opt_outs, t->notes, t->declarations,
                       t->kernels,   t->keys,     t->skipped,  t->first, t->last};
    for (size_t i = 0; i < WC_COUNT(owned); i++)
        json_decref(owned[i]);
    wc_seen_free(&t->nonces);
    wc_seen_free(&t->cleared);
    free(t->results);
    free(t);
    *tally = NULL;
}

static size_t limit(const struct wc_tally *t, size_t usual)
{
    return t->complete ? SIZE_MAX : usual;
}

static void copy_members(json_t *to, const json_t *from, const char *const *keys)
{
    WC_EACH (key, keys)
        json_object_set(to, *key, json_object_get(from, *key));
}

static void add_finding(struct wc_tally *t, struct row *row, const json_t *finding,
                        const char *part)
{
    const char *result = wc_json_string(finding, "result");
    enum wc_attempt_outcome outcome = FINDING_OUTCOMES[wc_text_index(result, FINDING_RESULTS)];
    if (outcome < row->outcome)
        row->outcome = outcome;

    WC_AUTO_FREE char *key = wc_format("%s %s", result, wc_json_string(finding, "id"));
    json_t *group = json_object_get(row->counted, key) ? json_object_get(t->findings, key)
                                                       : wc_group_count(t->findings, key, SIZE_MAX);
    json_object_set_new(row->counted, key, json_true());
    if (!json_object_get(group, "id")) {
        copy_members(group, finding, WC_LIST("id", "result"));
        json_object_set_new(group, "evidence", json_object());
    }

    WC_AUTO_FREE char *variant =
        wc_format("%s\n%s\n%s", wc_json_string(finding, "expected"),
                  wc_json_string(finding, "observed"), wc_json_string(finding, "fix"));
    json_t *evidence =
        wc_group_count(json_object_get(group, "evidence"), variant, limit(t, MAX_EVIDENCE));
    if (!evidence) {
        json_object_set_new(group, "more_evidence", json_true());
        return;
    }
    WC_AUTO_FREE char *where = part ? wc_format("%s (%s)", row->name, part) : NULL;
    copy_members(evidence, finding, WC_LIST("expected", "observed", "fix"));
    wc_group_name(evidence, where ? where : row->name, limit(t, MAX_NAMES));
}

/* A post report can prove a fault. All else that it says, the agent could have faked. */
static void add_rules(struct wc_tally *t, struct row *row, const json_t *verdict, bool post)
{
    size_t i;
    const json_t *rule;
    json_array_foreach (json_object_get(verdict, "rules"), i, rule) {
        const char *result = wc_json_string(rule, "result");
        if (post && !wc_text_is(result, "fail"))
            continue;
        int rank = wc_text_index(result, wc_rule_results);
        if (rank < row->results[i])
            row->results[i] = (unsigned char)rank;
        if (wc_text_in(result, FINDING_RESULTS))
            add_finding(t, row, rule, wc_json_string(verdict, "part"));
    }
}

static void count_texts(const struct wc_tally *t, json_t *groups, const json_t *texts)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        if (!wc_text_is(json_string_value(json_array_get(texts, i)), wc_not_covered))
            wc_group_count_text(groups, json_string_value(json_array_get(texts, i)),
                                limit(t, MAX_TEXTS));
}

/* Times in one zone and of one length sort as text. */
static void keep_time(json_t **kept, json_t *time, bool latest)
{
    if (json_is_string(time) &&
        (!*kept || (strcmp(json_string_value(time), json_string_value(*kept)) > 0) == latest)) {
        json_decref(*kept);
        *kept = json_incref(time);
    }
}

static void add_report(struct wc_tally *t, struct row *row, struct wc_attempt *attempt,
                       const json_t *verdict)
{
    const char *nonce = wc_json_string(verdict, "nonce");
    if (nonce && !wc_seen_add(&t->nonces, nonce))
        wc_attempt_problem(attempt, WC_REPEATED_NONCE, wc_json_string(verdict, "part"),
                           "an earlier report has the same nonce, %.64s", nonce);
    t->reports++;
    wc_group_count(t->keys, wc_json_string(verdict, "key"), SIZE_MAX);
    keep_time(&t->first, json_object_get(verdict, "sealed"), false);
    keep_time(&t->last, json_object_get(verdict, "sealed"), true);
    if (!json_object_get(verdict, "rules"))
        return;

    bool post = wc_json_is(verdict, "phase", "post");
    add_rules(t, row, verdict, post);
    /* Whatever keeps a report from passing keeps its attempt from it, with or without a finding. */
    if (!post && wc_verdict_exit(verdict) != WC_EXIT_PASS && row->outcome == WC_ATTEMPT_VERIFIED)
        row->outcome = WC_ATTEMPT_INCONCLUSIVE;

    const char *level = wc_json_string(verdict, "level");
    const char *subjects = wc_json_string(verdict, "subjects");
    WC_AUTO_FREE char *declared = wc_format("%s, by %s", level, subjects);
    bool by_flag = wc_text_starts(subjects, "isolation: ") && wc_text_ends(subjects, level);
    wc_group_count_text(t->declarations, by_flag ? level : declared, limit(t, MAX_TEXTS));
    wc_group_count_text(t->kernels, wc_json_string(verdict, "kernel"), limit(t, MAX_TEXTS));
    count_texts(t, t->opt_outs, json_object_get(verdict, "opt_outs"));
    count_texts(t, t->notes, json_object_get(verdict, "notes"));
}

/* Reports in files are tied to each other by their labels alone. */
static void pair_phases(struct wc_tally *t, const struct wc_attempt *attempt, bool sound)
{
    struct wc_digest labels =
        wc_digest_of_json(json_object_get(json_array_get(attempt->verdicts, 0), "labels"));
    if (attempt->kind == WC_KIND_ATTEMPT) {
        wc_seen_add(&t->cleared, labels.hex);
        json_object_del(t->uncleared, labels.hex);
    } else if (sound && !wc_seen_has(&t->cleared, labels.hex)) {
        json_object_set_new(t->uncleared, labels.hex, wc_json_text(attempt->name));
    }
}

void wc_tally_add(struct wc_tally *tally, struct wc_attempt *attempt)
{
    if (attempt->kind == WC_KIND_SKIPPED) {
        json_t *count = json_object_get(tally->skipped, "count");
        json_integer_set(count, json_integer_value(count) + 1);
        wc_group_name(tally->skipped, attempt->name, limit(tally, MAX_NAMES));
        return;
    }
    WC_AUTO_FREE unsigned char *results = wc_alloc(tally->rule_count, 1);
    json_auto_t *counted = json_object();
    json_auto_t *problems = json_array();
    struct row row = {attempt->name, WC_ATTEMPT_VERIFIED, results, counted};
    memset(results, WC_RULE_RESULTS, tally->rule_count);

    size_t i;
    json_t *item;
    json_array_foreach (attempt->verdicts, i, item)
        add_report(tally, &row, attempt, item);
    json_array_foreach (attempt->findings, i, item) {
        add_finding(tally, &row, item, wc_json_string(item, "part"));
        if (!wc_json_contains(problems, wc_json_string(item, "id")))
            json_array_append(problems, json_object_get(item, "id"));
    }
    if (attempt->in_file && json_array_size(attempt->verdicts) > 0)
        pair_phases(tally, attempt, row.outcome == WC_ATTEMPT_VERIFIED);
    if (attempt->kind == WC_KIND_ASIDE ||
        (attempt->kind == WC_KIND_POST && row.outcome == WC_ATTEMPT_VERIFIED))
        return;

    tally->outcomes[row.outcome]++;
    tally->carried_over += attempt->carried_over;
    for (i = 0; i < tally->rule_count; i++)
        if (results[i] != WC_RULE_RESULTS)
            tally->results[i][results[i]]++;
    if (tally->grid)
        wc_grid_add(tally->grid, row.name, row.outcome, results, tally->rule_count, problems);
}

static void add_problem(struct wc_tally *t, enum wc_attempt_kind kind, const char *name,
                        enum wc_problem problem, const char *observed)
{
    struct wc_attempt *attempt = wc_attempt_of_problem(kind, wc_copy(name), problem, observed);
    wc_tally_add(t, attempt);
    wc_attempt_free(attempt);
}

static json_t *list_findings(const struct wc_tally *t)
{
    json_t *findings = wc_groups_sorted(t->findings, "result", FINDING_RESULTS);
    size_t i;
    json_t *finding;
    json_array_foreach (findings, i, finding)
        json_object_set_new(finding, "evidence",
                            wc_groups_sorted(json_object_get(finding, "evidence"), NULL, NULL));
    return findings;
}

static json_t *list_rules(const struct wc_tally *t)
{
    json_t *rules = json_array();
    for (size_t i = 0; i < t->rule_count; i++) {
        json_t *rule = json_pack("{s:s}", "id", wc_rules[i]->id);
        for (size_t result = 0; result < WC_RULE_RESULTS; result++)
            json_object_set_new(rule, wc_rule_results[result],
                                json_integer((json_int_t)t->results[i][result]));
        json_array_append_new(rules, rule);
    }
    return rules;
}

static json_t *list_not_covered(const struct wc_tally *t, size_t logs)
{
    json_t *limits = json_pack("[s, s]", wc_not_covered,
                               "A signature shows who collected a report and that it is unchanged. "
                               "It is not hardware attestation.");
    if (logs > 0)
        json_array_append_new(limits, json_string("Logs are not signed: a log that was left out, "
                                                  "or a sample or service that was taken out of "
                                                  "both a log and its lists, cannot be seen."));
    if (t->cleared.count > 0)
        json_array_append_new(limits, json_string("Nothing says how many report files there should "
                                                  "be: one that was left out cannot be seen."));
    if (t->carried_over > 0)
        json_array_append_new(limits,
                              wc_json_format("Attempts that a retry took over from an earlier log "
                                             "(%zu) are tied to it by their uuid alone.",
                                             t->carried_over));
    return limits;
}

static const char *verdict_of(const struct wc_tally *t, const json_t *findings, size_t total)
{
    const char *gravest = wc_json_string(json_array_get(findings, 0), "result");
    if (wc_text_in(gravest, WC_LIST("untrusted", "error", "fail")))
        return gravest;
    return !gravest && t->outcomes[WC_ATTEMPT_VERIFIED] == total ? "pass" : "inconclusive";
}

json_t *wc_tally_summary(struct wc_tally *tally, size_t logs)
{
    const char *labels;
    json_t *name;
    json_object_foreach (tally->uncleared, labels, name)
        add_problem(tally, WC_KIND_ATTEMPT, json_string_value(name), WC_NO_REPORT,
                    "it is a post report, and no pre report has its labels");
    size_t total = 0;
    for (size_t i = 0; i < WC_ATTEMPT_OUTCOMES; i++)
        total += tally->outcomes[i];
    if (total == 0)
        add_problem(tally, WC_KIND_ASIDE, "the paths given", WC_NO_ATTEMPT, "no attempt was found");

    json_t *attempts = json_pack("{s:I}", "total", (json_int_t)total);
    for (size_t i = WC_ATTEMPT_OUTCOMES; i-- > 0;)
        json_object_set_new(attempts, wc_attempt_outcomes[i],
                            json_integer((json_int_t)tally->outcomes[i]));
    json_t *findings = list_findings(tally);
    return json_pack(
        "{s:s, s:i, s:s, s:o, s:I, s:I, s:{s:O?, s:O?}, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:O, "
        "s:o}",
        "format", "wallcheck-audit", "version", 1, "verdict", verdict_of(tally, findings, total),
        "attempts", attempts, "reports", (json_int_t)tally->reports, "logs", (json_int_t)logs,
        "sealed", "first", tally->first, "last", tally->last, "findings", findings, "rules",
        list_rules(tally), "declarations", wc_groups_sorted(tally->declarations, NULL, NULL),
        "kernels", wc_groups_sorted(tally->kernels, NULL, NULL), "opt_outs",
        wc_groups_sorted(tally->opt_outs, NULL, NULL), "notes",
        wc_groups_sorted(tally->notes, NULL, NULL), "keys",
        wc_groups_sorted(tally->keys, NULL, NULL), "skipped", tally->skipped, "not_covered",
        list_not_covered(tally, logs));
}
